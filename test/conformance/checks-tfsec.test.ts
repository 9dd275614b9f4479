import * as fs from 'node:fs';
import { CfnInclude } from 'aws-cdk-lib/cloudformation-include';
import * as yaml from 'yaml';
import { conformancePath } from './data';
import { DEPARTURES, EXAMPLES, INEXPRESSIBLE } from './tfsec-departures';
import { readTemplates } from '../../src/app-model/from-templates';
import { TfsecChecks } from '../../src/checks';
import { tfsecPack } from '../../src/checks/tfsec/pack';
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
  const examples = Object.entries<any>(JSON.parse(read('corpus/expected.json')))
    .map(([file, { rule, kind, cfnInclude }]) => ({ file, kind, cfnInclude, rule: TFSEC_RULES.find(({ avdId }) => avdId === rule)! }));
  const included = examples.filter(({ cfnInclude }) => cfnInclude === 'ok');
  const refused = examples.filter(({ cfnInclude }) => cfnInclude !== 'ok');

  test('are as many as the manual says', () => expect({ included: included.length, refused: refused.length }).toEqual(EXAMPLES));

  test.each(included)('$file gets its label, unless it is a listed departure', ({ file, rule, kind }) => {
    const stack = newStack();
    new CfnInclude(stack, 'Example', { templateFile: conformancePath('tfsec/corpus', file) });
    const fails = rulesIn(new TfsecChecks().validateScope(stack)).includes(rule.id);
    expect(fails === (kind === 'bad')).toBe(!DEPARTURES.some((departure) => departure.file === file));
  });

  test.each(refused)('$file gets its label from the rule alone', ({ file, rule, kind }) => {
    const customTags = ['Ref', 'Fn::Sub', 'Fn::GetAtt', 'Fn::Base64', 'Fn::ImportValue']
      .map((name) => ({ tag: name.replace(/^(Fn::)?/, '!'), resolve: (argument: string) => ({ [name]: argument }) }));
    // One example is indented with a tab, which YAML forbids.
    const text = read(`corpus/${file}`).replaceAll('\t', '    ');
    const app = readTemplates({ Example: yaml.parse(text, { customTags, uniqueKeys: false, logLevel: 'error' }) });
    expect(tfsecPack().rules.find(({ name }) => name === rule.id)!.check(app).length > 0).toBe(kind === 'bad');
  });
});
