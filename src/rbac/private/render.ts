import { HelmOutput, readHelmOutput } from './helm-output';
import { isDnsLabel } from './validation';
import { InputError } from '../../private/input-error';
import { isObject } from '../../private/json';
import { checkInputSize, normalizeText } from '../../private/text';
import { parseYaml, valueAt } from '../../private/yaml';

/** How Helm treats an object with a `helm.sh/hook` annotation. */
export interface Hook {
  readonly events: readonly string[];
  readonly weight: number;
  /** Whether Helm prints its pods' logs. */
  readonly printsLogs: boolean;
}

/** One Kubernetes object of a render. */
export interface ChartObject {
  readonly group: string;
  readonly kind: string;
  /** Undefined if the API server generates it. */
  readonly name?: string;
  /** As written. Its absence does not mean that the kind is cluster-scoped. */
  readonly namespace?: string;
  /** Whether it comes from a `crds/` folder, whose objects Helm creates and never changes or deletes. */
  readonly fromCrdsFolder: boolean;
  readonly hook?: Hook;
  /** Whether `helm.sh/resource-policy` keeps Helm from deleting it. */
  readonly kept: boolean;
  /** Its position, if it is an item of a list. */
  readonly listIndex?: number;
  /** Whether that list is a kind of its own, such as `RoleList`, and not the plain `List` of `v1`. */
  readonly inTypedList: boolean;
  /** The whole object. It may hold private keys. */
  readonly body: Record<string, unknown>;
  readonly source: string;
  /** Where its document starts. */
  readonly line: number;
}

/** One output of Helm. */
export interface Render extends Omit<HelmOutput, 'yaml'> {
  readonly source: string;
  readonly objects: readonly ChartObject[];
}

const TEST_EVENTS = ['test', 'test-success', 'test-failure'];

export function parseRender(text: string, source: string): Render {
  checkInputSize(Buffer.byteLength(text), source);
  const { yaml, ...output } = readHelmOutput(normalizeText(text), source);
  const objects: ChartObject[] = [];
  let inCrdsFolder = false;
  for (const { value, line, preamble } of parseYaml(yaml, source)) {
    const template = templatePath(preamble);
    // Helm marks only the first document of a file in crds/.
    inCrdsFolder = template === undefined ? inCrdsFolder && valueAt(value, 'kind') === 'CustomResourceDefinition' : isInCrdsFolder(template);

    // Helm reads its annotations from the document, so those of a list's items do not count.
    const annotation = (name: string): string => String(valueAt(value, 'metadata', 'annotations', `helm.sh/${name}`) ?? '').trim().toLowerCase();
    const hook = annotation('hook') === '' || inCrdsFolder ? undefined : {
      events: annotation('hook').split(',').map((event) => event.trim()),
      weight: Number(annotation('hook-weight')) || 0,
      printsLogs: annotation('hook-output-log-policy') !== '',
    };
    flatten(value).forEach((item, index) => objects.push({
      ...identify(item, (problem) => new InputError(source, problem, line)),
      fromCrdsFolder: inCrdsFolder,
      hook,
      kept: item === value && annotation('resource-policy') === 'keep',
      listIndex: item === value ? undefined : index,
      inTypedList: item !== value && (valueAt(value, 'apiVersion') !== 'v1' || valueAt(value, 'kind') !== 'List'),
      source,
      line,
    }));
  }
  if (objects.length === 0) {
    throw new InputError(source, 'There are no Kubernetes objects in it. Check that `helm template` succeeded.');
  }
  return { ...output, source, objects };
}

/** Whether `helm test` creates the object. */
export function isTest({ hook }: ChartObject): boolean {
  return hook?.events.some((event) => TEST_EVENTS.includes(event)) ?? false;
}

/** Whether nothing but `helm test` creates the object. */
export function isOnlyTest({ hook }: ChartObject): boolean {
  return hook?.events.every((event) => TEST_EVENTS.includes(event)) ?? false;
}

/** Names an object in messages. */
export function label(object: ChartObject): string {
  return `${object.kind}/${object.name ?? valueAt(object.body, 'metadata', 'generateName')}`;
}

/** An error about one object, with its file and line. `problem` continues a sentence that the object's name starts. */
export function objectError(object: ChartObject, problem: string): InputError {
  return new InputError(object.source, `${label(object)} ${problem}`, object.line);
}

/** The list at a path of keys, or an empty one. */
export function listAt(value: unknown, ...path: string[]): unknown[] {
  const list = valueAt(value, ...path);
  return Array.isArray(list) ? list : [];
}

/** The API group of an `apiVersion`. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
}

function flatten(value: unknown): unknown[] {
  const isList = isObject(value) && String(value.kind).endsWith('List') && ('items' in value || value.kind === 'List');
  return isList ? listAt(value, 'items').filter((item) => item !== null).flatMap(flatten) : [value];
}

function identify(body: unknown, error: (problem: string) => Error): Pick<ChartObject, 'group' | 'kind' | 'name' | 'namespace' | 'body'> {
  if (isText(valueAt(body, 'manifest')) && valueAt(body, 'kind') === undefined) {
    throw error('This is Helm\'s record of a release, as --output prints it. Pass the output of `helm template --include-crds`.');
  }
  if (!isObject(body) || !isText(body.apiVersion) || !isText(body.kind)) {
    throw error('This document has no apiVersion or no kind. Pass the output of `helm template --include-crds`.');
  }
  const name = valueAt(body, 'metadata', 'name');
  if (!isText(name ?? valueAt(body, 'metadata', 'generateName'))) {
    throw error(`This ${body.kind} has no metadata.name, or one that is not text. Check the chart's values.`);
  }
  const written = valueAt(body, 'metadata', 'namespace');
  const namespace = written === '' ? undefined : written;
  if (namespace !== undefined && !isDnsLabel(namespace)) {
    throw error(`The metadata.namespace of this ${body.kind} is not a namespace's name. Check the chart's values.`);
  }
  return { group: groupOf(body.apiVersion), kind: body.kind, name: name as string | undefined, namespace, body };
}

export function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

/** Helm writes its comment straight after the separator. Any later one is the chart's own text. */
function templatePath(preamble: string): string | undefined {
  return [...preamble.matchAll(/(?:^|---\s*\n)# Source: (.*)/g)].pop()?.[1].replace(/\\/g, '/');
}

/** A chart may itself be called `crds`, and `templates/` may have a folder of that name. */
function isInCrdsFolder(path: string): boolean {
  return !path.includes('/templates/') && /(?:^|\/)crds\//.test(path);
}
