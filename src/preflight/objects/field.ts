import { InputError } from '../../private/input-error';
import { isObject, JsonObject } from '../../private/json';
import { valueAt } from '../../private/yaml';
import { Origin } from '../need';

/** A place in a Kubernetes object. A value of the wrong type is an error, so that it is never taken for an unset one. */
export class Field {
  constructor(private readonly value: unknown, public readonly origin: Origin, private readonly path: readonly string[] = []) {}

  /** An empty text or list is unset, as it is to the controllers. `{}` is set. */
  public get isSet(): boolean {
    return this.value !== undefined && !(typeof this.value === 'string' && this.value.trim() === '') && !(Array.isArray(this.value) && this.value.length === 0);
  }

  /** What lies at these keys. */
  public at(...keys: string[]): Field {
    return keys.reduce((parent: Field, key) => new Field(valueAt(parent.mapping(), key), this.origin, [...parent.path, key]), this);
  }

  /** YAML makes a number of an account ID and a boolean of `true`, so those count as text. */
  public text(...keys: string[]): string | undefined {
    const field = this.at(...keys);
    if (typeof field.value === 'object') {
      throw field.error('text');
    }
    return String(field.value ?? '').trim() || undefined;
  }

  public items(...keys: string[]): Field[] {
    const field = this.at(...keys);
    if (field.isSet && !Array.isArray(field.value)) {
      throw field.error('a list');
    }
    return (field.isSet ? field.value as unknown[] : []).map((item, index) => new Field(item ?? undefined, this.origin, [...field.path, `${index}`]));
  }

  public texts(...keys: string[]): string[] {
    return this.items(...keys).flatMap((item) => item.text() ?? []);
  }

  /** A mapping of texts, such as tags. */
  public map(...keys: string[]): Record<string, string> {
    const field = this.at(...keys);
    return Object.fromEntries(Object.keys(field.mapping()).map((key) => [key, field.text(key) ?? '']));
  }

  /** The member of a mapping whose keys ignore case. */
  public anyCase(key: string): Field {
    return this.at(Object.keys(this.mapping()).find((each) => each.toLowerCase() === key.toLowerCase()) ?? key);
  }

  /** The value of a text that holds JSON. */
  public json(): Field {
    try {
      return new Field(JSON.parse(this.text() ?? 'null') ?? undefined, this.origin, this.path);
    } catch {
      throw this.error('JSON');
    }
  }

  private mapping(): JsonObject {
    if (this.isSet && !isObject(this.value)) {
      throw this.error('a mapping');
    }
    return isObject(this.value) ? this.value : {};
  }

  private error(expected: string): InputError {
    return new InputError(this.origin.source, `${this.origin.what} has a ${this.path.join('.')} that is not ${expected}. Correct it, or export the object with kubectl.`);
  }
}

export class KubernetesObject extends Field {
  public readonly name?: string;
  public readonly namespace?: string;

  constructor(body: JsonObject, source: string) {
    const [namespace, name] = ['namespace', 'name'].map((key) => valueAt(body, 'metadata', key)?.toString());
    super(body, { source, what: `${body.kind} ${namespace ? `${namespace}/` : ''}${name ?? 'without a name'}` });
    this.name = name;
    this.namespace = namespace;
  }

  public annotation(key: string): string | undefined {
    return this.text('metadata', 'annotations', key);
  }

  public label(key: string): string | undefined {
    return this.text('metadata', 'labels', key);
  }

  /** Manifests in git often leave the namespace to whatever applies them. */
  public mayShareNamespace(other: KubernetesObject): boolean {
    return !this.namespace || !other.namespace || this.namespace === other.namespace;
  }
}
