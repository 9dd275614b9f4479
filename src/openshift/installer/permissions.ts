import { ClusterScope } from './cluster-scope';
import { buckets, dns } from './dns-and-storage';
import { createProfiles, createRoles, mintUsers, useProfiles, useRoles } from './identities';
import { createLoadBalancers, deleteLoadBalancers } from './load-balancers';
import { copyImage, joinSecurityGroups, machines } from './machines';
import { addresses, createVpc, manageVpc, securityGroups, shareVpc } from './network';
import { InstallerOptions } from './options';
import { Plan, toCreate } from './plan';
import { reads } from './reads';
import { markDedicatedHosts, removeSharedMarks } from './shared-marks';
import { Context } from '../../permissions/context';
import { readDomain, readZoneId } from '../../permissions/dns';
import { Format, FORMATS } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { PermissionSet, permissionSet, Warning } from '../../permissions/permission-set';
import { useVolumeKeys } from '../../permissions/recipes';
import { Grant, whenOn } from '../../permissions/statement';
import { assumePrivateZoneRole } from '../dns';
import { warnOfPlainName } from '../infrastructure-id';

const POOL_ID: Format = { description: 'an address pool\'s ID, such as ipv4pool-ec2-0123456789abcdef0', pattern: /^ipv4pool-ec2-[0-9a-z]+$/, longest: 30 };

/**
 * The permissions of `openshift-install`, group by group.
 *
 * @param mint whether the cluster mints its operators' users with these credentials; undefined for a role, which has no key to leave
 */
export function installerPermissions(context: Context, options: InstallerOptions, mint?: boolean): PermissionSet {
  const { env, inputs } = context;
  const clusterDomain = readDomain(inputs, 'clusterDomain', options.clusterDomain);
  const infrastructureId = inputs.optionalText('infrastructureId', options.infrastructureId, FORMATS.clusterName);
  const vpcId = inputs.vpcId(options.vpc);
  const plan: Plan = {
    env,
    cluster: new ClusterScope(infrastructureId, clusterDomain),
    create: inputs.flag('create', options.create, true),
    destroy: inputs.flag('destroy', options.destroy, true),
    vpcId,
  };
  const privateZoneId = options.privateZone === undefined ? undefined : readZoneId(inputs, 'privateZone', options.privateZone);
  if (options.privateZoneRole !== undefined && privateZoneId === undefined) {
    inputs.fail('privateZone', 'is missing, although privateZoneRole is set', 'Give the zone that the role writes to.');
  }
  const securityGroupIds = inputs.securityGroupIds(options.securityGroups);

  return warnOfPlainName(permissionSet(env, {
    policies: {
      ReadAndCleanupPolicy: [
        ...reads(env),
        ...assumePrivateZoneRole(context, options.privateZoneRole),
        ...deleteLoadBalancers(plan),
        ...removeSharedMarks(plan),
      ],
      MachinePolicy: [...machines(plan), ...whenOn('copyImage', inputs.flag('copyImage', options.copyImage), copyImage(plan))],
      NodeInputPolicy: [
        ...nodeIdentities(plan, inputs, options),
        ...toCreate(plan, useVolumeKeys(env, inputs.keyArns('volumeKeys', options.volumeKeys))),
        ...joinSecurityGroups(plan, securityGroupIds),
        ...whenOn('dedicatedHosts', inputs.flag('dedicatedHosts', options.dedicatedHosts), markDedicatedHosts(plan)),
        ...mint === undefined ? [] : whenOn('mintCredentials', mint, mintUsers(plan)),
      ],
      TrafficPolicy: [...securityGroups(plan), ...createLoadBalancers(plan)],
      NewNetworkPolicy: [
        ...vpcId === undefined ? createVpc(plan) : [],
        ...addresses(plan, inputs.optionalText('publicIpv4Pool', options.publicIpv4Pool, POOL_ID)),
      ],
      NetworkPolicy: vpcId === undefined ? manageVpc(plan) : shareVpc(plan, vpcId),
      DnsAndStoragePolicy: [...dns(plan, clusterDomain, privateZoneId), ...buckets(plan)],
    },
    ruledOut: {
      'private-dns': 'The only endpoint is a gateway for S3.',
      'spot': 'The installer launches no Spot instance.',
      'ssm-image': 'The installer names its image by ID.',
    },
    warnings: warnings(plan, options, mint),
  }), infrastructureId);
}

function nodeIdentities(plan: Plan, inputs: Inputs, { nodeRoles, instanceProfiles }: InstallerOptions): Grant[] {
  const profiles = inputs.notEmpty('instanceProfiles', instanceProfiles, 'List the profile of each of nodeRoles, or leave it out.');
  if (profiles !== undefined && nodeRoles === undefined) {
    inputs.fail('nodeRoles', 'is missing, although instanceProfiles is set', 'List the roles of those profiles, which a launch passes to EC2.');
  }
  const profileArns = inputs.instanceProfileArns(profiles);
  return [
    ...nodeRoles === undefined ? createRoles(plan) : useRoles(plan, inputs.nodeRoleArns(nodeRoles)),
    ...profiles === undefined ? createProfiles(plan) : useProfiles(plan, profileArns),
  ];
}

function warnings({ create, destroy }: Plan, options: InstallerOptions, mint: boolean | undefined): Warning[] {
  const found: Warning[] = [];
  if (create && options.nodeRoles === undefined) {
    found.push({
      id: 'installerCreatesRoles',
      message: 'Without nodeRoles, the installer can give a role any permission and launch a machine with it, so it is an administrator in effect. ' +
        'Give it ready-made nodeRoles and instanceProfiles.',
    });
  }
  if (create && options.nodeRoles !== undefined && options.instanceProfiles === undefined) {
    found.push({
      id: 'installerCreatesProfiles',
      message: 'Without ready-made instance profiles, the installer writes to IAM: it creates profiles for the nodes\' roles, and is an administrator ' +
        'in effect if one of those roles is. From OpenShift 4.17, give it instanceProfiles.',
    });
  }
  if ((create || !destroy) && options.privateZone !== undefined && options.vpc === undefined) {
    found.push({
      id: 'privateZoneNeedsVpc',
      message: 'privateZone is set without vpc, and openshift-install rejects hostedZone unless install-config.yaml lists existing subnets. ' +
        'Give the VPC of those subnets, or leave privateZone out.',
    });
  }
  if (mint) {
    found.push({
      id: 'installerMintsUsers',
      message: 'With mintCredentials, the installer can give any user any permission, so it is an administrator in effect, and the cluster keeps its key. ' +
        'Use credentialsMode: Manual, with an identity for each operator.',
    });
  }
  if ((create || destroy) && options.infrastructureId === undefined) {
    found.push({
      id: 'installerNotConfined',
      message: 'Without infrastructureId, the installer can change and delete machines, networks and load balancers that are not this cluster\'s. ' +
        'Run openshift-install create manifests, and give the ID that it invents.',
    });
  }
  return found;
}
