import { runUnsafeSimulation, Simulation } from '@cloud-copilot/iam-simulate';
import fc from 'fast-check';
import { decide } from './agreement';
import * as any from './arbitraries';
import { ACCOUNT, allow, read } from './support';
import { covers, partsOf, StatementSet } from '../../src/policy/compare';
import { holds } from '../../src/policy/conditions';
import { evaluate } from '../../src/policy/evaluate';
import { implies } from '../../src/policy/implication';
import { UNKNOWN } from '../../src/policy/text';

const policy = fc.array(any.statement(), { minLength: 1, maxLength: 3 });
const anAllow = any.statement(fc.constant('Allow'));

function simulation(own: any[], boundary: any[] | undefined, { action, resource, context }: any): Simulation {
  const policies = (Statement: any[]) => [{ name: 'Policy', policy: { Version: '2012-10-17', Statement } }];
  return {
    request: { principal: `arn:aws:iam::${ACCOUNT}:role/r`, action, resource: { resource, accountId: ACCOUNT }, contextVariables: context },
    identityPolicies: policies(own),
    permissionBoundaryPolicies: boundary && policies(boundary),
    serviceControlPolicies: [],
    resourceControlPolicies: [],
  };
}

describe('against iam-simulate', () => {
  const VERDICTS = { Allowed: 'allow', ExplicitlyDenied: 'explicit-deny', ImplicitlyDenied: 'implicit-deny' };

  /** The disagreements that docs/evaluator.md lists. evaluate.test.ts pins our side of each. */
  function isListed(statements: any[], context: object) {
    return read(...statements).some(({ notResources, conditions }) => {
      const lacksVariable = (texts: string[]) => !('aws:PrincipalTag/team' in context) && texts.some((text) => text.includes('${aws:PrincipalTag/team}'));
      return lacksVariable(notResources) || conditions.some(({ operator, values }) => (operator.includes('Not') && lacksVariable(values))
        || values.includes('0.0.0.0/0') || (operator.includes('Equals') && values.includes('a${*}')));
    });
  }

  function agree(own: any[], boundary: any[] | undefined, request: any, seen: Set<string>) {
    fc.pre(!isListed([...own, ...boundary ?? []], request.context));
    const question = simulation(own, boundary, request);
    const { verdict, missing } = decide(question);
    const theirs = VERDICTS[runUnsafeSimulation(question, {})];
    seen.add(verdict);
    expect(missing.filter(({ kind }) => kind !== 'rule')).toEqual([]);
    // A Deny that may apply leaves a refusal certain, but not its kind.
    const isDoubtful = JSON.stringify([own, boundary]).match(/ForAnyValue:\w+IfExists/) !== null;
    return verdict === 'unknown' || verdict === theirs || (isDoubtful && verdict === 'implicit-deny' && theirs === 'explicit-deny');
  }

  test('one condition', () => {
    const seen = new Set<string>();
    fc.assert(fc.property(any.condition, any.request, ({ operator, key, values }, request) => (
      agree([allow('*', '*', { [operator]: { [key]: values } })], undefined, request, seen)
    )), any.seeded(400));
    expect([...seen].sort()).toEqual(['allow', 'implicit-deny', 'unknown']);
  });

  test('policies and a boundary', () => {
    const seen = new Set<string>();
    fc.assert(fc.property(policy, fc.option(policy, { nil: undefined, freq: 2 }), any.request, (...given) => agree(...given, seen)), any.seeded(200));
    expect([...seen]).toEqual(expect.arrayContaining(Object.values(VERDICTS)));
  });
});

test('knowing less of a request never turns a verdict round', () => {
  const outcome = (verdict: string) => verdict.replace(/.*-/, '');
  fc.assert(fc.property(policy, any.request, fc.nat(70), fc.infiniteStream(fc.nat(3)), (statements, request, known, draws) => {
    const entries = Object.entries(request.context).map(([key, value]) => ({ key, value, draw: draws.next().value }));
    const vague = evaluate({ statements: read(...statements) }, {
      ...request,
      resource: known < request.resource.length ? request.resource.slice(0, known) + UNKNOWN : request.resource,
      context: Object.fromEntries(entries.filter(({ draw }) => draw > 0).map(({ key, value, draw }) => [key, draw === 1 ? UNKNOWN : value])),
      unknownKeys: entries.filter(({ draw }) => draw === 0).map(({ key }) => key),
    });
    return vague.verdict === 'unknown'
      ? vague.missing.length > 0
      : outcome(vague.verdict) === outcome(evaluate({ statements: read(...statements) }, request).verdict);
  }), any.seeded(400));
});

describe('comparing', () => {
  const verdictOf = (statements: any[], request: any) => evaluate({ statements }, request).verdict;
  const requests = fc.sample(any.request, { seed: 1, numRuns: 40 });

  test('what a set covers, it allows', () => {
    fc.assert(fc.property(fc.array(anAllow, { minLength: 1, maxLength: 4 }), anAllow, (outer, inner) => {
      const [statements, covered] = [read(...outer), read(inner)];
      const both = [...statements, ...new StatementSet(statements).beyond(covered[0])];
      return requests.every((request) => verdictOf(covered, request) !== 'allow' || verdictOf(both, request) !== 'implicit-deny');
    }), any.seeded(60));
  });

  test('what two statements both allow is within them', () => {
    fc.assert(fc.property(anAllow, anAllow, (first, second) => {
      const [[a], others] = [read(first), read(second)];
      const shared = partsOf(a).flatMap((part) => new StatementSet(others).within(part));
      return requests.every((request) => [[a], others].some((one) => verdictOf(one, request) !== 'allow') || verdictOf(shared, request) === 'allow');
    }), any.seeded(50));
  });

  test('a statement covers itself with a condition more', () => {
    fc.assert(fc.property(anAllow, any.condition, (written, condition) => {
      const [statement] = read(written);
      return covers([statement], [{ ...statement, conditions: [condition, ...statement.conditions] }]);
    }), any.seeded(60));
  });

  test('a condition that follows from others holds where they do', () => {
    const onOneKey = any.condition.chain((demand) => fc.tuple(fc.constant(demand), fc.array(any.conditionOn(demand.key), { maxLength: 2 })));
    fc.assert(fc.property(onOneKey, ([demand, given]) => !implies(given, demand) || requests.every(({ context }) => {
      const valuesOf = (key: string) => [context[key] ?? []].flat();
      return given.some((condition) => holds(condition, valuesOf(condition.key), valuesOf) !== true)
        || holds(demand, valuesOf(demand.key), valuesOf) !== false;
    })), any.seeded(800));
  });
});
