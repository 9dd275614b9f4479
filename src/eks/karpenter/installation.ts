import type { IInstanceProfileRef, IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IParameter, IParameterRef } from 'aws-cdk-lib/aws-ssm';
import { usesReservations } from './launch';
import { KarpenterFeatures } from './options';
import { Releases } from './releases';

/** What a node class must name, so that Karpenter's calls are those that its role allows. */
export interface Installation {
  /** During an upgrade the old release alone: its manifest fits both charts, and the new one's only the new CRDs. */
  readonly releases: Releases;
  readonly options: KarpenterFeatures;
  readonly clusterName: string;
  readonly nodeRole: IRoleRef;
  /** Absent when Karpenter makes its own profiles. */
  readonly instanceProfile?: IInstanceProfileRef;
  readonly subnetIds: readonly string[];
}

/** An `EC2NodeClass` called `default`, or before v0.32 the `AWSNodeTemplate` that it replaced. */
export function starterNodeClass(installation: Installation): object {
  const { releases, options } = installation;
  const version = releases.from('1.0') ? 'v1' : releases.from('0.32') ? 'v1beta1' : 'v1alpha1';
  const key = options.volumeKeys?.[0];
  return {
    apiVersion: `karpenter.k8s.aws/${version}`,
    kind: version === 'v1alpha1' ? 'AWSNodeTemplate' : 'EC2NodeClass',
    metadata: { name: 'default' },
    spec: {
      ...images(installation),
      ...network(installation),
      ...nodeIdentity(installation),
      ...reservations(installation),
      ...key && {
        blockDeviceMappings: [{ deviceName: '/dev/xvda', ebs: { volumeSize: '20Gi', volumeType: 'gp3', encrypted: true, kmsKeyID: key.keyRef.keyArn } }],
      },
    },
  };
}

/** Whether the starter node class takes its images from the user's parameters, and not from Amazon. */
export function usesAmiParameters({ releases, options }: Installation): boolean {
  return !!options.amiParameters?.length && releases.from('1.4');
}

/** In older releases of aws-cdk-lib a parameter's reference holds only its name, and only an L2 parameter knows its ARN. */
export function parameterArnOf(parameter: IParameterRef): string | undefined {
  return parameter?.parameterRef?.parameterArn ?? (parameter as IParameter | undefined)?.parameterArn;
}

function images(installation: Installation): object {
  const { releases, options } = installation;
  if (usesAmiParameters(installation)) {
    return { amiFamily: 'AL2023', amiSelectorTerms: options.amiParameters?.map((parameter) => ({ ssmParameter: parameterArnOf(parameter) })) };
  }
  return releases.from('1.0') ? { amiSelectorTerms: [{ alias: 'al2023@latest' }] } : { amiFamily: releases.from('0.35') ? 'AL2023' : 'AL2' };
}

function network({ releases, clusterName, subnetIds }: Installation): object {
  const discovery = { 'karpenter.sh/discovery': clusterName };
  // EKS puts this tag on the security group that it makes for the cluster.
  const clusterGroup = { 'aws:eks:cluster-name': clusterName };
  const byId = subnetIds.length > 0;
  return releases.from('0.32')
    ? { subnetSelectorTerms: byId ? subnetIds.map((id) => ({ id })) : [{ tags: discovery }], securityGroupSelectorTerms: [{ tags: clusterGroup }] }
    : { subnetSelector: byId ? { 'aws-ids': subnetIds.join(',') } : discovery, securityGroupSelector: clusterGroup };
}

function nodeIdentity({ releases, nodeRole, instanceProfile }: Installation): object {
  if (instanceProfile) {
    return { instanceProfile: instanceProfile.instanceProfileRef.instanceProfileName };
  }
  return releases.from('0.32') ? { role: nodeRole.roleRef.roleName } : {};
}

/** With the gate for reservations on, a launch that selects none no longer falls into an open one. */
function reservations({ releases, options }: Installation): object {
  const { capacityReservationIds = [], capacityReservationTags = [] } = options;
  return usesReservations(options) && releases.from('1.3')
    ? { capacityReservationSelectorTerms: [...capacityReservationIds.map((id) => ({ id })), ...capacityReservationTags.map((tags) => ({ tags }))] }
    : {};
}
