import { App, CfnParameter, CfnResource, NestedStack, Stack, Stage, Validations } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { run } from './run';
import { env, json, synth, synthApp } from './synth';
import { Identity, ImageRegistryUser, MachineApiRole, WorkerInstanceRole } from '../../src';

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
