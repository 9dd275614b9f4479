import { Annotations, Arn, ArnFormat, Stack } from 'aws-cdk-lib';
import type { IClusterRef } from 'aws-cdk-lib/aws-eks';
import type { IQueue, IQueueRef } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { usesReservations } from './launch';
import { KarpenterOptions } from './options';
import { Releases } from './releases';
import { clusterResourceOf } from '../../identity/eks-cluster';
import { Format } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';

const ENDPOINT: Format = { description: 'the URL of the cluster\'s API server, starting with https://', pattern: /^https:\/\/[\w.:/-]+$/, longest: 255 };

/** The chart's `settings`. Their layout changed in 0.32, and each chart ignores the other's, so an upgrade across it gets both. */
export function chartSettings(inputs: Inputs, releases: Releases, options: KarpenterOptions): object {
  const clusterEndpoint = inputs.optionalText('clusterEndpoint', options.clusterEndpoint, ENDPOINT);
  const cluster = { clusterName: options.clusterName, ...clusterEndpoint && { clusterEndpoint } };
  const queueName = options.interruptionQueue && queueNameOf(options.interruptionQueue);
  const defaultInstanceProfile = options.instanceProfiles?.[0].instanceProfileRef.instanceProfileName;
  return {
    ...releases.before('0.32') && {
      aws: { ...cluster, ...queueName && { interruptionQueueName: queueName }, ...defaultInstanceProfile && { defaultInstanceProfile } },
    },
    ...releases.from('0.32') && { ...cluster, ...queueName && { interruptionQueue: queueName } },
    // The gate is on by default only from v1.6.
    ...usesReservations(options) && releases.from('1.3') && { featureGates: { reservedCapacity: true } },
  };
}

/** Karpenter panics at its start if this setting is on and the cluster's own zonal shift is off. */
export function zonalShiftSettings(scope: Construct, cluster: IClusterRef): object {
  const resource = clusterResourceOf(cluster);
  if (resource && Stack.of(resource).resolve(resource.zonalShiftConfig)?.enabled === true) {
    return { enableZonalShift: true };
  }
  const advice = resource
    ? 'This cluster\'s CfnCluster does not turn it on, so helmValues leaves the setting out. Set its zonalShiftConfig before you create this construct.'
    : 'helmValues has the setting, so first check zonalShiftConfig in the output of aws eks describe-cluster.';
  Annotations.of(scope).addWarningV2(
    'cdk-k8s-least-privilege:zonalShiftUnconfirmed',
    `zonalShift is set, and with settings.enableZonalShift Karpenter crashes at its start unless the cluster has zonal shift on. ${advice}`,
  );
  return resource ? {} : { enableZonalShift: true };
}

/** Only an L2 queue knows its name. */
function queueNameOf(queue: IQueueRef): string {
  return 'queueArn' in queue ? (queue as IQueue).queueName : Arn.split(queue.queueRef.queueArn, ArnFormat.NO_RESOURCE_NAME).resource;
}
