import * as fs from 'node:fs';
import * as path from 'node:path';
import { CfnParameter, Stack } from 'aws-cdk-lib';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as iam from 'aws-cdk-lib/aws-iam';
import { ACCOUNT, decoded, denied, ec2Arn, findingIn, session } from './samples';
import { env, karpenter, synth, synthApp } from './synth';
import * as library from '../../src';
import {
  ControllerManagerRole, EbsCsiDriverRole, Identity, IngressRole, KarpenterNodeRole, LoadBalancerControllerRole, MachineApiRole, WorkerInstanceRole,
} from '../../src';
import { catalogue } from '../../src/cli/explain/catalogue';
import { formatYaml } from '../../src/private/yaml';
import { key, KEY_ARN, provider, REGION, role, securityGroup } from '../support/world';

describe('explain', () => {
  const CALLER = session('alpha-karpenter');
  const INSTANCE = ec2Arn('instance/i-0123456789abcdef0');
  const QUEUE = `arn:aws:sqs:${REGION}:${ACCOUNT}:q`;
  const assembly = synth((stack) => karpenter(stack, { nodeRoles: [new WorkerInstanceRole(stack, 'Worker', { roleName: 'alpha-node' }).role] }));
  const explain = (log: string, folder = assembly) => findingIn(log, '--assembly', folder);

  test.each([
    ['a key, for a role without volumeKeys', denied(CALLER, 'kms:GenerateDataKeyWithoutPlaintext', KEY_ARN), 'kms', 'Set `volumeKeys` on Iam/Karpenter'],
    ['a launch error that names nobody', 'Client.InternalError: Client error on launch', 'kms', 'Set `volumeKeys` on Iam/Karpenter'],
    ['a key, for a principal that is not in the assembly', denied(session('x'), 'kms:CreateGrant', KEY_ARN), 'kms', /A possible caller: Iam\/Karpenter.*`volumeKeys`/],
    ['a feature that is off', denied(CALLER, 'sqs:ReceiveMessage', `arn:aws:sqs:${REGION}:${ACCOUNT}:alpha`), 'missing-action', 'Set `interruptionQueue`'],
    ['an action of no feature', denied(CALLER, 's3:GetObject', 'arn:aws:s3:::a/b'), 'missing-action', 's3:GetObject on arn:aws:s3:::a/b to Iam/Karpenter'],
    ['another node role', denied(CALLER, 'iam:PassRole', `arn:aws:iam::${ACCOUNT}:role/custom`), 'resource-mismatch', /role\/alpha-node and not.*Add \S+role\/custom to `nodeRoles`/],
    ['a type of resource behind a prop', denied(CALLER, 'ec2:RunInstances', ec2Arn('placement-group/a')), 'resource-mismatch', 'Set `placementGroupNames`'],
    ['another region', denied(CALLER, 'ec2:TerminateInstances', INSTANCE.replace(REGION, 'eu-west-1')), 'resource-mismatch', `${REGION}:${ACCOUNT}:instance/…`],
    ['an instance whose tags are not shown', denied(CALLER, 'ec2:TerminateInstances', INSTANCE), 'condition-mismatch', 'tag kubernetes.io/cluster/alpha is owned'],
    ['a call that the assembly allows', denied(CALLER, 'iam:ListInstanceProfiles'), 'unknown', 'cdk diff'],
    ['a node role that is listed', denied(CALLER, 'iam:PassRole', `arn:aws:iam::${ACCOUNT}:role/alpha-node`), 'unknown', /^(?!.*nodeRoles).*provided that.*cdk diff/],
    ['a call without its resource', denied(CALLER, 'ec2:RunInstances'), 'unknown', 'lookup-events'],
    ['an SCP', denied(CALLER, 'kms:CreateGrant', KEY_ARN, 'with an explicit deny in a service control policy'), 'scp', /^(?!.*volumeKeys).*Iam\/Karpenter/],
    ['a pod on its node role', denied(session('alpha-node', 'i-0123456789abcdef0'), 'ec2:CreateFleet'), 'missing-action', /node role.*This app has Iam\/Karpenter/],
    ['a node that pulls images', denied(session('alpha-node', 'i-0123456789abcdef0'), 'ecr:GetAuthorizationToken'), 'missing-action', /`ecrPull`.* on Iam\/Worker/],
    ['a token', 'AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity', 'trust', 'Iam/Karpenter (KarpenterIrsaRole) trusts kube-system/karpenter'],
  ])('%s', async (_, log, cause, advice) => {
    const finding = await explain(log);
    expect(finding.advice).toMatch(advice);
    expect(finding.advice).not.toContain('*');
    expect(finding.cause).toBe(cause);
  });

  test('a decoded message shows the tag that did not match, and not those that did', async () => {
    const context = { [`${ACCOUNT}:kubernetes.io/cluster/alpha`]: 'shared', 'ec2:ResourceTag/karpenter.sh/nodepool': 'default' };
    const { cause, advice } = await explain(JSON.stringify(decoded(CALLER, 'ec2:TerminateInstances', INSTANCE, context)));
    expect(cause).toBe('condition-mismatch');
    expect(advice).toContain('tag kubernetes.io/cluster/alpha is owned (it was shared).');
    expect(advice).not.toContain('nodepool');
  });

  test('a key that volumeKeys does not list', async () => {
    const { advice } = await explain(denied(CALLER, 'kms:Decrypt', `${KEY_ARN}b`), synth((stack) => karpenter(stack, { volumeKeys: [key(stack)] })));
    expect(advice).toMatch(/but on arn:aws:kms:\S+ and not on .*`volumeKeys` on Iam\/Karpenter must take it in/);
  });

  test('an action of a later release names `version`', async () => {
    expect(await explain(denied(CALLER, 'iam:ListInstanceProfiles'), synth((stack) => karpenter(stack, { version: '1.6.3' }))))
      .toMatchObject({ cause: 'missing-action', advice: expect.stringContaining('`version` on Iam/Karpenter') });
  });

  test('a prop that takes an action away is not one to set', async () => {
    const folder = synth((stack) => karpenter(stack, { instanceProfiles: [iam.InstanceProfile.fromInstanceProfileName(stack, 'Profile', 'nodes')] }));
    for (const resource of [undefined, `arn:aws:iam::${ACCOUNT}:instance-profile/alpha_1`]) {
      expect((await explain(denied(CALLER, 'iam:CreateInstanceProfile', resource), folder)).advice).toContain('`instanceProfiles` on Iam/Karpenter takes this away');
    }
  });

  test('a generated name finds its role among twins, even when it is shortened', async () => {
    const long = 'AVeryLongStackNameThatCloudFormationHasToShortenInTheNamesOfRoles';
    const folder = synthApp((app) => ['Blue', 'Green', long].forEach((id) => karpenter(new Stack(app, id, { env }), { roleName: undefined })));
    const { Resources } = JSON.parse(fs.readFileSync(path.join(folder, 'Blue.template.json'), 'utf8'));
    const logicalId = Object.keys(Resources).find((id) => Resources[id].Type === 'AWS::IAM::Role')!;
    for (const [stackName, prefix] of [['Green', 'Green'], [long, long.slice(0, 50 - logicalId.length)]]) {
      const { advice } = await explain(denied(session(`${prefix}-${logicalId}-a1B2c3D4e5F6`), 'kms:CreateGrant', KEY_ARN), folder);
      expect(advice.match(/Set `volumeKeys` on \w+/g)).toEqual([`Set \`volumeKeys\` on ${stackName}`]);
    }
  });

  describe('among OpenShift\'s operators', () => {
    const cluster = synth((stack) => {
      const identity = Identity.irsa(provider(stack));
      const worker = new WorkerInstanceRole(stack, 'Worker', { roleName: 'worker' });
      new ControllerManagerRole(stack, 'ControlPlane', { clusterName: 'alpha' });
      new MachineApiRole(stack, 'Machines', { infrastructureId: 'alpha', identity, nodeRoles: [worker.role] });
      new IngressRole(stack, 'Ingress', { clusterDomain: 'alpha.example.com', identity, roleName: 'ingress' });
    });
    const zoneRole = 'arn:aws:iam::444455556666:role/zone';

    test.each([
      ['a role that the caller\'s policies lack', denied(session('ingress'), 'sts:AssumeRole', zoneRole), 'missing-action', /Set `privateZoneRole`/],
      ['a role that either side may have refused', denied(session('ingress'), 'sts:AssumeRole', zoneRole, ''), 'trust', /Set `privateZoneRole`/],
      [
        'a record outside the domain',
        denied(session('ingress'), 'route53:ChangeResourceRecordSets', 'arn:aws:route53:::hostedzone/Z1'),
        'condition-mismatch', /^(?!.*hostedZones).*holds only ….alpha.example.com.*`additionalDomains`/,
      ],
      ['a launch error is the launcher\'s', 'Client error on launch', 'kms', /^(?!.*ControlPlane).*`volumeKeys` on Iam\/Machines/],
      ['a lost volume is the provisioner\'s', 'create volume: InvalidVolume.NotFound', 'unknown', /^(?!.*Machines).*`volumeKeys` on Iam\/ControlPlane/],
      [
        'a pod on a worker is not sent to the control plane\'s role',
        denied(session('worker', 'i-0123456789abcdef0'), 'ec2:CreateVolume'), 'missing-action', /^(?!.*ControlPlane).*node role/,
      ],
    ])('%s', async (_, log, cause, advice) => {
      expect(await explain(log, cluster)).toMatchObject({ cause, advice: expect.stringMatching(advice) });
    });
  });

  describe('advice that fits', () => {
    const app = synth((stack) => {
      const identity = Identity.irsa(provider(stack));
      const cluster = eks.Cluster.fromClusterAttributes(stack, 'Cluster', { clusterName: 'alpha' });
      new KarpenterNodeRole(stack, 'Nodes', { cluster, roleName: 'node', vpcCni: false });
      new KarpenterNodeRole(stack, 'Offline', { cluster, roleName: 'offline', ecrPull: false });
      new ControllerManagerRole(stack, 'Control', { clusterName: 'alpha', roleName: 'control', loadBalancers: false, volumeProvisioning: false, volumeAttachment: false });
      new LoadBalancerControllerRole(stack, 'Balancers', { clusterName: 'alpha', identity, roleName: 'lbc', securityGroups: [securityGroup(stack, 'sg-0ccccccccccccccc3')] });
      new EbsCsiDriverRole(stack, 'Volumes', { clusterName: 'alpha', identity, roleName: 'ebs', volumeKeys: [key(stack)] });
      const own = new iam.Role(stack, 'Own', { assumedBy: new iam.AccountRootPrincipal(), roleName: 'own' });
      own.addToPolicy(new iam.PolicyStatement({ effect: iam.Effect.DENY, actions: ['sqs:DeleteQueue'], resources: ['*'] }));
      own.addToPolicy(new iam.PolicyStatement({ actions: ['sqs:DeleteQueue', 's3:PutObject'], resources: [QUEUE, 'arn:aws:s3:::b/${aws:PrincipalAccount}/*'] }));
    });
    const GROUP = ec2Arn('security-group/sg-1');
    const NODE = session('node', 'i-0123456789abcdef0');
    const fromVersion1 = { 'ec2:ResourceTag/ingress.k8s.aws/cluster': 'alpha', 'aws:RequestTag/elbv2.k8s.aws/cluster': 'alpha', 'aws:TagKeys': 'elbv2.k8s.aws/cluster' };

    test.each<[string, string, string, RegExp]>([
      [
        'a tag on what exists, and not a tag at creation', JSON.stringify(decoded(session('lbc'), 'ec2:CreateTags', GROUP, fromVersion1)), 'condition-mismatch',
        /^(?!.*CreateAction).*resource's tag elbv2.k8s.aws\/cluster is alpha.*create-tags --resources sg-1 --tags Key=elbv2.k8s.aws\/cluster,Value=alpha/,
      ],
      ['a list that is already set', denied(session('lbc'), 'ec2:AuthorizeSecurityGroupIngress', GROUP), 'condition-mismatch', /aws ec2 create-tags.*Add sg-1 to `securityGroups`/],
      ['the same without a resource', denied(session('lbc'), 'ec2:AuthorizeSecurityGroupIngress'), 'unknown', /`securityGroups`/],
      ['the same for a symptom', 'create volume: InvalidVolume.NotFound', 'unknown', /`volumeKeys` on Iam\/Volumes must take it in/],
      ['a Helm value', denied(session('ebs'), 'ec2:CreateVolume', ec2Arn('volume/*')), 'condition-mismatch', /`controller.k8sTagClusterId`.*needs no change/],
      ['the same for its tags', denied(session('ebs'), 'ec2:CreateTags', ec2Arn('volume/*')), 'condition-mismatch', /^(?!.*resource's tag).*`controller.k8sTagClusterId`/],
      [
        'a pull by a node that was told not to', denied(session('offline', 'i-0123456789abcdef0'), 'ecr:GetAuthorizationToken'), 'missing-action',
        /^(?!.*role of its own).*`ecrPull` on Iam\/Offline takes this away/,
      ],
      ['a node role that was narrowed', denied(NODE, 'ec2:CreateNetworkInterface'), 'missing-action', /^(?!.*`vpcCni`).*Do not widen.*VpcCniRole.*restart/],
      ['a feature that was turned off', denied(session('control'), 'elasticloadbalancing:DescribeLoadBalancers'), 'missing-action', /^(?!.*Set `).*`loadBalancers`.*as you chose/],
      [
        'the CNI\'s event', 'Warning  MissingIAMPermissions  Unauthorized operation: failed to call\nec2:DescribeSubnets due to missing permissions.', 'missing-action',
        /^(?!.*Balancers).*VPC CNI.*ec2:DescribeSecurityGroups/,
      ],
      [
        'a first pull through a cache', denied(NODE, 'ecr:CreateRepository', `arn:aws:ecr:${REGION}:${ACCOUNT}:repository/cache/web`), 'missing-action',
        /^(?!.*role of its own).*create them beforehand.*Add cache to `ecrCachePrefixes`/,
      ],
      ['Helm\'s namespace', 'namespaces "a" is forbidden: User "ci" cannot patch resource "namespaces" in API group "" in the namespace "a"', 'rbac', /^(?!.*Bind a).*drop --create-namespace/],
      ['a Deny in the assembly', denied(session('own'), 'sqs:DeleteQueue', QUEUE, ''), 'explicit-deny', /Iam\/Own\/DefaultPolicy denies/],
      ['a policy variable', denied(session('own'), 's3:PutObject', `arn:aws:s3:::b/${ACCOUNT}/x`), 'unknown', /the assembly allows this call/],
    ])('%s', async (_, log, cause, advice) => {
      expect(await explain(log, app)).toMatchObject({ cause, advice: expect.stringMatching(advice) });
    });
  });

  test.each<[string, (message: object) => string]>([
    ['as YAML', (message) => formatYaml([message])],
    ['as YAML, under its command', (message) => `$ aws sts decode-authorization-message | yq -P\n${formatYaml([message])}`],
    ['by --output yaml', (message) => `DecodedMessage: '${JSON.stringify(message).replace('"explicitDeny"', '\n  "explicitDeny"')}'\n`],
    ['by --output json', (message) => JSON.stringify({ DecodedMessage: JSON.stringify(message) }, undefined, 4)],
  ])('a decoded message with a bare action, saved %s', async (_, save) => {
    expect(await explain(save(decoded(CALLER, 'TerminateInstances', INSTANCE, { 'ec2:ResourceTag/kubernetes.io/cluster/alpha': 'shared' }))))
      .toMatchObject({ action: 'ec2:TerminateInstances', principal: CALLER, resource: INSTANCE, advice: expect.stringContaining('(it was shared)') });
  });

  test('the catalogue has every construct with permissions of its own', () => {
    const constructs = Object.keys(library).filter((name) => /^(?!Workload|CredentialsRequest|Component|ServiceAccount).*(Role|User)$/.test(name));
    expect(catalogue().flatMap((entry) => entry.constructs).sort()).toEqual(constructs.sort());
  });

  test('a string document, and an existing role', async () => {
    const folder = synth((stack) => new MachineApiRole(stack, 'Machines', {
      infrastructureId: new CfnParameter(stack, 'Id').valueAsString,
      nodeRoles: [role(stack, 'alpha-node')],
      identity: Identity.existingRole(role(stack, 'legacy')),
    }));
    expect(await explain(denied(session('legacy'), 'ec2:TerminateInstances', INSTANCE), folder))
      .toMatchObject({ cause: 'condition-mismatch', advice: expect.stringMatching(/Iam\/Machines.*kubernetes.io\/cluster\/<Iam\/Id>/) });
  });
});
