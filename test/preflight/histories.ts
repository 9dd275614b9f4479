// Histories with their verdicts. Each lists events and inventories, which go into one file in the reverse order.
import {
  arn, asCaller, at, by, createTags, deleteTags, event, failed, group, instance, items, newTagging, OURS, pairs, profile, tagging, Tags, volume,
} from './events';

/** The component with its needs, then the verdict with the action and the prop, each separated by spaces. */
type History = [title: string, component: string, verdict: string, input: object[], advice?: RegExp];

const ELB = 'elasticloadbalancing';
const [KEY, OTHER_KEY] = ['a', 'b'].map((digit) => arn('kms', `key/${[8, 4, 4, 4, 12].map((length) => digit.repeat(length)).join('-')}`));
const aliases = (name: string, key: string) => ({ Aliases: [{ AliasName: `alias/${name}`, AliasArn: arn('kms', `alias/${name}`), TargetKeyId: key.split('/')[1] }] });
const useKey = (name: string, key: string, request = {}, service = 'ec2-frontend-api') => (
  event(`kms:${name}`, { keyId: key, ...request }, null, asCaller(`${service}.amazonaws.com`), { resources: [{ ARN: key }] })
);

const NODE = { ...OURS, 'eks:eks-cluster-name': 'alpha', 'karpenter.sh/nodepool': 'default' };
const NETWORK = [group('sg-1', OURS), profile('nodes', 'alpha-node')];
const template = (data = {}, id = 'lt-1') => event('ec2:CreateLaunchTemplate', {
  CreateLaunchTemplateRequest: {
    LaunchTemplateName: 'karpenter.k8s.aws/1',
    LaunchTemplateData: { ImageId: 'ami-1', IamInstanceProfile: { Name: 'nodes' }, SecurityGroupId: { tag: 1, content: 'sg-1' }, ...newTagging(NODE, 'network-interface'), ...data },
    ...newTagging(NODE, 'launch-template'),
  },
}, { CreateLaunchTemplateResponse: { launchTemplate: { launchTemplateId: id } } });
const fleet = (tags: Record<string, string> = NODE, ...more: object[]) => event('ec2:CreateFleet', {
  CreateFleetRequest: {
    LaunchTemplateConfigs: {
      tag: 1,
      LaunchTemplateSpecification: { LaunchTemplateName: 'karpenter.k8s.aws/1', Version: '$Latest' },
      Overrides: [{ tag: 1, SubnetId: 'subnet-1', ImageId: 'ami-1' }, { tag: 2, SubnetId: 'subnet-2', ImageId: 'ami-1' }],
    },
    ...newTagging(tags, 'instance', 'volume', 'fleet'),
  },
}, { CreateFleetResponse: { fleetInstanceSet: { item: { instanceIds: { item: 'i-1' } } } } }, ...more);
const inFleet = () => event('ec2:RunInstances', { instancesSet: items({ minCount: 1 }), subnetId: 'subnet-1', launchTemplate: { launchTemplateId: 'lt-1', version: '1' } }, null, asCaller('ec2fleet.amazonaws.com'));
const terminate = (...more: object[]) => event('ec2:TerminateInstances', { instancesSet: items({ instanceId: 'i-1' }) }, null, ...more);
const SNAPSHOT = { BlockDeviceMapping: { tag: 1, Ebs: { SnapshotId: 'snap-1' } } };

const DISK = { ...OURS, 'ebs.csi.aws.com/cluster': 'true' };
const newVolume = (tags: Record<string, string> = DISK, request = {}, ...more: object[]) => event('ec2:CreateVolume', { ...tagging(tags, 'volume'), ...request }, { volumeId: 'vol-1' }, ...more);
const deleteVolume = (...more: object[]) => event('ec2:DeleteVolume', { volumeId: 'vol-1' }, null, ...more);
const attach = () => event('ec2:AttachVolume', { volumeId: 'vol-1', instanceId: 'i-1' });

const machine = (request = {}, tags: Record<string, string> = OURS, types = ['instance', 'volume']) => event('ec2:RunInstances', {
  instancesSet: items({ imageId: 'ami-1' }),
  networkInterfaceSet: items({ subnetId: 'subnet-1', groupSet: items({ groupId: 'sg-1' }) }),
  iamInstanceProfile: { arn: 'arn:aws:iam::111122223333:instance-profile/nodes' },
  ...tagging(tags, ...types),
  ...request,
}, { instancesSet: items({ instanceId: 'i-1' }) });
const SPOT = { instanceMarketOptions: { marketType: 'spot' } };

const [ALB, TARGETS] = [arn(ELB, 'loadbalancer/app/web/1'), arn(ELB, 'targetgroup/web/1')];
const elbTags = (ResourceArn: string, tags: Record<string, string>) => ({ TagDescriptions: [{ ResourceArn, ...Tags(tags) }] });
const LBC = { 'elbv2.k8s.aws/cluster': 'alpha' };
const SERVICE = { ...OURS, 'kubernetes.io/service-name': 'shop/web' };
const register = () => event(`${ELB}:RegisterTargets`, { targetGroupArn: TARGETS });
const classic = (tags: Record<string, string>) => event(`${ELB}:CreateLoadBalancer`, { loadBalancerName: 'a1', tags: pairs(tags) }, { dNSName: 'a1.example' });
const openGroup = (...more: object[]) => event('ec2:AuthorizeSecurityGroupIngress', { groupId: 'sg-1' }, null, ...more);

const record = (name: string, type = 'A', hostedZoneId = '/hostedzone/Z0SHAREDPUBLIC') => (
  event('route53:ChangeResourceRecordSets', { hostedZoneId, changeBatch: { changes: [{ action: 'UPSERT', resourceRecordSet: { name, type } }] } })
);

const CAPA = { 'sigs.k8s.io/cluster-api-provider-aws/cluster/alpha': 'owned' };
const scalingGroup = (tags: Record<string, string>) => ({
  AutoScalingGroups: [{ AutoScalingGroupName: 'pool', AutoScalingGroupARN: arn('autoscaling', 'autoScalingGroup:1:autoScalingGroupName/pool'), Instances: [{ InstanceId: 'i-1' }], ...Tags(tags) }],
});
const BUCKET = 'alpha-image-registry-us-west-2-abc';

export const HISTORIES: History[] = [
  ['a fleet, its inner launch, and the end of its node', 'karpenter', 'allowed', [...NETWORK, template(), fleet(), inFleet(), createTags('i-1', { Name: 'n' }), terminate()]],
  ['a fleet whose template is older than the trail', 'karpenter', 'unknown ec2:RunInstances', [...NETWORK, fleet()], /describe-launch-template-versions --launch-template-name karpenter/],
  ['the inner launch alone of a template whose tags are known', 'karpenter', 'unknown ec2:RunInstances',
    [{ Subnets: [{ SubnetId: 'subnet-1', VpcId: 'vpc-0aaaaaaaaaaaaaaa1' }] }, { LaunchTemplates: [{ LaunchTemplateId: 'lt-1', ...Tags(NODE) }] }, inFleet()]],
  ['a node of another cluster, for a release with Provisioners', 'karpenter-v0.20', 'refused ec2:TerminateInstances',
    [instance('i-1', { 'kubernetes.io/cluster/beta': 'owned', 'karpenter.sh/provisioner-name': 'a' }), terminate()], /another cluster's/],
  ['a template with a snapshot', 'karpenter', 'refused ec2:RunInstances snapshotIds', [...NETWORK, template(SNAPSHOT), fleet()], /Add snap-1 to `snapshotIds`/],
  ['a template with a snapshot that no launch uses', 'karpenter', 'allowed', [...NETWORK, template(SNAPSHOT, 'lt-0'), template(), fleet(), template(SNAPSHOT, 'lt-2')]],
  ['a template that is made again with a snapshot', 'karpenter', 'refused ec2:RunInstances snapshotIds', [...NETWORK, template(), fleet(), template(SNAPSHOT, 'lt-2'), fleet()]],
  ['a template with a key', 'karpenter', 'refused kms:CreateGrant volumeKeys', [...NETWORK, template({ BlockDeviceMapping: [{ Ebs: { KmsKeyId: OTHER_KEY } }] }), fleet()]],
  ['a template with a reservation', 'karpenter', 'refused ec2:RunInstances capacityReservationIds',
    [...NETWORK, template({ CapacityReservationSpecification: { CapacityReservationTarget: { CapacityReservationId: 'cr-1' } } }), fleet()]],
  ['a template with a placement group', 'karpenter', 'refused ec2:RunInstances placementGroupNames', [...NETWORK, template({ Placement: { GroupName: 'hpc' } }), fleet()]],
  ['a template with an interface in a foreign group', 'karpenter', 'refused ec2:RunInstances vpc',
    [...NETWORK, group('sg-2', {}, 'vpc-2'), template({ SecurityGroupId: '', NetworkInterface: { tag: 1, SecurityGroupId: { tag: 1, content: 'sg-2' } } }), fleet()]],
  ['a profile with another role', 'karpenter', 'refused iam:PassRole nodeRoles', [group('sg-1', OURS), profile('nodes', 'node'), template(), fleet()], /role\/node to `nodeRoles`/],
  ['a fleet of another cluster', 'karpenter', 'refused ec2:CreateFleet', [...NETWORK, template(), fleet({ 'kubernetes.io/cluster/beta': 'owned' })], /another cluster's/],
  ['an image of another owner', 'karpenter ami-owners', 'refused ec2:RunInstances amiOwners', [...NETWORK, { Images: [{ ImageId: 'ami-1', OwnerId: '999999999999' }] }, template(), fleet()]],
  ['an image of Amazon', 'karpenter ami-owners', 'allowed', [...NETWORK, { Images: [{ ImageId: 'ami-1', OwnerId: '602401143452', ImageOwnerAlias: 'amazon' }] }, template(), fleet()]],
  ['an image of unknown owner', 'karpenter ami-owners', 'unknown ec2:RunInstances', [...NETWORK, template(), fleet()], /describe-images/],
  ['a fleet that was denied in its answer', 'karpenter', 'allowed',
    [...NETWORK, template(SNAPSHOT), fleet(NODE, { responseElements: { CreateFleetResponse: { fleetInstanceSet: '', errorSet: { item: { errorCode: 'UnauthorizedOperation' } } } } })]],
  ['a fleet that found no capacity', 'karpenter', 'refused ec2:RunInstances snapshotIds',
    [...NETWORK, template(SNAPSHOT), fleet(NODE, { responseElements: { CreateFleetResponse: { errorSet: { item: [{ errorCode: 'InsufficientInstanceCapacity' }] } } } })]],
  ['a fleet too large to record', 'karpenter', 'unknown ec2:CreateFleet', [event('ec2:CreateFleet', { omitted: 'true', originalSize: '149893' })]],
  ['a template deleted by name, twice', 'karpenter', 'allowed', [template(), ...[{}, failed('Client.InvalidLaunchTemplateName.NotFoundException')]
    .map((error) => event('ec2:DeleteLaunchTemplate', { DeleteLaunchTemplateRequest: { LaunchTemplateName: 'karpenter.k8s.aws/1' } }, null, error))]],
  ['a profile made, where the construct has profiles', 'karpenter own-profiles', 'refused iam:CreateInstanceProfile instanceProfiles',
    [event('iam:CreateInstanceProfile', { instanceProfileName: 'alpha_1' })]],
  ['a profile looked up before it exists', 'karpenter', 'allowed', [event('iam:GetInstanceProfile', { instanceProfileName: 'alpha_1' }, null, failed('NoSuchEntityException'))]],
  ['a role of another name put into a profile', 'karpenter', 'refused iam:PassRole nodeRoles', [event('iam:AddRoleToInstanceProfile', { instanceProfileName: 'alpha_1', roleName: 'node' })]],
  ['a read in another region', 'karpenter', 'refused ec2:DescribeSubnets', [event('ec2:DescribeSubnets', null, null, { awsRegion: 'eu-west-1' })], /goes to eu-west-1/],
  ['a read that ended in not-found', 'karpenter', 'refused ec2:DescribePlacementGroups placementGroupNames',
    [event('ec2:DescribePlacementGroups', {}, null, failed('Client.InvalidPlacementGroup.Unknown'))]],
  ['a public parameter whose record has an account', 'karpenter', 'allowed',
    [event('ssm:GetParameter', { name: '/aws/service/a' }, null, { resources: [{ ARN: arn('ssm', 'parameter/aws/service/a') }] })]],
  ['a zonal shift', 'karpenter', 'refused arc-zonal-shift:GetManagedResource zonalShift',
    [event('arc-zonal-shift:GetManagedResource', { resourceIdentifier: encodeURIComponent(arn('eks', 'cluster/alpha')) })], /`zonalShift: true`/],
  ['its queue', 'karpenter', 'allowed', [event('sqs:ReceiveMessage', { queueUrl: 'https://sqs.us-west-2.amazonaws.com/111122223333/alpha' })]],
  ['a call of another role', 'karpenter', 'allowed', [event('ec2:DescribeSubnets'), event('ec2:DeleteVpc', { vpcId: 'vpc-1' }, null, by('old-role-2'))]],

  ['a volume that is made, grown and deleted in one second', 'ebs-csi', 'allowed',
    [newVolume(DISK, {}, at(0)), event('ec2:ModifyVolume', { ModifyVolumeRequest: { VolumeId: 'vol-1', Size: 8 } }, null, at(0)), deleteVolume(at(0))]],
  ['a volume without the cluster tag', 'ebs-csi', 'refused ec2:CreateVolume', [newVolume({ 'ebs.csi.aws.com/cluster': 'true' })], /must write the tag kubernetes.io\/cluster\/alpha=owned/],
  ['tags from an earlier call of someone else', 'ebs-csi', 'allowed', [createTags('vol-1', DISK, by('admin')), deleteVolume()]],
  ['tags from a later call', 'ebs-csi', 'unknown ec2:DeleteVolume', [deleteVolume(), createTags('vol-1', DISK, by('admin'))], /describe-volumes --filters Name=volume-id,Values=vol-1/],
  ['tags from a call that failed', 'ebs-csi', 'unknown', [createTags('vol-1', DISK, by('admin'), failed('Client.DryRunOperation')), deleteVolume()]],
  ['some of the tags', 'ebs-csi', 'unknown', [createTags('vol-1', OURS, by('admin')), deleteVolume()]],
  ['a tag that was removed', 'ebs-csi', 'refused ec2:DeleteVolume', [newVolume(), deleteTags('vol-1', Object.keys(OURS), by('admin')), deleteVolume()]],
  ['a removal that names another value', 'ebs-csi', 'allowed',
    [newVolume(), { ...createTags('vol-1', { 'kubernetes.io/cluster/alpha': 'shared' }, by('admin')), eventName: 'DeleteTags' }, deleteVolume()]],
  ['a tag that the root user removed', 'ebs-csi', 'refused ec2:DeleteVolume',
    [newVolume(), deleteTags('vol-1', Object.keys(OURS), { userIdentity: { type: 'Root', arn: 'arn:aws:iam::111122223333:root' } }), deleteVolume()]],
  ['all tags removed', 'ebs-csi', 'refused ec2:DeleteVolume', [deleteTags('vol-1', [], by('admin')), deleteVolume()]],
  ['a tag that was removed afterwards', 'ebs-csi', 'allowed', [newVolume(), deleteVolume(), deleteTags('vol-1', Object.keys(OURS), by('admin'))]],
  ['a volume that was tagged since', 'ebs-csi', 'allowed', [newVolume({}, {}, by('admin')), deleteVolume(), createTags('vol-1', DISK, by('admin')), volume('vol-1', DISK)]],
  ['a volume that is gone', 'ebs-csi', 'allowed', [deleteVolume(failed('Client.InvalidVolume.NotFound'))]],
  ['a volume that is in use', 'ebs-csi', 'refused ec2:DeleteVolume', [volume('vol-1', {}), deleteVolume(failed('Client.VolumeInUse'))], /aws ec2 create-tags --resources vol-1 --tags Key=kubernetes.io\/cluster\/alpha,Value=owned Key=ebs/],
  ['a volume of another cluster', 'ebs-csi', 'refused ec2:DeleteVolume', [volume('vol-1', { 'kubernetes.io/cluster/beta': 'owned' }), deleteVolume()], /another cluster's[^$]*construct\.$/],
  ['the key of AWS by alias', 'ebs-csi', 'allowed', [useKey('GenerateDataKeyWithoutPlaintext', OTHER_KEY, { keyId: 'alias/aws/ebs' }), useKey('CreateGrant', OTHER_KEY)]],
  ['a key that may be that of AWS', 'ebs-csi', 'unknown kms:CreateGrant volumeKeys', [useKey('CreateGrant', OTHER_KEY)], /kms list-aliases/],
  ['a key that an inventory shows to be that of AWS', 'ebs-csi', 'allowed', [aliases('aws/ebs', OTHER_KEY), newVolume(DISK, { kmsKeyId: OTHER_KEY }), useKey('CreateGrant', OTHER_KEY)]],
  ['a default key of the customer', 'ebs-csi', 'refused kms:CreateGrant volumeKeys', [aliases('aws/ebs', KEY), useKey('CreateGrant', OTHER_KEY)]],
  ['a listed key by its alias', 'ebs-csi kms', 'allowed', [aliases('data', KEY), newVolume(DISK, { kmsKeyId: 'alias/data' })]],
  ['an alias of an unknown key', 'ebs-csi kms', 'unknown', [newVolume(DISK, { kmsKeyId: 'alias/data' })], /key behind alias\/data/],
  ['a listed key in an old record', 'ebs-csi kms', 'allowed', [event('kms:CreateGrant', { keyId: KEY, constraints: { encryptionContextSubset: { 'aws:ebs:id': 'vol-1' } } }, null, { userAgent: 'AWS Internal' })]],
  ['a listed key used directly', 'ebs-csi kms', 'refused kms:Decrypt', [event('kms:Decrypt', null, null, { resources: [{ ARN: KEY }] })]],
  ['a change to an unlisted key', 'ebs-csi kms', 'refused kms:ReEncryptTo volumeKeys',
    [aliases('other', OTHER_KEY), { ...useKey('ReEncrypt', KEY), resources: [{ ARN: KEY }, { ARN: OTHER_KEY }] }]],
  ['a volume under an unlisted key, in a trail without KMS', 'ebs-csi', 'refused kms:CreateGrant volumeKeys',
    [aliases('data', KEY), volume('vol-1', DISK, { KmsKeyId: KEY }), instance('i-1', OURS), attach()]],
  ['a snapshot with fast restore', 'ebs-csi', 'refused ec2:EnableFastSnapshotRestores fastSnapshotRestore', [
    newVolume(), event('ec2:CreateSnapshot', { volumeId: 'vol-1', ...tagging(DISK, 'snapshot') }, { snapshotId: 'snap-1' }),
    event('ec2:EnableFastSnapshotRestores', { EnableFastSnapshotRestoresRequest: { SourceSnapshotId: { tag: 1, content: 'snap-1' } } }),
  ]],

  ['a target group of yours', 'load-balancer-controller', `refused ${ELB}:RegisterTargets targetGroups`, [elbTags(TARGETS, {}), register()], /Or, if .* elbv2 add-tags/],
  ['a target group that was tagged before', 'load-balancer-controller', 'allowed', [event(`${ELB}:AddTags`, { resourceArns: [TARGETS], tags: pairs(LBC) }, null, by('admin')), register()]],
  ['a target group that the controller adopts', 'load-balancer-controller', `refused ${ELB}:AddTags`, [event(`${ELB}:AddTags`, { resourceArns: [TARGETS], tags: pairs(LBC) })]],
  ['a web ACL', 'load-balancer-controller', 'refused wafv2:AssociateWebACL webAclArns',
    [event('wafv2:AssociateWebACL', { webACLArn: arn('wafv2', 'regional/webacl/shop/1'), resourceArn: ALB })], /Add arn:aws:wafv2.*shop\/1 to `webAclArns`/],
  ['Shield', 'load-balancer-controller', 'refused shield:CreateProtection shield', [event('shield:CreateProtection', { resourceArn: ALB })]],
  ['a listener that authenticates', 'load-balancer-controller', 'refused cognito-idp:DescribeUserPoolClient userPools', [elbTags(ALB, LBC),
    event(`${ELB}:CreateListener`, { loadBalancerArn: ALB, tags: pairs(LBC), defaultActions: [{ authenticateCognitoConfig: { userPoolArn: arn('cognito-idp', 'userpool/p') } }] })]],
  ['a group in another VPC', 'load-balancer-controller', 'refused ec2:CreateSecurityGroup vpc', [event('ec2:CreateSecurityGroup', { vpcId: 'vpc-2', ...tagging(LBC, 'security-group') })]],
  ['a group in a VPC that the record leaves out', 'load-balancer-controller', 'unknown', [event('ec2:CreateSecurityGroup', tagging(LBC, 'security-group'))]],
  ['a rule that exists already', 'load-balancer-controller', 'refused', [group('sg-1', {}), openGroup(failed('Client.InvalidPermission.Duplicate'))]],
  ['a rule that is gone, of a group whose tags are unknown', 'load-balancer-controller', 'unknown ec2:RevokeSecurityGroupIngress',
    [event('ec2:RevokeSecurityGroupIngress', { groupId: 'sg-1' }, null, failed('Client.InvalidPermission.NotFound'))]],
  ['a rule with tags', 'load-balancer-controller', 'refused ec2:CreateTags',
    [group('sg-1', LBC), event('ec2:AuthorizeSecurityGroupIngress', { groupId: 'sg-1', ...tagging(LBC, 'security-group-rule') })]],
  ['a creation that failed, with no parameters', 'load-balancer-controller', 'allowed', [event(`${ELB}:CreateLoadBalancer`, null, null, failed('TooManyLoadBalancersException'))]],
  ['a call that was throttled', 'load-balancer-controller', 'allowed', [event(`${ELB}:RegisterTargets`, null, null, failed('ThrottlingException'))]],

  ['a classic load balancer from creation to deletion', 'controller-manager', 'allowed', [classic(SERVICE), event(`${ELB}:DeleteLoadBalancer`, { loadBalancerName: 'a1' })]],
  ['a classic load balancer without the service tag', 'controller-manager', `refused ${ELB}:CreateLoadBalancer`, [classic(OURS)]],
  ['a classic load balancer in an inventory', 'controller-manager', 'allowed',
    [{ TagDescriptions: [{ LoadBalancerName: 'a1', ...Tags(SERVICE) }] }, event(`${ELB}:AddTags`, { loadBalancerNames: ['a1'], tags: pairs({ a: 'b' }) })]],
  ['a group that is tagged only after its creation', 'controller-manager', 'refused ec2:CreateTags',
    [group('sg-1', OURS), event('ec2:CreateSecurityGroup', { vpcId: 'vpc-0aaaaaaaaaaaaaaa1' }, { groupId: 'sg-1' }), createTags('sg-1', OURS), openGroup()]],
  ['routes', 'controller-manager', 'refused ec2:CreateRoute routes', [event('ec2:CreateRoute', { routeTableId: 'rtb-1', instanceId: 'i-1' })]],
  ['the source check of a node', 'controller-manager routes', 'allowed', [instance('i-1', OURS), event('ec2:ModifyInstanceAttribute', { instanceId: 'i-1', sourceDestCheck: { value: false } })]],
  ['the user data of a node', 'controller-manager routes', 'refused', [instance('i-1', OURS), event('ec2:ModifyInstanceAttribute', { instanceId: 'i-1', userData: '<sensitiveDataRemoved>' })]],

  ['a machine', 'machine-api', 'allowed', [...NETWORK, machine(), terminate()]],
  ['a machine in a group of yours', 'machine-api', 'refused ec2:RunInstances securityGroups', [group('sg-1', {}), profile('nodes', 'alpha-node'), machine()]],
  ['a machine with an untagged volume', 'machine-api', 'refused ec2:RunInstances', [...NETWORK, machine({}, OURS, ['instance'])]],
  ['a Spot request that EC2 may not check', 'machine-api', 'unknown ec2:RunInstances spot', [...NETWORK, machine(SPOT)]],
  ['a machine whose tags are hidden', 'machine-api', 'unknown', [...NETWORK, machine({ tagSpecificationSet: 'HIDDEN_DUE_TO_SECURITY_REASONS' })]],
  ['a Spot machine', 'machine-api spot', 'allowed', [...NETWORK, machine(SPOT)]],
  ['a profile whose role was swapped after the launch', 'machine-api', 'refused iam:PassRole nodeRoles', [...NETWORK, machine(),
    ...[['RemoveRoleFrom', 'Admin'], ['AddRoleTo', 'alpha-node']].map(([verb, roleName]) => event(`iam:${verb}InstanceProfile`, { instanceProfileName: 'nodes', roleName }, null, by('admin')))]],

  ['a name in capitals', 'ingress', 'allowed', [record('\\052.Apps.Alpha.Example.com')]],
  ['another domain', 'ingress', 'refused route53:ChangeResourceRecordSets additionalDomains', [record('*.apps.example.org.')], /Add apps.example.org to/],
  ['the record of the API', 'ingress', 'refused', [record('api.alpha.example.com')], /no prop widens that/],
  ['a shared VPC', 'ingress', 'refused sts:AssumeRole privateZoneRole', [event('sts:AssumeRole', { roleArn: 'arn:aws:iam::444455556666:role/zone' })]],

  ['its bucket', 'image-registry', 'allowed', ['CreateBucket', 'PutBucketEncryption', 'PutBucketLifecycle', 'PutBucketPublicAccessBlock', 'HeadBucket', 'UploadPart']
    .map((name) => event(`s3:${name}`, { bucketName: BUCKET, key: 'a/b' }))],
  ['a bucket of that name in another account', 'image-registry', 'refused s3:PutObject',
    [event('s3:PutObject', { bucketName: BUCKET, key: 'a' }, null, { resources: [{ accountId: '444455556666', ARN: `arn:aws:s3:::${BUCKET}` }] })]],
  ['a bucket of yours', 'image-registry', 'refused s3:GetBucketTagging bucket', [event('s3:GetBucketTagging', { bucketName: 'corp' })], /Set `bucket` to corp/],
  ['a key that it set on its bucket', 'image-registry', 'refused kms:GenerateDataKey encryptionKey', [
    event('s3:PutBucketEncryption', { bucketName: BUCKET, ServerSideEncryptionConfiguration: { Rule: { ApplyServerSideEncryptionByDefault: { KMSMasterKeyID: KEY } } } }),
    useKey('GenerateDataKey', KEY, {}, 'fas.s3'),
  ]],
  ['its key', 'image-registry kms', 'allowed', [useKey('GenerateDataKey', KEY, {}, 'fas.s3')]],

  ['a network from creation to deletion', 'cluster-api', 'allowed', [
    event('ec2:CreateVpc', tagging(CAPA, 'vpc'), { vpc: { vpcId: 'vpc-1' } }),
    event('ec2:CreateSubnet', { vpcId: 'vpc-1', ...tagging(CAPA, 'subnet') }, { subnet: { subnetId: 'subnet-1' } }),
    event('ec2:CreateRouteTable', { vpcId: 'vpc-1', ...tagging(CAPA, 'route-table') }, { routeTable: { routeTableId: 'rtb-1' } }),
    event('ec2:AssociateRouteTable', { routeTableId: 'rtb-1', subnetId: 'subnet-1' }, { associationId: 'rtbassoc-1' }),
    event('ec2:AllocateAddress', tagging(CAPA, 'elastic-ip'), { allocationId: 'eipalloc-1' }),
    event('ec2:CreateNatGateway', { CreateNatGatewayRequest: { AllocationId: 'eipalloc-1', SubnetId: 'subnet-1', ...newTagging(CAPA, 'natgateway') } },
      { CreateNatGatewayResponse: { natGateway: { natGatewayId: 'nat-1' } } }),
    event('ec2:DeleteNatGateway', { DeleteNatGatewayRequest: { NatGatewayId: 'nat-1' } }),
    event('ec2:DisassociateRouteTable', { associationId: 'rtbassoc-1' }),
    event('ec2:DeleteVpc', { vpcId: 'vpc-1' }),
  ]],
  ['a bootstrap secret', 'cluster-api', 'allowed', [
    event('secretsmanager:CreateSecret', { name: 'aws.cluster.x-k8s.io/a-0', tags: pairs({ ...CAPA, 'sigs.k8s.io/cluster-api-provider-aws/role': 'node' }) }),
    event('secretsmanager:DeleteSecret', { secretId: 'aws.cluster.x-k8s.io/a-0' }, { aRN: arn('secretsmanager', 'secret:aws.cluster.x-k8s.io/a-0-AbCdEf') }),
  ]],
  ['a machine pool', 'cluster-api', 'refused autoscaling:CreateAutoScalingGroup machinePools',
    [event('autoscaling:CreateAutoScalingGroup', { autoScalingGroupName: 'pool', tags: pairs(CAPA) })]],
  ['an image pull', 'worker', 'refused ecr:BatchGetImage ecrPull', [event('ecr:BatchGetImage', { repositoryName: 'a', registryId: '602401143452' })]],

  ['records under its domain', 'external-dns', 'allowed', [record('a-shop.alpha.example.com', 'TXT'), event('route53:ListResourceRecordSets', { hostedZoneId: 'Z0ALPHAPRIVATE' })]],
  ['its table', 'external-dns dynamodb', 'allowed',
    [event('dynamodb:BatchExecuteStatement', { statements: [{ statement: 'UPDATE "alpha-dns" SET "l"=? WHERE "k"=?' }] })]],
  ['a statement that is not recorded', 'external-dns dynamodb', 'unknown', [event('dynamodb:BatchExecuteStatement', { requestItems: [] })]],
  ['a type of record', 'external-dns', 'refused route53:ChangeResourceRecordSets recordTypes', [record('alpha.example.com', 'MX')]],
  ['a challenge', 'cert-manager', 'allowed', [record('_acme-challenge.alpha.example.com.', 'TXT'), event('route53:GetChange', { id: 'C1' })]],
  ['a challenge for another domain', 'cert-manager', 'refused route53:ChangeResourceRecordSets domainNames', [record('_acme-challenge.example.org.', 'TXT')], /Add example.org to/],
  ['a node of a tagged group', 'cluster-autoscaler', 'allowed', [scalingGroup(OURS), event('autoscaling:TerminateInstanceInAutoScalingGroup', { instanceId: 'i-1' })]],
  ['a node of an unknown group', 'cluster-autoscaler', 'unknown', [event('autoscaling:TerminateInstanceInAutoScalingGroup', { instanceId: 'i-1' })], /describe-instances/],
  ['a group without tags', 'cluster-autoscaler', 'refused autoscaling:SetDesiredCapacity autoScalingGroups',
    [scalingGroup({}), event('autoscaling:SetDesiredCapacity', { autoScalingGroupName: 'pool' })], /create-or-update-tags --tags ResourceId=pool/],
  ['a node group', 'cluster-autoscaler', 'allowed', [event('eks:DescribeNodegroup', { name: 'alpha', nodegroupName: 'pool' })]],
  ['a hook', 'node-termination-handler', 'allowed', [scalingGroup(OURS), event('autoscaling:CompleteLifecycleAction', { autoScalingGroupName: 'pool' })]],
  ['secrets under its prefixes', 'external-secrets', 'allowed',
    [event('secretsmanager:GetSecretValue', { secretId: 'alpha/db' }), event('ssm:GetParametersByPath', { path: '/alpha/' }), useKey('Decrypt', KEY, { keyId: 'alias/aws/ssm' }, 'ssm')]],
  ['another secret', 'external-secrets', 'refused secretsmanager:GetSecretValue', [event('secretsmanager:GetSecretValue', { secretId: 'beta/db' })], /Add beta\/db to `secrets`/],
  ['an access point from creation to deletion', 'efs-csi', 'allowed', [
    event('elasticfilesystem:CreateAccessPoint', { fileSystemId: 'fs-0aaaaaaaaaaaaaaa1', tags: pairs({ 'efs.csi.aws.com/cluster-name': 'alpha' }) }, { accessPointId: 'fsap-1' }),
    event('elasticfilesystem:DeleteAccessPoint', { accessPointId: 'fsap-1' }),
  ]],
  ['a backup', 'velero', 'allowed', [volume('vol-1', OURS), event('ec2:CreateSnapshot', { volumeId: 'vol-1', ...tagging(OURS, 'snapshot') }),
    event('s3:ListObjects', { bucketName: 'backups', prefix: 'alpha/backups/' })]],
  ['a listing outside the prefix', 'mountpoint-s3-csi', 'refused s3:ListBucket prefixes', [event('s3:ListObjects', { bucketName: 'datasets', prefix: 'beta/' })]],
  ['an interface from creation to deletion', 'vpc-cni', 'allowed', [
    instance('i-1', OURS),
    event('ec2:CreateNetworkInterface', { subnetId: 'subnet-1', groupSet: items({ groupId: 'sg-1' }), ...tagging({ 'cluster.k8s.amazonaws.com/name': 'alpha' }, 'network-interface') },
      { networkInterface: { networkInterfaceId: 'eni-1', subnetId: 'subnet-1', vpcId: 'vpc-0aaaaaaaaaaaaaaa1', groupSet: items({ groupId: 'sg-1' }) } }),
    event('ec2:AttachNetworkInterface', { networkInterfaceId: 'eni-1', instanceId: 'i-1' }, { attachmentId: 'eni-attach-1' }),
    event('ec2:DetachNetworkInterface', { attachmentId: 'eni-attach-1' }),
    event('ec2:DeleteNetworkInterface', { networkInterfaceId: 'eni-1' }),
  ]],
  ['its log group', 'fluent-bit', 'allowed', ['CreateLogGroup', 'CreateLogStream'].map((name) => event(`logs:${name}`, { logGroupName: '/aws/containerinsights/alpha/host', logStreamName: 's' }))],
  ['another log group', 'fluent-bit', 'refused logs:CreateLogStream logGroups', [event('logs:CreateLogStream', { logGroupName: '/shop/web', logStreamName: 's' })]],
];
