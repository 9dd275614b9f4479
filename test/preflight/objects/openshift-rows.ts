import { arn, elbTags, groups, KEY_ID, object, OTHER_KEY, OURS, profile, Row, tags } from './samples';
import { KEY_ARN, VPC_ID } from '../../support/world';

const named = (name: string) => ({ filters: [{ name: 'tag:Name', values: [name] }] });
const network = groups({ 'sg-1': { ...OURS, Name: 'alpha-node' }, 'sg-0ccccccccccccccc3': { Name: 'shared' } });
const template = (value: object) => ({ spec: { providerSpec: { value: { ami: { id: 'ami-1' }, subnet: named('a'), securityGroups: [named('alpha-node')], ...value } } } });
const labelled = (cluster: string) => ({ labels: { 'machine.openshift.io/cluster-api-cluster': cluster } });
export const machineSet = (value: object = {}, cluster = 'alpha') => object('machine.openshift.io/v1beta1', 'MachineSet', { spec: { template: template(value) } }, labelled(cluster));
const set = (value: object, ...more: unknown[]) => [machineSet(value), network, ...more];
const controlPlane = (value: object, state = 'Active') =>
  [object('machine.openshift.io/v1', 'ControlPlaneMachineSet', { spec: { state, template: { machines_v1beta1_machine_openshift_io: template(value) } } }), network];
const api = { loadBalancers: [{ name: 'alpha-int', type: 'network' }] };
const apiGroups = { TargetGroups: [{ TargetGroupArn: arn('elasticloadbalancing', 'targetgroup/api/1'), LoadBalancerArns: [arn('elasticloadbalancing', 'loadbalancer/net/alpha-int/1')] }] };

export const machineApi: Row[] = [
  ['a profile with a listed role', set({ iamInstanceProfile: { id: 'nodes' } }, profile('alpha-node')), [], 'allowed'],
  ['a profile with another', set({ iamInstanceProfile: { id: 'nodes' } }, profile('Admin')), [], 'nodeRoles'],
  ['a profile whose name is the role\'s', set({ iamInstanceProfile: { id: 'alpha-node' } }), [], 'unknown'],
  ['a filter that matches nothing, beside one that does', set({ securityGroups: [named('alpha-node'), named('alpha-worker-sg')] }), [], 'allowed'],
  ['only a filter that matches nothing', set({ securityGroups: [named('other')] }), [], 'unknown'],
  ['a filter that preflight cannot apply', set({ securityGroups: [named('alpha-node'), { filters: [{ name: 'description', values: ['a'] }] }] }), [], 'unknown'],
  ['a group that the inventory lacks', set({ securityGroups: [named('alpha-node'), { id: 'sg-9' }] }), [], 'unknown'],
  ['a wildcard that finds an untagged group', set({ securityGroups: [named('sh*')] }), [], 'securityGroups'],
  ['a listed group', set({ securityGroups: [{ id: 'sg-0ccccccccccccccc3' }] }), ['extra-security-groups'], 'allowed'],
  ['a key whose ID beats its ARN', set({ blockDevices: [{ ebs: { kmsKey: { id: KEY_ID, arn: OTHER_KEY } } }] }), ['kms'], 'allowed'],
  ['an empty key', set({ blockDevices: [{ ebs: { encrypted: true, kmsKey: { arn: '' } } }] }), [], 'allowed'],
  ['another region', set({ placement: { region: 'eu-west-1' } }), [], 'ec2:DescribeSubnets'],
  ['Spot by market type', set({ marketType: 'Spot' }), [], 'spot'],
  ['a null for Spot', set({ spotMarketOptions: null }), [], 'allowed'],
  ['a reservation', set({ capacityReservationId: 'cr-0aaaaaaaaaaaaaaa1' }), [], 'capacityReservationIds'],
  ['a placement group', set({ placementGroupName: 'hpc' }), [], 'placementGroupNames'],
  ['both, listed', set({ capacityReservationId: 'cr-0aaaaaaaaaaaaaaa1', placementGroupName: 'hpc' }), ['capacity-reservations', 'placement-groups'], 'allowed'],
  ...[{ allocationStrategy: 'Dynamic' }, { id: 'h-1' }].flatMap((dedicatedHost): Row[] => [
    [`the host ${JSON.stringify(dedicatedHost)}`, set({ placement: { host: { dedicatedHost } } }), [], 'dedicatedHosts'],
    [`the host ${JSON.stringify(dedicatedHost)} with the prop`, set({ placement: { host: { dedicatedHost } } }), ['dedicated-hosts'], 'allowed'],
  ]),
  ['another infrastructure ID', [machineSet({}, 'alpha-x7k2p'), network], [], 'infrastructureId'],
  ['the API\'s load balancer', [...controlPlane(api), apiGroups, elbTags({ 'targetgroup/api/1': OURS })], [], 'allowed'],
  ['one with untagged target groups', [...controlPlane(api), apiGroups, elbTags({ 'targetgroup/api/1': {} })], [], 'targetGroups'],
  ['one whose target groups are not shown', controlPlane(api), [], 'unknown'],
  [
    'an untagged classic load balancer',
    set({ loadBalancers: [{ name: 'a', type: 'classic' }] }, { TagDescriptions: [{ LoadBalancerName: 'a' }] }), [], 'elasticloadbalancing:RegisterInstancesWithLoadBalancer',
  ],
  ['an inactive control plane', controlPlane({ marketType: 'Spot' }, 'Inactive'), [], 'unknown'],
];

const registry = (storage: object, spec = {}) => [object('imageregistry.operator.openshift.io/v1', 'Config', { spec: { storage, ...spec } })];
const BUCKET = 'alpha-image-registry-us-west-2';

export const imageRegistry: Row[] = [
  ['a listed key', registry({ s3: { bucket: BUCKET, keyID: KEY_ARN } }), ['kms'], 'allowed'],
  ['a bucket of yours', registry({ managementState: 'Unmanaged', s3: { bucket: 'corp-images' } }), [], 'bucket'],
  ['the same, with the prop', registry({ managementState: 'Unmanaged', s3: { bucket: 'corp-images' } }), ['own-bucket'], 'allowed'],
  ['the same, managed', registry({ managementState: 'Managed', s3: { bucket: 'corp-images' } }), ['own-bucket'], 's3:PutEncryptionConfiguration'],
  ['no bucket yet', registry({ s3: {} }), [], 'unknown'],
  ['storage on a claim', registry({ pvc: { claim: 'a' } }), [], 'allowed'],
  ['a registry that is removed', registry({ s3: { bucket: 'a' } }, { managementState: 'Removed' }), [], 'allowed'],
];

const controller = (spec: object, status?: object) => object('operator.openshift.io/v1', 'IngressController', { spec, status });
const dns = (spec: object = {}) => object('config.openshift.io/v1', 'DNS', { spec: { publicZone: { id: 'Z0SHAREDPUBLIC' }, privateZone: { id: 'Z0ALPHAPRIVATE' }, ...spec } });
const apps = controller({}, { domain: 'apps.alpha.example.com' });
const byTags = dns({ privateZone: { tags: OURS } });
const shared = dns({ privateZone: { id: 'Z0ELSEWHERE' }, platform: { aws: { privateZoneIAMRole: 'arn:aws:iam::444455556666:role/alpha-private-zone' } } });

export const ingressOperator: Row[] = [
  ['the default domain', [apps, dns()], [], 'allowed'],
  ['no DNS object', [apps], [], 'unknown'],
  ['another domain', [controller({ domain: 'Shop.example.com' })], [], 'additionalDomains'],
  ['a listed domain', [controller({ domain: 'Shop.example.com' }), dns()], ['additional-domains'], 'allowed'],
  ['unmanaged DNS', [controller({ domain: 'a.example.org', endpointPublishingStrategy: { loadBalancer: { dnsManagementPolicy: 'Unmanaged' } } })], [], 'allowed'],
  ['no load balancer', [controller({ domain: 'a.example.org', endpointPublishingStrategy: { type: 'HostNetwork' } })], [], 'allowed'],
  ['another zone', [apps, dns({ publicZone: { id: '/hostedzone/Z0OTHER' } })], [], 'hostedZones'],
  ['a zone by its tags', [apps, byTags], [], 'unknown'],
  ['the same, with an inventory', [apps, byTags, { ResourceTagMappingList: [{ ResourceARN: 'arn:aws:route53:::hostedzone/Z0ALPHAPRIVATE', Tags: tags(OURS) }] }], [], 'allowed'],
  ['a shared VPC', [apps, shared], [], 'privateZoneRole'],
  ['the same, with the prop', [apps, shared], ['shared-vpc'], 'allowed'],
];

const MANAGED = { 'sigs.k8s.io/cluster-api-provider-aws/cluster/alpha': 'owned' };
const infrastructure = (kind: string, spec: object, cluster = 'alpha') =>
  object('infrastructure.cluster.x-k8s.io/v1beta2', kind, { spec }, { labels: { 'cluster.x-k8s.io/cluster-name': cluster } });
const cluster = (spec: object) => [infrastructure('AWSCluster', spec)];
const machines = (spec: object, name?: string) => infrastructure('AWSMachineTemplate', { template: { spec } }, name);
const ownVpc = (id: string) => cluster({ network: { vpc: { id: VPC_ID }, subnets: [{ id }] } });
const pool = (spec: object) => [infrastructure('AWSMachinePool', spec)];

export const clusterApi: Row[] = [
  ['a new cluster', cluster({}), [], 'allowed'],
  ['one in another region', cluster({ region: 'eu-west-1' }), [], 'ec2:DescribeSubnets'],
  ['a running one', cluster({ network: { vpc: { id: 'vpc-1', tags: MANAGED }, subnets: [{ id: 'alpha-a', resourceID: 'subnet-1', tags: MANAGED }] } }), [], 'allowed'],
  ['a VPC of yours', ownVpc('subnet-1'), [], 'vpc'],
  ['the same, with the prop', ownVpc('subnet-1'), ['own-vpc'], 'allowed'],
  ['a subnet that is not listed', ownVpc('subnet-1'), ['own-subnets'], 'subnets'],
  ['a new VPC, where the construct has one', cluster({}), ['own-vpc'], 'ec2:CreateVpc'],
  ['an untagged override', [...cluster({ network: { securityGroupOverrides: { node: 'sg-0ccccccccccccccc3' } } }), network], [], 'securityGroups'],
  ['a bucket', cluster({ s3Bucket: { name: 'cluster-api-provider-aws-alpha' } }), [], 'bootstrapBucket'],
  ['the same, with the prop', cluster({ s3Bucket: { name: 'cluster-api-provider-aws-alpha' } }), ['s3-bootstrap'], 'allowed'],
  ['IPv6', cluster({ network: { vpc: { ipv6: {} } } }), [], 'ec2:DescribeEgressOnlyInternetGateways'],
  ['an IPAM pool', cluster({ network: { vpc: { ipamPool: { name: 'a' } } } }), [], 'ec2:DescribeIpamPools'],
  ['a second range', cluster({ network: { vpc: { secondaryCidrBlocks: [{ ipv4CidrBlock: '100.64.0.0/16' }] } } }), [], 'ec2:AssociateVpcCidrBlock'],
  ['a public pool', cluster({ network: { vpc: { elasticIpPool: { publicIpv4Pool: 'ipv4pool-ec2-1' } } } }), [], 'ec2:DescribePublicIpv4Pools'],
  [
    'a load balancer of yours',
    [...cluster({ controlPlaneLoadBalancer: { name: 'api' } }), { TagDescriptions: [{ LoadBalancerName: 'api' }] }], [], 'elasticloadbalancing:RegisterInstancesWithLoadBalancer',
  ],
  ['a template', [machines({ iamInstanceProfile: 'nodes' }), profile('alpha-node')], [], 'allowed'],
  ['another role', [machines({ iamInstanceProfile: 'nodes' }), profile('Admin')], [], 'nodeRoles'],
  ['a key', [machines({ nonRootVolumes: [{ encryptionKey: KEY_ARN }] })], [], 'volumeKeys'],
  ['a group', [machines({ additionalSecurityGroups: [named('shared')] }), network], [], 'securityGroups'],
  ['Spot', [machines({ spotMarketOptions: { maxPrice: '' } })], [], 'spot'],
  ['Spot in another cluster', [machines({}), machines({ spotMarketOptions: {} }, 'beta')], [], 'allowed'],
  ['a reservation', [machines({ capacityReservationId: 'cr-1' })], [], 'capacityReservationIds'],
  ['a placement group', [machines({ placementGroupName: 'a' })], [], 'placementGroupNames'],
  ['a host', [machines({ hostID: 'h-1' })], [], 'unknown'],
  ['a host to allocate', [machines({ dynamicHostAllocation: {} })], [], 'ec2:AllocateHosts'],
  ['an address', [machines({ elasticIpPool: {} })], [], 'ec2:AssociateAddress'],
  ['an interface', [machines({ networkInterfaces: ['eni-1'] }), { NetworkInterfaces: [{ NetworkInterfaceId: 'eni-1' }] }], [], 'ec2:RunInstances'],
  ['the SSM backend', [machines({ cloudInit: { secureSecretsBackend: 'ssm-parameter-store' } })], [], 'ssm:PutParameter'],
  ['a pool', pool({}), [], 'machinePools'],
  ['the same, with the prop', pool({}), ['machine-pools'], 'allowed'],
  ['a pool\'s Spot', pool({ awsLaunchTemplate: { spotMarketOptions: {} } }), ['machine-pools'], 'spot'],
  ['a hook\'s role', pool({ lifecycleHooks: [{ roleARN: 'arn:aws:iam::111122223333:role/hook' }] }), ['machine-pools'], 'iam:PassRole'],
  ['an EKS control plane', [object('controlplane.cluster.x-k8s.io/v1beta2', 'AWSManagedControlPlane', { spec: {} })], [], 'eks'],
];
