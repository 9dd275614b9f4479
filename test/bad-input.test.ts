import { CfnParameter, Lazy, Stack, Stage } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as s3 from 'aws-cdk-lib/aws-s3';
import fc from 'fast-check';
import { ControllerManagerRole, Identity, ImageRegistryUser, KarpenterIrsaRole, MachineApiRole, WorkerInstanceRole } from '../src';
import { deployedPolicies, statementsOf } from './support/deploy';
import { ACCOUNT, deployTime, key, newStack, provider, REGION, role } from './support/world';

type Overrides = (stack: Stack) => object;

const builders = {
  registry: (stack: Stack, props: object) => new ImageRegistryUser(stack, 'Subject', { infrastructureId: 'alpha', ...props }),
  machineApi: (stack: Stack, props: object) => new MachineApiRole(stack, 'Subject', {
    infrastructureId: 'alpha', identity: Identity.ec2(), nodeRoles: [role(stack, 'node')], ...props,
  }),
  controllerManager: (stack: Stack, props: object) => new ControllerManagerRole(stack, 'Subject', { clusterName: 'alpha', ...props }),
  worker: (stack: Stack, props: object) => new WorkerInstanceRole(stack, 'Subject', props),
  karpenter: (stack: Stack, props: object) => new KarpenterIrsaRole(stack, 'Subject', {
    clusterName: 'alpha', version: '1.14.1', oidcProvider: provider(stack), nodeRoles: [role(stack, 'node')], ...props,
  }),
};

function attempt(builder: keyof typeof builders, overrides: Overrides) {
  const stack = newStack();
  return () => builders[builder](stack, overrides(stack));
}

describe.each<[keyof typeof builders, string]>([
  ['registry', 'infrastructureId'],
  ['machineApi', 'infrastructureId'],
  ['controllerManager', 'clusterName'],
  ['worker', 'clusterName'],
  ['karpenter', 'clusterName'],
])('%s', (builder, prop) => {
  test.each(['', '*', 'prod-*', 'pro?', '${aws:username}', 'a b', 'prod\n', 'a"b', 'a/b', 'a'.repeat(101), 7])(`refuses ${prop} %j`, (name) => {
    expect(attempt(builder, () => ({ [prop]: name }))).toThrow(`Test/Subject: ${prop} is ${JSON.stringify(name)}. Give a cluster's name`);
  });
});

test.each<[keyof typeof builders, string, Overrides]>([
  ['registry', 'infrastructureId is missing', () => ({ infrastructureId: undefined })],
  ['registry', 'bucket is "arn:aws:s3:::*"', (stack) => ({ bucket: { bucketRef: { bucketArn: 'arn:aws:s3:::*' }, env: stack } })],
  ['registry', 'bucket is missing or of the wrong type', () => ({ bucket: 'images' })],
  ['registry', 'encryptionKey is the alias "alias/images"', (stack) => ({ encryptionKey: kms.Alias.fromAliasName(stack, 'A', 'alias/images') })],
  ['registry', 'bucket.encryptionKey is the alias', (stack) => ({
    bucket: new s3.Bucket(stack, 'B', { encryptionKey: kms.Alias.fromAliasName(stack, 'A', 'alias/images') }),
  })],
  ['registry', 'userName is "a*"', () => ({ userName: 'a*' })],
  ['registry', 'accessKey.serial is 1.5', () => ({ accessKey: { serial: 1.5 } })],
  ['registry', 'accessKey.serial is undefined', () => ({ accessKey: {} })],
  ['machineApi', 'nodeRoles is empty', () => ({ nodeRoles: [] })],
  ['machineApi', 'nodeRoles is missing', () => ({ nodeRoles: undefined })],
  ['machineApi', 'nodeRoles is an object, which is not a list', (stack) => ({ nodeRoles: role(stack, 'node') })],
  ['machineApi', 'nodeRoles[0] is "arn:<deploy-time value>:iam::111122223333:role/*"', (stack) => ({ nodeRoles: [iam.Role.fromRoleName(stack, 'R', '*')] })],
  ['machineApi', 'identity is undefined', () => ({ identity: undefined })],
  ['machineApi', 'volumeKeys[1] is the alias', (stack) => ({ volumeKeys: [key(stack), new kms.Key(stack, 'K').addAlias('ebs')] })],
  ['machineApi', 'volumeKeys[0] is the alias "alias/ebs"', (stack) => ({
    volumeKeys: [kms.Key.fromKeyArn(stack, 'K', `arn:aws:kms:${REGION}:${ACCOUNT}:alias/ebs`)],
  })],
  ['machineApi', 'volumeKeys[0] is "arn:', (stack) => ({ volumeKeys: [kms.Key.fromKeyArn(stack, 'K', `arn:aws:kms:${REGION}:${ACCOUNT}:key/*`)] })],
  ['machineApi', 'capacityReservationIds[0] is "*"', () => ({ capacityReservationIds: ['*'] })],
  ['machineApi', 'placementGroupNames[0] is "hpc-*"', () => ({ placementGroupNames: ['hpc-*'] })],
  ['machineApi', 'placementGroupNames is a list known only at deploy time', (stack) => ({
    placementGroupNames: new CfnParameter(stack, 'P', { type: 'CommaDelimitedList' }).valueAsList,
  })],
  ['machineApi', 'spot is "false", which is not a boolean', () => ({ spot: 'false' })],
  ['machineApi', 'path is "team"', () => ({ path: 'team' })],
  ['machineApi', 'roleName is "a b"', () => ({ roleName: 'a b' })],
  ['machineApi', 'serviceAccountNames is empty', (stack) => ({ identity: Identity.irsa(provider(stack), { serviceAccountNames: [] }) })],
  ['machineApi', 'serviceAccountNames[0] is "*"', (stack) => ({ identity: Identity.irsa(provider(stack), { serviceAccountNames: ['*'] }) })],
  ['machineApi', 'audience is ""', (stack) => ({ identity: Identity.irsa(provider(stack), { audience: '' }) })],
  ['controllerManager', 'vpc is missing or of the wrong type', () => ({ vpc: 'vpc-0aaaaaaaaaaaaaaa1' })],
  ['controllerManager', 'volumeKeys lists keys', (stack) => ({ volumeKeys: [key(stack)], volumeProvisioning: false, volumeAttachment: false })],
  ['controllerManager', 'clusterName is "<deploy-time value>*"', (stack) => ({ clusterName: `${deployTime(stack, 'N', 'alpha')}*` })],
  ['worker', 'clusterName is missing', () => ({ clusterApiBootstrap: true })],
  ['worker', 'ecrRepositories is empty', () => ({ ecrPull: true, ecrRepositories: [] })],
  ['karpenter', 'nodeRoles is empty', () => ({ nodeRoles: [] })],
  ['karpenter', 'version is "latest"', () => ({ version: 'latest' })],
  ['karpenter', 'version is ""', () => ({ version: '' })],
  ['karpenter', 'version is 1.1', () => ({ version: 1.10 })],
  ['karpenter', 'version is known only at deploy time', (stack) => ({ version: deployTime(stack, 'V', '1.14.1') })],
  ['karpenter', 'oidcProvider is missing', () => ({ oidcProvider: undefined })],
  ['karpenter', 'namespace is "*"', () => ({ namespace: '*' })],
  ['karpenter', 'serviceAccountName is ""', () => ({ serviceAccountName: '' })],
  ['karpenter', 'amiOwners is empty', () => ({ amiOwners: [] })],
  ['karpenter', 'amiOwners[0] is "anyone"', () => ({ amiOwners: ['anyone'] })],
  ['karpenter', 'snapshotIds[0] is "snap-*"', () => ({ snapshotIds: ['snap-*'] })],
])('%s: %s', (builder, message, overrides) => {
  expect(attempt(builder, overrides)).toThrow(`Test/Subject: ${message}`);
});

test('a lazy value that turns out to be a wildcard fails synthesis', () => {
  const subject = attempt('karpenter', () => ({ clusterName: Lazy.string({ produce: () => '*' }) }))();
  expect(() => Stage.of(subject)!.synth()).toThrow('clusterName is "*"');
});

test('whatever name is accepted, it adds no wildcard and no policy variable', () => {
  const shape = (name: string) => JSON.stringify(deployedPolicies(builders.registry(newStack(), { infrastructureId: name }))).replace(/[^*?$"\\]/g, '');
  const expected = shape('alpha');
  const names = fc.string({ unit: fc.constantFrom(...'ab1-_.ab1-*?${}"\\ /:\n'), minLength: 1, maxLength: 4 });
  fc.assert(fc.property(names, (name) => {
    let actual: string;
    try {
      actual = shape(name);
    } catch (error) {
      expect(String(error)).toContain('infrastructureId is');
      return;
    }
    expect(actual).toBe(expected);
  }), { seed: 1, numRuns: 150 });
});

describe('a list that outgrows its policy', () => {
  const roles = (stack: Stack, count: number, create: (id: string) => iam.IRole) => ({
    nodeRoles: Array.from({ length: count }, (_, index) => create(`Node${index}`)), volumeKeys: [key(stack)],
  });

  test('fails and names the prop', () => {
    const snapshotIds = Array.from({ length: 100 }, (_, index) => `snap-${String(index).padStart(17, '0')}`);
    expect(attempt('karpenter', (stack) => ({ snapshotIds, volumeKeys: [key(stack)] }))).toThrow(/snapshotIds makes LaunchInputPolicy up to \d+ characters/);
  });

  test('counts an unknown ARN at its longest', () => {
    expect(attempt('karpenter', (stack) => roles(stack, 10, (id) => iam.Role.fromRoleArn(stack, id, deployTime(stack, `${id}Arn`, ''))))).toThrow(/nodeRoles makes/);
  });

  test('knows that the ARN of a role in the app is short', () => {
    const assumedBy = new iam.ServicePrincipal('ec2.amazonaws.com');
    const subject = attempt('karpenter', (stack) => roles(stack, 30, (id) => new iam.Role(stack, id, { assumedBy })))();
    expect(statementsOf(deployedPolicies(subject)).find(({ actions }) => actions.includes('iam:PassRole'))!.resources).toHaveLength(30);
  });
});

test.each(['1.15.0', '2.0.0'])('Karpenter %s gets the newest known policy and a warning', (version) => {
  const [future, known] = [version, '1.14.1'].map((each) => attempt('karpenter', () => ({ version: each }))());
  expect(deployedPolicies(future)).toEqual(deployedPolicies(known));
  Annotations.fromStack(Stack.of(future)).hasWarning('/Test/Subject', Match.stringLikeRegexp(`version ${version} is newer`));
  Annotations.fromStack(Stack.of(known)).hasNoWarning('*', Match.anyValue());
});
