import { Stack, Stage } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Identity, ImageRegistryRole, KarpenterIrsaRole, MachineApiRole, WorkerInstanceRole } from '../../src';
import { actionsOf, deployedPolicies, Deployment } from '../support/deploy';
import { findings } from '../support/packs';
import { trusts } from '../support/simulate';
import { ACCOUNT, deployTime, ISSUER, newStack, provider, role } from '../support/world';

const PROVIDER_ARN = `arn:aws:iam::${ACCOUNT}:oidc-provider/${ISSUER}`;

function machineApi(stack: Stack, identity: Identity, props = {}) {
  return new MachineApiRole(stack, 'MachineApi', { infrastructureId: 'alpha-x7k2p', nodeRoles: [role(stack, 'node')], identity, ...props });
}

function trustOf(construct: { role: iam.IRole }) {
  return new Deployment(Stack.of(construct.role)).resourceOf(construct.role).properties.AssumeRolePolicyDocument;
}

function admitsToken(construct: { role: iam.IRole }, serviceAccount: string, audience: string) {
  return trusts(trustOf(construct), PROVIDER_ARN, 'sts:AssumeRoleWithWebIdentity', {
    [`${ISSUER}:sub`]: `system:serviceaccount:${serviceAccount}`,
    [`${ISSUER}:aud`]: audience,
  });
}

describe('Identity.irsa', () => {
  const providers: [string, (stack: Stack) => iam.IOIDCProviderRef][] = [
    ['imported by its ARN', provider],
    ['imported by a deploy-time ARN', (stack) => iam.OidcProviderNative.fromOidcProviderArn(stack, 'P', deployTime(stack, 'Arn', PROVIDER_ARN))],
    ['of this stack', (stack) => new iam.OidcProviderNative(stack, 'P', { url: `https://${ISSUER}` })],
    ['that is an L1 of another stack', (stack) => new iam.CfnOIDCProvider(
      new Stack(stack.node.root, 'Other', { env: { account: stack.account, region: stack.region } }), 'P', { url: `https://${ISSUER}` })],
  ];

  test.each(providers)('with a provider %s, admits only the usual account and audience', async (_, create) => {
    const stack = newStack();
    const subject = machineApi(stack, Identity.irsa(create(stack)));
    expect(await admitsToken(subject, 'openshift-machine-api:machine-api-controllers', 'openshift')).toBe(true);
    expect(await admitsToken(subject, 'openshift-machine-api:default', 'openshift')).toBe(false);
    expect(await admitsToken(subject, 'default:machine-api-controllers', 'openshift')).toBe(false);
    expect(await admitsToken(subject, 'openshift-machine-api:machine-api-controllers', 'sts.amazonaws.com')).toBe(false);
    expect(findings(stack)).toEqual([]);
  });

  test('admits each of several usual accounts', async () => {
    const stack = newStack();
    const subject = new ImageRegistryRole(stack, 'Registry', { infrastructureId: 'alpha-x7k2p', identity: Identity.irsa(provider(stack)) });
    expect(await admitsToken(subject, 'openshift-image-registry:registry', 'openshift')).toBe(true);
    expect(await admitsToken(subject, 'openshift-image-registry:cluster-image-registry-operator', 'openshift')).toBe(true);
  });

  test('options replace the usual namespace, accounts and audience', async () => {
    const stack = newStack();
    const subject = machineApi(stack, Identity.irsa(provider(stack), { namespace: 'infra', serviceAccountNames: ['mapi'], audience: 'custom' }));
    expect(await admitsToken(subject, 'infra:mapi', 'custom')).toBe(true);
    expect(await admitsToken(subject, 'openshift-machine-api:machine-api-controllers', 'openshift')).toBe(false);
  });

  test.each([
    [{}, 'kube-system:karpenter'],
    [{ namespace: 'scaling', serviceAccountName: 'controller' }, 'scaling:controller'],
  ])('KarpenterIrsaRole with %j admits %s', async (props, serviceAccount) => {
    const stack = newStack();
    const subject = new KarpenterIrsaRole(stack, 'Karpenter', {
      clusterName: 'alpha', version: '1.14.1', nodeRoles: [role(stack, 'node')], oidcProvider: provider(stack), ...props,
    });
    expect(await admitsToken(subject, serviceAccount, 'sts.amazonaws.com')).toBe(true);
    expect(await admitsToken(subject, 'karpenter:karpenter', 'sts.amazonaws.com')).toBe(false);
  });

  test('a literal issuer keeps the trust policy an object', () => {
    const stack = newStack({ env: undefined });
    machineApi(stack, Identity.irsa(provider(stack)));
    const [resource] = Object.values<any>(new Deployment(stack).template.Resources).filter(({ Type }) => Type === 'AWS::IAM::Role');
    expect(resource.Properties.AssumeRolePolicyDocument.Statement).toHaveLength(1);
    Annotations.fromStack(stack).hasNoInfo('*', Match.anyValue());
  });

  test('a trust policy that is a string says so, and keeps later edits', () => {
    const stack = newStack();
    const subject = machineApi(stack, Identity.irsa(new iam.OidcProviderNative(stack, 'P', { url: `https://${ISSUER}` })));
    const breakGlass = new iam.Role(stack, 'BreakGlass', { roleName: 'break-glass', assumedBy: new iam.AccountRootPrincipal() });
    (subject.role as iam.Role).assumeRolePolicy!.addStatements(new iam.PolicyStatement({
      actions: ['sts:AssumeRole'],
      principals: [breakGlass],
      conditions: { StringEquals: { 'sts:ExternalId': 'say "when"' } },
    }));

    expect(trustOf(subject).Statement).toContainEqual({
      Action: 'sts:AssumeRole',
      Effect: 'Allow',
      Principal: { AWS: `arn:aws:iam::${ACCOUNT}:role/break-glass` },
      Condition: { StringEquals: { 'sts:ExternalId': 'say "when"' } },
    });
    expect(JSON.stringify(new Deployment(stack).template)).not.toContain('DEPLOY-TIME');
    Annotations.fromStack(stack).hasInfo('/Test/MachineApi/Role', Match.stringLikeRegexp('cdk diff'));
  });
});

describe('Identity.podIdentity', () => {
  const session = {
    'aws:RequestTag/eks-cluster-arn': `arn:aws:eks:us-west-2:${ACCOUNT}:cluster/alpha`,
    'aws:RequestTag/eks-cluster-name': 'alpha',
    'aws:RequestTag/kubernetes-namespace': 'openshift-image-registry',
    'aws:RequestTag/kubernetes-service-account': 'registry',
  };

  function registry() {
    const stack = newStack();
    const cluster = new eks.CfnCluster(stack, 'Cluster', { name: 'alpha', roleArn: role(stack, 'eks').roleArn, resourcesVpcConfig: { subnetIds: [] } });
    return new ImageRegistryRole(stack, 'Registry', { infrastructureId: 'alpha-x7k2p', identity: Identity.podIdentity(cluster) });
  }

  test.each(['sts:AssumeRole', 'sts:TagSession'])('pins %s to the cluster, the namespace and the account', async (action) => {
    const trust = trustOf(registry());
    expect(await trusts(trust, 'pods.eks.amazonaws.com', action, session)).toBe(true);
    for (const key of Object.keys(session)) {
      expect(await trusts(trust, 'pods.eks.amazonaws.com', action, { ...session, [key]: 'other' })).toBe(false);
    }
  });

  test('associates each service account', () => {
    const subject = registry();
    const deployment = new Deployment(Stack.of(subject));
    expect(deployment.resources('AWS::EKS::PodIdentityAssociation').map(({ properties }) => properties)).toEqual(
      ['cluster-image-registry-operator', 'registry'].map((ServiceAccount) => ({
        ClusterName: 'alpha', Namespace: 'openshift-image-registry', ServiceAccount, RoleArn: deployment.valueOf(subject.role.roleArn),
      })),
    );
  });
});

describe('Identity.ec2', () => {
  test('trusts EC2, and gives the profile and the policies the role\'s name and path', () => {
    const stack = newStack();
    const worker = new WorkerInstanceRole(stack, 'Worker', { roleName: 'prod-worker', path: '/k8s/' });
    const deployment = new Deployment(stack);
    expect(trustOf(worker).Statement).toEqual([{ Action: 'sts:AssumeRole', Effect: 'Allow', Principal: { Service: 'ec2.amazonaws.com' } }]);
    expect(deployment.resourceOf(worker.instanceProfile!).properties).toEqual({ InstanceProfileName: 'prod-worker', Path: '/k8s/', Roles: ['prod-worker'] });
    expect(deployment.resources('AWS::IAM::ManagedPolicy').map(({ properties }) => properties.Path)).toEqual(['/k8s/']);
    expect(actionsOf(deployedPolicies(worker))).toEqual(['ec2:DescribeInstances']);
  });
});

describe('Identity.assumedBy', () => {
  test('trusts the principal, and makes no instance profile', () => {
    const stack = newStack();
    const subject = machineApi(stack, Identity.assumedBy(role(stack, 'management')));
    expect(trustOf(subject).Statement).toEqual([
      { Action: 'sts:AssumeRole', Effect: 'Allow', Principal: { AWS: `arn:aws:iam::${ACCOUNT}:role/management` } },
    ]);
    expect(subject.instanceProfile).toBeUndefined();
  });
});

describe('Identity.existingRole', () => {
  const assumedBy = new iam.ServicePrincipal('ec2.amazonaws.com');

  test.each<[string, (stack: Stack) => iam.IRole]>([
    ['imported by ARN', (stack) => iam.Role.fromRoleArn(stack, 'Existing', `arn:aws:iam::${ACCOUNT}:role/team/existing`)],
    ['imported by name', (stack) => iam.Role.fromRoleName(stack, 'Existing', 'existing')],
    ['of this stack', (stack) => new iam.Role(stack, 'Existing', { assumedBy, roleName: 'existing' })],
    ['that is lazy', (stack) => new iam.LazyRole(stack, 'Existing', { assumedBy, roleName: 'existing' })],
    ['of another stack', (stack) => new iam.Role(
      new Stack(stack.node.root, 'Other', { env: { account: stack.account, region: stack.region } }), 'Existing', { assumedBy, roleName: 'existing' })],
  ])('attaches the policies to a role %s, and adds nothing else', (_, create) => {
    const stack = newStack();
    const existing = create(stack);
    const subject = machineApi(stack, Identity.existingRole(existing));
    new WorkerInstanceRole(stack, 'Worker', { identity: Identity.existingRole(existing) });

    const deployment = new Deployment(stack);
    expect(subject.role).toBe(existing);
    expect(actionsOf(deployedPolicies(subject))).toContain('ec2:RunInstances');
    expect(deployment.resources('AWS::IAM::ManagedPolicy').map(({ properties }) => properties.Roles)).toEqual(Array(4).fill(['existing']));
    expect(Object.keys(deployment.template.Resources).filter((id) => !/^Existing|(Machine|LaunchInput|LoadBalancer|Node)Policy/.test(id))).toEqual([]);
  });

  test.each<[string, (stack: Stack) => iam.IRole]>([
    ['imported as immutable', (stack) => iam.Role.fromRoleName(stack, 'Existing', 'existing', { mutable: false })],
    ['without policy updates', (stack) => new iam.Role(stack, 'Existing', { assumedBy }).withoutPolicyUpdates()],
    ['of a class of the user\'s that ignores policies', (stack) => new (class extends iam.Role {
      public override attachInlinePolicy() {}
    })(stack, 'Existing', { assumedBy })],
  ])('refuses a role %s', (_, create) => {
    const stack = newStack();
    expect(() => machineApi(stack, Identity.existingRole(create(stack)))).toThrow(/Test\/MachineApi: identity is the existingRole .* immutable/);
  });

  test('lets the synthesis pass that asks the CLI to look the role up', () => {
    const stack = newStack();
    machineApi(stack, Identity.existingRole(iam.Role.fromLookup(stack, 'Existing', { roleName: 'existing' })));
    expect(Stage.of(stack)!.synth().manifest.missing).toMatchObject([{ props: { exactIdentifier: 'existing' } }]);
  });

  test.each([true, undefined])('refuses a role in another account, with mutable: %s', (mutable) => {
    const stack = newStack();
    const foreign = iam.Role.fromRoleArn(stack, 'Existing', 'arn:aws:iam::444455556666:role/existing', { mutable });
    expect(() => machineApi(stack, Identity.existingRole(foreign))).toThrow(/identity is the existingRole .* account 444455556666/);
  });

  test.each([
    ['roleName', 'name'],
    ['path', '/team/'],
    ['permissionsBoundary', iam.ManagedPolicy.fromAwsManagedPolicyName('PowerUserAccess')],
  ])('refuses %s', (prop, value) => {
    const stack = newStack();
    expect(() => machineApi(stack, Identity.existingRole(role(stack, 'existing')), { [prop]: value })).toThrow(new RegExp(`: ${prop} is .*existingRole`));
  });
});

test('a component without pods needs its service account named', async () => {
  const stack = newStack();
  expect(() => new WorkerInstanceRole(stack, 'Bare', { identity: Identity.irsa(provider(stack)) })).toThrow(/identity .*`namespace` and `serviceAccountNames`/);

  const other = newStack();
  const identity = Identity.irsa(provider(other), { namespace: 'ops', serviceAccountNames: ['agent'] });
  expect(await admitsToken(new WorkerInstanceRole(other, 'Named', { identity }), 'ops:agent', 'sts.amazonaws.com')).toBe(true);
});

test('under Role.customizeRoles(), the template has no role and no policy', () => {
  const stack = newStack();
  iam.Role.customizeRoles(stack, { usePrecreatedRoles: { 'Test/MachineApi/Role': 'precreated' } });
  const subject = machineApi(stack, Identity.irsa(new iam.OidcProviderNative(stack, 'P', { url: `https://${ISSUER}` })));
  const deployment = new Deployment(stack);
  expect(deployment.valueOf(subject.role.roleName)).toBe('precreated');
  expect(Object.values<any>(deployment.template.Resources).map(({ Type }) => Type)).toEqual(['AWS::IAM::OIDCProvider']);
});
