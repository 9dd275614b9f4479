import { Stack, Stage } from 'aws-cdk-lib';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as eksV2 from 'aws-cdk-lib/aws-eks-v2';
import { ControllerManagerRole, EbsCsiDriverRole, Identity, KarpenterIrsaRole, LoadBalancerControllerRole } from '../../src';
import { managedAddonProps } from '../../src/identity/managed-addon';
import { ServiceAccountRole } from '../../src/identity/service-account-role';
import { cluster } from '../eks/karpenter.fixture';
import { warnings } from '../openshift/world';
import { Deployment } from '../support/deploy';
import { allFixtures, build, titleOf } from '../support/fixture';
import { ACCOUNT, CLUSTER, newStack, provider, role } from '../support/world';

const ROLE_ARN = `arn:aws:iam::${ACCOUNT}:role/ebs`;
const ACCOUNT_NAME = 'ebs-csi-controller-sa';

type IdentityOf = (stack: Stack) => Identity;
const irsa = (options = {}): IdentityOf => (stack) => Identity.irsa(provider(stack), options);
const pods = (options = {}): IdentityOf => (stack) => Identity.podIdentity(cluster(stack, CLUSTER), options);

function driver(identity: IdentityOf, stack = newStack(), props = {}) {
  return new EbsCsiDriverRole(stack, `Ebs${stack.node.children.length}`, { clusterName: CLUSTER, identity: identity(stack), roleName: 'ebs', ...props });
}

describe('siblings', () => {
  const stack = newStack();
  const built = allFixtures().map((fixture) => ({ fixture, subject: build(fixture, stack, [], CLUSTER, titleOf(fixture)) }));

  test('every role that trusts pods says which', () => {
    const trusting = built.map(({ subject }) => subject).filter((subject) => subject._identity?.workload);
    expect(trusting.length).toBeGreaterThan(10);
    const says = (subject: unknown) => subject instanceof ServiceAccountRole && subject.namespace && subject.serviceAccountNames.length > 0;
    expect(trusting.filter((subject) => !says(subject)).map((subject) => subject.node.path)).toEqual([]);
  });

  test('every holder of volumeKeys yields the key\'s statements, for itself', () => {
    const holders = built.filter(({ fixture }) => Object.values(fixture.features).some((props) => 'volumeKeys' in props(stack, CLUSTER)));
    expect(holders.length).toBeGreaterThan(10);
    for (const { subject } of holders) {
      const principals = subject.volumeKeyPolicyStatements.map((statement: any) => statement.toStatementJson().Principal.AWS);
      expect(stack.resolve(principals)).toEqual(Array(2).fill(stack.resolve(subject.role?.roleArn ?? subject.user.userArn)));
    }
  });
});

test.each<[string, IdentityOf, string | undefined, string[], object]>([
  ['IRSA', irsa(), 'kube-system', [ACCOUNT_NAME], { 'eks.amazonaws.com/role-arn': ROLE_ARN }],
  ['another audience', irsa({ audience: 'own' }), 'kube-system', [ACCOUNT_NAME], { 'eks.amazonaws.com/role-arn': ROLE_ARN, 'eks.amazonaws.com/audience': 'own' }],
  ['Pod Identity', pods({ namespace: 'csi', serviceAccountNames: ['a', 'b'] }), 'csi', ['a', 'b'], {}],
  ['EC2', () => Identity.ec2(), undefined, [], {}],
])('with %s, the members follow the trust', (_, identity, ...expected) => {
  const { namespace, serviceAccountNames, serviceAccountAnnotations, role: own } = driver(identity);
  expect([namespace, serviceAccountNames, new Deployment(Stack.of(own)).valueOf(serviceAccountAnnotations)]).toEqual(expected);
});

test('Karpenter\'s role alone and the controller manager yield their charts\' values', () => {
  const stack = newStack();
  const karpenter = new KarpenterIrsaRole(stack, 'Karpenter', {
    clusterName: CLUSTER, version: '1.14.1', nodeRoles: [role(stack, 'node')], oidcProvider: provider(stack), serviceAccountName: 'k',
  });
  const manager = new ControllerManagerRole(stack, 'Manager', { clusterName: CLUSTER, identity: pods({ namespace: 'cloud' })(stack) });
  expect(karpenter.helmValues).toEqual({ serviceAccount: { name: 'k', annotations: karpenter.serviceAccountAnnotations }, settings: { clusterName: CLUSTER } });
  expect(manager.helmValues).toEqual({ namespace: 'cloud', serviceAccountName: 'cloud-controller-manager' });
});

describe('addonProps()', () => {
  test.each<[string, IdentityOf, object, number]>([
    ['IRSA', irsa(), { ServiceAccountRoleArn: ROLE_ARN }, 0],
    ['the role\'s own association', pods(), {}, 1],
    ['no association yet', pods({ createAssociation: false }), { PodIdentityAssociations: [{ RoleArn: ROLE_ARN, ServiceAccount: ACCOUNT_NAME }] }, 0],
    ['another namespace', pods({ namespace: 'csi' }), { NamespaceConfig: { Namespace: 'csi' } }, 1],
  ])('with %s, binds the add-on once and sets no value', (_, identity, expected, associations) => {
    const stack = newStack();
    new eks.CfnAddon(stack, 'Addon', driver(identity, stack).addonProps(cluster(stack, CLUSTER)));
    const deployment = new Deployment(stack);
    expect(deployment.resources('AWS::EKS::Addon')[0].properties).toEqual({ AddonName: 'aws-ebs-csi-driver', ClusterName: CLUSTER, ...expected });
    expect([deployment.resources('AWS::EKS::PodIdentityAssociation').length, warnings(stack)]).toEqual([associations, []]);
  });

  test.each<[string, IdentityOf, object]>([
    ['identity trusts "csi", but the add-on aws-ebs-csi-driver runs as "ebs-csi-controller-sa"', irsa({ serviceAccountNames: ['csi'] }), {}],
    ['identity has the audience "own"', irsa({ audience: 'own' }), {}],
    ['clusterName names the cluster "beta", but the add-on aws-ebs-csi-driver is for "alpha"', irsa(), { clusterName: 'beta' }],
    ['identity names the cluster "beta"', (stack) => Identity.podIdentity(eks.CfnCluster.fromClusterName(stack, 'Beta', 'beta')), {}],
    ['createAssociation is given, but IRSA has no association', irsa({ createAssociation: false }), {}],
    ['createAssociation is "false"', pods({ createAssociation: 'false' }), {}],
  ])('refuses: %s', (message, identity, props) => {
    const stack = newStack();
    expect(() => driver(identity, stack, props).addonProps(cluster(stack, CLUSTER))).toThrow(message);
  });

  test('warns where the add-on takes no role, and writes its configuration as text', () => {
    const stack = newStack();
    const addon = { addonName: 'logs', namespace: 'logs', serviceAccountName: 'logs', takesNoRole: true, configuration: { extraArgs: ['--a'] } };
    const props = managedAddonProps(stack, { role: role(stack, 'logs'), webIdentity: true }, cluster(stack, CLUSTER), addon);
    expect(stack.resolve(props)).toEqual({ addonName: 'logs', clusterName: CLUSTER, configurationValues: '{"extraArgs":["--a"]}' });
    expect(warnings(stack)).toEqual(['addonTakesNoRole']);
  });
});

test('Pod Identity trusts the cluster in the cluster\'s own region', () => {
  const stack = newStack();
  const arn = `arn:aws:eks:eu-west-1:${ACCOUNT}:cluster/alpha`;
  const subject = driver(() => Identity.podIdentity(eks.CfnCluster.fromClusterArn(stack, 'Far', arn), { createAssociation: false }), stack);
  const [{ Condition }] = new Deployment(stack).resourceOf(subject.role).properties.AssumeRolePolicyDocument.Statement;
  expect(Condition.StringEquals['aws:RequestTag/eks-cluster-arn']).toBe(arn);
});

describe('a second association', () => {
  const association = (stack: Stack, props = {}) => new eks.CfnPodIdentityAssociation(stack, 'Old', {
    clusterName: CLUSTER, namespace: 'kube-system', serviceAccount: ACCOUNT_NAME, roleArn: ROLE_ARN, ...props,
  });
  const sibling = (stack: Stack, region = stack.region) => new Stack(stack.node.root, 'Other', { env: { account: ACCOUNT, region } });

  test.each<[string, boolean, (stack: Stack) => unknown]>([
    ['from another role', true, (stack) => driver(pods(), stack)],
    ['of the user\'s, in another stack', true, (stack) => association(sibling(stack))],
    ['inside an add-on', true, (stack) => new eks.CfnAddon(stack, 'Addon', {
      addonName: 'aws-ebs-csi-driver', clusterName: CLUSTER, podIdentityAssociations: [{ roleArn: ROLE_ARN, serviceAccount: ACCOUNT_NAME }],
    })],
    ['that names the cluster by reference', true, (stack) => association(stack, {
      clusterName: new eksV2.Cluster(stack, 'New', { version: eksV2.KubernetesVersion.V1_33, clusterName: CLUSTER }).clusterName,
    })],
    ['that is not made yet', false, (stack) => driver(pods({ createAssociation: false }), stack)],
    ['for another account', false, (stack) => new LoadBalancerControllerRole(stack, 'Elb', { clusterName: CLUSTER, identity: pods()(stack) })],
    ['in another namespace', false, (stack) => association(stack, { namespace: 'csi' })],
    ['on another cluster', false, (stack) => association(stack, { clusterName: 'beta' })],
    ['on a namesake in another region', false, (stack) => association(sibling(stack, 'eu-west-1'))],
  ])('%s warns: %s', (_, warns, add) => {
    const stack = newStack();
    driver(pods(), stack);
    add(stack);
    Stage.of(stack)!.synth();
    expect(warnings(stack.node.root).filter((id) => id === 'doubleAssociation')).toHaveLength(warns ? 1 : 0);
  });
});
