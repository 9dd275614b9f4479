import { ExplainedStatement, explainedStatements } from '../../test/support/explained';
import { allFixtures, build, configurations, Fixture, titleOf } from '../../test/support/fixture';
import { readRecordings, Recording } from '../../test/support/recordings';
import { CLUSTER, newStack } from '../../test/support/world';
import { familyOf } from '../family';
import { code } from '../markdown';

/** One page: a construct, and any twin that has the same statements. */
export interface Page {
  readonly constructs: string[];
  readonly statements: DocumentedStatement[];
  readonly recordings: Recording[];
}

export interface DocumentedStatement extends ExplainedStatement {
  /** For a form that only some props give, those props. */
  readonly onlyWith?: string;
  /** For a statement that only some releases of Karpenter get, those releases. */
  readonly versions?: string;
}

const minors = (major: number, first: number, last: number): string[] => Array.from({ length: last - first + 1 }, (_, n) => `${major}.${first + n}`);
const KARPENTER_VERSIONS = [...minors(0, 20, 37), ...minors(1, 0, 14)];
/** Later than any patch release that changed a policy. */
const LATE_PATCH = 99;

export function components(): Page[] {
  const families = new Map<string, Fixture[]>();
  for (const fixture of allFixtures().sort((a, b) => a.construct.name.localeCompare(b.construct.name))) {
    const family = familyOf(fixture.construct.name);
    families.set(family, [...families.get(family) ?? [], fixture]);
  }
  return [...families.values()].map((fixtures) => ({
    constructs: [...new Set(fixtures.map(({ construct }) => construct.name))],
    statements: 'version' in fixtures[0].props(newStack(), CLUSTER) ? statementsByVersion(fixtures[0]) : statementsOf(fixtures),
    recordings: fixtures.flatMap((fixture) => readRecordings(titleOf(fixture))),
  }));
}

export function fileOf({ constructs }: Page): string {
  return `${familyOf(constructs[0]).replace(/(?<=[a-z0-9])[A-Z]/g, '-$&').toLowerCase()}.md`.replace('open-shift', 'openshift');
}

export function nameOf({ constructs }: Page): string {
  return constructs.map(code).join(' and ');
}

/** Each distinct statement, with the first alternative that gives it if the usual props do not. */
function statementsOf(fixtures: readonly Fixture[]): DocumentedStatement[] {
  const statements = new Map<string, DocumentedStatement>();
  for (const fixture of fixtures) {
    // Every feature first, so that the page follows the order of the source.
    const [none, all, ...alternatives] = configurations(fixture);
    for (const needs of [all, none, ...alternatives]) {
      const onlyWith = alternatives.includes(needs) ? describeProps(fixture.alternatives![needs.at(-1)!](newStack(), CLUSTER)) : undefined;
      for (const statement of explainedStatements(build(fixture, newStack(), needs))) {
        statements.set(keyOf(statement), statements.get(keyOf(statement)) ?? { ...statement, onlyWith });
      }
    }
  }
  return [...statements.values()];
}

/** Newest first. An upgrade gets the statements of every release that it spans, so it needs no form of its own. */
function statementsByVersion(fixture: Fixture): DocumentedStatement[] {
  const alternatives = Object.fromEntries(Object.entries(fixture.alternatives ?? {})
    .filter(([, props]) => !Object.keys(props(newStack(), CLUSTER)).some((prop) => ['version', 'upgradingFrom'].includes(prop))));
  const found = new Map<string, { statement: DocumentedStatement; versions: string[] }>();
  for (const version of [...KARPENTER_VERSIONS].reverse()) {
    const props: Fixture['props'] = (stack, name) => ({ ...fixture.props(stack, name), version: `${version}.${LATE_PATCH}` });
    const { features } = fixture;
    const usable = (sets: Fixture['features']): Fixture['features'] => Object.fromEntries(Object.entries(sets)
      .filter(([need]) => isAccepted({ ...fixture, props }, need)));
    for (const statement of statementsOf([{ ...fixture, props, features: usable(features), alternatives: usable(alternatives) }])) {
      const key = keyOf(statement);
      found.set(key, { statement: found.get(key)?.statement ?? statement, versions: [version, ...found.get(key)?.versions ?? []] });
    }
  }
  return [...found.values()].map(({ statement, versions }) => ({ ...statement, versions: describeVersions(versions) }));
}

/** An old release refuses the props for what it cannot do. */
function isAccepted(fixture: Fixture, need: string): boolean {
  try {
    return !!build(fixture, newStack(), [need]);
  } catch (error) {
    if ((error as Error).name !== 'PropError') {
      throw error;
    }
    return false;
  }
}

function keyOf({ policyId, actions, resources, conditions, rationale }: ExplainedStatement): string {
  return JSON.stringify([policyId, actions, resources, conditions, rationale.reason]);
}

function describeProps(props: object): string {
  return Object.entries(props).map(([name, value]) => (
    value === undefined ? `no ${code(name)}` : code(typeof value === 'boolean' ? `${name}: ${value}` : name)
  )).join(', ');
}

function describeVersions(versions: readonly string[]): string {
  const isIn = (offset: number) => (version: string): boolean => versions.includes(KARPENTER_VERSIONS[KARPENTER_VERSIONS.indexOf(version) + offset]);
  const [firsts, lasts] = [-1, 1].map((offset) => versions.filter((version) => !isIn(offset)(version)));
  return versions.length === KARPENTER_VERSIONS.length ? 'all' : firsts.map((first, index) => (
    lasts[index] === KARPENTER_VERSIONS.at(-1) ? `${first} and later` : [...new Set([first, lasts[index]])].join(' to ')
  )).join(', ');
}
