import { readTextFile } from '../private/text';
import { parseRender, Render } from './private/render';

/**
 * The output of `helm template --include-crds`.
 *
 * A render can hold private keys. Only object names and RBAC rules ever leave it.
 */
export class RenderedChart {
  /**
   * Reads a render from a file, in UTF-8 or UTF-16.
   *
   * @param path absolute, or relative to the working directory
   */
  public static fromFile(path: string): RenderedChart {
    return RenderedChart.fromString(readTextFile(path), path);
  }

  /**
   * Takes a render that is already in memory.
   *
   * @param yaml the render's text
   * @param sourceName what error messages call it; `render` by default
   */
  public static fromString(yaml: string, sourceName?: string): RenderedChart {
    return new RenderedChart(parseRender(yaml, sourceName ?? 'render'));
  }

  // A true private field, so that logging or serializing a render shows nothing of it.
  readonly #render: Render;

  private constructor(render: Render) {
    this.#render = render;
  }

  /** @internal */
  public get _render(): Render {
    return this.#render;
  }
}
