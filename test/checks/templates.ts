// Runs the rules on hand-written templates, without the CDK.
import { documentOf, trust } from './statements';
import { readTemplates } from '../../src/app-model/from-templates';
import { leastPrivilegePack } from '../../src/checks/least-privilege/pack';
import { Pack } from '../../src/checks/rule';
import { Finding, runChecks } from '../../src/checks/run';

export const ENV = { account: '111122223333', region: 'us-east-1' };

export function resource(type: string, Properties: object = {}, Condition?: string) {
  return { Type: `AWS::${type}`, Properties, Condition };
}

export function role(statements: unknown[] = [], properties: object = {}, trusted: unknown = trust({ Service: 'ec2.amazonaws.com' })) {
  return resource('IAM::Role', {
    AssumeRolePolicyDocument: documentOf(trusted),
    Policies: statements.map((statement, index) => ({ PolicyName: `p${index}`, PolicyDocument: documentOf(statement) })),
    ...properties,
  });
}

export function awsPolicies(...names: string[]) {
  return { ManagedPolicyArns: names.map((name) => `arn:aws:iam::aws:policy/${name}`) };
}

/** The findings in an app whose stacks have these templates. */
export function findingsInApp(templates: Record<string, object>, pack: Pack = leastPrivilegePack(), env: object = ENV) {
  return runChecks(readTemplates(JSON.parse(JSON.stringify(templates)), env), [pack]);
}

export function findingsIn(Resources: object, pack?: Pack) {
  return findingsInApp({ S: { Resources } }, pack);
}

export function rulesOf(findings: Finding[]) {
  return [...new Set(findings.map(({ rule }) => rule.name))].sort();
}

/** Each finding of a rule as its logical ID, with a `?` if synthesis only warns of it. */
export function placesOf(name: string, findings: Finding[]) {
  return findings.filter(({ rule }) => rule.name === name).map((finding) => `${finding.resource.logicalId}${finding.isWarning ? '?' : ''}`).sort();
}
