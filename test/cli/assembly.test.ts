// The three commands on real assemblies. They share a file because loading the CDK takes seconds.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { App, AppProps, CfnParameter, CfnResource, Fn, NestedStack, Stack, Stage, Validations } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { run } from './run';
import { ACCOUNT, decoded, denied, ec2Arn, findingIn, scratch, session } from './samples';
import {
  ControllerManagerRole, Identity, ImageRegistryUser, IngressRole, KarpenterIrsaRole, KarpenterIrsaRoleProps, MachineApiRole, WorkerInstanceRole,
} from '../../src';
import { key, KEY_ARN, provider, REGION, role } from '../support/world';

const newFolder = scratch();
const env = { account: ACCOUNT, region: REGION };
const STORED = path.join(__dirname, 'stored', 'format-1');

function synthApp(build: (app: App) => void, props: AppProps = {}) {
  const app = new App({ outdir: newFolder(), ...props });
  build(app);
  return app.synth().directory;
}

const synth = (build: (stack: Stack) => void) => synthApp((app) => build(new Stack(app, 'Iam', { env })));

function karpenter(stack: Stack, props: Partial<KarpenterIrsaRoleProps> = {}) {
  return new KarpenterIrsaRole(stack, 'Karpenter', {
    clusterName: 'alpha', version: '1.14.1', oidcProvider: provider(stack), nodeRoles: [role(stack, 'alpha-node')], roleName: 'alpha-karpenter', ...props,
  });
}

async function json(...args: string[]) {
  const { stdout, stderr } = await run([...args, '--json']);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

describe('explain', () => {
  const CALLER = session('alpha-karpenter');
  const INSTANCE = ec2Arn('instance/i-0123456789abcdef0');
  const assembly = synth((stack) => karpenter(stack, { nodeRoles: [new WorkerInstanceRole(stack, 'Worker', { roleName: 'alpha-node' }).role] }));
  const explain = (log: string, folder = assembly) => findingIn(log, '--assembly', folder);

  test.each([
    ['a key, for a role without volumeKeys', denied(CALLER, 'kms:GenerateDataKeyWithoutPlaintext', KEY_ARN), 'kms', 'Set `volumeKeys` on Iam/Karpenter'],
    ['a launch error that names nobody', 'Client.InternalError: Client error on launch', 'kms', 'Set `volumeKeys` on Iam/Karpenter'],
    ['a key, for a principal that is not in the assembly', denied(session('x'), 'kms:CreateGrant', KEY_ARN), 'kms', /A possible caller: Iam\/Karpenter.*`volumeKeys`/],
    ['a feature that is off', denied(CALLER, 'sqs:ReceiveMessage', `arn:aws:sqs:${REGION}:${ACCOUNT}:alpha`), 'missing-action', 'Set `interruptionQueue`'],
    ['an action of no feature', denied(CALLER, 's3:GetObject', 'arn:aws:s3:::a/b'), 'missing-action', 's3:GetObject on arn:aws:s3:::a/b to Iam/Karpenter'],
    ['another node role', denied(CALLER, 'iam:PassRole', `arn:aws:iam::${ACCOUNT}:role/custom`), 'resource-mismatch', /<Iam\/Worker\/Role.Arn>.*`nodeRoles`/],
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
    expect((await explain(denied(CALLER, 'iam:CreateInstanceProfile'), folder)).advice).toContain('`instanceProfiles` on Iam/Karpenter takes this away');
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
        'condition-mismatch', /^(?!.*must take it in).*holds only ….alpha.example.com/,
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

describe('report', () => {
  const HOSTILE = '<script>alert(1)</script> | `a` [b](c)';
  const build = (app: App) => {
    const stage = new Stage(app, 'Prod', { env });
    const worker = new WorkerInstanceRole(new Stack(stage, 'Nodes'), 'Worker');
    const stack = new Stack(stage, 'Iam');
    const issuer = new iam.OidcProviderNative(stack, 'Issuer', { url: 'https://example.com' });
    const machines = new MachineApiRole(new NestedStack(stack, 'Inner'), 'Machines', {
      infrastructureId: new CfnParameter(stack, 'Id').valueAsString,
      identity: Identity.irsa(issuer),
      nodeRoles: [worker.role],
      volumeKeys: [new kms.Key(stack, 'Key')],
    });
    machines.role.addToPrincipalPolicy(new iam.PolicyStatement({ actions: ['s3:GetObject'], resources: ['*'], conditions: { StringEquals: { a: HOSTILE } } }));
    machines.role.addManagedPolicy(iam.ManagedPolicy.fromAwsManagedPolicyName('ReadOnlyAccess'));
    Validations.of(stack).acknowledge({ id: 'AwsSolutions-IAM4', reason: HOSTILE });
    const registry = new ImageRegistryUser(stack, 'Registry', { infrastructureId: 'alpha' });
    new iam.Role(stack, 'Deployer', { assumedBy: new iam.AccountRootPrincipal() }).grantAssumeRole(registry.user);
  };
  const assembly = synthApp(build);
  const MACHINES = 'Prod/Iam/Inner/Machines';

  test('covers stages, nested stacks and string documents', async () => {
    const { identities } = await json('report', assembly);
    expect(identities.map((identity: any) => identity.path)).toEqual([MACHINES, 'Prod/Iam/Registry', 'Prod/Nodes/Worker', 'Prod/Iam/Deployer']);
    const [machines] = identities;
    expect(machines.trust[0].conditions[0]).toMatchObject({ key: '<part of Prod/Iam/Issuer>:sub' });
    expect(machines.statements).toEqual(expect.arrayContaining([
      expect.objectContaining({ actions: ['kms:CreateGrant'], resources: ['<Prod/Iam/Key.Arn>'], prop: 'volumeKeys', wildcard: null }),
      expect.objectContaining({
        actions: expect.arrayContaining(['ec2:TerminateInstances']),
        wildcard: 'bounded',
        conditions: expect.arrayContaining([expect.objectContaining({ key: 'aws:ResourceTag/kubernetes.io/cluster/<Prod/Iam/Id>' })]),
      }),
    ]));
    expect(machines.risks).toContainEqual({ risk: expect.stringContaining('launch a node'), actions: ['iam:PassRole'] });
  });

  test('tells what the user added from what the library explains', async () => {
    const { identities: [machines, registry] } = await json('report', assembly);
    const unexplained = (identity: any) => identity.statements.filter(({ reason }: any) => reason === null);
    expect(unexplained(machines)).toMatchObject([{ addedBy: 'user', actions: ['s3:GetObject'], wildcard: 'unexplained' }]);
    expect(unexplained(registry)).toMatchObject([{ addedBy: 'user', actions: ['sts:AssumeRole'] }]);
    expect(machines.outsidePolicies).toEqual(['arn:aws:iam::aws:policy/ReadOnlyAccess']);
    expect(machines.acknowledgements).toEqual(expect.arrayContaining([
      { rule: 'AwsSolutions-IAM4', reason: HOSTILE, path: 'Prod/Iam' },
      expect.objectContaining({ rule: 'AwsSolutions-IAM5', path: expect.stringContaining(MACHINES) }),
    ]));
  });

  test.each(['strong', 'weak'])('follows %s references between stacks to the role that is passed', async (strength) => {
    const { links } = await json('report', synthApp(build, { context: { '@aws-cdk/core:defaultCrossStackReferences': strength } }));
    expect(links).toEqual(expect.arrayContaining([
      { from: 'pods of openshift-machine-api/machine-api-controllers', verb: 'assume', to: MACHINES },
      { from: MACHINES, verb: 'pass', to: 'Prod/Nodes/Worker' },
      { from: 'Prod/Iam/Registry', verb: 'assume', to: 'Prod/Iam/Deployer' },
    ]));
  });

  test('a statement that an override changed loses its reason', async () => {
    const { identities } = await json('report', synth((stack) => {
      const policy = new WorkerInstanceRole(stack, 'Worker').node.findAll().find((child) => child instanceof iam.CfnManagedPolicy) as CfnResource;
      policy.addPropertyOverride('PolicyDocument.Statement.0.Action', 'iam:*');
    }));
    expect(identities[0].statements[0]).toMatchObject({ actions: ['iam:*'], addedBy: 'user', reason: null, wildcard: 'unexplained' });
  });

  test('Markdown has every section, and users\' text stays text', async () => {
    const { stdout } = await run(['report', assembly]);
    expect(stdout).toMatch(/## Prod\/Iam\/Inner\/Machines[^]*### Who may assume it[^]*### Residual risks[^]*### Statements[^]*### Added by the app[^]*### Ack/);
    expect(stdout).toContain('&lt;script>alert(1)&lt;/script> \\| \\`a\\` \\[b\\](c)');
    expect(stdout).toContain('`` a StringEquals <script>alert(1)</script> \\| `a` [b](c) ``');
  });

  test('HTML is one page with a picture, and no script or request', async () => {
    const { stdout } = await run(['report', assembly, '--format', 'html']);
    expect(stdout).toMatch(/<svg[^]*class="pass"[^]*<title>Prod\/Nodes\/Worker<\/title>/);
    expect(stdout).toContain('&#60;script&#62;alert(1)');
    expect(stdout).not.toMatch(/<(script|link|img|iframe)|href="[^#]|src=|url\([^#]|@import/);
  });

  test('an odd construct ID stays text, and a long one keeps its parts in the picture', async () => {
    const folder = synth((stack) => ['a\\|<b>', 'openshift-cloud-network-config-controller'].forEach((id) => new WorkerInstanceRole(stack, id)));
    expect((await run(['report', folder])).stdout).toContain('| Iam/a\\\\\\|&lt;b> |');
    const { stdout } = await run(['report', folder, '--format', 'html']);
    expect(stdout).not.toContain('<b>');
    expect(stdout).toMatch(/>Iam\/<\/text><text[^>]*>openshift-cloud-network-config-controller</);
  });

  test('an app without identities says so', async () => {
    expect((await run(['report', synth(() => {})])).stdout).toContain('defines no role, user or group');
  });
});

describe('diff', () => {
  type Statement = Record<string, unknown>;
  const allow = (Action: string | string[], Resource: string | string[], Condition?: object): Statement => ({ Effect: 'Allow', Action, Resource, Condition });
  const trusting = (...Service: string[]) => ({ Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service } }] });
  const roleWith = (statements: Statement[], more: Partial<iam.CfnRoleProps> = {}) => synth((stack) => new iam.CfnRole(stack, 'Role', {
    assumeRolePolicyDocument: trusting('ec2.amazonaws.com'),
    policies: [{ policyName: 'a', policyDocument: { Statement: statements } }],
    ...more,
  }));
  const verdict = async (before: string, after: string) => {
    const { exitCode, stdout } = await run(['diff', before, after, '--fail-on-widening']);
    return exitCode === 1 ? 'wider' : stdout === 'No change in what is granted.\n' ? 'same' : stdout.endsWith('none widened.\n') ? 'narrower' : stdout;
  };
  const [a, b] = ['arn:aws:s3:::a/*', 'arn:aws:s3:::b/*'];
  const [instance, template] = [ec2Arn('instance/*'), ec2Arn('launch-template/*')];
  const read = allow('s3:GetObject', a);
  const tagged = (operator: string, ...values: string[]) => allow('s3:GetObject', a, { [operator]: { 'aws:PrincipalTag/team': values } });

  test('Karpenter 1.6 to 1.14 gains iam:ListInstanceProfiles, with the reason', async () => {
    const [before, after] = ['1.6.3', '1.14.1'].map((version) => synth((stack) => karpenter(stack, { version })));
    const { exitCode, stdout } = await run(['diff', before, after]);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/^Iam\/Karpenter \(KarpenterIrsaRole\)\n[^]*\+ gained iam:ListInstanceProfiles\n +on \*\n +why: From v1.7/);
    expect(stdout).not.toContain('ec2:DescribeImages');
    expect(await json('diff', after, before)).toMatchObject({
      identities: [{ status: 'changed', lost: expect.arrayContaining([expect.objectContaining({ actions: ['iam:ListInstanceProfiles'], widens: false })]) }],
    });
    expect(await verdict(before, after)).toBe('wider');
  });

  test.each<[string, Statement[], Statement[]]>([
    ['order and case', [allow(['s3:GetObject', 's3:PutObject'], [a, b])], [allow(['S3:putobject', 's3:GetObject'], [b, a])]],
    ['grouping', [allow(['s3:GetObject', 's3:PutObject'], [a, b])], [allow('s3:PutObject', [a, b]), read, allow('s3:GetObject', b)]],
    ['grouping of condition values', [tagged('StringEquals', 'x', 'y')], [tagged('StringEquals', 'y'), tagged('StringEquals', 'x')]],
    ['a statement that another covers', [allow('s3:Get*', '*')], [allow('s3:Get*', '*'), tagged('StringEquals', 'x')]],
    [
      'pairs that grant nothing',
      [allow(['ec2:TerminateInstances', 'ec2:DeleteLaunchTemplate'], [instance, template])],
      [allow('ec2:TerminateInstances', instance), allow('ec2:DeleteLaunchTemplate', template)],
    ],
  ])('%s is no change', async (_, before, after) => {
    expect(await verdict(roleWith(before), roleWith(after))).toBe('same');
  });

  test.each<[string, [Statement[], Partial<iam.CfnRoleProps>?], [Statement[], Partial<iam.CfnRoleProps>?]]>([
    ['another action', [[read]], [[read, allow('s3:PutObject', a)]]],
    ['a wildcard action', [[read]], [[allow('s3:Get*', a)]]],
    ['a wider resource', [[read]], [[allow('s3:GetObject', 'arn:aws:s3:::*')]]],
    ['a * in place of a ?', [[allow('s3:GetObject', 'arn:aws:s3:::a/?')]], [[read]]],
    ['a condition less', [[tagged('StringEquals', 'x')]], [[read]]],
    ['a value more', [[tagged('StringEquals', 'x')]], [[tagged('StringEquals', 'x', 'y')]]],
    ['a pattern for a value', [[tagged('StringEquals', 'x')]], [[tagged('StringLike', 'x*')]]],
    ['an excluded value less', [[tagged('StringNotEquals', 'x', 'y')]], [[tagged('StringNotEquals', 'x')]]],
    ['IfExists', [[tagged('StringEquals', 'x')]], [[tagged('StringEqualsIfExists', 'x')]]],
    ['a longer ForAllValues list', [[tagged('ForAllValues:StringEquals', 'x'), tagged('ForAllValues:StringEquals', 'y')]], [[tagged('ForAllValues:StringEquals', 'x', 'y')]]],
    ['NotAction', [[read]], [[{ Effect: 'Allow', NotAction: 'iam:*', Resource: a }]]],
    ['a Deny less', [[read, { ...read, Effect: 'Deny' }]], [[read]]],
    ['a principal more', [[read]], [[read], { assumeRolePolicyDocument: trusting('ec2.amazonaws.com', 'lambda.amazonaws.com') }]],
    ['a managed policy', [[read]], [[read], { managedPolicyArns: ['arn:aws:iam::aws:policy/AdministratorAccess'] }]],
    ['no boundary', [[read], { permissionsBoundary: `arn:aws:iam::${ACCOUNT}:policy/fence` }], [[read]]],
    ['a resource from another stack', [[read]], [[allow('s3:GetObject', [a, Fn.importValue('Bucket')])]]],
  ])('%s is wider, and going back is not', async (_, before, after) => {
    const [narrow, wide] = [roleWith(...before), roleWith(...after)];
    expect([await verdict(narrow, wide), await verdict(wide, narrow)]).toEqual(['wider', 'narrower']);
  });

  test('a new identity is wider, and one that is gone is not', async () => {
    const [none, one] = [synth(() => {}), roleWith([read], { permissionsBoundary: `arn:aws:iam::${ACCOUNT}:policy/fence` })];
    expect([await verdict(none, one), await verdict(one, none)]).toEqual(['wider', 'narrower']);
  });

  test('moving a construct, or a feature flag that writes the partition out, is no change', async () => {
    const moved = synthApp((app) => karpenter(new Stack(app, 'Other', { env })), { context: { '@aws-cdk/core:enablePartitionLiterals': true } });
    expect(await verdict(synth(karpenter), moved)).toBe('same');
  });
});

describe('reading an assembly', () => {
  function damaged(file: string, change: (text: string) => string) {
    const folder = newFolder();
    fs.cpSync(STORED, folder, { recursive: true });
    const target = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort().find((name) => name.endsWith(file))!;
    fs.writeFileSync(path.join(folder, target), change(fs.readFileSync(path.join(folder, target), 'utf8')));
    return folder;
  }

  // Never regenerate this one: it stands for the assemblies that users keep from earlier releases.
  test('one that was stored in format 1 is still understood', async () => {
    const { identities: [worker] } = await json('report', STORED);
    expect(worker).toMatchObject({ path: 'Prod/Iam/Nodes/Worker', name: 'alpha-worker', constructs: [{ type: 'WorkerInstanceRole' }] });
    expect(worker.statements[0]).toMatchObject({ addedBy: 'library', wildcard: 'unscopable', reason: expect.stringMatching(/\w/) });
    expect((await findingIn(denied(session('alpha-worker'), 'ecr:GetAuthorizationToken'), '--assembly', STORED)).advice).toContain('`ecrPull`');
  });

  test.each<[string, () => string, RegExp]>([
    ['an empty folder', newFolder, /not a cloud assembly: there is no manifest.json/],
    ['a folder that is not there', () => 'no-such-folder', /no-such-folder: This is not a cloud assembly/],
    ['a file', () => __filename, /not a cloud assembly/],
    ['another program\'s manifest', () => damaged('manifest.json', () => '{"name":"extension"}'), /lists no artifacts/],
    ['a template that is cut short', () => damaged('nested.template.json', (text) => text.slice(0, 99)), /template.json: This is not a complete JSON/],
    ['a file outside the folder', () => damaged('manifest.json', (text) => text.replace('"templateFile":"', '$&../')), /not a name in its folder/],
    ['a newer format', () => damaged('metadata.json', (text) => text.replace('version\\":1', 'version\\":99')), /format 99.*up to format 1/],
    ['a damaged record', () => damaged('metadata.json', (text) => text.replace('policies\\"', 'other\\"')), /record of Prod\/Iam\/Nodes\/Worker is damaged/],
    ['a record that is no JSON', () => damaged('metadata.json', (text) => text.replace('version\\":1', '')), /record of Prod\/Iam\/Nodes\/Worker is damaged/],
  ])('%s is refused in one line', async (_, make, message) => {
    const folder = make();
    for (const args of [['report', folder], ['diff', STORED, folder], ['explain', '--assembly', folder]]) {
      const { exitCode, stdout, stderr } = await run(args, 'AccessDenied');
      expect({ exitCode, stdout, stderr }).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringMatching(/^error: [^\n]+\n$/) });
      expect(stderr).toMatch(message);
    }
  });
});
