import * as fs from 'node:fs';
import { CfnInclude } from 'aws-cdk-lib/cloudformation-include';
import { conformancePath } from './data';
import { DEPARTURES, EXAMPLE_COUNT, INEXPRESSIBLE } from './tfsec-departures';
import { TfsecChecks } from '../../src/checks';
import { TFSEC_RULES } from '../../src/checks/tfsec/rules';
import { newStack, rulesIn } from '../checks/support';

const read = (file: string) => fs.readFileSync(conformancePath('tfsec', file), 'utf8');

describe('the rules that tfsec runs', () => {
  const upstream = read('rules.tsv').trim().split('\n').slice(1).map((line) => line.split('\t'))
    .filter(([, , , , runs]) => runs === 'yes')
    .map(([avdId, id, severity, , , types]) => ({ avdId, id, severity, isExpressible: !types.startsWith('none') }));
  const summary = (rules: { avdId: string; id: string }[]) => rules.map(({ avdId, id }) => `${avdId} ${id}`).sort();

  test('are in the pack, with their IDs and severities', () => {
    expect(summary(TFSEC_RULES)).toEqual(summary(upstream.filter((rule) => rule.isExpressible)));
    expect(TFSEC_RULES.filter((rule) => upstream.find(({ avdId }) => avdId === rule.avdId)!.severity !== rule.severity)).toEqual([]);
  });

  test('or are listed as beyond CloudFormation', () => {
    expect(summary(INEXPRESSIBLE)).toEqual(summary(upstream.filter((rule) => !rule.isExpressible)));
  });
});

describe('upstream\'s examples', () => {
  const examples = Object.entries<any>(JSON.parse(read('corpus/expected.json'))).filter(([, { cfnInclude }]) => cfnInclude === 'ok');

  test('are as many as the manual says', () => expect(examples).toHaveLength(EXAMPLE_COUNT));

  test.each(examples)('%s gets its label, unless it is a listed departure', (file, { rule, kind }) => {
    const stack = newStack();
    new CfnInclude(stack, 'Example', { templateFile: conformancePath('tfsec/corpus', file) });
    const fails = rulesIn(new TfsecChecks().validateScope(stack)).includes(TFSEC_RULES.find(({ avdId }) => avdId === rule)!.id);
    expect(fails === (kind === 'bad')).toBe(!DEPARTURES.some((departure) => departure.file === file));
  });
});
