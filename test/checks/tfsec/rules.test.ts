import { App, Stack } from 'aws-cdk-lib';
import { COMPUTE_SCENARIOS } from './compute-scenarios';
import { DATA_SCENARIOS } from './data-scenarios';
import { NETWORK_SCENARIOS } from './network-scenarios';
import { Scenario } from './scenario';
import { SERVICE_SCENARIOS } from './service-scenarios';
import { TfsecChecks } from '../../../src/checks';
import { TFSEC_RULES } from '../../../src/checks/tfsec/rules';
import { rulesIn } from '../support';

const SCENARIOS = [...COMPUTE_SCENARIOS, ...DATA_SCENARIOS, ...NETWORK_SCENARIOS, ...SERVICE_SCENARIOS];
const ID_BY_NUMBER = new Map(TFSEC_RULES.map((rule) => [Number(rule.avdId.slice(-4)), rule.id]));

function findings(build: Scenario[1], broken?: number) {
  const app = new App();
  build(new Stack(app, 'Stack', { env: { account: '111122223333', region: 'us-east-1' } }), (rule) => rule !== broken);
  // Some props, such as requireImdsv2, take effect through an aspect.
  app.synth();
  return rulesIn(new TfsecChecks().validateScope(app));
}

test('there are 132 rules, and each has a scenario', () => {
  expect(new Set(ID_BY_NUMBER.values()).size).toBe(132);
  expect(new Set(SCENARIOS.flatMap(([rules]) => rules))).toEqual(new Set(ID_BY_NUMBER.keys()));
});

describe.each(SCENARIOS)('rules %j', (rules, build) => {
  let whenSound: string[];
  beforeAll(() => {
    whenSound = findings(build);
  });

  describe.each(rules.map((rule) => [ID_BY_NUMBER.get(rule), rule] as const))('%s', (id, rule) => {
    test('passes the sound resource', () => expect(whenSound).not.toContain(id));
    test('fails the resource with that one fault', () => expect(findings(build, rule)).toContain(id));
  });
});
