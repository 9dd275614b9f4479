import { calls, create, everyNew, existing, readInRegion, undecided, whenSet } from './calls';
import { launch, machinePool, NOT_COVERED, ownedByClusterApi } from './cluster-api-machines';
import { Controller, Scene } from './controller';
import { Field, KubernetesObject } from './field';
import { joinBalancer } from './load-balancers';
import { launchWithEach } from './selectors';
import { ObjectStore } from './store';
import { NeededRequest, UNTOLD } from '../need';

const GROUP = 'infrastructure.cluster.x-k8s.io';
const CLUSTERS = 'clusters.cluster.x-k8s.io';

export const clusterApi: Controller = {
  constructs: ['ClusterApiControllerRole', 'ClusterApiControllerUser'],
  managesOthers: true,
  clusterOf,
  consults: [CLUSTERS],
  readers: {
    [`awsclusters.${GROUP}`]: (object, scene) => infrastructure(object.at('spec'), scene),
    [`awsmachinetemplates.${GROUP}`]: (object, scene) => launch(object.at('spec', 'template', 'spec'), scene),
    [`awsmachinepools.${GROUP}`]: machinePool,
    [`awsmanagedmachinepools.${GROUP}`]: (_, scene) => onEks('DescribeNodegroup', scene),
    'awsmanagedcontrolplanes.controlplane.cluster.x-k8s.io': (object, scene) => [...infrastructure(object.at('spec'), scene), ...onEks('DescribeCluster', scene)],
  },
};

function clusterOf(object: KubernetesObject, objects: ObjectStore): string | undefined {
  const owner = object.items('metadata', 'ownerReferences').find((reference) => reference.text('kind') === 'Cluster');
  const user = objects.all(CLUSTERS).find((cluster) => cluster.mayShareNamespace(object) && ['infrastructureRef', 'controlPlaneRef']
    .some((key) => cluster.text('spec', key, 'kind') === object.text('kind') && cluster.text('spec', key, 'name') === object.name));
  return object.label('cluster.x-k8s.io/cluster-name') ?? owner?.text('name') ?? user?.name;
}

/** Whether the role serves EKS at all can be told. The rest of what these objects ask for is not read. */
function onEks(call: string, { identity }: Scene): NeededRequest[] {
  const action = `eks:${call}`;
  return identity.statements.some(({ actions }) => actions.includes(action))
    ? undecided(action, { what: 'all that an EKS object needs, which only a trail does' })
    : [{ action, resource: UNTOLD }];
}

function infrastructure(spec: Field, scene: Scene): NeededRequest[] {
  const network = spec.at('network');
  return [
    ...readInRegion(scene, spec.text('region')),
    ...network.at('vpc', 'id').isSet ? existingNetwork(network, scene) : create(scene, 'ec2:CreateVpc', everyNew(scene, 'vpc'), ownedByClusterApi),
    ...launchWithEach(scene, 'security-group', Object.values(network.map('securityGroupOverrides'))),
    ...whenSet(spec.at('s3Bucket', 'name'), (name) => calls('s3', ['CreateBucket', 'PutBucketPolicy'], `arn:${scene.place.partition}:s3:::${name.text()}`)),
    ...addresses(network.at('vpc'), scene),
    // A load balancer with a name may be yours, or one that the controller made. Its tags tell.
    ...['controlPlaneLoadBalancer', 'secondaryControlPlaneLoadBalancer'].flatMap((key) => whenSet(spec.at(key, 'name'), (name) =>
      joinBalancer(scene, name.text()!, ['classic', 'elb'].includes(spec.text(key, 'loadBalancerType') ?? 'classic')))),
  ];
}

/** The controller copies the tags of the VPC and its subnets into the object, and takes a VPC without its own tag to be yours. */
function existingNetwork(network: Field, scene: Scene): NeededRequest[] {
  const { resources } = scene.facts;
  const vpcId = network.text('vpc', 'id')!;
  const learn = (id: string, part: Field): void => resources.describe(id, { tags: resources.descriptionOf(id).tags ?? part.map('tags') });
  learn(vpcId, network.at('vpc'));
  const subnets = network.items('subnets').map((part) => ({ part, id: part.text('resourceID') ?? part.text('id') ?? '' })).filter(({ id }) => id.startsWith('subnet-'));
  for (const { id, part } of subnets) {
    resources.see(id, { vpcId });
    if (part.at('tags').isSet) {
      learn(id, part);
    }
  }
  return [...calls('ec2', ['CreateSecurityGroup'], existing(scene, vpcId)), ...launchWithEach(scene, 'subnet', subnets.map(({ id }) => id))];
}

function addresses(vpc: Field, scene: Scene): NeededRequest[] {
  const [anyVpc] = everyNew(scene, 'vpc');
  return [
    ...whenSet(vpc.at('ipv6'), () => calls('ec2', ['DescribeEgressOnlyInternetGateways'], '*', NOT_COVERED)),
    ...whenSet(vpc.at('ipamPool'), () => calls('ec2', ['DescribeIpamPools'], '*', NOT_COVERED)),
    ...whenSet(vpc.at('secondaryCidrBlocks'), () => calls('ec2', ['AssociateVpcCidrBlock'], anyVpc, NOT_COVERED)),
    ...whenSet(vpc.at('elasticIpPool', 'publicIpv4Pool'), () => calls('ec2', ['DescribePublicIpv4Pools'], '*', NOT_COVERED)),
  ];
}
