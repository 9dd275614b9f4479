// Writes src/cli/explain/catalogue.json from samples of the constructs. Run it with `npx projen catalogue`.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { CLUSTER, ENV, Sample, samplesIn } from './samples';
import * as library from '../../src';
import { readAssembly } from '../../src/app-model/from-assembly';
import { AvailableStatement, LinkedStatement, Principal } from '../../src/app-model/model';
import { CatalogueEntry, CatalogueStatement } from '../../src/cli/explain/catalogue';
import { isInstanceRole } from '../../src/cli/explain/principal';
import { isObject } from '../../src/private/json';
import { append, groupBy } from '../../src/private/maps';
import { unique } from '../../src/private/words';
import { familyOf } from '../family';

const OUTPUT = path.join(__dirname, '../../src/cli/explain/catalogue.json');

function statementsOf({ statements, constructs }: Principal): (LinkedStatement | AvailableStatement)[] {
  return [...statements.filter(({ rationale }) => rationale), ...constructs.flatMap(({ available }) => available)];
}

function describe({ actions, resources, conditions, rationale }: LinkedStatement | AvailableStatement): CatalogueStatement {
  const { reason, prop, neededBy, wildcard } = rationale!;
  const keys = unique(conditions.map(({ key }) => key.replaceAll(CLUSTER, 'CLUSTER'))).filter((key) => key !== 'aws:RequestedRegion');
  return {
    actions,
    reason,
    prop,
    neededBy,
    linkedService: conditions.find(({ key }) => key === 'iam:AWSServiceName')?.values[0],
    conditionKeys: keys.length > 0 ? keys : undefined,
    // An available statement also has a * for what its prop would list.
    anyResource: (wildcard !== undefined && resources.includes('*')) || undefined,
  };
}

/** The paths of the Helm values that hold the cluster's name, in a key or in a value. */
function pathsToCluster(value: unknown, parents: string[] = []): string[] {
  const isLeaf = !isObject(value) || Object.keys(value).some((key) => /[./]/.test(key));
  return isLeaf
    ? JSON.stringify(value ?? '').includes(CLUSTER) ? [parents.join('.')] : []
    : Object.entries(value).flatMap(([key, inner]) => pathsToCluster(inner, [...parents, key]));
}

function entryOf({ construct, props, variants }: Sample, [base, ...varied]: Principal[], helmValues: unknown): CatalogueEntry {
  const actionsOf = (principal: Principal): string[] => unique(principal.statements.flatMap(({ actions }) => actions));
  const deciders = new Map<string, string[]>();
  variants.forEach((variant, index) => {
    const [before, after] = [actionsOf(base), actionsOf(varied[index])];
    // The first variant that makes a difference has the fewest props, and so says best which one matters.
    unique([...before, ...after]).filter((action) => before.includes(action) !== after.includes(action) && !deciders.has(action))
      .forEach((action) => Object.keys(variant).forEach((prop) => append(deciders, action, prop)));
  });
  const statements = [base, ...varied].flatMap(statementsOf).map(describe);
  return {
    constructs: Object.keys(library).filter((name) => /(Role|User)$/.test(name) && familyOf(name) === familyOf(construct.name)).sort(),
    serviceAccounts: unique([base, ...varied].flatMap(({ pods }) => pods.map(({ namespace, serviceAccount }) => `${namespace}/${serviceAccount}`))),
    forInstances: isInstanceRole(base),
    onByDefault: base.constructs[0].props.filter((prop) => !(prop in props)),
    clusterValues: pathsToCluster(helmValues),
    decidedBy: Object.fromEntries(deciders),
    statements: groupBy(statements, (statement) => ({ ...statement, actions: undefined }))
      .map((same) => ({ ...same[0], actions: unique(same.flatMap(({ actions }) => actions)) })),
  };
}

const outdir = fs.mkdtempSync(path.join(os.tmpdir(), 'catalogue-'));
const app = new App({ outdir, treeMetadata: false, stackTraces: false });
const stack = new Stack(app, 'Samples', { env: ENV });
const built = samplesIn(stack).map((sample) => ({
  sample,
  constructs: [{}, ...sample.variants].map((variant, index) => new sample.construct(stack, `${sample.construct.name}${index}`, { ...sample.props, ...variant })),
}));
const { principals } = readAssembly(app.synth().directory);
fs.rmSync(outdir, { recursive: true });

const entries = built.map(({ sample, constructs }) => entryOf(
  sample,
  constructs.map(({ node }) => principals.find((principal) => principal.path === node.path)!),
  (constructs[0] as { helmValues?: unknown }).helmValues,
));
// One statement to a line keeps the file small and its changes readable.
const lines = entries.map(({ statements, ...rest }) => (
  `${JSON.stringify(rest).slice(0, -1)},"statements":[\n${statements.map((statement) => ` ${JSON.stringify(statement)}`).join(',\n')}\n]}`
));
fs.writeFileSync(OUTPUT, `[\n${lines.join(',\n')}\n]\n`);
