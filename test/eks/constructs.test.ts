import { runSimulation, Simulation } from '@cloud-copilot/iam-simulate';
import { Stack } from 'aws-cdk-lib';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { cluster } from './karpenter.fixture';
import { receive, roleArn } from './requests';
import { EbsCsiDriverRole, Identity, KarpenterInterruptionQueue, KarpenterIrsaRole, KarpenterNodeRole, LoadBalancerControllerRole } from '../../src';
import { actionsOf, deployedPolicies, Deployment } from '../support/deploy';
import { readCases } from '../support/fixture';
import { findings } from '../support/packs';
import { ACCOUNT, CLUSTER, KEY_ARN, newStack, provider, REGION, role, vpc, VPC_ID } from '../support/world';

type Overrides = (stack: Stack) => object;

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

  test('follows windows, createAccessEntry and createInstanceProfile', () => {
    expect(nodes({ windows: true }).entries[0].Type).toBe('EC2_WINDOWS');
    expect(nodes({ createAccessEntry: false }).entries).toEqual([]);
    expect(nodes({ createInstanceProfile: true }).profiles).toMatchObject([{ Roles: ['alpha-node'] }]);
  });

  test('refuses an access entry on a cluster that reads only aws-auth', () => {
    const attempt = (authenticationMode?: eks.AuthenticationMode, createAccessEntry?: boolean) => () => {
      const stack = newStack();
      const kubectlLayer = lambda.LayerVersion.fromLayerVersionArn(stack, 'Layer', `arn:aws:lambda:${REGION}:${ACCOUNT}:layer:kubectl:1`);
      const own = new eks.Cluster(stack, 'Cluster', { version: eks.KubernetesVersion.V1_33, kubectlLayer, authenticationMode, defaultCapacity: 0 });
      return new KarpenterNodeRole(stack, 'Subject', { cluster: own, createAccessEntry });
    };
    expect(attempt()).toThrow('Test/Subject: cluster has the authentication mode CONFIG_MAP');
    expect(attempt(undefined, false)).not.toThrow();
    expect(attempt(eks.AuthenticationMode.API_AND_CONFIG_MAP)).not.toThrow();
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

  test('by default only read WAF and Shield, and leave Cognito out', () => {
    const own = newStack();
    const actions = actionsOf(deployedPolicies(new LoadBalancerControllerRole(own, 'Elb', { clusterName: CLUSTER, identity: Identity.ec2() })));
    expect(actions.filter((action) => /waf|webacl|shield|cognito/i.test(action))).toEqual([
      'elasticloadbalancing:GetLoadBalancerWebACL', 'shield:DescribeProtection', 'shield:GetSubscriptionState', 'waf-regional:GetWebACLForResource',
      'wafv2:GetWebACLForResource',
    ]);
  });

  test.each<[new (scope: Stack, id: string, props: any) => unknown, object, string]>([
    [EbsCsiDriverRole, { clusterName: 'a*' }, 'clusterName is "a*"'],
    [EbsCsiDriverRole, { importedVolumeIds: ['vol-*'] }, 'importedVolumeIds[0] is "vol-*"'],
    [EbsCsiDriverRole, { importedSnapshotIds: ['vol-1'] }, 'importedSnapshotIds[0] is "vol-1"'],
    [EbsCsiDriverRole, { snapshotLock: 'false' }, 'snapshotLock is "false"'],
    [LoadBalancerControllerRole, { clusterName: '' }, 'clusterName is ""'],
    [LoadBalancerControllerRole, { webAclArns: ['*'] }, 'webAclArns[0] is "*"'],
    [LoadBalancerControllerRole, { webAclArns: [`arn:aws:wafv2:us-east-1:${ACCOUNT}:global/webacl/a/b`] }, 'webAclArns[0] is "arn:'],
    [LoadBalancerControllerRole, { webAclNamePrefixes: [''] }, 'webAclNamePrefixes[0] is ""'],
    [LoadBalancerControllerRole, { webAclNamePrefixes: ['shop*'] }, 'webAclNamePrefixes[0] is "shop*"'],
    [LoadBalancerControllerRole, { userPools: ['us-west-2_shop'] }, 'userPools[0] is missing or of the wrong type'],
  ])('refuse bad input %#', (Role, overrides, message) => {
    expect(() => new Role(newStack(), 'Subject', { clusterName: CLUSTER, identity: Identity.ec2(), ...overrides })).toThrow(`Test/Subject: ${message}`);
  });
});
