import { CfnResource, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { EbsCsiDriverRole, Identity, SccBinding } from '../../../src';
import { provider } from '../../support/world';
import { run } from '../run';
import { env, json, karpenter, synth, synthApp } from '../synth';

const outcome = async (before: string, after: string) => {
  const { exitCode, stdout } = await run(['diff', before, after, '--fail-on-widening']);
  return [exitCode, stdout];
};
const NO_CHANGE = [0, 'No change in what is granted.\n'];

test('Karpenter 1.6 to 1.14 gains iam:ListInstanceProfiles, with the reason', async () => {
  const [before, after] = ['1.6.3', '1.14.1'].map((version) => synth((stack) => karpenter(stack, { version })));
  const [exitCode, stdout] = await outcome(before, after);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^Iam\/Karpenter \(KarpenterIrsaRole\)\n[^]*\+ gained iam:ListInstanceProfiles\n +on \*\n +why: From v1.7/);
  expect(stdout).not.toContain('ec2:DescribeImages');
  expect(await json('diff', after, before)).toMatchObject({
    identities: [{ status: 'changed', lost: expect.arrayContaining([expect.objectContaining({ actions: ['iam:ListInstanceProfiles'], widens: false })]) }],
  });
});

test('a construct takes the place of the role that served its pods, and each loss names the prop that gives it back', async () => {
  const build = (stack: Stack) => new EbsCsiDriverRole(stack, 'Ebs', { clusterName: 'alpha', identity: Identity.irsa(provider(stack)) });
  const stock = synth((stack) => new iam.Role(stack, 'Stock', {
    assumedBy: new iam.WebIdentityPrincipal('arn:aws:iam::111122223333:oidc-provider/example.com', {
      StringEquals: { 'example.com:sub': 'system:serviceaccount:kube-system:ebs-csi-controller-sa' },
    }),
    managedPolicies: [iam.ManagedPolicy.fromAwsManagedPolicyName('service-role/AmazonEBSCSIDriverPolicy')],
  }));
  const [, stdout] = await outcome(stock, synth(build));
  expect(stdout).toMatch(/^Iam\/Ebs \(EbsCsiDriverRole\), was Iam\/Stock\n/);
  expect(stdout).toContain('  - lost ec2:EnableFastSnapshotRestores\n      to get it back: set fastSnapshotRestore\n');
  expect(stdout).toContain('  - lost ec2:DescribeTags\n      no prop gives it back\n');
  expect(stdout).toMatch(/- lost part of ec2:AttachVolume.*\n +to get more of it back: set .*importedVolumeIds/);
  expect(stdout).toMatch(/\nThe move to this library drops 3 actions, narrows \d+, adds 0/);
});

test('moving a construct, or a feature flag that writes the partition out, is no change', async () => {
  const moved = synthApp((app) => karpenter(new Stack(app, 'Other', { env })), { context: { '@aws-cdk/core:enablePartitionLiterals': true } });
  expect(await outcome(synth(karpenter), moved)).toEqual(NO_CHANGE);
});

test('a resource that keeps its logical ID under another construct ID is the same resource', async () => {
  const [before, after] = ['Jobs', 'Work'].map((id) => synth((stack) => {
    const queue = new CfnResource(stack, id, { type: 'AWS::SQS::Queue' });
    queue.overrideLogicalId('Queue');
    new iam.User(stack, 'User').addToPolicy(new iam.PolicyStatement({ actions: ['sqs:SendMessage'], resources: [queue.getAtt('Arn').toString()] }));
  }));
  expect(await outcome(before, after)).toEqual(NO_CHANGE);
});

test('an SCC binding counts though no stack applies it', async () => {
  const bound = synth((stack) => new SccBinding(stack, 'Scc', { namespace: 'apps', serviceAccountName: 'agent', scc: 'privileged' }));
  expect(await outcome(synth(() => {}), bound)).toEqual([1, expect.stringContaining('ServiceAccount apps/agent, added\n  + gained the SCC privileged in the namespace apps')]);
});
