import { runSimulation, Simulation } from '@cloud-copilot/iam-simulate';
import { Stack } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as eksV2 from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { amiParameter, cluster } from './karpenter.fixture';
import {
  EbsCsiDriverRole, Identity, KarpenterIam, KarpenterInterruptionQueue, KarpenterIrsaRole, KarpenterNodeRole, LoadBalancerControllerRole,
} from '../../src';
import { actionsOf, deployedPolicies, Deployment } from '../support/deploy';
import { readCases } from '../support/fixture';
import { findings } from '../support/packs';
import { allows } from '../support/simulate';
import { ACCOUNT, CLUSTER, key, KEY_ARN, newStack, provider, REGION, role, vpc, VPC_ID } from '../support/world';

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
const roleArn = (name: string) => `arn:aws:iam::${ACCOUNT}:role/${name}`;
const passRole = (name: string) => ({ action: 'iam:PassRole', resource: roleArn(name), context: { 'iam:PassedToService': 'ec2.amazonaws.com' } });
const receive = (name: string) => ({ action: 'sqs:ReceiveMessage', resource: `arn:aws:sqs:${REGION}:${ACCOUNT}:${name}` });

/** Judges a request by the caller's policies and the resource's together. */
async function bothAllow(policies: unknown[], resourcePolicy: unknown, request: Simulation['request']) {
  const identityPolicies = policies.map((policy, index) => ({ name: `Policy${index}`, policy }));
  const result = await runSimulation({ request, identityPolicies, resourcePolicy, serviceControlPolicies: [], resourceControlPolicies: [] }, {});
  if (result.resultType === 'error') {
    throw new Error(JSON.stringify(result.errors));
  }
  return result.overallResult === 'Allowed';
}

describe('KarpenterInterruptionQueue', () => {
  function queue(overrides: Overrides = () => ({})) {
    const stack = newStack();
    const subject = new KarpenterInterruptionQueue(stack, 'Subject', { version: '1.14.1', queueName: 'alpha', ...overrides(stack) });
    return { subject, deployment: new Deployment(stack) };
  }

  test.each([['1.9.2', []], ['1.10.0', ['aws.ec2 EC2 Capacity Reservation Instance Interruption Warning']]])('gets the events of %s', (version, newer) => {
    const rules = queue(() => ({ version })).deployment.resources('AWS::Events::Rule').map(({ properties }) => properties);
    expect(rules.flatMap(({ EventPattern }) => EventPattern['detail-type'].map((type: string) => `${EventPattern.source} ${type}`))).toEqual([
      'aws.health AWS Health Event',
      'aws.ec2 EC2 Spot Instance Interruption Warning',
      'aws.ec2 EC2 Instance Rebalance Recommendation',
      'aws.ec2 EC2 Instance State-change Notification',
      ...newer,
    ]);
    expect(rules.flatMap(({ Targets }) => Targets.map(({ Arn }: any) => Arn))).toEqual(rules.map(() => receive('alpha').resource));
  });

  test('admits its own rules over TLS, and nobody else', async () => {
    const { deployment } = queue();
    const [{ properties: { PolicyDocument } }] = deployment.resources('AWS::SQS::QueuePolicy');
    const resource = { resource: receive('alpha').resource, accountId: ACCOUNT };
    const everything = { Version: '2012-10-17', Statement: [{ Effect: 'Allow', Action: '*', Resource: '*' }] };
    const sendAs = (rule: string) => bothAllow([], PolicyDocument, {
      principal: 'events.amazonaws.com',
      action: 'sqs:SendMessage',
      resource,
      contextVariables: { 'aws:SecureTransport': 'true', 'aws:SourceArn': `arn:aws:events:${REGION}:${ACCOUNT}:rule/${rule}` },
    });
    const asAdmin = (action: string, tls: boolean) => bothAllow([everything], PolicyDocument, {
      principal: roleArn('Admin'), action, resource, contextVariables: { 'aws:SecureTransport': String(tls) },
    });

    expect(await Promise.all(deployment.resources('AWS::Events::Rule').map(({ logicalId }) => sendAs(logicalId)))).toEqual([true, true]);
    expect(await sendAs('another')).toBe(false);
    expect(await asAdmin('sqs:SendMessage', true)).toBe(false);
    expect(await asAdmin('sqs:ReceiveMessage', true)).toBe(true);
    expect(await asAdmin('sqs:ReceiveMessage', false)).toBe(false);
  });

  test('is encrypted, and keeps a notice for five minutes', () => {
    const { subject, deployment } = queue();
    expect(deployment.resourceOf(subject.queue).properties).toMatchObject({ SqsManagedSseEnabled: true, MessageRetentionPeriod: 300 });
  });

  test('lets this account\'s EventBridge use a customer key', () => {
    const { subject, deployment } = queue((stack) => ({ encryptionKey: new kms.Key(stack, 'Key', { enableKeyRotation: true }) }));
    expect(deployment.resourceOf(subject.queue).properties.KmsMasterKeyId).toMatch(/:key\/Key/);
    expect(deployment.resources('AWS::KMS::Key')[0].properties.KeyPolicy.Statement).toContainEqual({
      Effect: 'Allow',
      Principal: { Service: 'events.amazonaws.com' },
      Action: ['kms:Decrypt', 'kms:GenerateDataKey'],
      Resource: '*',
      Condition: { StringEquals: { 'aws:SourceAccount': ACCOUNT } },
    });
    expect(findings(subject)).toEqual([]);
  });

  test.each<[string, Overrides]>([
    ['queueName is "alpha.fifo"', () => ({ queueName: 'alpha.fifo' })],
    ['version is "latest"', () => ({ version: 'latest' })],
    ['encryptionKey is the alias "alias/aws/sqs"', (stack) => ({ encryptionKey: kms.Alias.fromAliasName(stack, 'Alias', 'alias/aws/sqs') })],
  ])('refuses: %s', (message, overrides) => {
    expect(() => queue(overrides)).toThrow(`Test/Subject: ${message}`);
  });
});

describe('KarpenterNodeRole', () => {
  function nodes(props: object) {
    const stack = newStack();
    const subject = new KarpenterNodeRole(stack, 'Subject', { cluster: cluster(stack, CLUSTER), roleName: 'alpha-node', ...props });
    const deployment = new Deployment(stack);
    const [entries, profiles] = ['AWS::EKS::AccessEntry', 'AWS::IAM::InstanceProfile'].map((type) => deployment.resources(type).map((each) => each.properties));
    return { subject, entries, profiles, trust: deployment.resourceOf(subject.role).properties.AssumeRolePolicyDocument.Statement };
  }

  test('trusts EC2 and joins through an access entry, with no profile', () => {
    const { subject, entries, profiles, trust } = nodes({});
    expect(trust).toEqual([{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service: 'ec2.amazonaws.com' } }]);
    expect(entries).toEqual([{ ClusterName: CLUSTER, PrincipalArn: roleArn('alpha-node'), Type: 'EC2_LINUX' }]);
    expect([profiles, subject.instanceProfile]).toEqual([[], undefined]);
  });

  test('follows windows, accessEntry and createInstanceProfile', () => {
    expect(nodes({ windows: true }).entries[0].Type).toBe('EC2_WINDOWS');
    expect(nodes({ accessEntry: false }).entries).toEqual([]);
    expect(nodes({ createInstanceProfile: true }).profiles).toMatchObject([{ Roles: ['alpha-node'] }]);
  });

  test('refuses an access entry on a cluster that reads only aws-auth', () => {
    const attempt = (authenticationMode?: eks.AuthenticationMode, accessEntry?: boolean) => () => {
      const stack = newStack();
      const kubectlLayer = lambda.LayerVersion.fromLayerVersionArn(stack, 'Layer', `arn:aws:lambda:${REGION}:${ACCOUNT}:layer:kubectl:1`);
      const own = new eks.Cluster(stack, 'Cluster', { version: eks.KubernetesVersion.V1_33, kubectlLayer, authenticationMode, defaultCapacity: 0 });
      return new KarpenterNodeRole(stack, 'Subject', { cluster: own, accessEntry });
    };
    expect(attempt()).toThrow('Test/Subject: cluster has the authentication mode CONFIG_MAP');
    expect(attempt(undefined, false)).not.toThrow();
    expect(attempt(eks.AuthenticationMode.API_AND_CONFIG_MAP)).not.toThrow();
  });
});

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
      amiParameters: [amiParameter(stack)],
      volumeKeys: [key(stack)],
      subnets: [ec2.Subnet.fromSubnetAttributes(stack, 'Shared', { subnetId: 'subnet-0aaaaaaaaaaaaaaa1', routeTableId: 'rtb-1' })],
    }));
    expect(values.settings).toMatchObject({ enableZonalShift: true, featureGates: { reservedCapacity: true } });
    expect(nodeClass.spec).toMatchObject({
      amiFamily: 'AL2023',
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

  test('across 0.32 keeps the old nodes\' profile, and lets the new release make its own', () => {
    const { subject, policies, nodeClass } = deploy(() => ({ version: '0.32.10', upgradingFrom: '0.31.5' }));
    expect(subject.nodes!.instanceProfile).toBeDefined();
    expect(nodeClass.spec.instanceProfile).toBeUndefined();
    expect(actionsOf(policies)).toContain('iam:CreateInstanceProfile');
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
    ['nodeRoles is missing, although instanceProfiles', (stack) => ({ instanceProfiles: [profile(stack)] })],
    ['nodeRoles is empty', () => ({ nodeRoles: [] })],
    ['createInstanceProfile is true, but with nodeRoles', (stack) => ({ createInstanceProfile: true, nodeRoles: [role(stack, 'node')] })],
    ['createInstanceProfile is false', () => ({ createInstanceProfile: false, version: '0.31.5' })],
    ['instanceProfiles is missing', (stack) => ({ version: '0.31.5', nodeRoles: [role(stack, 'node')] })],
    ['clusterEndpoint is missing', () => ({ version: '0.24.0' })],
    ['clusterEndpoint is "alpha.example.com"', () => ({ clusterEndpoint: 'alpha.example.com' })],
    ['subnets is empty', () => ({ subnets: [] })],
    ['amiParameters[0] is missing or of the wrong type', () => ({ amiParameters: ['/images/*'] })],
  ])('refuses: %s', (message, overrides) => {
    expect(() => karpenterIam(overrides)).toThrow(`: ${message}`);
  });
});

describe.each<[string, (stack: Stack, volumeKeys: kms.IKey[]) => KarpenterIrsaRole | EbsCsiDriverRole]>([
  ['karpenter', (stack, volumeKeys) => new KarpenterIrsaRole(stack, 'Subject', {
    clusterName: CLUSTER, version: '1.14.1', oidcProvider: provider(stack), nodeRoles: [role(stack, 'node')], roleName: 'holder', volumeKeys,
  })],
  ['ebs-csi', (stack, volumeKeys) => new EbsCsiDriverRole(stack, 'Subject', {
    clusterName: CLUSTER, identity: Identity.irsa(provider(stack)), roleName: 'holder', volumeKeys,
  })],
])('with a key of another account, %s', (component, create) => {
  const OWNER = '444455556666';
  const keyArn = KEY_ARN.replace(ACCOUNT, OWNER);
  const stack = newStack();
  const subject = create(stack, [kms.Key.fromKeyArn(stack, 'Key', keyArn)]);
  const deployment = new Deployment(stack);
  const statements = deployment.valueOf(subject.volumeKeyPolicyStatements.map((statement) => statement.toStatementJson()));
  const requests = readCases(component).filter((each) => each.expect === 'allow').flatMap((each) => each.requests).filter(({ action }) => action.startsWith('kms:'));
  const verdicts = async (roleName: string, Statement: unknown[]) => new Set(await Promise.all(requests.map(({ action, context = {} }) =>
    bothAllow(deployment.policiesOf(subject), { Version: '2012-10-17', Statement }, {
      principal: roleArn(roleName), action, resource: { resource: keyArn, accountId: OWNER }, contextVariables: context,
    }))));

  test('yields the statements that admit its role to the key, and no other role', async () => {
    expect(await verdicts('holder', statements)).toEqual(new Set([true]));
    expect(await verdicts('other', statements)).toEqual(new Set([false]));
  });
});

describe('the add-ons', () => {
  const stack = newStack();
  const props = { clusterName: CLUSTER, identity: Identity.irsa(provider(stack)) };
  const driver = new EbsCsiDriverRole(stack, 'Ebs', { ...props, roleName: 'ebs', importedVolumeIds: ['vol-0ddddddddddddddd4'] });
  const controller = new LoadBalancerControllerRole(stack, 'Elb', { ...props, roleName: 'elb', vpc: vpc(stack), shield: true });
  const deployment = new Deployment(stack);
  const account = (name: string, roleName: string) => ({ name, annotations: { 'eks.amazonaws.com/role-arn': roleArn(roleName) } });

  test('yield the Helm values on which their scope depends', () => {
    expect(deployment.valueOf(driver.helmValues)).toEqual({
      controller: { k8sTagClusterId: CLUSTER, serviceAccount: account('ebs-csi-controller-sa', 'ebs') },
    });
    expect(deployment.valueOf(controller.helmValues)).toEqual({
      clusterName: CLUSTER,
      region: REGION,
      vpcId: VPC_ID,
      serviceAccount: account('aws-load-balancer-controller', 'elb'),
      controllerConfig: { featureGates: { ListenerRulesTagging: true } },
    });
  });

  test('keep their logical IDs', () => {
    expect(Object.keys(deployment.template.Resources).sort()).toEqual([
      'EbsImportPolicy424F678A',
      'EbsRoleE9A9652C',
      'EbsSnapshotPolicyD77875B6',
      'EbsVolumePolicyC3192FA3',
      'ElbLoadBalancerPolicyE936E5C2',
      'ElbNetworkPolicy7704E4AC',
      'ElbProtectionPolicy117A8547',
      'ElbRole8D1945F0',
    ]);
  });

  test('leave WAF, Shield protections and Cognito out by default', () => {
    const own = newStack();
    const actions = actionsOf(deployedPolicies(new LoadBalancerControllerRole(own, 'Elb', { clusterName: CLUSTER, identity: Identity.ec2() })));
    expect(actions.filter((action) => /waf|webacl|shield|cognito/i.test(action))).toEqual(['shield:GetSubscriptionState']);
  });

  test.each<[new (scope: Stack, id: string, props: any) => unknown, object, string]>([
    [EbsCsiDriverRole, { clusterName: 'a*' }, 'clusterName is "a*"'],
    [EbsCsiDriverRole, { importedVolumeIds: ['vol-*'] }, 'importedVolumeIds[0] is "vol-*"'],
    [EbsCsiDriverRole, { importedSnapshotIds: ['vol-1'] }, 'importedSnapshotIds[0] is "vol-1"'],
    [EbsCsiDriverRole, { snapshotLock: 'false' }, 'snapshotLock is "false"'],
    [LoadBalancerControllerRole, { clusterName: '' }, 'clusterName is ""'],
    [LoadBalancerControllerRole, { webAclArns: ['*'] }, 'webAclArns[0] is "*"'],
    [LoadBalancerControllerRole, { webAclArns: [`arn:aws:wafv2:us-east-1:${ACCOUNT}:global/webacl/a/b`] }, 'webAclArns[0] is "arn:'],
    [LoadBalancerControllerRole, { userPools: ['us-west-2_shop'] }, 'userPools[0] is missing or of the wrong type'],
  ])('refuse bad input %#', (Role, overrides, message) => {
    expect(() => new Role(newStack(), 'Subject', { clusterName: CLUSTER, identity: Identity.ec2(), ...overrides })).toThrow(`Test/Subject: ${message}`);
  });
});
