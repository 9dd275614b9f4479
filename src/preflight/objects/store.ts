import { KubernetesObject } from './field';
import { InputError } from '../../private/input-error';
import { isObject, JsonObject } from '../../private/json';
import { append } from '../../private/maps';
import { valueAt } from '../../private/yaml';

/** The objects of the input, by their resource as kubectl names it: `storageclasses.storage.k8s.io`. */
export class ObjectStore {
  private readonly byResource = new Map<string, KubernetesObject[]>();
  private readonly byName = new Map<string, KubernetesObject[]>();

  /** @param resources those to keep */
  constructor(private readonly resources: ReadonlySet<string>) {}

  /** Takes an object or a list of them, and says whether it was one. */
  public read(document: unknown, source: string): boolean {
    if (!isObject(document) || typeof document.apiVersion !== 'string' || typeof document.kind !== 'string') {
      return false;
    }
    const { apiVersion, kind } = document;
    if (kind === 'Status' || (kind === 'Table' && apiVersion.startsWith('meta.k8s.io/'))) {
      throw new InputError(source, `This is the API server's ${kind}, and holds no objects. Export them with \`kubectl get -o json\`.`);
    }
    if (kind.endsWith('List') && ('items' in document || kind === 'List')) {
      this.readList(document, source);
      return true;
    }
    const resource = resourceOf(apiVersion, kind);
    if (this.resources.has(resource)) {
      const object = new KubernetesObject(document, source);
      append(this.byResource, resource, object);
      append(this.byName, `${resource}/${object.name}`, object);
      append(this.byName, `${resource}/${object.name}/${object.namespace ?? ''}`, object);
    }
    return true;
  }

  public all(resource: string): readonly KubernetesObject[] {
    return this.byResource.get(resource) ?? [];
  }

  /** The input may have an object twice, as it is in git and as it is in the cluster. One that names no namespace may be in any. */
  public named(resource: string, name: string | undefined, namespace?: string): readonly KubernetesObject[] {
    const endings = namespace === undefined ? [''] : [`/${namespace}`, '/'];
    return name === undefined ? [] : endings.flatMap((ending) => this.byName.get(`${resource}/${name}${ending}`) ?? []);
  }

  private readList(list: JsonObject, source: string): void {
    // The items of the API server's own lists do not repeat their kind.
    const inherited = list.kind === 'List' ? {} : { apiVersion: list.apiVersion, kind: String(list.kind).replace(/List$/, '') };
    const items = [list.items ?? []].flat();
    if (items.filter((item) => !isObject(item) || !this.read({ ...inherited, ...item }, source)).length > 0) {
      throw new InputError(source, 'An item of this list has no apiVersion or no kind. Export the objects again.');
    }
    if (valueAt(list, 'metadata', 'continue')) {
      throw new InputError(source, 'This is one page of a longer list. Export the objects with `kubectl get`, which fetches every page.');
    }
  }
}

/** The rule fits every kind that preflight reads. */
function resourceOf(apiVersion: string, kind: string): string {
  const plural = kind.endsWith('Params') ? kind : `${kind.replace(/s$/i, '$&e').replace(/(?<![aeiou])y$/, 'ie')}s`;
  const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
  // Ingresses began in this group, and old manifests still have it.
  return [plural.toLowerCase(), group === 'extensions' ? 'networking.k8s.io' : group].filter(Boolean).join('.');
}
