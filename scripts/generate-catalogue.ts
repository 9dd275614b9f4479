// Writes src/cli/explain/catalogue.json from the fixtures of the constructs. Run it with `npx projen catalogue`.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { App } from 'aws-cdk-lib';
import { familyOf } from './family';
import { append } from '../src/template/template';
import { readIdentities } from '../src/app-model/assembly';
import { Grant, Identity, isInstanceRole, serviceAccountsOf } from '../src/app-model/identity';
import { CatalogueEntry, CatalogueStatement } from '../src/cli/explain/catalogue';
import { unique } from '../src/cli/words';
import { allFixtures, build, configurations, Fixture } from '../test/support/fixture';
import { CLUSTER, newStack } from '../test/support/world';

const OUTPUT = path.join(__dirname, '../src/cli/explain/catalogue.json');

/** Synthesizes one configuration, and reads it as the command would. */
function identityOf(fixture: Fixture, needs: readonly string[]): Identity {
  const outdir = fs.mkdtempSync(path.join(os.tmpdir(), 'catalogue-'));
  try {
    const stack = newStack({}, { outdir, treeMetadata: false, stackTraces: false });
    const { node } = build(fixture, stack, needs);
    (node.root as App).synth();
    return readIdentities(outdir).find(({ components }) => components.some((component) => component.path === node.path))!;
  } finally {
    fs.rmSync(outdir, { recursive: true });
  }
}

function statementOf({ actions, resources, conditions, rationale }: Grant): CatalogueStatement {
  const keys = unique(conditions.map(({ key }) => key.replaceAll(CLUSTER, 'CLUSTER'))).filter((key) => key !== 'aws:RequestedRegion');
  return {
    actions,
    reason: rationale!.reason,
    prop: rationale!.prop,
    neededBy: rationale!.neededBy,
    conditionKeys: keys.length > 0 ? keys : undefined,
    anyResource: resources.includes('*') || undefined,
  };
}

function entryOf(fixtures: readonly Fixture[]): CatalogueEntry {
  const statements = new Map<string, CatalogueStatement>();
  const deciders = new Map<string, string[][]>();
  const identities = fixtures.flatMap((fixture) => {
    const built = configurations(fixture).map((needs) => identityOf(fixture, needs));
    const [, withEverything, ...withAlternatives] = built.map(({ grants }) => grants.flatMap(({ actions }) => actions));
    // An action that comes or goes with an alternative depends on that alternative's props, as some do on `version`.
    Object.values(fixture.alternatives ?? {}).forEach((props, index) => {
      const [all, other] = [withEverything, withAlternatives[index]];
      for (const action of unique([...all, ...other]).filter((each) => all.includes(each) !== other.includes(each))) {
        append(deciders, action, Object.keys(props(newStack(), CLUSTER)));
      }
    });
    return built;
  });
  for (const statement of identities.flatMap(({ grants }) => grants.filter(({ rationale }) => rationale).map(statementOf))) {
    const key = JSON.stringify({ ...statement, actions: undefined });
    statements.set(key, { ...statement, actions: unique([...statements.get(key)?.actions ?? [], ...statement.actions]) });
  }
  return {
    constructs: unique(identities.map(({ components }) => components[0].construct)),
    serviceAccounts: unique(identities.flatMap(({ trust }) => trust.flatMap(serviceAccountsOf))),
    forInstances: identities.some(isInstanceRole),
    statements: [...statements.values()],
    // The alternatives with the fewest props say best which one matters.
    decidedBy: Object.fromEntries([...deciders].map(([action, lists]) => (
      [action, unique(lists.filter((list) => lists.every((other) => other.length >= list.length)).flat())]
    ))),
  };
}

// A role and its twins have the same permissions, and so share an entry.
const families = new Map<string, Fixture[]>();
allFixtures().forEach((fixture) => append(families, familyOf(fixture.construct.name), fixture));

// One statement to a line keeps the file small and its changes readable.
const entries = [...families.values()].map(entryOf).map(({ statements, ...rest }) => (
  `${JSON.stringify(rest).slice(0, -1)},"statements":[\n${statements.map((statement) => ` ${JSON.stringify(statement)}`).join(',\n')}\n]}`
));
fs.writeFileSync(OUTPUT, `[\n${entries.join(',\n')}\n]\n`);
