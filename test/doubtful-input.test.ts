import {
  Aws, aws_autoscaling as autoscaling, aws_ec2 as ec2, aws_eks as eks, aws_iam as iam, aws_kms as kms, aws_logs as logs, aws_s3 as s3,
  aws_secretsmanager as secretsmanager, aws_sqs as sqs, CfnCondition, CfnMapping, CfnParameter, Fn, Lazy, Stack, Stage,
} from 'aws-cdk-lib';
import { Construct } from 'constructs';
import * as library from '../src';
import {
  ClusterApiControllerRole, EbsCsiDriverRole, Identity, IngressRole, IngressUser, KarpenterRole, OpenShiftClusterIam, OperatorCredentials,
  WorkerInstanceRole,
} from '../src';
import { folder } from './openshift/folder';
import { ACCOUNT, deployTime, key, newStack, provider, REGION, role, vpc } from './support/world';

type Props = (stack: Stack) => object;

const OTHER = '999999999999';

function warnings(stack: Stack) {
  return Stage.of(stack)!.synth().getStackArtifact(stack.artifactId).messages
    .filter(({ level }) => level === 'warning').map(({ entry }) => String(entry.data));
}

function karpenter(props: Props, stack = newStack()) {
  const usual = { clusterName: 'alpha', version: '1.14.1', identity: Identity.irsa(provider(stack)), nodeRoles: [role(stack, 'node')] };
  new KarpenterRole(stack, 'Subject', { ...usual, ...props(stack) });
  return warnings(stack);
}

const nodeRole = (arn: (stack: Stack) => string): Props => (stack) => ({ nodeRoles: [iam.Role.fromRoleArn(stack, 'Node', arn(stack))] });
const volumeKey = (arn: string): Props => (stack) => ({ volumeKeys: [kms.Key.fromKeyArn(stack, 'K', arn)] });
const irsa = (stack: Stack, arn: string) => Identity.irsa(iam.OidcProviderNative.fromOidcProviderArn(stack, 'P', arn));
const podIdentity = (stack: Stack, clusterName: string) => Identity.podIdentity(eks.Cluster.fromClusterAttributes(stack, 'C', { clusterName }));
const condition = (stack: Stack) => new CfnCondition(stack, 'If', { expression: Fn.conditionEquals(deployTime(stack, 'Stage', 'a'), 'b') }).logicalId;
const europe = (stack: Stack) => new Stack(stack.node.scope, 'Europe', { env: { account: ACCOUNT, region: 'eu-west-1' } });
const keyIn = (stack: Stack, region: string) => kms.Key.fromKeyArn(stack, 'K', `arn:aws:kms:${region}:${ACCOUNT}:key/1`);
const ownCluster = (stack: Stack, id: string, name?: string) => (
  new eks.CfnCluster(stack, id, { name, roleArn: roleArn('eks'), resourcesVpcConfig: { subnetIds: ['subnet-1', 'subnet-2'] } })
);
const roleArn = (name: string) => `arn:aws:iam::${ACCOUNT}:role/${name}`;

test.each<[string, Props]>([
  ['volumeKeys[0] is in region eu-west-1, but this stack is in us-west-2', volumeKey(`arn:aws:kms:eu-west-1:${ACCOUNT}:key/1`)],
  ['volumeKeys[0] is in partition aws-cn, but this stack is in aws', volumeKey(`arn:aws-cn:kms:cn-north-1:${ACCOUNT}:key/1`)],
  [`nodeRoles[0] is in account ${OTHER}`, nodeRole(() => `arn:aws:iam::${OTHER}:role/node`)],
  [`nodeRoles[0] is in account ${OTHER}`, nodeRole((stack) => `arn:${stack.partition}:iam::${OTHER}:role/node`)],
  [`nodeRoles[0] is in account ${OTHER}`, nodeRole(() => Lazy.string({ produce: () => `arn:aws:iam::${OTHER}:role/node` }))],
  ['vpc is in region eu-west-1', (stack) => ({ vpc: ec2.Vpc.fromVpcAttributes(stack, 'V', { vpcId: 'vpc-1', region: 'eu-west-1', availabilityZones: ['a'] }) })],
  [`interruptionQueue is in account ${OTHER}`, (stack) => ({ interruptionQueue: sqs.Queue.fromQueueArn(stack, 'Q', `arn:aws:sqs:${REGION}:${OTHER}:q`) })],
  [`permissionsBoundary is in account ${OTHER}`, (stack) => ({
    permissionsBoundary: iam.ManagedPolicy.fromManagedPolicyArn(stack, 'B', `arn:aws:iam::${OTHER}:policy/b`),
  })],
  [`oidcProvider is in account ${OTHER}`, (stack) => ({ identity: irsa(stack, `arn:aws:iam::${OTHER}:oidc-provider/o.example.com`) })],
  ['oidcProvider names the issuer "https://o.example.com"', (stack) => ({ identity: irsa(stack, `arn:aws:iam::${ACCOUNT}:oidc-provider/https://o.example.com`) })],
  ['identity (its OIDC issuer) is in region eu-west-1', (stack) => ({
    identity: irsa(stack, `arn:aws:iam::${ACCOUNT}:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/A`),
  })],
  ['identity (its cluster) is in region eu-west-1', (stack) => ({ identity: podIdentity(europe(stack), 'alpha') })],
  ['volumeKeys[0] is in region eu-west-1', volumeKey(Fn.sub(`arn:\${AWS::Partition}:kms:\${region}:${ACCOUNT}:key/1`, { region: 'eu-west-1' }))],
  ['Identity.assumedBy) is in partition aws-cn', () => ({ identity: Identity.assumedBy(new iam.ArnPrincipal(`arn:aws-cn:iam::${OTHER}:root`)) })],
  ['clusterName is "beta", but identity trusts the pods of cluster "alpha"', (stack) => ({
    clusterName: ownCluster(stack, 'Beta', 'beta').ref, identity: podIdentity(stack, 'alpha'),
  })],
  ['clusterName is Test/One, but identity trusts the pods of cluster Test/Two', (stack) => ({
    clusterName: ownCluster(stack, 'One').ref, identity: Identity.podIdentity(ownCluster(stack, 'Two')),
  })],
  ['clusterName is "alpha", but identity trusts the pods of cluster "beta"', (stack) => ({
    identity: Identity.irsa(new iam.OidcProviderNative(ownCluster(stack, 'Beta', 'beta'), 'Provider', { url: 'https://o.example.com' })),
  })],
  ['clusterName can turn out to be "*"', (stack) => ({
    clusterName: Fn.select(1, new CfnParameter(stack, 'Names', { type: 'CommaDelimitedList', default: 'alpha,*' }).valueAsList),
  })],
  ['clusterName can turn out to be "<deploy-time value>*<deploy-time value>"', () => ({ clusterName: Fn.join('*', Fn.split('-', Aws.STACK_NAME)) })],
  ['clusterName is "alpha", but identity trusts the pods of cluster "beta"', (stack) => ({ identity: podIdentity(stack, 'beta') })],
  [`nodeRoles[0] can turn out to be "${roleArn('*')}"`, nodeRole(() => Fn.sub(roleArn('${name}'), { name: '*' }))],
  ['nodeRoles[0] can turn out to be "*"', nodeRole((stack) => Fn.conditionIf(condition(stack), roleArn('node'), '*').toString())],
  ['clusterName can turn out to be "prod-?"', (stack) => ({
    clusterName: new CfnMapping(stack, 'Names', { mapping: { a: { name: 'alpha' }, b: { name: 'prod-?' } } }).findInMap(deployTime(stack, 'Stage', 'a'), 'name'),
  })],
  ['clusterName can turn out to be "*"', (stack) => ({ clusterName: deployTime(stack, 'Name', '*') })],
  ['clusterName can turn out to be "*"', (stack) => ({ clusterName: new CfnParameter(stack, 'Name', { allowedValues: ['alpha', '*'] }).valueAsString })],
  ['clusterName can turn out to be "*"', (stack) => ({ clusterName: Fn.select(1, [deployTime(stack, 'Name', 'alpha'), '*']) })],
  ['"permissionBoundary" is not a prop of KarpenterRoleProps, and has no effect. Did you mean permissionsBoundary?', () => ({ permissionBoundary: 'b' })],
  ['"vpcId" is not a prop of KarpenterRoleProps, and has no effect. Did you mean vpc?', () => ({ vpcId: 'vpc-1' })],
  ['"serviceAccountName" is not a prop of IrsaOptions', (stack) => ({ identity: Identity.irsa(provider(stack), { serviceAccountName: 'a' } as any) })],
  ['identity makes the trust policy up to', (stack) => ({
    identity: Identity.irsa(provider(stack), { serviceAccountNames: Array.from({ length: 50 }, (_, index) => `karpenter-${index}`) }),
  })],
])('warns that %s', (message, props) => {
  expect(karpenter(props)).toEqual([expect.stringContaining(message)]);
});

test.each<[string, Props]>([
  ['resources of its own region and account', (stack) => ({ volumeKeys: [key(stack)], vpc: vpc(stack), identity: podIdentity(stack, 'alpha') })],
  ['a key that another account shares', volumeKey(`arn:aws:kms:${REGION}:${OTHER}:key/1`)],
  ['a boundary that AWS manages', () => ({ permissionsBoundary: iam.ManagedPolicy.fromAwsManagedPolicyName('PowerUserAccess') })],
  ['plain text in both branches', nodeRole((stack) => Fn.conditionIf(condition(stack), roleArn('a'), roleArn('b')).toString())],
  ['a foreign role in only one branch', nodeRole((stack) => Fn.conditionIf(condition(stack), `arn:aws:iam::${OTHER}:role/a`, roleArn('b')).toString())],
  ['a reference to the name of its own cluster', (stack) => {
    const cluster = ownCluster(stack, 'Own');
    return { clusterName: cluster.ref, identity: Identity.podIdentity(cluster) };
  }],
  ['a deploy-time name and provider', (stack) => ({ clusterName: deployTime(stack, 'Name', 'alpha'), identity: irsa(stack, deployTime(stack, 'Arn', 'a')) })],
])('is silent about %s', (_, props) => {
  expect(karpenter(props)).toEqual([]);
});

describe('a resource elsewhere', () => {
  const farBucket = (stack: Stack) => s3.Bucket.fromBucketAttributes(stack, 'B', { bucketName: 'far', region: 'eu-west-1' });
  const capa = (stack: Stack) => ({ nodeRoles: [role(stack, 'node')], vpc: vpc(stack) });
  const foreignWarnings = (name: string, props: Props) => {
    const stack = newStack();
    const { node } = new (library as any)[name](stack, 'Subject', { clusterName: 'alpha', infrastructureId: 'alpha', identity: Identity.ec2(), ...props(stack) });
    return node.metadata.map(({ data }: any) => String(data)).filter((message: string) => message.includes('foreignResource'));
  };

  test.each<[string, string, Props]>([
    ['EbsCsiDriverRole', 'volumeKeys[0] is in region', (stack) => ({ volumeKeys: [new kms.Key(europe(stack), 'K')] })],
    ['ClusterApiControllerRole', 'subnets[0] is in region', (stack) => ({ ...capa(stack), subnets: [ec2.Subnet.fromSubnetId(europe(stack), 'S', 'subnet-1')] })],
    ['ClusterApiControllerRole', 'securityGroups[0] is in region', (stack) => ({
      ...capa(stack), securityGroups: [ec2.SecurityGroup.fromSecurityGroupId(europe(stack), 'G', 'sg-1')],
    })],
    ['ClusterApiControllerRole', 'natGateways[0] is in region', (stack) => ({ ...capa(stack), natGateways: [new ec2.CfnNatGateway(europe(stack), 'N', {})] })],
    ['ClusterApiControllerRole', 'bootstrapBucket is in region', (stack) => ({ ...capa(stack), bootstrapBucket: farBucket(stack) })],
    ['ClusterAutoscalerRole', 'autoScalingGroups[0] is in region', (stack) => ({
      autoScalingGroups: [autoscaling.AutoScalingGroup.fromAutoScalingGroupName(europe(stack), 'G', 'workers')],
    })],
    ['KarpenterNodeRole', 'cluster is in region', (stack) => ({ cluster: eks.CfnCluster.fromClusterName(europe(stack), 'C', 'alpha') })],
    ['FluentBitRole', 'logGroups[0] is in account', (stack) => ({
      logGroups: [logs.LogGroup.fromLogGroupArn(stack, 'L', `arn:aws:logs:${REGION}:${OTHER}:log-group:/a:*`)],
    })],
    ['ImageRegistryUser', 'accessKey.encryptionKey is in region', (stack) => ({ accessKey: { serial: 1, encryptionKey: keyIn(stack, 'eu-west-1') } })],
    ['ImageRegistryUser', 'what it encrypts is in eu-west-1', (stack) => ({ bucket: farBucket(stack), encryptionKey: keyIn(stack, REGION) })],
    ['VeleroRole', 'what it encrypts is in eu-west-1', (stack) => ({ bucket: farBucket(stack), encryptionKey: keyIn(stack, REGION) })],
    ['ExternalSecretsRole', 'what it encrypts is in us-west-2', (stack) => ({ secretPrefixes: ['a/'], encryptionKeys: [keyIn(stack, 'eu-west-1')] })],
  ])('%s warns that %s (%#)', (name, message, props) => {
    expect(foreignWarnings(name, props)).toEqual([expect.stringContaining(message)]);
  });

  test.each<[string, string, Props]>([
    ['ClusterApiControllerRole', 'a subnet that another account shares', (stack) => ({
      ...capa(stack), subnets: [ec2.Subnet.fromSubnetId(new Stack(stack.node.scope, 'Owner', { env: { account: OTHER, region: REGION } }), 'S', 'subnet-1')],
    })],
    ['ImageRegistryUser', 'a key beside its bucket', (stack) => ({ bucket: farBucket(stack), encryptionKey: keyIn(stack, 'eu-west-1') })],
    ['VeleroRole', 'the key of a bucket that may be anywhere', (stack) => ({
      bucket: s3.Bucket.fromBucketName(stack, 'B', 'named'), encryptionKey: keyIn(stack, 'eu-west-1'),
    })],
    ['MountpointS3CsiDriverRole', 'a key beside its bucket', (stack) => ({ buckets: [farBucket(stack)], encryptionKeys: [keyIn(stack, 'eu-west-1')] })],
    ['ExternalSecretsRole', 'a key beside its secret', (stack) => ({
      secrets: [secretsmanager.Secret.fromSecretNameV2(europe(stack), 'S', 'db')], encryptionKeys: [keyIn(stack, 'eu-west-1')],
    })],
  ])('%s is silent about %s', (name, _, props) => {
    expect(foreignWarnings(name, props)).toEqual([]);
  });
});

test('a stack with no account or region cannot tell what is foreign', () => {
  expect(karpenter(volumeKey(`arn:aws:kms:eu-west-1:${OTHER}:key/1`), newStack({ env: undefined }))).toEqual([]);
});

test('a role to assume may be in another account, and Cluster API may run in another cluster', () => {
  const stack = newStack();
  const privateZoneRole = iam.Role.fromRoleArn(stack, 'Zone', `arn:aws:iam::${OTHER}:role/zone`);
  new IngressRole(stack, 'Ingress', { clusterDomain: 'a.example.com', identity: Identity.irsa(provider(stack)), privateZoneRole });
  new ClusterApiControllerRole(stack, 'Capa', { clusterName: 'alpha', nodeRoles: [role(stack, 'node')], identity: podIdentity(stack, 'management') });
  expect(warnings(stack)).toEqual([]);
});

test('warns of a name that no Cluster object can have', () => {
  const stack = newStack();
  new ClusterApiControllerRole(stack, 'Capa', { clusterName: 'Prod_1', nodeRoles: [role(stack, 'node')], identity: Identity.ec2() });
  expect(warnings(stack)).toEqual([expect.stringContaining('clusterName is "Prod_1", which no Cluster object can be called')]);
});

describe('the quota of managed policies for one role', () => {
  test('counts what several constructs give a role that each imports', () => {
    const stack = newStack();
    for (const clusterName of ['a', 'b', 'c']) {
      const identity = Identity.existingRole(iam.Role.fromRoleName(stack, `Shared-${clusterName}`, 'shared'));
      new ClusterApiControllerRole(stack, clusterName, { clusterName, nodeRoles: [role(stack, 'node')], identity });
    }
    expect(warnings(stack)[0]).toMatch(/identity is a role with 1\d managed policies, and IAM allows 10 by default/);
  });

  test.each([[9, 0], [10, 1]])('counts %d that the user attaches later', (count, expected) => {
    const stack = newStack();
    const driver = new EbsCsiDriverRole(stack, 'Subject', { clusterName: 'alpha', identity: Identity.irsa(provider(stack)) });
    const own = driver.node.children.filter((child) => child instanceof iam.ManagedPolicy).length;
    Array.from({ length: count + 1 - own }, (_, index) => driver.role.addManagedPolicy(iam.ManagedPolicy.fromAwsManagedPolicyName(`P${index}`)));
    expect(warnings(stack).filter((message) => message.includes('managedPoliciesQuota'))).toHaveLength(expected);
  });

  test.each([[9, 0], [10, 2]])('counts %d that name the role or the user\'s group themselves', (count, expected) => {
    const stack = newStack();
    const { role: holder } = new IngressRole(stack, 'Role', { clusterDomain: 'a.example.com', identity: Identity.ec2() });
    const group = new IngressUser(stack, 'User', { clusterDomain: 'a.example.com' }).node.findChild('Group') as iam.Group;
    const statements = [new iam.PolicyStatement({ actions: ['ec2:DescribeVpcs'], resources: ['*'] })];
    Array.from({ length: count }, (_, index) => new iam.ManagedPolicy(stack, `P${index}`, { statements, roles: [holder], groups: [group] }));
    expect(warnings(stack).filter((message) => message.includes('managedPoliciesQuota'))).toHaveLength(expected);
  });
});

test('the size error names a list that has no statement of its own', () => {
  const additionalDomains = Array.from({ length: 400 }, (_, index) => `d${index}.example.com`);
  expect(() => new IngressUser(newStack(), 'Subject', { clusterDomain: 'a.example.com', additionalDomains })).toThrow('additionalDomains makes');
});

test('a construct in place of its role says so', () => {
  expect(() => karpenter((stack) => ({ nodeRoles: [new WorkerInstanceRole(stack, 'Worker')] })))
    .toThrow('nodeRoles[0] is the construct Test/Worker, which holds a role but is not one. Give its `role`.');
  expect(() => karpenter((stack) => ({ identity: Identity.assumedBy(new WorkerInstanceRole(stack, 'Worker') as any) }))).toThrow('Give its `role`.');
});

describe('a misspelt prop', () => {
  const abstract = ['RbacManifests'];
  const constructs = Object.entries<any>(library).filter(([name, { prototype }]) => prototype instanceof Construct && !abstract.includes(name));
  const request = JSON.stringify({
    kind: 'CredentialsRequest',
    metadata: { name: 'a' },
    spec: {
      secretRef: { namespace: 'a', name: 'a' },
      providerSpec: { kind: 'AWSProviderSpec', statementEntries: [{ effect: 'Allow', action: ['ec2:DescribeVpcs'], resource: '*' }] },
    },
  });

  test.each(constructs)('is noticed by %s', (name, Subject) => {
    const stack = newStack();
    // These read their file before they exist.
    const file = name.startsWith('CredentialsRequest') ? `${folder({ 'request.yaml': request })}/request.yaml` : undefined;
    try {
      new Subject(stack, 'Subject', { file, misspelt: true });
    } catch {
      // Most constructs go on to miss a prop that they need.
    }
    expect(JSON.stringify(stack.node.findChild('Subject').node.metadata)).toContain('misspelt');
  });

  test.each([
    [{ installer: false }, 'installer is false, which has no effect'],
    [{ machineApi: { spots: true } }, '"machineApi.spots" is not a prop of'],
    [{ infrastructureID: 'alpha-x7k2p' }, 'Did you mean infrastructureId?'],
  ])('is named once by a construct that passes its props on: %j', (props, message) => {
    const stack = newStack();
    const credentials = OperatorCredentials.accessKeys({ serial: 1 });
    new OpenShiftClusterIam(stack, 'Subject', { clusterDomain: 'alpha.example.com', infrastructureId: 'alpha-x7k2p', credentials, ...props as object });
    expect(warnings(stack).filter((warning) => warning.includes('unknownProp'))).toEqual([expect.stringContaining(message)]);
  });
});
