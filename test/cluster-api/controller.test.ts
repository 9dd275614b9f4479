import { Stack } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { fixtures } from './controller.fixture';
import { ClusterApiControllerRole } from '../../src';
import { describeContract } from '../support/component-contract';
import { deployedPolicies, Deployment } from '../support/deploy';
import { build, readCases } from '../support/fixture';
import { refused, trusts } from '../support/simulate';
import { ACCOUNT, CLUSTER, deployTime, ISSUER, newStack, vpc } from '../support/world';

fixtures.forEach(describeContract);

const [fixture] = fixtures;
const everyFeature = Object.keys(fixture.features);

function controller(props: object, stack = newStack()) {
  return new ClusterApiControllerRole(stack, 'Subject', { ...fixture.props(stack, CLUSTER) as any, ...props });
}

test('every feature at once still refuses every overreach of the base cases', async () => {
  const policies = deployedPolicies(build(fixture, newStack(), everyFeature));
  for (const { id, requests } of readCases('cluster-api').filter((each) => each.expect === 'deny')) {
    expect([id, await refused(policies, requests)]).not.toEqual([id, []]);
  }
});

test('every feature fits when both names, the bucket and the place are known only at deploy time', () => {
  const stack = newStack({ env: undefined });
  const subject = controller({
    ...Object.assign({}, ...everyFeature.map((feature) => fixture.features[feature](stack, CLUSTER))),
    clusterName: deployTime(stack, 'Name', 'a'.repeat(100)),
    eksClusterName: deployTime(stack, 'EksName', 'b'.repeat(100)),
    bootstrapBucket: s3.Bucket.fromBucketName(stack, 'Bucket', deployTime(stack, 'BucketName', 'c'.repeat(63))),
  }, stack);
  const sizes = deployedPolicies(subject, { partition: 'aws-us-gov', region: 'us-gov-west-1' }).map((policy) => JSON.stringify(policy).length);
  expect(sizes).toHaveLength(7);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(6144);
});

test.each<[string, (stack: Stack, bucketName: string) => s3.IBucketRef]>([
  ['an L2', (stack, bucketName) => new s3.Bucket(stack, 'Bucket', { bucketName })],
  ['an L1', (stack, bucketName) => new s3.CfnBucket(stack, 'Bucket', { bucketName })],
  ['imported by ARN', (stack, bucketName) => s3.Bucket.fromBucketArn(stack, 'Bucket', `arn:aws:s3:::${bucketName}`)],
])('the bootstrap bucket may be %s', async (_, bucket) => {
  const stack = newStack();
  const policies = deployedPolicies(controller({ bootstrapBucket: bucket(stack, 'cluster-api-provider-aws-alpha') }, stack));
  for (const { id, requests, expect: verdict } of readCases('cluster-api').filter((each) => each.needs.includes('s3-bootstrap'))) {
    expect([id, (await refused(policies, requests)).length > 0]).toEqual([id, verdict === 'deny']);
  }
});

test('trusts the service account that clusterctl installs, and no other', async () => {
  const { role } = controller({});
  const trust = new Deployment(role.stack).resourceOf(role).properties.AssumeRolePolicyDocument;
  const admits = (account: string) => trusts(trust, `arn:aws:iam::${ACCOUNT}:oidc-provider/${ISSUER}`, 'sts:AssumeRoleWithWebIdentity', {
    [`${ISSUER}:sub`]: `system:serviceaccount:capa-system:${account}`,
    [`${ISSUER}:aud`]: 'sts.amazonaws.com',
  });
  expect([await admits('capa-controller-manager'), await admits('default')]).toEqual([true, false]);
});

test.each([
  [{}, []],
  [{ machinePools: true }, ['machinePoolsPassAnyRole']],
  [{ eks: true }, ['eksClusterNameAssumed']],
  [{ eksClusterName: CLUSTER }, []],
])('with %j, warns of %j', (props, ids) => {
  const warnings = Annotations.fromStack(controller(props).role.stack).findWarning('*', Match.stringLikeRegexp('cdk-k8s-least-privilege:'));
  expect(warnings.map(({ entry }) => String(entry.data).match(/cdk-k8s-least-privilege:(\w+)/)![1])).toEqual(ids);
});

describe('bad input', () => {
  test.each([
    [{ clusterName: 'alpha*' }, /clusterName is "alpha\*"/],
    [{ nodeRoles: [] }, /nodeRoles is empty/],
    [{ machinePools: 'false' }, /machinePools is "false", which is not a boolean/],
    [{ eksClusterName: 'default/*' }, /eksClusterName is "default\/\*"/],
    [{ eks: true, clusterName: 'alpha.example' }, /eksClusterName is "alpha.example"\. Give an EKS cluster's name/],
    [{ eks: false, eksClusterName: CLUSTER }, /eks is false, although eksClusterName is given/],
    [{ subnets: [] }, /vpc is missing, although subnets is given/],
    [{ natGateways: [] }, /vpc is missing, although natGateways is given/],
    [{ bootstrapBucket: 'a-name' }, /bootstrapBucket is missing or of the wrong type/],
  ])('%j', (props, message) => {
    expect(() => controller(props)).toThrow(message);
  });

  test.each([[0, /subnets is empty/], [40, /subnets makes NetworkPolicy up to \d+ characters long/]])('%d subnets', (count, message) => {
    const stack = newStack();
    const subnets = Array.from({ length: count }, (_, index) => ec2.Subnet.fromSubnetId(stack, `Subnet${index}`, `subnet-${`${index}`.padStart(17, '0')}`));
    expect(() => controller({ vpc: vpc(stack), subnets }, stack)).toThrow(message);
  });
});

test('with an empty natGateways, it can tag no NAT gateway', () => {
  const stack = newStack();
  new fixture.construct(stack, 'Subject', { ...fixture.props(stack, CLUSTER), vpc: vpc(stack), natGateways: [] });
  expect(JSON.stringify(new Deployment(stack).template)).not.toContain('natgateway/');
});

test('keeps its logical IDs', () => {
  const stack = newStack();
  build(fixture, stack, everyFeature);
  expect(Object.keys(new Deployment(stack).template.Resources).sort()).toEqual([
    'SubjectBootstrapDataPolicy838AE2D6',
    'SubjectEksPolicy7887C168',
    'SubjectLaunchInputPolicy7BEE0C6F',
    'SubjectLoadBalancerPolicyFBDC8724',
    'SubjectMachinePolicy1B104D8D',
    'SubjectMachinePoolPolicy55B5F469',
    'SubjectNetworkPolicy0FE5ADF5',
    'SubjectRole29EE8E87',
  ]);
});
