import { KubectlV34Layer } from '@aws-cdk/lambda-layer-kubectl-v34';
import { NestedStack, PermissionsBoundary, Stack } from 'aws-cdk-lib';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as eksV2 from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as s3 from 'aws-cdk-lib/aws-s3';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import recommendedFlags from 'aws-cdk-lib/recommended-feature-flags.json';
import { Construct } from 'constructs';
import { Identity, ImageRegistryUser, KarpenterIrsaRole, KarpenterRole, MachineApiRole } from '../src';
import { deployedPolicies, Deployment, statementsOf } from './support/deploy';
import { fiveConstructs } from './support/five-constructs';
import { findings } from './support/packs';
import { allows, trusts } from './support/simulate';
import { ACCOUNT, ISSUER, newStack, provider, REGION, role } from './support/world';

const env = { account: ACCOUNT, region: REGION };

function terminate(clusterName: string, partition = 'aws', region = REGION) {
  return {
    action: 'ec2:TerminateInstances',
    resource: `arn:${partition}:ec2:${region}:${ACCOUNT}:instance/i-0aaaaaaaaaaaaaaa1`,
    context: { [`aws:ResourceTag/kubernetes.io/cluster/${clusterName}`]: 'owned', 'aws:ResourceTag/karpenter.sh/nodepool': 'default' },
  };
}

function pass(roleArn: string, service = 'ec2.amazonaws.com') {
  return { action: 'iam:PassRole', resource: roleArn, context: { 'iam:PassedToService': service } };
}

describe.each<[string, (stack: Stack) => eks.ICluster | eksV2.ICluster]>([
  ['aws-eks', (stack) => new eks.Cluster(stack, 'Cluster', {
    clusterName: 'alpha', version: eks.KubernetesVersion.V1_34, kubectlLayer: new KubectlV34Layer(stack, 'Kubectl'),
  })],
  ['aws-eks-v2', (stack) => new eksV2.Cluster(stack, 'Cluster', { clusterName: 'alpha', version: eksV2.KubernetesVersion.V1_34 })],
  ['an import', (stack) => eks.Cluster.fromClusterAttributes(stack, 'Cluster', {
    clusterName: 'alpha',
    openIdConnectProvider: iam.OpenIdConnectProvider.fromOpenIdConnectProviderArn(stack, 'P', `arn:aws:iam::${ACCOUNT}:oidc-provider/${ISSUER}`),
  })],
])('a cluster from %s', (_, createCluster) => {
  test.each([
    ['the same stack', 'no', {}],
    ['another stack', 'no', {}],
    ['another stack', 'the recommended', recommendedFlags],
  ])('works from %s with %s feature flags, and adds no function', async (where, __, context) => {
    const clusterStack = newStack({}, { context });
    const cluster = createCluster(clusterStack);
    const oidcProvider = cluster.openIdConnectProvider;
    const nodeRole = new iam.Role(clusterStack, 'NodeRole', { assumedBy: new iam.ServicePrincipal('ec2.amazonaws.com'), roleName: 'alpha-node' });
    const stack = where === 'the same stack' ? clusterStack : new Stack(clusterStack.node.root, 'Iam', { env });
    const before = new Set(stack.node.root.node.findAll());

    const props = { clusterName: cluster.clusterName, version: '1.14.1', nodeRoles: [nodeRole] };
    const irsa = new KarpenterIrsaRole(stack, 'Irsa', { ...props, oidcProvider });
    const pods = new KarpenterRole(stack, 'Pods', { ...props, identity: Identity.podIdentity(cluster) });

    const added = stack.node.root.node.findAll().filter((each) => !before.has(each)).flatMap((each: any) => each.cfnResourceType ?? []);
    expect(new Set(added)).toEqual(new Set(['AWS::IAM::Role', 'AWS::IAM::ManagedPolicy', 'AWS::EKS::PodIdentityAssociation']));
    const deployment = new Deployment(stack);
    expect(clusterStack.dependencies).toEqual([]);
    for (const policies of [deployment.policiesOf(irsa), deployment.policiesOf(pods)]) {
      expect(await allows(policies, terminate('alpha'))).toBe(true);
      expect(await allows(policies, terminate('beta'))).toBe(false);
      expect(await allows(policies, pass(`arn:aws:iam::${ACCOUNT}:role/alpha-node`))).toBe(true);
    }
    const trust = deployment.resourceOf(irsa.role).properties.AssumeRolePolicyDocument;
    expect(await trusts(trust, `arn:aws:iam::${ACCOUNT}:oidc-provider/${ISSUER}`, 'sts:AssumeRoleWithWebIdentity', {
      [`${ISSUER}:sub`]: 'system:serviceaccount:kube-system:karpenter',
      [`${ISSUER}:aud`]: 'sts.amazonaws.com',
    })).toBe(true);
    expect(findings(stack).filter((finding) => /\/(Irsa|Pods)\//.test(finding))).toEqual([]);
  });
});

describe.each([
  ['aws', 'us-west-2'],
  ['aws-cn', 'cn-north-1'],
  ['aws-us-gov', 'us-gov-west-1'],
])('in %s', (partition, region) => {
  test.each(['its own', 'no'])('a stack with %s environment works', async (kind) => {
    const stack = newStack({ env: kind === 'no' ? undefined : { account: ACCOUNT, region } });
    const { worker, karpenter, machineApi } = fiveConstructs(stack, 'alpha');
    const deployment = new Deployment(stack, { partition, region });
    const workerArn = deployment.valueOf(worker.role.roleArn);

    for (const policies of [deployment.policiesOf(karpenter), deployment.policiesOf(machineApi)]) {
      expect(await allows(policies, terminate('alpha', partition, region))).toBe(true);
      expect(await allows(policies, pass(workerArn))).toBe(true);
      expect(await allows(policies, pass(workerArn, 'ec2.amazonaws.com.cn'))).toBe(partition === 'aws-cn' || kind === 'no');
    }
    const everyArn = JSON.stringify(deployment.resources('AWS::IAM::ManagedPolicy')).match(/arn:[^:]*:/g);
    expect(new Set(everyArn)).toEqual(new Set([`arn:${partition}:`]));
    expect(findings(stack)).toEqual([]);
  });

  test('kms:ViaService keeps the .amazonaws.com suffix', () => {
    const stack = newStack({ env: undefined });
    const subject = new MachineApiRole(stack, 'MachineApi', {
      infrastructureId: 'alpha', identity: Identity.ec2(), nodeRoles: [role(stack, 'node')], volumeKeys: [new kms.Key(stack, 'Key')],
    });
    const services = statementsOf(deployedPolicies(subject, { partition, region })).flatMap(({ conditions }) => conditions.StringEquals?.['kms:ViaService'] ?? []);
    expect(new Set(services)).toEqual(new Set([`ec2.${region}.amazonaws.com`]));
  });
});

test('two clusters in one stack cannot touch each other', async () => {
  const stack = newStack();
  const [alpha, beta] = ['alpha', 'beta'].map((name) => fiveConstructs(new Construct(stack, name), name));
  const deployment = new Deployment(stack);
  for (const policies of [deployment.policiesOf(alpha.karpenter), deployment.policiesOf(alpha.machineApi)]) {
    expect(await allows(policies, terminate('alpha'))).toBe(true);
    expect(await allows(policies, terminate('beta'))).toBe(false);
    expect(await allows(policies, pass(deployment.valueOf(beta.worker.role.roleArn)))).toBe(false);
  }
  expect(await allows(deployment.policiesOf(beta.karpenter), terminate('beta'))).toBe(true);
  expect(findings(stack)).toEqual([]);
});

test('a name of 100 characters works', async () => {
  const name = 'a'.repeat(100);
  expect(await allows(deployedPolicies(fiveConstructs(newStack(), name).karpenter), terminate(name))).toBe(true);
});

test('the constructs pass the packs in a nested stack', () => {
  const stack = newStack();
  const { worker } = fiveConstructs(new NestedStack(stack, 'Nested'), 'alpha');
  worker.role.addToPrincipalPolicy(new iam.PolicyStatement({ actions: ['s3:GetObject'], resources: ['*'] }));
  expect(findings(stack).filter((finding) => !finding.includes('DefaultPolicy'))).toEqual([]);
  expect(findings(stack)).toContainEqual(expect.stringMatching(/^Tfsec-aws-iam-no-policy-wildcards.* at Test\/Nested\/Worker\/Role\/DefaultPolicy/));
});

test.each<[string, () => Stack]>([
  ['as a prop', () => {
    const stack = newStack();
    fiveConstructs(stack, 'alpha', undefined, { permissionsBoundary: iam.ManagedPolicy.fromManagedPolicyName(stack, 'Boundary', 'limit') });
    return stack;
  }],
  ['from PermissionsBoundary.of()', () => {
    const stack = newStack();
    fiveConstructs(stack, 'alpha');
    iam.PermissionsBoundary.of(stack).apply(iam.ManagedPolicy.fromManagedPolicyName(stack, 'Boundary', 'limit'));
    return stack;
  }],
  ['of the stack', () => {
    const stack = newStack({ permissionsBoundary: PermissionsBoundary.fromName('limit') });
    fiveConstructs(stack, 'alpha');
    return stack;
  }],
])('a permissions boundary %s reaches every role and user', (_, create) => {
  const deployment = new Deployment(create());
  const boundaries = ['AWS::IAM::Role', 'AWS::IAM::User'].flatMap((type) => deployment.resources(type)).map(({ properties }) => properties.PermissionsBoundary);
  expect(boundaries).toEqual(Array(5).fill(`arn:aws:iam::${ACCOUNT}:policy/limit`));
});

test('L1 roles and keys fit, and a role\'s path reaches PassRole', async () => {
  const stack = newStack();
  const nodeRole = new iam.CfnRole(stack, 'Node', { roleName: 'node', path: '/team/', assumeRolePolicyDocument: {} });
  const subject = new MachineApiRole(stack, 'MachineApi', {
    infrastructureId: 'alpha', identity: Identity.ec2(), nodeRoles: [nodeRole], volumeKeys: [new kms.CfnKey(stack, 'Key')],
  });
  const policies = deployedPolicies(subject);
  expect(await allows(policies, pass(`arn:aws:iam::${ACCOUNT}:role/team/node`))).toBe(true);
  expect(statementsOf(policies).find(({ actions }) => actions.includes('kms:CreateGrant'))!.resources).toEqual([`arn:aws:kms:${REGION}:${ACCOUNT}:key/Key`]);
});

test('the key of an encrypted bucket or queue comes with it', async () => {
  const stack = newStack();
  const key = new kms.Key(stack, 'Key');
  const registry = new ImageRegistryUser(stack, 'Registry', { infrastructureId: 'alpha', bucket: new s3.Bucket(stack, 'Images', { encryptionKey: key }) });
  const karpenter = new KarpenterIrsaRole(stack, 'Karpenter', {
    clusterName: 'alpha',
    version: '1.14.1',
    oidcProvider: provider(stack),
    nodeRoles: [role(stack, 'node')],
    interruptionQueue: new sqs.Queue(stack, 'Queue', { encryptionMasterKey: key }),
  });
  const deployment = new Deployment(stack);
  const decrypt = (service: string) => ({
    action: 'kms:Decrypt', resource: deployment.valueOf(key.keyArn), context: { 'kms:ViaService': `${service}.${REGION}.amazonaws.com` },
  });
  expect(await allows(deployment.policiesOf(registry), decrypt('s3'))).toBe(true);
  expect(await allows(deployment.policiesOf(karpenter), decrypt('sqs'))).toBe(true);
  expect(await allows(deployment.policiesOf(karpenter), decrypt('s3'))).toBe(false);
});

// A changed logical ID replaces the resource in every deployed stack. Add to this list; never edit it.
test('logical IDs stay as they are', () => {
  const stack = newStack();
  fiveConstructs(stack, 'alpha');
  expect(Object.keys(new Deployment(stack).template.Resources).sort()).toEqual([
    'ControlPlaneInstanceProfile5161E716',
    'ControlPlaneLoadBalancerPolicy14D5617E',
    'ControlPlaneNodePolicy0BC4BF77',
    'ControlPlaneRoleC1F9F2DA',
    'ControlPlaneVolumePolicy1C51C692',
    'KarpenterDiscoveryPolicy97867371',
    'KarpenterInstanceProfilePolicyD43C9853',
    'KarpenterLaunchInputPolicy5FAC1CB0',
    'KarpenterNodePolicy69C5E541',
    'KarpenterRoleBF3E5DE5',
    'MachineApiLaunchInputPolicy62A20CCA',
    'MachineApiLoadBalancerPolicy0EF74250',
    'MachineApiMachinePolicy0C05F61F',
    'MachineApiRole18A4D25E',
    'RegistryAccessKeyE366E77A',
    'RegistryAccessKeySecret98CE2BCD',
    'RegistryGroup3F14F966',
    'RegistryStoragePolicy37D9B779',
    'RegistryUserE2D4332F',
    'WorkerInstanceProfileD556AECA',
    'WorkerNodePolicy64D5EBE4',
    'WorkerRoleAAEB1603',
  ]);
});
