import { bootstrapBucket, bootstrapSecrets } from './bootstrap-data';
import { WorkloadCluster } from './cluster';
import { eksControlPlane, eksNodeGroups, passRolesToEks } from './eks';
import { apiLoadBalancer, cleanUpAfterServices } from './load-balancers';
import { MACHINE_POOL_RISK, machinePools, testLaunch } from './machine-pools';
import { JOIN_SECURITY_GROUPS, launchInManagedSubnets, machines } from './machines';
import { managedNetwork, readNetwork, s3Endpoint, securityGroups, tagUsersNatGateways, usersNetwork } from './network';
import { ClusterApiControllerOptions, ClusterApiOptions } from './options';
import { BOOTSTRAP_SECRET_KEY } from '../../kubernetes/node-permissions';
import { Context } from '../../permissions/context';
import { Format, FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { PermissionSet, permissionSet, Warning } from '../../permissions/permission-set';
import { bounded, launchOnSpot, launchWith, passNodeRoles, useVolumeKeys } from '../../permissions/recipes';
import { whenGiven, whenOn } from '../../permissions/statement';
import { quote } from '../../private/prop-error';
import { replaceTokens } from '../../private/tokens';

const EKS_CLUSTER_NAME: Format = {
  description: 'an EKS cluster\'s name: up to 100 letters, digits, dashes and underscores, starting with a letter or a digit',
  pattern: /^[A-Za-z0-9][\w-]*$/,
  longest: 100,
};

const OWN_BUCKET_ARN: Format = { ...FORMATS.bucketArn, local: ['region', 'account'] };

const MACHINE_POOL_WARNING: Warning = {
  id: 'machinePoolsPassAnyRole',
  message: `With machinePools, nodeRoles no longer limits the roles that instances can get. ${MACHINE_POOL_RISK} Machine deployments have no such gap.`,
};

const EKS_NAME_WARNING: Warning = {
  id: 'eksClusterNameAssumed',
  message: 'The policies take the EKS cluster\'s name to be clusterName, but the controller\'s own default is the namespace and the name ' +
    'of the AWSManagedControlPlane, such as default_prod-control-plane. Give the same eksClusterName here and there.',
};

/** The permissions of Cluster API Provider AWS, 2.6 or later, over one workload cluster. */
export function clusterApiPermissions({ env, inputs }: Context, options: ClusterApiControllerOptions): PermissionSet {
  const name = inputs.text('clusterName', options.clusterName, FORMATS.clusterName);
  if (/[A-Z_]/.test(replaceTokens(name, () => ''))) {
    inputs.warn('impossibleClusterName', 'clusterName', `is ${quote(name)}, which no Cluster object can be called`, 'Give its metadata.name, in lower case.');
  }
  const pools = inputs.flag('machinePools', options.machinePools);
  const eks = usesEks(inputs, options);
  const kubernetesName = eks ? inputs.text('eksClusterName', options.eksClusterName ?? name, EKS_CLUSTER_NAME) : name;
  const cluster: WorkloadCluster = { env, name, kubernetesName };

  const vpcId = inputs.vpcId(options.vpc);
  checkPartsOfVpc(inputs, options);
  const subnetIds = inputs.subnetIds(options.subnets);
  const natGatewayIds = options.natGateways &&
    inputs.list('natGateways', options.natGateways, (prop, gateway) => inputs.resource(prop, gateway, gateway?.natGatewayRef?.natGatewayId, FORMATS.natGatewayId));
  const nodeRoleArns = inputs.nodeRoleArns(options.nodeRoles);
  const eksRoleArns = inputs.passedRoleArns('eksRoles', options.eksRoles);
  const securityGroupIds = inputs.securityGroupIds(options.securityGroups);
  const reservationIds = inputs.texts('capacityReservationIds', options.capacityReservationIds, FORMATS.capacityReservationId);
  const placementGroupNames = inputs.texts('placementGroupNames', options.placementGroupNames, FORMATS.placementGroupName);
  const bucket = options.bootstrapBucket;
  const bucketArns = bucket === undefined ? [] : [inputs.resource('bootstrapBucket', bucket, bucket?.bucketRef?.bucketArn, OWN_BUCKET_ARN)];

  return permissionSet(env, {
    policies: {
      NetworkPolicy: [
        ...readNetwork(cluster, vpcId),
        ...vpcId ? [] : managedNetwork(cluster),
        ...whenGiven('vpc', vpcId ? [vpcId] : [], ([id]) => usersNetwork(cluster, id, subnetIds)),
        ...securityGroups(cluster),
      ],
      LoadBalancerPolicy: [
        ...apiLoadBalancer(cluster),
        ...cleanUpAfterServices(cluster),
        ...whenOn('vpc', vpcId !== undefined, tagUsersNatGateways(cluster, natGatewayIds)),
      ],
      MachinePolicy: [...machines(cluster), ...vpcId ? [] : [launchInManagedSubnets(cluster)]],
      LaunchInputPolicy: [
        passNodeRoles(env, nodeRoleArns),
        ...useVolumeKeys(env, inputs.keyArns('volumeKeys', options.volumeKeys)),
        ...whenOn('spot', inputs.flag('spot', options.spot), launchOnSpot(env)),
        ...whenOn('machinePools', pools, [testLaunch(cluster)]),
        ...whenGiven('securityGroups', securityGroupIds, (ids) => [bounded({
          actions: JOIN_SECURITY_GROUPS,
          resources: ids.map((id) => env.sharedEc2(`security-group/${id}`)),
          reason: 'Machines join these security groups, which have no cluster tag.',
        })]),
        ...whenGiven('capacityReservationIds', reservationIds, (ids) => [
          launchWith(env, 'capacity-reservation', ids, 'Machines launch into these capacity reservations.'),
        ]),
        ...whenGiven('placementGroupNames', placementGroupNames, (names) => [
          launchWith(env, 'placement-group', names, 'Machines launch into these placement groups.'),
        ]),
      ],
      BootstrapDataPolicy: [
        ...bootstrapSecrets(cluster),
        ...whenGiven('bootstrapBucket', bucketArns, (buckets) => [...bootstrapBucket(cluster, buckets), ...vpcId ? [] : s3Endpoint(cluster)]),
      ],
      MachinePoolPolicy: whenOn('machinePools', pools, machinePools(cluster)),
      EksPolicy: whenOn('eks', eks, [
        ...eksControlPlane(cluster),
        ...passRolesToEks([...new Set([...nodeRoleArns, ...eksRoleArns])]),
        ...whenOn('machinePools', pools, eksNodeGroups(cluster, nodeRoleArns)),
      ]),
    },
    ruledOut: {
      ...BOOTSTRAP_SECRET_KEY,
      'ssm-image': 'The controller resolves an image to its ID itself.',
      'private-dns': 'The only endpoint is a gateway to S3.',
      'secret-replicas': 'Bootstrap secrets have no replicas.',
      'secrets-encryption': 'An EKS cluster\'s encryptionConfig is not covered.',
    },
    warnings: [...pools ? [MACHINE_POOL_WARNING] : [], ...eks && options.eksClusterName === undefined ? [EKS_NAME_WARNING] : []],
  });
}

export function usesEks(inputs: Inputs, options: ClusterApiOptions): boolean {
  const given = (['eksClusterName', 'eksRoles'] as const).find((prop) => options[prop] !== undefined);
  const on = inputs.flag('eks', options.eks, given !== undefined);
  if (given && !on) {
    inputs.fail('eks', `is false, although ${given} is given`, 'Remove one of the two.');
  }
  return on;
}

function checkPartsOfVpc(inputs: Inputs, options: ClusterApiOptions): void {
  const given = (['subnets', 'natGateways'] as const).find((prop) => options[prop] !== undefined);
  if (given && options.vpc === undefined) {
    inputs.fail('vpc', `is missing, although ${given} is given`, 'Give the VPC that holds them.');
  }
}
