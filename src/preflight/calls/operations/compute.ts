import { fieldsOf } from '../../../policy/arns';
import { NeededRequest, UNTOLD } from '../../need';
import { arnIn, lastPartOf } from '../../place';
import { passRole } from '../../requests';
import { Call } from '../call';
import { Launch, testLaunches } from '../launch';
import { named, on, Operations, operationsOf, resourcesOf, Target } from '../operation';

/** The ID in a group's ARN is in no request. */
const group = (paths: string): string => `autoscaling:autoScalingGroup:*:autoScalingGroupName/{${paths}}`;
const GROUP = group('autoScalingGroupName');

const GROUP_OF_INSTANCE: Target = (call) => (call.text('response.activity.autoScalingGroupName') === undefined
  ? named('groupOfInstance', 'instanceId')(call)
  : resourcesOf(group('response.activity.autoScalingGroupName'), call));

function triesTemplates({ request }: Call): Launch[] {
  const policy = 'mixedInstancesPolicy.launchTemplate';
  const templates = request.each(`launchTemplate|${policy}.launchTemplateSpecification|${policy}.overrides.launchTemplateSpecification`);
  return testLaunches(templates, request.texts('vpcZoneIdentifier').flatMap((list) => list.split(/\s*,\s*/)));
}

function passes(paths: string, service: string): (call: Call) => NeededRequest[] {
  return ({ request }) => request.texts(paths).map((role) => passRole(role, service));
}

/** EKS's records call the cluster `name`, as its URLs do. */
const CLUSTER_NAME = 'clusterName|name';
const CLUSTER = `eks:cluster/{${CLUSTER_NAME}}`;
const [NODE_GROUP, ADD_ON] = [`eks:nodegroup/{${CLUSTER_NAME}}/{nodegroupName}/*`, `eks:addon/{${CLUSTER_NAME}}/{addonName}/*`];

/** EKS records an ARN that was part of a URL as it was sent. */
function fromUrl(text: string): string {
  return text.replace(/%3A/gi, ':').replace(/%2F/gi, '/');
}

const ACCESS_ENTRY: Target = (call) => {
  const { account, resource } = fieldsOf(fromUrl(call.text('principalArn') ?? ''));
  const principal = resource === '' ? UNTOLD : `${resource.split('/')[0]}/${account}/${lastPartOf(resource)}`;
  return [arnIn(call.place, 'eks', `access-entry/${call.text(CLUSTER_NAME) ?? UNTOLD}/${principal}/*`)];
};

const TAGGED: Target = (call) => [fromUrl(call.text('resourceArn') ?? UNTOLD)];

function child(arn: Target): Operations[string] {
  return { on: [CLUSTER], creates: { arn, taggedBy: 'eks:TagResource', isChild: true } };
}

const triesNodeTemplate = ({ request }: Call): Launch[] => testLaunches(request.each('launchTemplate'), request.texts('subnets'));

export const COMPUTE: Operations = {
  ...operationsOf('autoscaling', {
    'CreateAutoScalingGroup': {
      creates: { arn: GROUP },
      launches: triesTemplates,
      implies: passes('lifecycleHookSpecificationList.roleARN', 'autoscaling'),
    },
    'UpdateAutoScalingGroup': { on: [GROUP], launches: triesTemplates },
    'PutLifecycleHook': { on: [GROUP], implies: passes('roleARN', 'autoscaling') },
    'DeleteAutoScalingGroup SetDesiredCapacity StartInstanceRefresh CancelInstanceRefresh SuspendProcesses ResumeProcesses': on(GROUP),
    'DeleteLifecycleHook CompleteLifecycleAction RecordLifecycleActionHeartbeat': on(GROUP),
    'TerminateInstanceInAutoScalingGroup': on(GROUP_OF_INSTANCE),
    'CreateOrUpdateTags': { on: [group('tags.resourceId')], tags: 'tag' },
    'DeleteTags': { on: [group('tags.resourceId')], tags: 'untag' },
  }),
  ...operationsOf('eks', {
    'CreateCluster': { on: ['*'], creates: { arn: CLUSTER, taggedBy: 'eks:TagResource', isChild: true }, implies: passes('roleArn', 'eks') },
    'DescribeCluster DeleteCluster UpdateClusterConfig UpdateClusterVersion': on(CLUSTER),
    'ListAccessEntries ListAddons ListIdentityProviderConfigs ListNodegroups': on(CLUSTER),
    'CreateNodegroup': { ...child(NODE_GROUP), implies: passes('nodeRole', 'eks'), launches: triesNodeTemplate },
    'UpdateNodegroupVersion': { on: [NODE_GROUP], launches: triesNodeTemplate },
    'DescribeNodegroup DeleteNodegroup UpdateNodegroupConfig': on(NODE_GROUP),
    'CreateAddon': { ...child(ADD_ON), implies: passes('serviceAccountRoleArn', 'eks') },
    'UpdateAddon': { on: [ADD_ON], implies: passes('serviceAccountRoleArn', 'eks') },
    'DescribeAddon DeleteAddon': on(ADD_ON),
    'CreateAccessEntry': child(ACCESS_ENTRY),
    'DescribeAccessEntry UpdateAccessEntry DeleteAccessEntry': on(ACCESS_ENTRY),
    'AssociateAccessPolicy DisassociateAccessPolicy ListAssociatedAccessPolicies': on(ACCESS_ENTRY),
    'TagResource': { on: [TAGGED], tags: 'tag' },
    'UntagResource': { on: [TAGGED], tags: 'untag' },
  }),
  ...operationsOf('eks-auth', { AssumeRoleForPodIdentity: on(CLUSTER) }),
  ...operationsOf('arc-zonal-shift', {
    GetManagedResource: {
      on: ['*'],
      context: (call) => ({ 'arc-zonal-shift:ResourceIdentifier': fromUrl(call.text('resourceIdentifier') ?? UNTOLD) }),
    },
  }),
  ...operationsOf('ecr', {
    'BatchGetImage GetDownloadUrlForLayer BatchCheckLayerAvailability BatchImportUpstreamImage CreateRepository': on((call) => [
      arnIn({ ...call.place, account: call.text('registryId') ?? call.place.account }, 'ecr', `repository/${call.text('repositoryName') ?? UNTOLD}`),
    ]),
  }),
};
