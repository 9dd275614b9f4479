import * as fs from 'node:fs';
import * as path from 'node:path';
import { buildModel } from './build';
import { innermost, LOGICAL_ID, MetadataEntry } from './metadata';
import { AppModel } from './model';
import { InputError } from '../private/input-error';
import { isObject, JsonObject, member, membersOf, parseOrUndefined } from '../private/json';
import { partitionOf } from '../private/partition';
import { readTextFile } from '../private/text';
import { constructPathOf } from '../template/names';
import { Stack } from '../template/stack';
import { Resource, Template } from '../template/template';

const MANIFEST = 'manifest.json';

/** The end of the path of the resource that deploys a `NestedStack`. */
const NESTED_STACK = /\.NestedStack\/[^/]+\.NestedStackResource$/;

/** Far more than any template needs, and far less than would overflow the call stack. */
const MAX_JSON_DEPTH = 200;
const MAX_STAGE_DEPTH = 20;

type OpenStack = Stack & { readonly paths: Map<string, string> };

/** Reads the cloud assembly that `cdk synth` wrote, with its stages and nested stacks. */
export function readAssembly(folder: string): AppModel {
  const reader = new AssemblyReader();
  reader.readStage(folder, '', 0);
  return buildModel({ name: folder, stacks: reader.stacks, metadata: reader.metadata.flat() });
}

/**
 * Takes the few members that it needs from a manifest of any version. The CDK's own library would replace little of this, at 0.3 MB:
 * its list of stacks has no nested ones, and it reads any file that a manifest names, wherever it lies and however large it is.
 */
class AssemblyReader {
  public readonly stacks: Stack[] = [];
  public readonly metadata: MetadataEntry[][] = [];

  public readStage(folder: string, stage: string, depth: number): void {
    const again = 'Run `cdk synth`, and name its cdk.out folder.';
    if (!fs.existsSync(path.join(folder, MANIFEST))) {
      throw new InputError(folder, `This is not a cloud assembly: there is no ${MANIFEST} in it. ${again}`);
    }
    const manifest = readJson(folder, MANIFEST);
    if (typeof manifest.version !== 'string' || !isObject(manifest.artifacts)) {
      throw new InputError(folder, `This is not a cloud assembly: its ${MANIFEST} lists no artifacts. ${again}`);
    }
    if (depth > MAX_STAGE_DEPTH) {
      throw new InputError(folder, `Stages are nested over the limit of ${MAX_STAGE_DEPTH} levels. ${again}`);
    }
    for (const [id, artifact] of Object.entries(manifest.artifacts)) {
      const properties = member(artifact, 'properties');
      switch (member(artifact, 'type')) {
        case 'cdk:cloud-assembly':
          this.readStage(inside(folder, member(properties, 'directoryName')), String(member(properties, 'displayName') ?? id), depth + 1);
          break;
        case 'aws:cloudformation:stack':
          this.readStack(folder, stage, id, artifact as JsonObject);
          break;
        case 'none': // The packs keep the acknowledgements of the App and its Stages in one of these.
          this.metadata.push(metadataOf(folder, artifact as JsonObject));
          break;
      }
    }
  }

  private readStack(folder: string, stage: string, id: string, artifact: JsonObject): void {
    const metadata = metadataOf(folder, artifact);
    const [account, region] = String(artifact.environment).split('/').slice(2).map((part) => (part.startsWith('unknown-') ? undefined : part));
    const byPath = new Map<string, OpenStack>();
    const read = new Set<unknown>();
    const add = (stack: Pick<Stack, 'path' | 'name' | 'parent'>, file: unknown): OpenStack => {
      const template = new Template(readJson(folder, file));
      const environment = { stage, partition: partitionOf(region), account, region };
      const added = { ...stack, ...environment, template, templateFile: inside(folder, file), paths: pathsIn(template) };
      byPath.set(stack.path, added);
      read.add(file);
      this.stacks.push(added);
      return added;
    };
    const root = add({
      path: String(artifact.displayName ?? id).replace(/ \([\w-]+\)$/, ''),
      name: String(member(artifact.properties, 'stackName') ?? id),
    }, member(artifact.properties, 'templateFile'));

    const logicalIds = new Map(metadata.filter(({ type }) => type === LOGICAL_ID).map((entry) => [entry.path, String(entry.data)]));
    const files = new Map(metadata.filter(({ type }) => type === 'aws:cdk:templateFile').map((entry) => [entry.path, entry.data]));
    const deployers = [...logicalIds].filter(([at]) => NESTED_STACK.test(at));
    // The iteration takes in the nested stacks that it adds.
    for (const stack of byPath.values()) {
      for (const resource of stack.template.ofType('AWS::CloudFormation::Stack')) {
        const { logicalId } = resource;
        const [recorded] = deployers.find(([at, other]) => other === logicalId && innermost(byPath, at) === stack) ?? [];
        const nestedPath = (recorded ?? constructPathOf(stack, logicalId)).replace(NESTED_STACK, '');
        const file = files.get(nestedPath) ?? assetFileOf(resource, folder, `${id}.assets.json`);
        if (file !== undefined && !byPath.has(nestedPath) && !read.has(file)) {
          add({ path: nestedPath, name: `${stack.name}-${logicalId}`, parent: { stack, logicalId } }, file);
        }
      }
    }
    logicalIds.forEach((logicalId, at) => (innermost(byPath, at) ?? root).paths.set(logicalId, at));
    this.metadata.push(metadata);
  }
}

function metadataOf(folder: string, { metadata, additionalMetadataFile }: JsonObject): MetadataEntry[] {
  return [metadata, additionalMetadataFile && readJson(folder, additionalMetadataFile)].flatMap(membersOf).flatMap(([at, entries]) => (
    [entries].flat().map((entry) => (
      { path: at.replace(/^\//, ''), type: String(member(entry, 'type')), data: member(entry, 'data'), trace: member(entry, 'trace') }
    ))
  ));
}

/** The construct paths that the template itself has, which serve where an app has turned the logical IDs in its metadata off. */
function pathsIn(template: Template): Map<string, string> {
  return new Map(template.resources.flatMap(({ logicalId }) => {
    const at = ['Resources', logicalId, 'Metadata', 'aws:cdk:path'].reduce(member, template.json);
    return typeof at === 'string' ? [[logicalId, at]] : [];
  }));
}

/** Older releases of the CDK tell a nested stack's file only by the hash in its URL, which the stack's list of assets has too. */
function assetFileOf(nestedStack: Resource, folder: string, assets: string): unknown {
  const hash = /(\w+)\.json$/.exec(nestedStack.properties.get('TemplateURL').texts[0] ?? '')?.[1];
  const file = hash && fs.existsSync(inside(folder, assets)) && ['files', hash, 'source', 'path'].reduce<unknown>(member, readJson(folder, assets));
  return String(file).endsWith('.nested.template.json') ? file : undefined;
}

function readJson(folder: string, name: unknown): JsonObject {
  const file = inside(folder, name);
  const json = parseOrUndefined(readTextFile(file));
  if (!isObject(json)) {
    throw new InputError(file, 'This is not a complete JSON object. Run `cdk synth` again.');
  }
  if (isDeeperThan(json, MAX_JSON_DEPTH)) {
    throw new InputError(file, `Its JSON is nested over the limit of ${MAX_JSON_DEPTH} levels. Check that \`cdk synth\` wrote it.`);
  }
  return json;
}

function isDeeperThan(value: unknown, depth: number): boolean {
  return typeof value === 'object' && value !== null && (depth === 0 || Object.values(value).some((item) => isDeeperThan(item, depth - 1)));
}

function inside(folder: string, name: unknown): string {
  if (typeof name !== 'string' || name !== path.basename(name) || ['', '.', '..'].includes(name)) {
    const problem = `It refers to ${JSON.stringify(name)}, which is not a name in its folder. Run \`cdk synth\` again.`;
    throw new InputError(path.join(folder, MANIFEST), problem);
  }
  return path.join(folder, name);
}
