import * as fs from 'node:fs';
import * as path from 'node:path';
import { InputError } from '../private/input-error';
import { isObject, JsonObject, member } from '../private/json';
import { readTextFile } from '../private/text';

/** One entry of a construct's metadata. */
export interface Metadata {
  /** The construct's path, without a leading slash. */
  readonly path: string;
  readonly type: string;
  readonly data: unknown;
}

/** A stack or a nested stack, as the cloud assembly has it. */
export interface Stack {
  readonly path: string;
  /** The name in CloudFormation. For a nested stack, as much as is known before deployment. */
  readonly name: string;
  /** The folder of the stage's assembly. References do not leave it. */
  readonly stage: string;
  readonly account?: string;
  readonly region?: string;
  readonly template: unknown;
  /** Construct paths by logical ID. */
  readonly paths: Map<string, string>;
  /** The metadata of the outermost stack, which holds that of the nested ones. */
  readonly metadata: readonly Metadata[];
  /** For a nested stack, the resource that deploys it. */
  readonly parent?: { readonly stack: Stack; readonly logicalId: string };
}

const MANIFEST = 'manifest.json';

/** Reads every stack of a cloud assembly, those of its stages and the nested ones included. */
export function readStacks(folder: string): Stack[] {
  if (!fs.existsSync(path.join(folder, MANIFEST))) {
    throw new InputError(folder, `This is not a cloud assembly: there is no ${MANIFEST} in it. Run \`cdk synth\`, and name its cdk.out folder.`);
  }
  const manifest = readJson(folder, MANIFEST);
  if (typeof manifest.version !== 'string' || !isObject(manifest.artifacts)) {
    throw new InputError(folder, `This is not a cloud assembly: its ${MANIFEST} lists no artifacts. Run \`cdk synth\`, and name its cdk.out folder.`);
  }
  return Object.entries(manifest.artifacts).flatMap(([id, artifact]) => {
    switch (member(artifact, 'type')) {
      case 'cdk:cloud-assembly':
        return readStacks(inside(folder, member(member(artifact, 'properties'), 'directoryName')));
      case 'aws:cloudformation:stack':
        return readStack(folder, id, artifact as JsonObject);
      default:
        return [];
    }
  });
}

/** Whether a construct is `scope` or lies under it. */
export function isWithin(construct: string, scope: string): boolean {
  return construct === scope || construct.startsWith(`${scope}/`);
}

/** The members of what may or may not be an object. */
export function membersOf(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value) : [];
}

function readStack(stage: string, id: string, { properties, environment, displayName, ...artifact }: JsonObject): Stack[] {
  const metadata = [artifact.metadata, artifact.additionalMetadataFile && readJson(stage, artifact.additionalMetadataFile)]
    .flatMap(membersOf)
    .flatMap(([at, entries]) => [entries].flat().map((entry) => ({
      path: at.replace(/^\//, ''),
      type: String(member(entry, 'type')),
      data: member(entry, 'data'),
    })));
  const [account, region] = String(environment).split('/').slice(2).map((part) => (part.startsWith('unknown-') ? undefined : part));
  const shared = { stage, account, region, metadata };
  const stacks: Stack[] = [{
    ...shared,
    path: String(displayName ?? id).replace(/ \([\w-]+\)$/, ''),
    name: String(member(properties, 'stackName') ?? id),
    template: readJson(stage, member(properties, 'templateFile')),
    paths: new Map(),
  }];
  const innermost = (construct: string): Stack => stacks.filter((stack) => isWithin(construct, stack.path)).pop() ?? stacks[0];

  const logicalIds = new Map(metadata.filter(({ type }) => type === 'aws:cdk:logicalId').map((entry) => [entry.path, String(entry.data)]));
  for (const nested of metadata.filter(({ type }) => type === 'aws:cdk:templateFile').sort((a, b) => a.path.length - b.path.length)) {
    const logicalId = logicalIds.get(`${nested.path}.NestedStack/${path.posix.basename(nested.path)}.NestedStackResource`);
    if (logicalId !== undefined) {
      const stack = innermost(nested.path);
      const template = readJson(stage, nested.data);
      stacks.push({ ...shared, path: nested.path, name: `${stack.name}-${logicalId}`, template, paths: new Map(), parent: { stack, logicalId } });
    }
  }
  logicalIds.forEach((logicalId, construct) => innermost(construct).paths.set(logicalId, construct));
  return stacks;
}

function readJson(folder: string, name: unknown): JsonObject {
  const file = inside(folder, name);
  const text = readTextFile(file);
  try {
    const json: unknown = JSON.parse(text);
    if (isObject(json)) {
      return json;
    }
  } catch {
    // The message below says more than the parser's would.
  }
  throw new InputError(file, 'This is not a complete JSON object. Run `cdk synth` again.');
}

function inside(folder: string, name: unknown): string {
  if (typeof name !== 'string' || name !== path.basename(name) || ['', '.', '..'].includes(name)) {
    throw new InputError(path.join(folder, MANIFEST), `It refers to ${JSON.stringify(name)}, which is not a name in its folder. Run \`cdk synth\` again.`);
  }
  return path.join(folder, name);
}
