import * as fs from 'node:fs';
import * as path from 'node:path';
import { CfnResource, Stage } from 'aws-cdk-lib';
import * as library from '../src';
import { allFixtures, build, titleOf } from './support/fixture';
import { CLUSTER, deployTime, newStack } from './support/world';
import { ComponentRole } from '../src/identity/component-role';
import { ComponentUser } from '../src/identity/component-user';

const fixtures = allFixtures();

test('every role and user that the library exports has a fixture', () => {
  const exported = Object.values<any>(library).filter(({ prototype }) => prototype instanceof ComponentRole || prototype instanceof ComponentUser);
  expect(exported.length).toBeGreaterThan(0);
  // These hold the user's own statements, for which the contract cannot vouch.
  expect(exported.filter((construct) => !fixtures.some((fixture) => fixture.construct === construct)).map(({ name }) => name).sort())
    .toEqual(['CredentialsRequestRole', 'CredentialsRequestUser', 'WorkloadRole']);
});

test('every fixture file is put through the contract by the test beside it', () => {
  const files = fs.readdirSync(__dirname, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.fixture.ts'));
  for (const file of files) {
    expect(fs.readFileSync(path.join(__dirname, file.replace('.fixture.', '.test.')), 'utf8')).toContain('fixtures.forEach(describeContract);');
  }
});

test('every file of cases belongs to a fixture', () => {
  const files = fs.readdirSync(path.join(__dirname, 'cases')).filter((file) => file.endsWith('.json')).map((file) => path.basename(file, '.json'));
  expect(files.filter((file) => !fixtures.some((fixture) => fixture.cases.includes(file)))).toEqual([]);
});

describe('aws-cdk-lib\'s own template validator, with errors fatal', () => {
  const context = { '@aws-cdk/core:validateAgainstDefaultRules': true };
  beforeAll(() => { delete process.env.CDK_VALIDATION; });
  afterAll(() => { process.env.CDK_VALIDATION = 'false'; });

  test.each(['literal', 'deploy-time'])('accepts every construct with every feature and a %s name', (nameKind) => {
    const stack = newStack({}, { context });
    const name = nameKind === 'literal' ? CLUSTER : deployTime(stack, 'Name', CLUSTER);
    fixtures.forEach((fixture) => build(fixture, stack, Object.keys(fixture.features), name, titleOf(fixture)));
    expect(() => Stage.of(stack)!.synth()).not.toThrow();
  });

  test('is really on', () => {
    const stack = newStack({}, { context });
    new CfnResource(stack, 'Broken', { type: 'AWS::IAM::Role', properties: { Path: 'no slashes' } });
    const silenced = jest.spyOn(console, 'error').mockImplementation(() => {});
    expect(() => Stage.of(stack)!.synth()).toThrow(/AssumeRolePolicyDocument/);
    silenced.mockRestore();
  });
});
