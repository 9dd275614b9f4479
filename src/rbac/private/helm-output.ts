import { InputError } from '../../private/input-error';

/** The YAML in what Helm printed, and what the rest of it tells. */
export interface HelmOutput {
  /** Each line is where it was, so that errors can name it. */
  readonly yaml: string;
  /** The namespace that heads a release's status, which is what `--dry-run` and `helm get all` print. */
  readonly statusNamespace?: string;
  /** Whether it ends in the blank line that `helm get manifest` adds and `helm template` trims. */
  readonly endsLikeStoredManifest: boolean;
}

/** What Helm and the Kubernetes client write to standard error, which may land anywhere in a render. */
const MESSAGE = /^(?:(?:Pulled|Digest|WARNING|Warning): |(?:time=\S+ )?level=[A-Z]+ msg=|(?:\d{4}\/[\d/]+ [\d:]+ )?\w+\.go:\d+: |[IWE]\d{4} \d\d:).*$/gm;

/** The lines of a status that are not objects: its head and values, the heading between hooks and manifest, and its notes. */
const STATUS_HEAD = /^NAME: .*\n(?:LAST DEPLOYED: .*\n)?NAMESPACE: (.*)$/m;
const STATUS_PART = /^(?:NAME: .*|HOOKS:|MANIFEST:|NOTES:)$/;

const FIRST_OBJECT = /^---[ \t]*\n# Source: /m;

const REFUSALS: [RegExp, string][] = [
  [/^Error: /m, 'Helm failed, so the render may be incomplete. Fix what Helm reports on this line, and render again.'],
  [/^# HIDDEN: The Secret output/m, 'Helm\'s --hide-secret left out a Secret that the installer must write. Render without it.'],
];

/** @param text with its lines ending in LF */
export function readHelmOutput(text: string, source: string): HelmOutput {
  const statusNamespace = STATUS_HEAD.exec(text)?.[1].trim();
  const quiet = text.replace(MESSAGE, '');
  const yaml = statusNamespace === undefined ? quiet : withoutStatus(quiet);
  for (const [pattern, problem] of REFUSALS) {
    const index = yaml.search(pattern);
    if (index >= 0) {
      throw new InputError(source, problem, yaml.slice(0, index).split('\n').length);
    }
  }
  // Whatever else precedes the first object is progress, as from --dependency-update, unless it is an object itself.
  const head = yaml.slice(0, Math.max(yaml.search(FIRST_OBJECT), 0));
  return {
    yaml: /\b(?:kind|apiVersion)["']?\s*:/.test(head) ? yaml : blank(head) + yaml.slice(head.length),
    statusNamespace,
    endsLikeStoredManifest: FIRST_OBJECT.test(text) && text.endsWith('\n\n'),
  };
}

function withoutStatus(text: string): string {
  let inObjects = true;
  return text.replace(/^.+$/gm, (line, offset: number) => {
    if (STATUS_PART.test(line)) {
      inObjects = ['HOOKS:', 'MANIFEST:'].includes(line);
      return '';
    }
    inObjects ||= text.startsWith('---\n# Source: ', offset);
    return inObjects ? line : '';
  });
}

function blank(text: string): string {
  return text.replace(/.+/g, '');
}
