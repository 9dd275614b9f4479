import * as fs from 'node:fs';
import * as path from 'node:path';
import { Case } from './fixture';
import { allows, mayConcern, Request, statementAllows } from './simulate';
import { ACCOUNT, CLUSTER, REGION } from './world';

export type DenyCase = Omit<Case, 'why'>;

/** What holds a component's conditions in place, beyond its other cases: see test/cases/README.md. */
export interface ConditionCases {
  readonly cases: DenyCase[];
  /** By the name of a condition, why no request can show that it is lost. */
  readonly redundant: Record<string, string>;
}

/** One key under one operator of one statement. */
export interface TestedCondition {
  readonly name: string;
  readonly operator: string;
  readonly key: string;
  readonly statement: any;
  /** The statement without the condition. */
  readonly loosened: any;
}

type PoliciesFor = (needs: string[]) => any[];

function fileOf(name: string) {
  return path.join(__dirname, '..', 'cases', 'conditions', `${name}.json`);
}

export function readConditionCases(name: string): ConditionCases {
  return fs.existsSync(fileOf(name)) ? JSON.parse(fs.readFileSync(fileOf(name), 'utf8')) : { cases: [], redundant: {} };
}

export function writeConditionCases(name: string, { cases, redundant }: ConditionCases) {
  const lines = cases.map((each) => JSON.stringify(each)).join(',\n');
  fs.writeFileSync(fileOf(name), `{"redundant": ${JSON.stringify(redundant, undefined, 2)},\n"cases": [\n${lines}\n]}\n`);
}

export function conditionsOf(policies: any[]): TestedCondition[] {
  return policies.flatMap((policy) => policy.Statement).flatMap((statement) => (
    Object.entries<any>(statement.Condition ?? {}).flatMap(([operator, tests]) => Object.keys(tests).map((key) => {
      const { [operator]: { [key]: _, ...siblings }, ...others } = statement.Condition;
      const resources = [statement.Resource].flat().map((arn) => arn.split(':').slice(5).join(':') || arn);
      return {
        name: `${operator} ${key} of ${[statement.Action].flat()} on ${resources}`,
        operator,
        key,
        statement,
        loosened: { ...statement, Condition: Object.keys(siblings).length > 0 ? { ...others, [operator]: siblings } : others },
      };
    }))
  ));
}

/** The names of the conditions whose loss would let one of the deny cases through. */
export async function noticedConditions(denyCases: readonly DenyCase[], policiesFor: PoliciesFor) {
  const noticed = new Set<string>();
  for (const { needs, requests } of denyCases) {
    const policies = policiesFor(needs);
    const refused = await filter(requests, async (request) => !await allows(policies, request));
    const Statement = policies.flatMap((policy) => policy.Statement).filter((each) => refused.length > 0 && mayConcern(each, refused[0].action));
    for (const { name, loosened } of conditionsOf([{ Statement }])) {
      if (!noticed.has(name) && (await filter(refused, (request) => statementAllows(loosened, request))).length === refused.length) {
        noticed.add(name);
      }
    }
  }
  return noticed;
}

/** A request that the statement serves, with the condition's key changed so that only the condition refuses it. */
export async function proposeCase(condition: TestedCondition, needs: string[], policies: any[], needed: readonly Request[]) {
  const { key, statement, loosened } = condition;
  const candidates = [...needed.filter(({ action }) => mayConcern(statement, action)), ...examplesOf(statement)];
  const served = await filter(candidates, (each) => statementAllows(statement, each));
  for (const { action, resource, context: { [key]: value, ...others } = {} } of served) {
    for (const changed of otherValues(condition, value)) {
      const request = { action, resource, context: changed === undefined ? others : { ...others, [key]: changed } };
      if (await statementAllows(loosened, request) && !await allows(policies, request)) {
        const id = `${action} ${changed === undefined ? `without ${key}` : `with ${key} ${changed}`}`;
        return { id, expect: 'deny' as const, needs, requests: [request] };
      }
    }
  }
  return undefined;
}

function filled(pattern: unknown) {
  return String(pattern).replace(/[*?]/g, 'x');
}

/** For a statement that no allow case reaches in this form, such as a hidden dependency. */
function examplesOf({ Action, Resource, Condition }: any): Request[] {
  const context = Object.fromEntries(Object.entries<any>(Condition).filter(([operator]) => !operator.includes('Not'))
    .flatMap(([operator, tests]) => Object.entries<any>(tests)
      .filter(([, value]) => operator !== 'Null' || String(value) === 'false')
      .map(([key, value]) => [key, operator.startsWith('For') || key === 'aws:TagKeys' ? [value].flat().map(filled) : filled([value].flat()[0])])));
  return [Action].flat().flatMap((action) => [Resource].flat().map((arn) => ({ action, resource: arn === '*' ? arn : filled(arn), context })));
}

/** What a neighbour would send, then what the condition rules out, then nothing, then anything else. */
function otherValues({ key, operator, statement }: TestedCondition, value: string | string[] | undefined) {
  if (key === 'aws:RequestedRegion') {
    return ['eu-west-1'];
  }
  const listed = [statement.Condition[operator][key]].flat().map(filled);
  const neighbours = (text: string) => text.replaceAll(CLUSTER, 'beta').replace(ACCOUNT, '999999999999').replace(REGION, 'eu-west-1')
    .replace(/-0a{15}1/, '-0bbbbbbbbbbbbbbb2');
  if (operator.startsWith('For') || key === 'aws:TagKeys') {
    const values = [value ?? []].flat();
    return [values.map(neighbours), ...[...listed, 'team'].map((each) => [...values, each]), undefined, ['team']];
  }
  return [neighbours(String(value ?? listed[0])), ...listed, undefined, 'other', 'true', 'false'];
}

async function filter<T>(items: readonly T[], test: (item: T) => Promise<boolean>) {
  const results = await Promise.all(items.map(test));
  return items.filter((_, index) => results[index]);
}
