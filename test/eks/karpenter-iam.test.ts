import { Stack } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as eksV2 from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { amiParameter, cluster } from './karpenter.fixture';
import { passRole, receive } from './requests';
import { Identity, KarpenterIam } from '../../src';
import { warnings } from '../openshift/world';
import { actionsOf, Deployment } from '../support/deploy';
import { findings } from '../support/packs';
import { allows } from '../support/simulate';
import { ACCOUNT, CLUSTER, key, KEY_ARN, newStack, provider, role } from '../support/world';

type Overrides = (stack: Stack) => object;

function karpenterIam(overrides: Overrides = () => ({})) {
  const stack = newStack();
  const props = { cluster: cluster(stack, CLUSTER), version: '1.14.1', identity: Identity.irsa(provider(stack)) };
  return new KarpenterIam(stack, 'Subject', { ...props, ...overrides(stack) });
}

function deploy(overrides?: Overrides) {
  const subject = karpenterIam(overrides);
  const starter = subject.starterNodeClass();
  const deployment = new Deployment(Stack.of(subject));
  const policies = deployment.policiesOf(subject.controller);
  return { subject, deployment, policies, values: deployment.valueOf(subject.helmValues), nodeClass: deployment.valueOf(starter) };
}

const profile = (stack: Stack) => iam.InstanceProfile.fromInstanceProfileName(stack, 'Profile', 'alpha-nodes');

const ownCluster = (stack: Stack, zonalShiftConfig?: object) =>
  new eks.CfnCluster(stack, 'Own', { name: CLUSTER, roleArn: role(stack, 'eks').roleArn, resourcesVpcConfig: { subnetIds: [] }, zonalShiftConfig });

describe('KarpenterIam', () => {
  test('names in its values and node class the very queue and role that its policy allows', async () => {
    const { subject, deployment, policies, values, nodeClass } = deploy();
    const annotations = { 'eks.amazonaws.com/role-arn': deployment.valueOf(subject.controller.role.roleArn) };
    expect(values).toEqual({
      serviceAccount: { name: 'karpenter', annotations },
      settings: { clusterName: CLUSTER, interruptionQueue: expect.stringContaining('Queue') },
    });
    expect([subject.namespace, deployment.valueOf(subject.serviceAccountAnnotations)]).toEqual(['kube-system', annotations]);
    expect(nodeClass).toEqual({
      apiVersion: 'karpenter.k8s.aws/v1',
      kind: 'EC2NodeClass',
      metadata: { name: 'default' },
      spec: {
        amiSelectorTerms: [{ alias: 'al2023@latest' }],
        subnetSelectorTerms: [{ tags: { 'karpenter.sh/discovery': CLUSTER } }],
        securityGroupSelectorTerms: [{ tags: { 'aws:eks:cluster-name': CLUSTER } }],
        role: deployment.valueOf(subject.nodes!.role.roleName),
      },
    });
    expect(await allows(policies, receive(values.settings.interruptionQueue))).toBe(true);
    expect(await allows(policies, passRole(nodeClass.spec.role))).toBe(true);
    expect(actionsOf(policies)).toContain('iam:CreateInstanceProfile');
    expect(findings(subject)).toEqual([]);
  });

  test('keeps its logical IDs, and adds no function or custom resource', () => {
    const { deployment } = deploy((stack) => ({ identity: Identity.podIdentity(cluster(stack, CLUSTER)), createInstanceProfile: true }));
    expect(Object.entries<any>(deployment.template.Resources).map(([id, { Type }]) => `${id} ${Type}`).sort()).toEqual([
      'SubjectControllerDiscoveryPolicy83486B67 AWS::IAM::ManagedPolicy',
      'SubjectControllerInstanceProfilePolicy7637D1C4 AWS::IAM::ManagedPolicy',
      'SubjectControllerLaunchInputPolicy163C2A54 AWS::IAM::ManagedPolicy',
      'SubjectControllerNodePolicyE86877BF AWS::IAM::ManagedPolicy',
      'SubjectControllerPodIdentitykarpenterF6442529 AWS::EKS::PodIdentityAssociation',
      'SubjectControllerRole4678BCC4 AWS::IAM::Role',
      'SubjectInterruptionsHealthRuleAC6C8A22 AWS::Events::Rule',
      'SubjectInterruptionsInstanceRule55EDA8AE AWS::Events::Rule',
      'SubjectInterruptionsQueue4921417F AWS::SQS::Queue',
      'SubjectInterruptionsQueuePolicyB08175C5 AWS::SQS::QueuePolicy',
      'SubjectNodesAccessEntry9CCB2180 AWS::EKS::AccessEntry',
      'SubjectNodesInstanceProfile7B6FEABD AWS::IAM::InstanceProfile',
      'SubjectNodesNetworkPolicyD5E8431B AWS::IAM::ManagedPolicy',
      'SubjectNodesNodePolicyB56886A9 AWS::IAM::ManagedPolicy',
      'SubjectNodesRole7818C79F AWS::IAM::Role',
    ]);
  });

  test('with Pod Identity needs no annotation, and with another identity names no service account', () => {
    const pods = deploy((stack) => ({ identity: Identity.podIdentity(cluster(stack, CLUSTER), { namespace: 'scaling', serviceAccountNames: ['k'] }) }));
    expect([pods.subject.namespace, pods.values.serviceAccount]).toEqual(['scaling', { name: 'k', annotations: {} }]);
    const existing = deploy((stack) => ({ identity: Identity.existingRole(role(stack, 'controller')) }));
    expect([existing.subject.namespace, existing.values.serviceAccount]).toEqual([undefined, undefined]);
  });

  test.each<[string, Overrides]>([
    ['it creates', () => ({ createInstanceProfile: true })],
    ['the user brings', (stack) => ({ nodeRoles: [role(stack, 'alpha-node')], instanceProfiles: [profile(stack)] })],
  ])('with a profile that %s, the controller can write none', (_, overrides) => {
    const { policies, nodeClass } = deploy(overrides);
    expect([nodeClass.spec.instanceProfile, nodeClass.spec.role]).toEqual([expect.stringMatching(/InstanceProfile|alpha-nodes/), undefined]);
    expect(actionsOf(policies).filter((action) => action.includes('InstanceProfile'))).toEqual(['iam:GetInstanceProfile', 'iam:ListInstanceProfiles']);
  });

  test.each<[string, (stack: Stack) => sqs.IQueueRef]>([
    ['an imported', (stack) => sqs.Queue.fromQueueArn(stack, 'Own', receive('own').resource)],
    ['an L1', (stack) => new sqs.CfnQueue(stack, 'Own', { queueName: 'own' })],
  ])('uses the user\'s node roles and %s queue, and creates neither', async (_, queue) => {
    const { subject, policies, values, nodeClass } = deploy((stack) => ({
      nodeRoles: [role(stack, 'linux'), role(stack, 'windows')], interruptionQueue: queue(stack),
    }));
    expect([subject.nodes, subject.interruptions, values.settings.interruptionQueue, nodeClass.spec.role]).toEqual([undefined, undefined, 'own', 'linux']);
    expect([await allows(policies, passRole('windows')), await allows(policies, receive('own'))]).toEqual([true, true]);
  });

  test('carries each prop that Karpenter must be told of into the values and the node class', async () => {
    const { policies, values, nodeClass } = deploy((stack) => ({
      zonalShift: true,
      capacityReservationIds: ['cr-0aaaaaaaaaaaaaaa1'],
      capacityReservationTags: [{ team: 'ml' }],
      amiParameters: [amiParameter(stack)],
      volumeKeys: [key(stack)],
      subnets: [ec2.Subnet.fromSubnetAttributes(stack, 'Shared', { subnetId: 'subnet-0aaaaaaaaaaaaaaa1', routeTableId: 'rtb-1' })],
    }));
    expect(values.settings).toMatchObject({ enableZonalShift: true, featureGates: { reservedCapacity: true } });
    expect(nodeClass.spec).toMatchObject({
      amiFamily: 'AL2023',
      capacityReservationSelectorTerms: [{ id: 'cr-0aaaaaaaaaaaaaaa1' }, { tags: { team: 'ml' } }],
      subnetSelectorTerms: [{ id: 'subnet-0aaaaaaaaaaaaaaa1' }],
      blockDeviceMappings: [{ ebs: { encrypted: true, kmsKeyID: KEY_ARN } }],
    });
    expect(await allows(policies, { action: 'ssm:GetParameter', resource: nodeClass.spec.amiSelectorTerms[0].ssmParameter })).toBe(true);
  });

  test('warns when amiOwners would refuse the starter\'s images', () => {
    const annotations = (amiOwners: string[]) => Annotations.fromStack(Stack.of(deploy(() => ({ amiOwners })).subject));
    annotations(['self']).hasWarning('/Test/Subject', Match.stringLikeRegexp('amiOwners does not list amazon'));
    annotations(['self', 'amazon']).hasNoWarning('*', Match.anyValue());
  });

  test('before 0.32 yields the old settings, a profile and an AWSNodeTemplate', () => {
    const { subject, deployment, values, nodeClass } = deploy(() => ({ version: '0.20.0', clusterEndpoint: 'https://alpha.example.com' }));
    const instanceProfile = deployment.valueOf(subject.nodes!.instanceProfile!.instanceProfileName);
    expect(subject.namespace).toBe('karpenter');
    expect(values.settings).toEqual({
      aws: {
        clusterName: CLUSTER,
        clusterEndpoint: 'https://alpha.example.com',
        interruptionQueueName: expect.stringContaining('Queue'),
        defaultInstanceProfile: instanceProfile,
      },
    });
    expect(nodeClass).toMatchObject({
      apiVersion: 'karpenter.k8s.aws/v1alpha1',
      kind: 'AWSNodeTemplate',
      spec: { instanceProfile, subnetSelector: { 'karpenter.sh/discovery': CLUSTER } },
    });
  });

  test.each([['0.34.13', 'AL2'], ['0.35.0', 'AL2023']])('for %s yields a v1beta1 class with %s', (version, amiFamily) => {
    expect(deploy(() => ({ version })).nodeClass).toMatchObject({ apiVersion: 'karpenter.k8s.aws/v1beta1', kind: 'EC2NodeClass', spec: { amiFamily } });
  });

  test.each([['0.31.5', '0.32.10'], ['0.32.10', '0.33.6'], ['0.37.0', '1.0.14']])('step one of an upgrade from %s to %s changes nothing for the running chart', (from, version) => {
    const [before, during] = [{ version: from }, { version, upgradingFrom: from }].map((props) => deploy(() => props));
    expect([during.subject.namespace, during.nodeClass]).toEqual([before.subject.namespace, before.nodeClass]);
    expect(during.values).toMatchObject(before.values);
    expect(during.values.settings).toMatchObject({ clusterName: CLUSTER, interruptionQueue: expect.stringContaining('Queue') });
    expect(actionsOf(during.policies)).toContain('iam:CreateInstanceProfile');
  });

  test.each<[string, boolean | undefined, boolean, Overrides]>([
    ['an imported cluster', true, true, () => ({})],
    ['a cluster that has it off', undefined, true, (stack) => ({ cluster: ownCluster(stack) })],
    ['a cluster that has it on', true, false, (stack) => ({ cluster: ownCluster(stack, { enabled: true }) })],
  ])('zonalShift on %s sets the value to %s (warning: %s)', (_, value, warns, overrides) => {
    const subject = karpenterIam((stack) => ({ zonalShift: true, ...overrides(stack) }));
    expect([subject.helmValues.settings.enableZonalShift, subject.controller.helmValues.settings.enableZonalShift]).toEqual([value, undefined]);
    expect(warnings(subject)).toEqual(warns ? ['zonalShiftUnconfirmed'] : []);
  });

  test('gives both roles the path and the boundary, and the controller its name', () => {
    const { deployment } = deploy((stack) => ({
      path: '/eks/', permissionsBoundary: iam.ManagedPolicy.fromManagedPolicyName(stack, 'B', 'limit'), controllerRoleName: 'karpenter',
    }));
    const expected = { properties: { Path: '/eks/', PermissionsBoundary: `arn:aws:iam::${ACCOUNT}:policy/limit` } };
    expect(deployment.resources('AWS::IAM::Role')).toMatchObject([expected, expected]);
    expect(deployment.resources('AWS::IAM::Role').map(({ properties }) => properties.RoleName)).toEqual([undefined, 'karpenter']);
  });

  test.each([[undefined, 'Fn::Join'], [CLUSTER, 'Statement']])('on a new aws-eks-v2 cluster with clusterName %s, waits for the cluster', (clusterName, form) => {
    const stack = newStack();
    const own = new eksV2.Cluster(stack, 'Cluster', { version: eksV2.KubernetesVersion.V1_33, clusterName: CLUSTER });
    const subject = new KarpenterIam(stack, 'Subject', { cluster: own, clusterName, version: '1.14.1', identity: Identity.podIdentity(own) });
    const deployment = new Deployment(stack);
    const raw = (id: string) => Object.entries<any>(deployment.template.Resources).find(([each]) => each.startsWith(id))![1].Properties;
    expect(raw('SubjectNodesAccessEntry').ClusterName).toEqual(stack.resolve(own.clusterName));
    expect(Object.keys(raw('SubjectControllerNodePolicy').PolicyDocument)).toContain(form);
    expect(JSON.stringify(deployment.policiesOf(subject.controller))).toContain('kubernetes.io/cluster/alpha');
  });

  test.each<[string, Overrides]>([
    ['cluster is missing', () => ({ cluster: undefined })],
    ['clusterName is "beta", but cluster is called "alpha"', () => ({ clusterName: 'beta' })],
    ['clusterName is "prd", but cluster is called "prod"', (stack) => ({
      cluster: new eksV2.Cluster(stack, 'New', { version: eksV2.KubernetesVersion.V1_33, clusterName: 'prod' }), clusterName: 'prd',
    })],
    ['nodeRoles is missing, although instanceProfiles', (stack) => ({ instanceProfiles: [profile(stack)] })],
    ['nodeRoles is empty', () => ({ nodeRoles: [] })],
    ['createInstanceProfile is true, but with nodeRoles', (stack) => ({ createInstanceProfile: true, nodeRoles: [role(stack, 'node')] })],
    ['createInstanceProfile is false', () => ({ createInstanceProfile: false, version: '0.31.5' })],
    ['instanceProfiles is missing', (stack) => ({ version: '0.31.5', nodeRoles: [role(stack, 'node')] })],
    ['clusterEndpoint is missing', () => ({ version: '0.24.0' })],
    ['clusterEndpoint is "alpha.example.com"', () => ({ clusterEndpoint: 'alpha.example.com' })],
    ['capacityReservationTags[0] has no tag', () => ({ capacityReservationTags: [{}] })],
    ['capacityReservationTags is an object, which is not a list', () => ({ capacityReservationTags: { team: 'ml' } })],
    ['snapshotTags[0].team is "m*"', () => ({ snapshotTags: [{ team: 'm*' }] })],
    ['snapshotTags[0].team is "${aws:userid}"', () => ({ snapshotTags: [{ team: '${aws:userid}' }] })],
    ['snapshotTags[0] (a key) is "*"', () => ({ snapshotTags: [{ '*': 'ml' }] })],
    ['subnets is empty', () => ({ subnets: [] })],
    ['amiParameters[0] is missing or of the wrong type', () => ({ amiParameters: ['/images/*'] })],
  ])('refuses: %s', (message, overrides) => {
    expect(() => karpenterIam(overrides)).toThrow(`: ${message}`);
  });
});
