import { HISTORIES } from './histories';
import { expectVerdict, Scenario } from './scenarios';
import { recordOf } from '../../src/permissions/record';
import { matchesAction } from '../../src/policy/patterns';
import { isKnownOperation } from '../../src/preflight/calls/derive';
import { isUnrecorded } from '../../src/preflight/calls/unrecorded';
import { DERIVED_KEYS } from '../../src/preflight/judge/context';
import { allFixtures, build, configurations } from '../support/fixture';
import { newStack } from '../support/world';

// eslint-disable-next-line @typescript-eslint/no-require-imports
const scenarios: Scenario[] = require('./trails.json');

describe('model-written trails', () => {
  test.each(scenarios.map((scenario) => [scenario.id, scenario] as const))('%s', async (_, scenario) => {
    await expectVerdict(scenario);
  });
});

describe('histories', () => {
  test.each(HISTORIES.map((history) => [history[1], history[0], history] as const))('%s: %s', async (_, id, [, setup, outcome, input, advice]) => {
    const [[component, ...needs], [verdict, action, prop]] = [setup.split(' '), outcome.split(' ')];
    const files = { 'input.json': [...input].reverse() };
    const { findings } = await expectVerdict({ id, component, needs, files, oldRole: 'old-role', expect: verdict as any, action, prop });
    expect(findings.filter((finding: any) => finding.identity === null)).toEqual([]);
    if (advice) {
      expect(findings).toContainEqual(expect.objectContaining({ verdict, advice: expect.stringMatching(advice) }));
    }
  });
});

describe('every component', () => {
  const grants = allFixtures().flatMap((fixture) => configurations(fixture).flatMap((needs) => {
    const { policies, available } = recordOf(build(fixture, newStack(), needs));
    return [...policies.flatMap(({ statements }) => statements), ...available];
  }));

  test('grants only actions whose calls preflight knows, or that no trail shows', () => {
    // These come with other calls, and never as an event.
    const implied = ['iam:PassRole', 'sts:TagSession', 'kms:ReEncryptTo'];
    const actions = new Set(grants.flatMap((grant) => grant.actions));
    expect([...actions].filter((action) => !isKnownOperation(action) && !isUnrecorded(action) && !implied.includes(action))).toEqual([]);
  });

  test('tests only condition keys that preflight works out', () => {
    const always = ['aws:RequestedRegion', 'aws:ResourceAccount', 'route53:ChangeResourceRecordSets*', 'arc-zonal-shift:ResourceIdentifier', 'iam:PermissionsBoundary'];
    const keys = new Set(grants.flatMap(({ conditions = {} }) => Object.values(conditions).flatMap(Object.keys)));
    expect([...keys].filter((key) => ![...DERIVED_KEYS, ...always].some((pattern) => matchesAction(pattern, key)))).toEqual([]);
  });
});
