import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { KarpenterCluster } from './cluster';
import { parameterArnOf } from './installation';
import { instanceProfiles } from './instance-profiles';
import {
  launchFromImages, launchFromSnapshots, launchInNetwork, launchIntoPlacementGroups, launchIntoPlacementGroupsById, launchIntoReservations,
  launchUntagged, launchWithTagged,
} from './launch';
import { launchForNodePools, manageNodePoolNodes } from './node-pools';
import { KarpenterOptions } from './options';
import { serveProvisioners } from './provisioners';
import { Releases } from './releases';
import { equals } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { Format, FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet, Warning } from '../../permissions/permission-set';
import { bounded, passNodeRoles, regionalReads, unscopable, useVolumeKeys, viaService } from '../../permissions/recipes';
import { Grant, whenGiven, whenOn } from '../../permissions/statement';

const AMI_OWNER: Format = {
  description: 'a 12-digit account ID, self, amazon or aws-marketplace',
  pattern: /^(\d{12}|self|amazon|aws-marketplace)$/,
  longest: 'aws-marketplace'.length,
};

const PARAMETER_ARN: Format = {
  description: 'the ARN of one SSM parameter, with no wildcard',
  pattern: /^arn:[a-z-]+:ssm:[a-z0-9-]+:\d*:parameter\/[\w./-]+$/,
  longest: 1011,
  local: ['region'],
};

/** The permissions of Karpenter's controller, for the given releases. */
export function karpenterPermissions(context: Context, options: KarpenterOptions, releases: Releases): PermissionSet {
  const { env, inputs } = context;
  const cluster: KarpenterCluster = { env, name: inputs.text('clusterName', options.clusterName, FORMATS.clusterName), releases };
  const vpcId = inputs.vpcId(options.vpc);
  const amiOwners = inputs.texts('amiOwners', inputs.notEmpty('amiOwners', options.amiOwners, 'List at least one owner, or leave it out.'), AMI_OWNER);
  const placementGroupNames = inputs.texts('placementGroupNames', options.placementGroupNames, FORMATS.placementGroupName);
  const usersProfiles = inputs.instanceProfileArns(
    inputs.notEmpty('instanceProfiles', options.instanceProfiles, 'List the profiles that your node classes name, or leave it out.'),
  );

  return permissionSet(env, {
    policies: {
      DiscoveryPolicy: [
        ...discover(cluster),
        ...readAmiParameters(context, options),
        ...receiveInterruptions(context, options),
        ...whenOn('zonalShift', inputs.flag('zonalShift', options.zonalShift), [readZonalShift(cluster)]),
      ],
      NodePolicy: [
        ...releases.from('0.32') ? launchForNodePools(cluster) : [],
        ...launchUntagged(cluster),
        ...releases.from('0.32') ? manageNodePoolNodes(cluster) : [],
      ],
      ProvisionerPolicy: releases.before('0.33') ? serveProvisioners(cluster) : [],
      LaunchInputPolicy: [
        passNodeRoles(env, inputs.nodeRoleArns(options.nodeRoles)),
        launchInNetwork(cluster, dryRunsInDefaultVpc(releases) ? undefined : vpcId),
        launchFromImages(cluster, amiOwners.map((owner) => owner === 'self' ? env.account : owner)),
        ...useVolumeKeys(env, inputs.keyArns('volumeKeys', options.volumeKeys)),
        ...launchFromSnapshots(cluster, inputs.texts('snapshotIds', options.snapshotIds, FORMATS.snapshotId)),
        ...launchIntoReservations(cluster, inputs.texts('capacityReservationIds', options.capacityReservationIds, FORMATS.capacityReservationId)),
        ...launchIntoPlacementGroups(cluster, placementGroupNames),
      ],
      SelectorPolicy: [...launchWithTagged(context, options), ...launchIntoPlacementGroupsById(cluster, placementGroupNames)],
      InstanceProfilePolicy: instanceProfiles(cluster, usersProfiles.length > 0),
    },
    ruledOut: { 'ssm-image': 'Karpenter resolves aliases itself, and launches by image ID.' },
    warnings: [...releases.warnings, ...versionWarnings(options, releases)],
  });
}

function discover({ env, name, releases }: KarpenterCluster): Grant[] {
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
    ...releases.from('0.25') ? [{
      actions: ['eks:DescribeCluster'],
      resources: [env.arn('eks', `cluster/${name}`)],
      reason: 'Karpenter reads the cluster\'s endpoint and service range.',
    }] : [],
  ];
}

function readAmiParameters({ inputs }: Context, options: KarpenterOptions): Grant[] {
  const arns = inputs.list('amiParameters', options.amiParameters, (prop, parameter) => inputs.text(prop, parameterArnOf(parameter), PARAMETER_ARN));
  return whenGiven('amiParameters', arns, (resources) => [
    { actions: ['ssm:GetParameter'], resources, reason: 'A node class may take its image from these parameters.' },
  ]);
}

function receiveInterruptions({ env, inputs }: Context, { interruptionQueue: queue }: KarpenterOptions): Grant[] {
  const queueArns = queue === undefined ? [] : [inputs.resource('interruptionQueue', queue, queue?.queueRef?.queueArn, FORMATS.queueArn)];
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

function readZonalShift({ env, name }: KarpenterCluster): Grant {
  return bounded({
    actions: ['arc-zonal-shift:GetManagedResource'],
    resources: ['*'],
    conditions: equals('arc-zonal-shift:ResourceIdentifier', env.arn('eks', `cluster/${name}`)),
    reason: 'Karpenter keeps out of a zone that the cluster has shifted away from.',
  });
}

/** Only when named: an upgrade across 1.3 takes a later patch. */
function dryRunsInDefaultVpc(releases: Releases): boolean {
  return releases.names('1.3.0');
}

function versionWarnings(options: KarpenterOptions, releases: Releases): Warning[] {
  const features: [prop: string, used: boolean | undefined, since: string][] = [
    ['amiParameters', !!options.amiParameters?.length, '1.4'],
    ['capacityReservationIds', !!options.capacityReservationIds?.length, '1.3'],
    ['capacityReservationTags', !!options.capacityReservationTags?.length, '1.3'],
    ['placementGroupNames', !!options.placementGroupNames?.length, '1.11'],
    ['zonalShift', options.zonalShift, '1.12'],
  ];
  return [
    ...features.filter(([, used, since]) => used && !releases.from(since)).map(([prop, , since]) => ({
      id: `karpenterTooOldFor.${prop}`,
      message: `${prop} is granted, but Karpenter ${options.version} cannot use it. Upgrade to ${since} or later, or remove the prop.`,
    })),
    ...options.instanceProfiles && releases.from('0.32') && !releases.from('0.32.2') ? [{
      id: 'karpenterTooOldFor.instanceProfiles',
      message: `An EC2NodeClass of Karpenter ${options.version} cannot name one of instanceProfiles. Upgrade to 0.32.2 or later, or remove the prop.`,
    }] : [],
    ...options.vpc && dryRunsInDefaultVpc(releases) ? [{
      id: 'karpenterVpcNotEnforced',
      message: 'vpc is not enforced while the role serves Karpenter 1.3.0, which validates node classes in the default VPC. Use 1.3.1 or later.',
    }] : [],
  ];
}
