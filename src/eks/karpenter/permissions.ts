import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { EKS_CLUSTER_NAME_TAG, KarpenterCluster, madeByUs } from './cluster';
import { instanceProfiles } from './instance-profiles';
import { launchFromImages, launchFromSnapshots, launchInNetwork, launchIntoPlacementGroups, launchIntoReservations, launchNodes } from './launch';
import { KarpenterOptions } from './options';
import { Releases } from './releases';
import { allOf, condition, equals, onlyTagKeys } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Format, FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet, Warning } from '../../permissions/permission-set';
import { bounded, passNodeRoles, regionalReads, unscopable, useVolumeKeys, viaService } from '../../permissions/recipes';
import { Statement, whenGiven, whenOn } from '../../permissions/statement';

const AMI_OWNER: Format = {
  description: 'a 12-digit account ID, self, amazon or aws-marketplace',
  pattern: /^(\d{12}|self|amazon|aws-marketplace)$/,
  longest: 'aws-marketplace'.length,
};

/** The permissions of Karpenter's controller, for the given releases. */
export function karpenterPermissions(context: Context, options: KarpenterOptions, releases: Releases): PermissionSet {
  const { env, inputs } = context;
  const cluster: KarpenterCluster = { env, name: inputs.text('clusterName', options.clusterName, FORMATS.clusterName), releases };
  const vpcId = inputs.vpcId(options.vpc);
  const amiOwners = inputs.texts('amiOwners', inputs.notEmpty('amiOwners', options.amiOwners, 'List at least one owner, or leave it out.'), AMI_OWNER);
  const usersProfiles = inputs.list(
    'instanceProfiles',
    inputs.notEmpty('instanceProfiles', options.instanceProfiles, 'List the profiles that your node classes name, or leave it out.'),
    (prop, profile) => inputs.text(prop, profile?.instanceProfileRef?.instanceProfileArn, FORMATS.instanceProfileArn),
  );

  return permissionSet(env, {
    policies: {
      DiscoveryPolicy: [
        ...discover(cluster),
        ...receiveInterruptions(context, options),
        ...whenOn('zonalShift', inputs.flag('zonalShift', options.zonalShift), [readZonalShift(cluster)]),
      ],
      NodePolicy: [
        ...launchNodes(cluster),
        ...manageNodes(cluster),
      ],
      LaunchInputPolicy: [
        passNodeRoles(env, inputs.nodeRoleArns(options.nodeRoles)),
        launchInNetwork(cluster, dryRunsInDefaultVpc(releases) ? undefined : vpcId),
        launchFromImages(cluster, amiOwners.map((owner) => owner === 'self' ? env.account : owner)),
        ...useVolumeKeys(env, inputs.keyArns('volumeKeys', options.volumeKeys)),
        ...launchFromSnapshots(cluster, inputs.texts('snapshotIds', options.snapshotIds, FORMATS.snapshotId)),
        ...launchIntoReservations(cluster, inputs.texts('capacityReservationIds', options.capacityReservationIds, FORMATS.capacityReservationId)),
        ...launchIntoPlacementGroups(cluster, inputs.texts('placementGroupNames', options.placementGroupNames, FORMATS.placementGroupName)),
      ],
      InstanceProfilePolicy: instanceProfiles(cluster, usersProfiles.length > 0),
    },
    ruledOut: { 'ssm-image': 'Karpenter resolves aliases itself, and launches by image ID.' },
    warnings: [...releases.warnings, ...versionWarnings(options, releases)],
  });
}

function discover({ env, name, releases }: KarpenterCluster): Statement[] {
  return [
    regionalReads(env, [
      ...releases.before('1.1') ? ['ec2:DescribeAvailabilityZones'] : [],
      'ec2:DescribeImages',
      'ec2:DescribeInstances',
      ...releases.from('1.12') ? ['ec2:DescribeInstanceStatus'] : [],
      'ec2:DescribeInstanceTypeOfferings',
      'ec2:DescribeInstanceTypes',
      'ec2:DescribeLaunchTemplates',
      'ec2:DescribeSecurityGroups',
      'ec2:DescribeSpotPriceHistory',
      'ec2:DescribeSubnets',
    ], 'Karpenter resolves node classes, learns what can be launched and at what Spot price, and tracks what it has launched.'),
    unscopable(['pricing:GetProducts'], 'Karpenter reads on-demand prices, from an endpoint in another region.'),
    bounded({
      actions: ['ssm:GetParameter'],
      resources: [env.arn('ssm', 'parameter/aws/service/*', { account: '' })],
      reason: 'An image alias resolves through AWS\'s public parameters.',
    }),
    { actions: ['eks:DescribeCluster'], resources: [env.arn('eks', `cluster/${name}`)], reason: 'Karpenter reads the cluster\'s endpoint and service range.' },
  ];
}

function receiveInterruptions({ env, inputs }: Context, { interruptionQueue: queue }: KarpenterOptions): Statement[] {
  const queueArns = queue === undefined ? [] : [inputs.text('interruptionQueue', queue?.queueRef?.queueArn, FORMATS.queueArn)];
  const key = (queue as IQueue | undefined)?.encryptionMasterKey;
  return whenGiven('interruptionQueue', queueArns, (resources) => [
    {
      actions: ['sqs:DeleteMessage', 'sqs:GetQueueUrl', 'sqs:ReceiveMessage'],
      resources,
      reason: 'Karpenter drains a node when its queue announces an interruption.',
    },
    ...key ? [{
      actions: ['kms:Decrypt'],
      resources: [inputs.keyArn('interruptionQueue.encryptionMasterKey', key)],
      conditions: viaService('sqs', env.region),
      reason: 'SQS decrypts the queue\'s messages with the rights of the caller.',
    }] : [],
  ]);
}

function readZonalShift({ env, name }: KarpenterCluster): Statement {
  return bounded({
    actions: ['arc-zonal-shift:GetManagedResource'],
    resources: ['*'],
    conditions: equals('arc-zonal-shift:ResourceIdentifier', env.arn('eks', `cluster/${name}`)),
    reason: 'Karpenter keeps out of a zone that the cluster has shifted away from.',
  });
}

function manageNodes(cluster: KarpenterCluster): Statement[] {
  const { env, name } = cluster;
  return [
    bounded({
      actions: ['ec2:CreateTags'],
      resources: env.everyEc2('instance'),
      conditions: allOf(
        madeByUs(cluster),
        onlyTagKeys([EKS_CLUSTER_NAME_TAG, 'karpenter.sh/nodeclaim', 'Name']),
        condition('StringEqualsIfExists', `aws:RequestTag/${EKS_CLUSTER_NAME_TAG}`, name),
      ),
      reason: 'Once a node has registered, Karpenter tags its instance with the names of the node and its claim.',
    }),
    bounded({
      actions: ['ec2:DeleteLaunchTemplate', 'ec2:TerminateInstances'],
      resources: env.everyEc2('instance', 'launch-template'),
      conditions: madeByUs(cluster),
      reason: 'Karpenter terminates its own nodes, and deletes its own expired templates.',
    }),
  ];
}

/** Only when named: an upgrade across 1.3 takes a later patch. */
function dryRunsInDefaultVpc(releases: Releases): boolean {
  return releases.names('1.3.0');
}

function versionWarnings(options: KarpenterOptions, releases: Releases): Warning[] {
  const features: [prop: string, used: boolean | undefined, since: string][] = [
    ['capacityReservationIds', !!options.capacityReservationIds?.length, '1.3'],
    ['placementGroupNames', !!options.placementGroupNames?.length, '1.11'],
    ['zonalShift', options.zonalShift, '1.12'],
  ];
  return [
    ...features.filter(([, used, since]) => used && !releases.from(since)).map(([prop, , since]) => ({
      id: `karpenterTooOldFor.${prop}`,
      message: `${prop} is granted, but Karpenter ${options.version} cannot use it. Upgrade to ${since} or later, or remove the prop.`,
    })),
    ...options.vpc && dryRunsInDefaultVpc(releases) ? [{
      id: 'karpenterVpcNotEnforced',
      message: 'vpc is not enforced while the role serves Karpenter 1.3.0, which validates node classes in the default VPC. Use 1.3.1 or later.',
    }] : [],
  ];
}
