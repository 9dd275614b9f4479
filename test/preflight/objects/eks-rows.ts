import { aliases, arn, deployment, elbTags, groups, instance, KEY_ID, object, OTHER_KEY, OURS, profile, Row, tags } from './samples';
import { ACCOUNT, KEY_ARN } from '../../support/world';

const DISCOVERY = { 'karpenter.sh/discovery': 'alpha' };
const network = groups({ 'sg-1': DISCOVERY });
const nodeClass = (spec: object = {}, status?: object) => object('karpenter.k8s.aws/v1', 'EC2NodeClass', {
  spec: { role: 'alpha-node', amiSelectorTerms: [{ alias: 'al2023@latest' }], subnetSelectorTerms: [{ tags: DISCOVERY }], securityGroupSelectorTerms: [{ tags: DISCOVERY }], ...spec },
  status,
});
const disk = (ebs: object) => nodeClass({ blockDeviceMappings: [{ ebs }] });
const image = (term: object) => nodeClass({ amiSelectorTerms: [term] });
const ownProfile = nodeClass({ role: undefined, instanceProfile: 'nodes' });
const reserved = (term: object, status?: object) => nodeClass({ capacityReservationSelectorTerms: [term] }, status);

export const karpenter: Row[] = [
  ['a node class from git', [nodeClass(), network], [], 'allowed'],
  ['the same for 1.6', [nodeClass(), network], ['before-v1-7'], 'allowed'],
  ['no inventory of its network', [nodeClass()], [], 'unknown'],
  ['groups in another VPC', [nodeClass(), groups({ 'sg-1': DISCOVERY }, 'vpc-0b')], [], 'vpc'],
  ['a group that the inventory lacks, beside one that shows the VPC', [nodeClass({}, { securityGroups: [{ id: 'sg-1' }, { id: 'sg-2' }] }), network], [], 'allowed'],
  ['another role', [nodeClass({ role: 'other' }), network], [], 'nodeRoles'],
  ['a profile with the role', [ownProfile, network, profile('alpha-node')], [], 'allowed'],
  ['a profile with another role', [ownProfile, network, profile('Admin')], [], 'nodeRoles'],
  ['a role, where the construct has profiles', [nodeClass(), network], ['own-profiles'], 'instanceProfiles'],
  ['a key that is not listed', [disk({ kmsKeyID: OTHER_KEY }), network], ['kms'], 'volumeKeys'],
  ['a key by its ID', [disk({ kmsKeyID: KEY_ID }), network], ['kms'], 'allowed'],
  ['an empty key and snapshot', [disk({ kmsKeyID: '', snapshotID: '' }), network], [], 'allowed'],
  ['a key that is a variable', [disk({ kmsKeyID: '${KEY}' }), network], [], 'unknown'],
  ['a default key of the account', [nodeClass(), network, { KmsKeyId: KEY_ARN }, aliases({})], [], 'volumeKeys'],
  ['a snapshot that is listed', [disk({ snapshotID: 'snap-0aaaaaaaaaaaaaaa1' }), network], ['snapshots'], 'allowed'],
  ['a parameter of your own', [image({ ssmParameter: '/golden/ami' }), network], [], 'amiParameters'],
  ['a public parameter', [image({ ssmParameter: '/aws/service/eks/optimized-ami/1.34/image_id' }), network], ['ami-owners'], 'allowed'],
  ['an image of a listed owner', [image({ name: 'golden', owner: 444455556666 }), network], ['ami-owners'], 'allowed'],
  ['an image of another owner', [image({ name: 'golden', owner: '999999999999' }), network], ['ami-owners'], 'amiOwners'],
  ['an image by ID', [image({ id: 'ami-1' }), network], [], 'allowed'],
  ['an image by ID, whose owner matters', [image({ id: 'ami-1' }), network], ['ami-owners'], 'unknown'],
  ['the same with its owner', [image({ id: 'ami-1' }), network, { Images: [{ ImageId: 'ami-1', OwnerId: ACCOUNT }] }], ['ami-owners'], 'allowed'],
  ['images by tag', [image({ tags: { a: 'b' } }), network], ['ami-owners'], 'unknown'],
  ['reservations without the prop', [reserved({ tags: { a: 'b' } }), network], [], 'capacityReservationIds'],
  ['reservations that nothing resolves', [reserved({ tags: { a: 'b' } }), network], ['capacity-reservations'], 'unknown'],
  [
    'reservations that an inventory resolves',
    [reserved({ tags: { a: '*' } }), network, { CapacityReservations: [{ CapacityReservationId: 'cr-0aaaaaaaaaaaaaaa1', Tags: tags({ a: 'b' }) }, { CapacityReservationId: 'cr-2' }] }],
    ['capacity-reservations'], 'allowed',
  ],
  ['another placement group', [nodeClass({ placementGroupSelector: { name: 'hpc' } }), network], ['placement-groups'], 'placementGroupNames'],
  [
    'a placement group by ID',
    [nodeClass({ placementGroupSelector: { id: 'pg-1' } }), network, { PlacementGroups: [{ GroupId: 'pg-1', GroupName: 'alpha-pg' }] }], ['placement-groups'], 'allowed',
  ],
  ['a controller with another cluster name', [nodeClass(), network, deployment('karpenter/controller', { env: [{ name: 'CLUSTER_NAME', value: 'beta' }] })], [], 'clusterName'],
  ['a node template', [object('karpenter.k8s.aws/v1alpha1', 'AWSNodeTemplate', { spec: {} })], [], 'unknown'],
];

const DRIVER = 'ebs.csi.aws.com';
const DRIVERS = { ...OURS, [`${DRIVER}/cluster`]: 'true' };
const storageClass = (parameters: object, provisioner = DRIVER) => object('storage.k8s.io/v1', 'StorageClass', { provisioner, parameters });
const snapshotClass = (parameters: object) => object('snapshot.storage.k8s.io/v1', 'VolumeSnapshotClass', { driver: DRIVER, parameters });
const volume = (persistentVolumeReclaimPolicy: string, source: object = { csi: { driver: DRIVER, volumeHandle: 'vol-0ddddddddddddddd4' } }) =>
  object('v1', 'PersistentVolume', { spec: { persistentVolumeReclaimPolicy, ...source } });
const volumes = (given: Record<string, string>, more = {}) => ({ Volumes: [{ VolumeId: 'vol-0ddddddddddddddd4', Tags: tags(given), ...more }] });
const content = (deletionPolicy: string) =>
  object('snapshot.storage.k8s.io/v1', 'VolumeSnapshotContent', { spec: { driver: DRIVER, deletionPolicy, source: { snapshotHandle: 'snap-0ddddddddddddddd4' } } });
const snapshots = (given: Record<string, string>) => ({ Snapshots: [{ SnapshotId: 'snap-0ddddddddddddddd4', VolumeId: 'vol-1', Tags: tags(given) }] });
const attached = volumes(DRIVERS, { Attachments: [{ InstanceId: 'i-1' }] });

export const ebs: Row[] = [
  ['a listed key', [storageClass({ kmsKeyId: KEY_ARN })], ['kms'], 'allowed'],
  ['a key in another case, for the in-tree plugin', [storageClass({ KMSKEYID: KEY_ARN }, 'kubernetes.io/aws-ebs')], [], 'volumeKeys'],
  ['a key of another driver', [storageClass({}), storageClass({ kmsKeyId: KEY_ARN }, 'ebs.csi.eks.amazonaws.com')], [], 'allowed'],
  ['an alias', [storageClass({ kmsKeyId: 'alias/data' })], ['kms'], 'unknown'],
  ['an alias of the listed key', [storageClass({ kmsKeyId: 'alias/data' }), aliases({ data: KEY_ID })], ['kms'], 'allowed'],
  ['an alias of another key', [storageClass({ kmsKeyId: 'alias/data' }), aliases({ data: OTHER_KEY.split('/')[1] })], ['kms'], 'volumeKeys'],
  ['AWS\'s own key', [storageClass({ kmsKeyId: 'alias/aws/ebs' })], [], 'allowed'],
  ['encryption by default with a customer key', [storageClass({}), { KmsKeyId: KEY_ARN }, { EbsEncryptionByDefault: true }, aliases({})], [], 'volumeKeys'],
  ['a default key that is not used', [storageClass({}), { KmsKeyId: KEY_ARN }, { EbsEncryptionByDefault: false }], [], 'allowed'],
  ['a driver that writes no cluster tag', [deployment('aws-ebs-csi-driver', { args: ['controller'] })], [], 'ec2:CreateVolume'],
  ['a driver with its flag in two words', [deployment('aws-ebs-csi-driver', { args: ['--k8s-tag-cluster-id', '$(ID)'], env: [{ name: 'ID', value: 'alpha' }] })], [], 'allowed'],
  ['fast restore', [snapshotClass({ fastSnapshotRestoreAvailabilityZones: 'us-west-2a' })], [], 'fastSnapshotRestore'],
  ['a lock', [snapshotClass({ lockmode: 'governance' })], [], 'snapshotLock'],
  ['a lock with the prop', [snapshotClass({ lockMode: 'governance' })], ['snapshot-lock'], 'allowed'],
  ['the driver\'s volume', [volume('Delete'), volumes(DRIVERS)], [], 'allowed'],
  [
    'an in-tree volume',
    [volume('Delete', { awsElasticBlockStore: { volumeID: 'aws://us-west-2a/vol-0ddddddddddddddd4' } }), volumes({ ...OURS, 'kubernetes.io/created-for/pvc/name': 'a' })], [], 'allowed',
  ],
  ['a volume with the cluster\'s tag alone', [volume('Retain'), volumes(OURS)], [], 'importedVolumeIds'],
  ['a volume that the inventory lacks', [volume('Retain'), { Volumes: [] }], [], 'unknown'],
  ['an imported volume', [volume('Retain')], ['imports'], 'allowed'],
  ['an imported volume to delete', [volume('Delete'), volumes({})], ['imports'], 'ec2:DeleteVolume'],
  ['a volume whose key may be AWS\'s', [volume('Delete'), volumes(DRIVERS, { KmsKeyId: KEY_ARN })], [], 'unknown'],
  ['a volume with AWS\'s key', [volume('Delete'), volumes(DRIVERS, { KmsKeyId: KEY_ARN }), aliases({ 'aws/ebs': KEY_ID })], [], 'allowed'],
  ['a volume with a customer key', [volume('Delete'), volumes(DRIVERS, { KmsKeyId: KEY_ARN }), aliases({})], [], 'volumeKeys'],
  ['a volume on a tagged node', [volume('Delete'), attached, instance(OURS)], [], 'allowed'],
  ['a volume on an untagged node', [volume('Delete'), attached, instance({})], [], 'ec2:AttachVolume'],
  ['the driver\'s snapshot', [content('Delete'), snapshots(DRIVERS)], [], 'allowed'],
  ['a snapshot from elsewhere', [content('Retain'), snapshots(OURS)], [], 'importedSnapshotIds'],
  ['a snapshot without inventory', [content('Retain')], [], 'unknown'],
  ['an imported snapshot', [content('Retain')], ['imports'], 'allowed'],
  ['an imported snapshot to delete', [content('Delete'), snapshots({})], ['imports'], 'ec2:DeleteSnapshot'],
];

const CONTROLLERS = { 'elbv2.k8s.aws/cluster': 'alpha' };
const WEB_ACL = arn('wafv2', `regional/webacl/shop/${KEY_ID}`);
const prefixed = (prefix: string, given: object) => Object.fromEntries(Object.entries(given).map(([key, value]) => [prefix + key, value]));
const alb = (given: object) => prefixed('alb.ingress.kubernetes.io/', given);
const ingressClass = (spec: object = {}, metadata = {}) =>
  object('networking.k8s.io/v1', 'IngressClass', { spec: { controller: 'ingress.k8s.aws/alb', ...spec } }, { name: 'alb', ...metadata });
const ingress = (annotations: object = {}, spec: object = { ingressClassName: 'alb' }, status?: object) =>
  object('networking.k8s.io/v1', 'Ingress', { spec: { defaultBackend: { service: { name: 'a' } }, ...spec }, status }, { annotations });
const served = (annotations: object, ...more: unknown[]) => [ingress(alb(annotations)), ingressClass(), groups({ 'sg-1': OURS }), ...more];
const live = (name: string) => ({ loadBalancer: { ingress: [{ hostname: `${name}-123.us-west-2.elb.amazonaws.com` }] } });
const running = (...more: unknown[]) => [ingress({}, undefined, live('internal-web')), ingressClass(), groups({ 'sg-1': OURS }), ...more];
const balancer = { 'loadbalancer/app/web/1': CONTROLLERS, 'listener/app/web/1/2': CONTROLLERS };
const rule = (Priority: string) => ({ Rules: [{ RuleArn: arn('elasticloadbalancing', 'listener-rule/app/web/1/2/3'), Priority }] });
const bareRule = elbTags({ ...balancer, 'listener-rule/app/web/1/2/3': {} });
const cognito = { 'auth-type': 'cognito', 'auth-idp-cognito': JSON.stringify({ UserPoolArn: arn('cognito-idp', 'userpool/us-west-2_shop') }) };
const service = (annotations: object, spec: object = {}, status?: object) =>
  object('v1', 'Service', { spec: { type: 'LoadBalancer', ...spec }, status }, { annotations: prefixed('service.beta.kubernetes.io/aws-load-balancer-', annotations) });
const binding = (spec: object) => object('elbv2.k8s.aws/v1beta1', 'TargetGroupBinding', { spec });
const LEGACY = 'targetgroup/legacy/0123456789abcdef';
const untagged = groups({ 'sg-0ccccccccccccccc3': {}, 'sg-2': CONTROLLERS });
const mixed = groups({ 'sg-1': OURS, 'sg-3': {} });

export const loadBalancerController: Row[] = [
  ['an Ingress from git', served({}), [], 'allowed'],
  ['a web ACL', served({ 'wafv2-acl-arn': WEB_ACL }), [], 'webAclArns'],
  ['a listed web ACL', served({ 'wafv2-acl-arn': WEB_ACL }), ['waf'], 'allowed'],
  ['a listed web ACL by name', served({ 'wafv2-acl-name': 'shop' }), ['waf'], 'allowed'],
  ['another web ACL by name', served({ 'wafv2-acl-name': 'other' }), ['waf'], 'wafv2:AssociateWebACL'],
  ['annotations that turn WAF and Shield off', served({ 'wafv2-acl-arn': 'none', 'waf-acl-id': 'none', 'shield-advanced-protection': 'false' }), [], 'allowed'],
  ['a web ACL, with WAF off', served({ 'wafv2-acl-arn': WEB_ACL }, deployment('aws-load-balancer-controller', { args: ['--enable-wafv2=false'] })), [], 'allowed'],
  ['Shield', served({ 'shield-advanced-protection': true }), [], 'shield'],
  ['Shield with the prop', served({ 'shield-advanced-protection': 'true' }), ['shield'], 'allowed'],
  ['Cognito', served(cognito), [], 'userPools'],
  ['a listed user pool', served(cognito), ['cognito'], 'allowed'],
  ['Cognito on the backend', served({}, object('v1', 'Service', {}, { annotations: alb(cognito) })), [], 'userPools'],
  ['Cognito that the backend turns off', served(cognito, object('v1', 'Service', {}, { annotations: alb({ 'auth-type': 'none' }) })), [], 'allowed'],
  ...[['shop', 'userPools'], [undefined, 'userPools'], ['other', 'allowed']].map(([namespace, outcome]): Row => [
    `Cognito on a Service in the namespace ${namespace}`,
    [{ ...ingress(), metadata: { name: 'a', namespace: 'shop' } }, ingressClass(), groups({ 'sg-1': OURS }), object('v1', 'Service', {}, { namespace, annotations: alb(cognito) })],
    [], outcome!,
  ]),
  ['WAF Classic', served({ 'web-acl-id': '1' }), ['waf'], 'waf-regional:AssociateWebACL'],
  ['a certificate to create', served({ 'create-acm-cert': 'true' }), [], 'acm:RequestCertificate'],
  ['the old class annotation', [ingress({ 'kubernetes.io/ingress.class': 'alb', ...alb(cognito) }, {})], [], 'userPools'],
  ['the default class', [ingress(alb(cognito), {}), ingressClass({}, { annotations: { 'ingressclass.kubernetes.io/is-default-class': 'true' } })], [], 'userPools'],
  ['another controller\'s Ingress', served({}, ingress(alb(cognito), { ingressClassName: 'nginx' }), ingressClass({ controller: 'k8s.io/ingress-nginx' }, { name: 'nginx' })), [], 'allowed'],
  ['a class that is not in the input', [ingress(), groups({ 'sg-1': OURS })], [], 'unknown'],
  ['parameters that are not in the input', [ingress(), ingressClass({ parameters: { name: 'a' } }), groups({ 'sg-1': OURS })], [], 'unknown'],
  [
    'parameters that beat an annotation',
    [ingress(alb({ 'wafv2-acl-name': 'other' })), ingressClass({ parameters: { name: 'a' } }), groups({ 'sg-1': OURS }),
      object('elbv2.k8s.aws/v1beta1', 'IngressClassParams', { spec: { wafv2AclArn: WEB_ACL } })],
    ['waf'], 'allowed',
  ],
  ['a tagged load balancer', running(elbTags(balancer)), [], 'allowed'],
  ['a load balancer that the inventory lacks', running(), [], 'unknown'],
  ['a load balancer without its listeners', running(elbTags({ 'loadbalancer/app/web/1': CONTROLLERS })), [], 'unknown'],
  ['an untagged listener', running(elbTags({ ...balancer, 'listener/app/web/1/2': {} })), [], 'elasticloadbalancing:ModifyListener'],
  ['an untagged rule that may be the default', running(bareRule), [], 'unknown'],
  ['the default rule', running(bareRule, rule('default')), [], 'allowed'],
  ['another untagged rule', running(bareRule, rule('1')), [], 'elasticloadbalancing:ModifyRule'],
  ['a namesake in another cluster', served({}, elbTags({ 'loadbalancer/app/b/1': { 'elbv2.k8s.aws/cluster': 'beta', 'ingress.k8s.aws/stack': 'default/a' } })), [], 'allowed'],
  ['no inventory of groups', [ingress(), ingressClass()], [], 'unknown'],
  ['no group with the cluster\'s tag', [ingress(), ingressClass(), untagged], [], 'securityGroups'],
  ['the same, with the group listed', [ingress(), ingressClass(), untagged], ['extra-security-groups'], 'allowed'],
  ['groups of your own, which leave the nodes\' alone', [ingress(alb({ 'security-groups': 'sg-9' })), ingressClass(), untagged], [], 'allowed'],
  ['the same, with managed rules', [ingress(alb({ 'security-groups': 'sg-9', 'manage-backend-security-group-rules': 'true' })), ingressClass(), untagged], [], 'securityGroups'],
  ['a VPC with some untagged group', [ingress(), ingressClass(), mixed], [], 'unknown'],
  ...['sg-3', 'sg-9, edge'].map((named): Row => [
    `an untagged group that the load balancer has as ${named}`,
    served({ 'security-groups': named, 'manage-backend-security-group-rules': 'true' }, groups({ 'sg-3': { Name: 'edge' } })), [], 'allowed',
  ]),
  ['no group but the load balancer\'s', [ingress(alb({ 'security-groups': 'sg-3', 'manage-backend-security-group-rules': 'true' })), ingressClass(), groups({ 'sg-2': CONTROLLERS, 'sg-3': {} })], [], 'unknown'],
  ['another cluster in the VPC', served({}, groups({ 'sg-3': { 'kubernetes.io/cluster/beta': 'owned' } })), [], 'allowed'],
  ['nodes that have a tagged group too', [ingress(), ingressClass(), mixed, instance(OURS, 'sg-1', 'sg-3')], [], 'allowed'],
  ['nodes that have only the untagged one', [ingress(), ingressClass(), mixed, instance(OURS, 'sg-3')], [], 'securityGroups'],
  [
    'pods with an untagged group',
    [ingress(), ingressClass(), mixed, instance(OURS, 'sg-1'), object('vpcresources.k8s.aws/v1beta1', 'SecurityGroupPolicy', { spec: { securityGroups: { groupIds: ['sg-3'] } } })],
    [], 'securityGroups',
  ],
  ...[service({}, { loadBalancerClass: 'service.k8s.aws/nlb' }), service({ type: 'nlb-ip' }), service({ 'type': 'external', 'nlb-target-type': 'ip' })]
    .map((each, index): Row => [`a Service of the controller, ${index + 1}`, [each, untagged], [], 'securityGroups']),
  ['a Service of the cloud controller', served({}, service({ type: 'nlb' }, {}, live('a1'))), [], 'allowed'],
  ['a listed target group', [binding({ targetGroupARN: arn('elasticloadbalancing', LEGACY) })], ['target-groups'], 'allowed'],
  ['a target group without inventory', [binding({ targetGroupARN: arn('elasticloadbalancing', LEGACY) })], [], 'unknown'],
  ['a target group by name', [binding({ targetGroupName: 'legacy' }), elbTags({ [LEGACY]: {} })], [], 'targetGroups'],
  ['a target group in another account', [binding({ iamRoleArnToAssume: 'arn:aws:iam::444455556666:role/a' })], [], 'sts:AssumeRole'],
];

const classic = (given: Record<string, string>) => ({ TagDescriptions: [{ LoadBalancerName: 'a1', Tags: tags(given) }] });

export const cloudController: Row[] = [
  ['a classic load balancer', [service({}, {}, live('a1')), groups({ 'sg-1': OURS }), classic({ ...OURS, 'kubernetes.io/service-name': 'default/a' })], [], 'allowed'],
  ['one without tags', [service({}, {}, live('a1')), groups({ 'sg-1': OURS }), classic({})], [], 'elasticloadbalancing:ModifyLoadBalancerAttributes'],
  ['nodes with an untagged group', [service({ type: 'nlb' }), mixed, instance(OURS, 'sg-3')], [], 'securityGroups'],
];
