import { app } from '../../examples/eks-add-ons/app';
import { run } from '../cli/run';
import { json } from '../cli/synth';

// The example has all three packs, so synthesis fails on any finding.
const assembly = app.synth();

test('the example gives a cluster all its roles, and its report has nothing unexplained', async () => {
  const { identities } = await json('report', assembly.directory);
  expect(identities.flatMap(({ constructs }: any) => constructs.map(({ type }: any) => type)).sort()).toEqual([
    'CertManager', 'ClusterAutoscaler', 'EbsCsiDriver', 'EfsCsiDriver', 'ExternalDns', 'ExternalSecrets', 'FluentBit', 'KarpenterNode', 'Karpenter',
    'LoadBalancerController', 'MountpointS3CsiDriver', 'NodeTerminationHandler', 'Velero', 'VpcCni', 'Workload',
  ].map((name) => `${name}Role`));
  const statements = identities.flatMap((identity: any) => identity.statements);
  expect(statements.filter(({ addedBy, reason, wildcard }: any) => addedBy !== 'library' || !reason || wildcard === 'unexplained')).toEqual([]);
  expect(identities.flatMap(({ outsidePolicies }: any) => outsidePolicies)).toEqual([]);
  expect(assembly.stacks.flatMap(({ messages }) => messages).filter(({ level }) => level !== 'info')).toEqual([]);
});

test('explain gives the reason of a WorkloadRole\'s statement, and the tag that it needs', async () => {
  const denial = 'User: arn:aws:sts::111122223333:assumed-role/AddOns-VolumeReaperRole-AbCdEf012345/pod is not authorized to perform: ec2:DeleteVolume '
    + 'on resource: arn:aws:ec2:us-west-2:111122223333:volume/vol-0aaaaaaaaaaaaaaa1 because no identity-based policy allows the ec2:DeleteVolume action';
  const reaper = Object.keys(assembly.stacks[0].template.Resources).find((id) => id.startsWith('VolumeReaperRole'))!;
  const { stdout } = await run(['explain', '--assembly', assembly.directory], denial.replace('VolumeReaperRole', reaper));
  expect(stdout).toContain('AddOns/VolumeReaper');
  expect(stdout).toContain('kubernetes.io/cluster/prod');
});
