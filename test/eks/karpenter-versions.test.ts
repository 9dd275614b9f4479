import { Stack } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import * as iam from 'aws-cdk-lib/aws-iam';
import { amiParameter, cluster, fixtures, karpenterProps } from './karpenter.fixture';
import { Identity, KarpenterIrsaRole, KarpenterRole } from '../../src';
import { actionsOf, deployedPolicies, Deployment } from '../support/deploy';
import { build, readCases } from '../support/fixture';
import { allows, refused } from '../support/simulate';
import { ACCOUNT, CLUSTER, ISSUER, newStack, provider, REGION } from '../support/world';

const [irsa, anyIdentity] = fixtures;

function karpenter(overrides: (stack: Stack) => object) {
  const stack = newStack();
  return new KarpenterIrsaRole(stack, 'Subject', { ...karpenterProps(stack, CLUSTER), oidcProvider: provider(stack), ...overrides(stack) });
}

function withPodIdentity(props: object, options = {}) {
  const stack = newStack();
  const identity = Identity.podIdentity(cluster(stack, CLUSTER), options);
  return new KarpenterRole(stack, 'Subject', { ...karpenterProps(stack, CLUSTER), identity, ...props });
}

function warnings(subject: KarpenterRole | KarpenterIrsaRole) {
  return Annotations.fromStack(Stack.of(subject)).findWarning('*', Match.anyValue())
    .map(({ entry }) => String(entry.data).match(/\[ack: cdk-k8s-least-privilege:(.*)]/)![1]);
}

describe('upstream\'s actions', () => {
  /** What each minor release added to, and removed from, the controller's policy in its cloudformation.yaml. */
  const CHANGES: Record<string, string> = {
    '0.20': `ec2:CreateFleet ec2:CreateLaunchTemplate ec2:CreateTags ec2:DeleteLaunchTemplate ec2:DescribeAvailabilityZones ec2:DescribeImages
      ec2:DescribeInstanceTypeOfferings ec2:DescribeInstanceTypes ec2:DescribeInstances ec2:DescribeLaunchTemplates ec2:DescribeSecurityGroups
      ec2:DescribeSpotPriceHistory ec2:DescribeSubnets ec2:RunInstances ec2:TerminateInstances iam:PassRole pricing:GetProducts sqs:DeleteMessage
      sqs:GetQueueAttributes sqs:GetQueueUrl sqs:ReceiveMessage ssm:GetParameter`,
    '0.25': 'eks:DescribeCluster',
    '0.32': `iam:AddRoleToInstanceProfile iam:CreateInstanceProfile iam:DeleteInstanceProfile iam:GetInstanceProfile
      iam:RemoveRoleFromInstanceProfile iam:TagInstanceProfile`,
    '0.33': '-sqs:GetQueueAttributes',
    '1.1': '-ec2:DescribeAvailabilityZones',
    '1.3': 'ec2:DescribeCapacityReservations',
    '1.7': 'iam:ListInstanceProfiles',
    '1.11': 'ec2:DescribePlacementGroups',
    '1.12': 'arc-zonal-shift:GetManagedResource ec2:DescribeInstanceStatus',
  };
  const BEHIND_A_PROP: Record<string, object> = {
    'ec2:DescribeCapacityReservations': { capacityReservationIds: ['cr-0aaaaaaaaaaaaaaa1'] },
    'ec2:DescribePlacementGroups': { placementGroupNames: ['alpha-pg'] },
    'arc-zonal-shift:GetManagedResource': { zonalShift: true },
  };
  /** No release calls it, and upstream dropped it in v0.33. */
  const LEFT_OUT = 'sqs:GetQueueAttributes';
  /** For the account's first Spot launch, which upstream leaves to a manual step. */
  const ADDED = 'iam:CreateServiceLinkedRole';

  const minors = [...Array.from({ length: 18 }, (_, index) => `0.${20 + index}`), ...Array.from({ length: 15 }, (_, index) => `1.${index}`)];

  test.each(minors)('of %s are granted, behind a prop, or never called', (minor) => {
    const changes = minors.slice(0, minors.indexOf(minor) + 1).flatMap((each) => CHANGES[each]?.split(/\s+/) ?? []);
    const upstream = changes.filter((action) => !action.startsWith('-') && !changes.includes(`-${action}`));
    const props = Object.assign({ version: `${minor}.2` }, ...upstream.map((action) => BEHIND_A_PROP[action]));
    expect(actionsOf(deployedPolicies(karpenter(() => props)))).toEqual([...upstream.filter((action) => action !== LEFT_OUT), ADDED].sort());
  });
});

describe('upgradingFrom', () => {
  const policies = deployedPolicies(karpenter(() => ({ upgradingFrom: '0.20.0' })));
  const withoutProps = ['karpenter', 'karpenter-v0.20'].flatMap(readCases).filter(({ needs }) => needs.length === 0);
  const between = ['karpenter-v0.28', 'karpenter-v0.32', 'karpenter-v1.0'].flatMap(readCases).filter((each) => each.expect === 'allow');

  test('0.20 to 1.14 allows the calls of every release between', async () => {
    const requests = [...withoutProps.filter((each) => each.expect === 'allow'), ...between].flatMap((each) => each.requests);
    expect(await refused(policies, requests)).toEqual([]);
  });

  test('0.20 to 1.14 still refuses what both of them refuse', async () => {
    for (const { id, requests } of withoutProps.filter((each) => each.expect === 'deny')) {
      expect([id, await refused(policies, requests)]).not.toEqual([id, []]);
    }
  });

  test('is what lets a new release terminate a Provisioner\'s node', async () => {
    const terminate = {
      action: 'ec2:TerminateInstances',
      resource: `arn:aws:ec2:${REGION}:${ACCOUNT}:instance/i-0aaaaaaaaaaaaaaa1`,
      context: { 'aws:ResourceTag/kubernetes.io/cluster/alpha': 'owned', 'aws:ResourceTag/karpenter.sh/provisioner-name': 'default' },
    };
    expect(await allows(deployedPolicies(karpenter(() => ({ version: '0.33.0', upgradingFrom: '0.32.10' }))), terminate)).toBe(true);
    expect(await allows(deployedPolicies(karpenter(() => ({ version: '0.33.0' }))), terminate)).toBe(false);
  });
});

describe('the trusted namespace', () => {
  test.each<[object, string[]]>([
    [{ version: '0.32.10' }, ['karpenter']],
    [{ version: '0.33.0' }, ['kube-system']],
    [{ version: '0.32.10', upgradingFrom: '0.31.5' }, ['karpenter']],
    [{ version: '1.0.0', upgradingFrom: '0.33.0' }, ['kube-system']],
    [{ version: '0.33.0', upgradingFrom: '0.32.10' }, ['kube-system', 'karpenter']],
    [{ version: '0.33.0', upgradingFrom: '0.32.10', namespace: 'scaling' }, ['scaling']],
  ])('for %j is %j', (props, namespaces) => {
    const subject = karpenter(() => props);
    const [trust] = new Deployment(Stack.of(subject)).resourceOf(subject.role).properties.AssumeRolePolicyDocument.Statement;
    expect([trust.Condition.StringEquals[`${ISSUER}:sub`]].flat()).toEqual(namespaces.map((each) => `system:serviceaccount:${each}:karpenter`));
    expect(warnings(subject)).toEqual(namespaces.length > 1 ? ['karpenterNamespaceMoved'] : []);
  });

  test('must be named for Pod Identity across 0.33', () => {
    const versions = { version: '0.33.0', upgradingFrom: '0.32.10' };
    expect(() => withPodIdentity(versions)).toThrow('Test/Subject: namespace is missing');
    const [association] = new Deployment(Stack.of(withPodIdentity(versions, { namespace: 'karpenter' }))).resources('AWS::EKS::PodIdentityAssociation');
    expect(association.properties).toMatchObject({ ClusterName: CLUSTER, Namespace: 'karpenter', ServiceAccount: 'karpenter' });
  });
});

describe('a version', () => {
  test.each([['v1.7.0', '1.7.0'], ['1.7', '1.7.0'], ['1.7.0-rc.1', '1.7.0'], ['v0.28.0-rc.2', '0.28.0'], ['1.10.0+build', '1.9.0']])(
    '%s gets the policy of %s',
    (given, plain) => {
      expect(deployedPolicies(karpenter(() => ({ version: given })))).toEqual(deployedPolicies(karpenter(() => ({ version: plain }))));
    },
  );

  test.each<[object, string]>([
    [{ version: '0.19.3' }, 'version is "0.19.3", which is too old. Give Karpenter 0.20 or later.'],
    [{ version: '0.3.0' }, 'version is "0.3.0", which is too old'],
    [{ version: '1' }, 'version is "1", which is not a Karpenter version'],
    [{ version: '^1.2.0' }, 'version is "^1.2.0", which is not a Karpenter version'],
    [{ version: '1.2.x' }, 'version is "1.2.x", which is not a Karpenter version'],
    [{ version: undefined }, 'version is undefined'],
    [{ upgradingFrom: 'old' }, 'upgradingFrom is "old", which is not a Karpenter version'],
    [{ upgradingFrom: '0.16.3' }, 'upgradingFrom is "0.16.3", which is too old'],
    [{ version: '1.9.0', upgradingFrom: '1.10.0' }, 'upgradingFrom is "1.10.0", which is newer than version "1.9.0"'],
  ])('%j is refused', (props, message) => {
    expect(() => karpenter(() => props)).toThrow(`Test/Subject: ${message}`);
  });
});

describe('warnings', () => {
  test.each<[string, string, string, (stack: Stack) => unknown]>([
    ['capacityReservationIds', '1.2.8', '1.3.1', () => ['cr-0aaaaaaaaaaaaaaa1']],
    ['amiParameters', '1.3.8', '1.4.0', (stack) => [amiParameter(stack)]],
    ['placementGroupNames', '1.10.2', '1.11.0', () => ['alpha-pg']],
    ['zonalShift', '1.11.3', '1.12.0', () => true],
    ['instanceProfiles', '0.32.1', '0.32.2', (stack) => [iam.InstanceProfile.fromInstanceProfileName(stack, 'Profile', 'nodes')]],
  ])('%s is too new for %s, but not for %s', (prop, tooOld, first, value) => {
    expect(warnings(karpenter((stack) => ({ version: tooOld, [prop]: value(stack) })))).toEqual([`karpenterTooOldFor.${prop}`]);
    expect(warnings(karpenter((stack) => ({ version: first, [prop]: value(stack) })))).toEqual([]);
  });

  test('Pod Identity is too new for 0.32.1', () => {
    expect(warnings(withPodIdentity({ version: '0.32.1' }))).toEqual(['karpenterTooOldFor.podIdentity']);
    expect(warnings(withPodIdentity({ version: '0.32.2' }))).toEqual([]);
  });

  test('vpc is enforced for every release but 1.3.0', async () => {
    const inDefaultVpc = {
      action: 'ec2:RunInstances',
      resource: `arn:aws:ec2:${REGION}:${ACCOUNT}:subnet/subnet-0bbbbbbbbbbbbbbb2`,
      context: { 'ec2:Vpc': `arn:aws:ec2:${REGION}:${ACCOUNT}:vpc/vpc-0bbbbbbbbbbbbbbb2` },
    };
    const [first, patched] = ['1.3.0', '1.3.1'].map((version) => karpenter(() => ({ version })));
    expect([warnings(first), await allows(deployedPolicies(first), inDefaultVpc)]).toEqual([['karpenterVpcNotEnforced'], true]);
    expect([warnings(patched), await allows(deployedPolicies(patched), inDefaultVpc)]).toEqual([[], false]);
  });
});

test.each(Object.keys(irsa.alternatives!))('KarpenterRole has the policies of KarpenterIrsaRole, with every feature and %s', (alternative) => {
  const needs = [...Object.keys(irsa.features), alternative];
  const twin = { ...anyIdentity, alternatives: irsa.alternatives };
  expect(deployedPolicies(build(twin, newStack(), needs))).toEqual(deployedPolicies(build(irsa, newStack(), needs)));
});

test('amiOwners reads self as the stack\'s account', () => {
  expect(deployedPolicies(karpenter(() => ({ amiOwners: ['self'] })))).toEqual(deployedPolicies(karpenter(() => ({ amiOwners: [ACCOUNT] }))));
});
