import { allow, deny, sometimes, trust, when } from '../statements';
import { findingsIn, role, rulesOf } from '../templates';

const ec2 = (resource: string) => `arn:aws:ec2:us-east-1:111122223333:${resource}`;
const iam = (resource: string) => `arn:aws:iam::111122223333:${resource}`;

const INSTANCES = ec2('instance/*');
const OURS = when('StringEquals', 'aws:ResourceTag/cluster');
const AS_OURS = when('StringEquals', 'aws:RequestTag/cluster');
const terminate = (condition?: object, resource: unknown = INSTANCES) => allow('ec2:TerminateInstances', resource, condition);
const tag = (condition?: object, resource = INSTANCES) => allow('ec2:CreateTags', resource, condition);
const tagOnCreate = (call: string) => tag(when('StringEquals', 'ec2:CreateAction', call), '*');

type Case = [title: string, statements: object[]];

function rulesFor(statements: object[], trusted?: object) {
  return rulesOf(findingsIn({ Role: role(statements, { RoleName: 'self' }, trusted) }));
}

function flags(rule: string, cases: Case[]) {
  test.each(cases)(`${rule} flags %s`, (_, statements) => expect(rulesFor(statements)).toContain(rule));
}

function passes(cases: Case[]) {
  test.each(cases)('nothing is wrong with %s', (_, statements) => expect(rulesFor(statements)).toEqual([]));
}

describe('roles', () => {
  flags('PassRole', [
    ['every resource', [allow('iam:PassRole')]],
    ['every role, in another case', [allow('IAM:passrole', iam('role/*'))]],
    ['every role that has a path', [allow('iam:PassRole', iam('role/*/*'))]],
    ['a wildcard action', [allow('iam:P*', 'arn:*:iam::*:*')]],
    ['a bound on the service alone', [allow('iam:PassRole', '*', when('StringEquals', 'iam:PassedToService', 'ec2.amazonaws.com'))]],
    ['a deploy-time account', [allow('iam:PassRole', { 'Fn::Sub': 'arn:${AWS::Partition}:iam::${AWS::AccountId}:role/*' })]],
  ]);
  flags('AssumeRole', [['every role', [allow('sts:AssumeRole', 'arn:aws:iam::*:role/*')]], ['administrator', [allow('*')]]]);
  flags('PrivilegeEscalation', [
    ['keys for any user', [allow('iam:CreateAccessKey', iam('user/*'))]],
    ['versions of any policy', [allow('iam:CreatePolicyVersion')]],
    ['any trust policy', [allow('iam:Update*', iam('role/*'))]],
    ['its own policies, by reference', [allow('iam:PutRolePolicy', { 'Fn::GetAtt': ['Role', 'Arn'] })]],
    ['its own policies, by prefix', [allow('iam:AttachRolePolicy', iam('role/se*'))]],
    ['the caller\'s own policies', [allow('iam:PutUserPolicy', iam('user/${aws:username}'))]],
    ['the policies of a role that it can create', [allow(['iam:CreateRole', 'iam:AttachRolePolicy'], iam('role/app-*'))]],
    ['the policies and trust of a role', [allow(['iam:UpdateAssumeRolePolicy', 'iam:PutRolePolicy'], iam('role/app'))]],
    ['the policies and keys of a user', [allow(['iam:CreateAccessKey', 'iam:AttachUserPolicy'], iam('user/app'))]],
    ['the policies of a group that it can join', [allow(['iam:AddUserToGroup', 'iam:PutGroupPolicy'], iam('group/app'))]],
    ['attaching the administrator\'s policy', [allow('iam:AttachRolePolicy', '*', when('ArnEquals', 'iam:PolicyARN', 'arn:aws:iam::aws:policy/AdministratorAccess'))]],
    ...['Admin*', '*FullAccess', 'PowerUserAccess'].map((name): Case => (
      [`attaching ${name}`, [allow('iam:AttachRolePolicy', '*', when('ArnLike', 'iam:PolicyARN', `arn:aws:iam::aws:policy/${name}`))]]
    )),
    ['a pattern that is no ARN', [allow('iam:AttachRolePolicy', '*', when('StringLike', 'iam:PolicyARN', '*Access'))]],
    ['another letter case', [allow('iam:AttachRolePolicy', '*', when('StringEqualsIgnoreCase', 'iam:PolicyARN', 'arn:aws:iam::aws:policy/iamfullaccess'))]],
    ['any policy as the boundary', [allow('iam:PutRolePolicy', '*', when('ArnLike', 'iam:PermissionsBoundary', iam('policy/*')))]],
    ['the policies of a role that it can pass', [allow('iam:PutRolePolicy', iam('role/app-*')), allow('iam:PassRole', iam('role/app-web'))]],
  ]);
  passes([
    ['named roles', [allow(['iam:PassRole', 'sts:AssumeRole'], [iam('role/node'), iam('role/nodes/*'), { Ref: 'NodeRole' }])]],
    ['tagged roles', [allow('sts:AssumeRole', '*', when('ForAnyValue:StringEquals', 'iam:ResourceTag/purpose', ['deploy']))]],
    ['policies under a boundary', [allow('iam:PutRolePolicy', iam('role/*'), when('StringEquals', 'iam:PermissionsBoundary', iam('policy/limit')))]],
    ['attaching harmless policies', [allow('iam:AttachRolePolicy', '*', when('ArnLike', 'iam:PolicyARN', 'arn:aws:iam::aws:policy/AmazonEKSWorker*'))]],
    ['its own policies, which a Deny protects', [allow('iam:PutRolePolicy', iam('role/se*')), deny('iam:Put*')]],
    ['the policies of a role that it cannot use', [allow('iam:PutRolePolicy', iam('role/app')), allow('iam:CreateRole', iam('role/other'))]],
    ['a user\'s own keys', [allow('iam:CreateAccessKey', iam('user/${aws:username}'))]],
    ['a service-linked role', [allow('iam:CreateServiceLinkedRole', '*', when('StringEquals', 'iam:AWSServiceName', 'spot.amazonaws.com'))]],
  ]);
});

describe('a Deny', () => {
  const everything = allow('*');
  flags('PassRole', [
    ['one in another account', [everything, deny('*', 'arn:aws:*:*:999999999999:*')]],
    ['one of some roles', [everything, deny('iam:*', iam('role/admin-*'))]],
    ['one in another partition', [everything, deny('iam:*', 'arn:aws-cn:iam::*:*')]],
    ['one that may be left out', [everything, sometimes(deny('*'))]],
    ['one whose action may be left out', [everything, deny(['s3:*', sometimes('iam:*')])]],
    ['one whose resource may be narrow', [everything, deny('*', sometimes('*', iam('role/a')))]],
    ['one whose action is a parameter', [everything, deny({ Ref: 'Action' })]],
    ['one without MFA', [everything, deny('*', '*', when('BoolIfExists', 'aws:MultiFactorAuthPresent', false))]],
    ['one outside a region', [everything, deny('*', '*', when('StringNotEquals', 'aws:RequestedRegion', 'us-east-1'))]],
  ]);
  flags('UnboundedWrite', [
    ['one in another region', [terminate(undefined, '*'), deny('ec2:*', 'arn:aws:ec2:eu-west-1:*:instance/*')]],
    ['one unless IMDSv2', [terminate(), deny('ec2:*', '*', when('StringNotEquals', 'ec2:MetadataHttpTokens', 'required'))]],
    ['one that spares every ID', [terminate(), deny('ec2:*', '*', when('StringNotLike', 'ec2:InstanceID', 'i-*'))]],
    ['one that spares the untagged', [terminate(), deny('ec2:*', '*', when('ForAnyValue:StringNotEquals', 'aws:ResourceTag/cluster'))]],
  ]);
  flags('AssumeRole', [['one in the own account alone', [allow('sts:AssumeRole'), deny('sts:*', iam('role/*'))]]]);
  passes([
    ['passing roles that it refuses in the own account', [allow('iam:PassRole'), deny('iam:*', iam('role/*'))]],
    ['one under the same condition as the Allow', [sometimes(terminate()), sometimes(deny('ec2:*'))]],
  ]);
});

describe('reads', () => {
  flags('UnboundedRead', [
    ['every secret', [allow('secretsmanager:GetSecretValue', 'arn:aws:secretsmanager:*:*:secret:*')]],
    ['every parameter', [allow('ssm:Get*', 'arn:aws:ssm:us-east-1:111122223333:parameter/*')]],
    ['the root of all parameters', [allow('ssm:GetParametersByPath', 'arn:aws:ssm:us-east-1:111122223333:parameter/')]],
    ['every object', [allow('s3:GetObject', 'arn:aws:s3:::*/*')]],
    ['every object of the account', [allow('s3:GetObjectVersion', '*', when('StringEquals', 's3:ResourceAccount', '111122223333'))]],
    ['every current secret', [allow('secretsmanager:GetSecretValue', '*', when('StringEquals', 'secretsmanager:VersionStage', 'AWSCURRENT'))]],
  ]);
  passes([
    ['one bucket\'s objects', [allow('s3:GetObject', 'arn:aws:s3:::b/*')]],
    ['parameters under a path', [allow('ssm:GetParameter', 'arn:aws:ssm:*:*:parameter/app/*')]],
    ['AWS\'s public parameters', [allow('ssm:GetParameter', 'arn:aws:ssm:*::parameter/aws/service/*')]],
    ['tagged secrets', [allow('secretsmanager:GetSecretValue', '*', OURS)]],
  ]);
});

describe('writes', () => {
  flags('UnboundedWrite', [
    ['a setting that any instance can have', [terminate(when('StringEquals', 'ec2:RootDeviceType', 'ebs'))]],
    ['a flag', [allow('ec2:DeleteVolume', '*', when('Bool', 'ec2:Encrypted', true))]],
    ['a size', [allow('ec2:DeleteVolume', '*', when('NumericLessThan', 'ec2:VolumeSize', 100000))]],
    ['an engine', [allow('rds:DeleteDBInstance', '*', when('StringEquals', 'rds:DatabaseEngine', 'postgres'))]],
    ['an ID that fits all', [terminate(when('StringLike', 'ec2:InstanceID', 'i-*'))]],
    ['an ID of question marks', [terminate(undefined, ec2(`instance/i-${'?'.repeat(17)}`))]],
    ['every resource', [terminate(undefined, '*')]],
    ['every ID', [terminate(undefined, ec2('instance/i-*'))]],
    ['every object', [allow('s3:Put*', 'arn:aws:s3:::*/*')]],
    ['every log group and its streams', [allow('logs:DeleteLogGroup', 'arn:aws:logs:*:*:log-group:*:*')]],
    ['every secret and its suffix', [allow('secretsmanager:DeleteSecret', 'arn:aws:secretsmanager:*:*:secret:*-??????')]],
    ['every network load balancer', [allow('elasticloadbalancing:DeleteLoadBalancer', 'arn:aws:elasticloadbalancing:*:*:loadbalancer/net/*/*')]],
    ['an ARN that IAM completes with wildcards', [allow('sqs:DeleteQueue', 'arn:aws:sqs')]],
    ['a condition that may be left out', [terminate(sometimes(OURS))]],
    ['an operator that may be left out', [terminate({ StringEquals: sometimes(OURS.StringEquals) })]],
    ['a value that may be left out', [terminate(when('StringEquals', 'aws:ResourceTag/cluster', sometimes('prod')))]],
    ['any VPC', [allow('ec2:DeleteSecurityGroup', '*', when('ArnLike', 'ec2:Vpc', ec2('vpc/*')))]],
    ['the zone', [terminate(when('StringLike', 'ec2:AvailabilityZone', 'us-east-1*'))]],
    ['an object\'s ACL', [allow('s3:PutObject', '*', when('StringEquals', 's3:x-amz-acl', 'private'))]],
    ['record types', [allow('route53:ChangeResourceRecordSets', '*', when('ForAllValues:StringEquals', 'route53:ChangeResourceRecordSetsRecordTypes', 'A'))]],
    ['IfExists', [terminate(when('StringEqualsIfExists', 'aws:ResourceTag/cluster'))]],
    ['a negation', [terminate(when('StringNotEquals', 'aws:ResourceTag/cluster'))]],
    ['a bare ForAllValues', [terminate(when('ForAllValues:StringEquals', 'aws:ResourceTag/cluster'))]],
    ['an absent tag', [terminate(when('Null', 'aws:ResourceTag/cluster', true))]],
    ['the region', [terminate({ StringEquals: { 'aws:RequestedRegion': 'us-east-1', 'ec2:Region': 'us-east-1' } })]],
    ['the account', [terminate(when('StringEquals', 'aws:ResourceAccount', '111122223333'))]],
    ['a pattern that fits all', [terminate(when('StringLike', 'ec2:InstanceType', '*'))]],
    ['tagging that only request tags bound', [tag(AS_OURS)]],
    ['an unbounded launch', [allow('ec2:RunInstances', INSTANCES)]],
    ['attaching any volume to our instance', [allow('ec2:AttachVolume', INSTANCES, OURS), allow('ec2:AttachVolume', ec2('volume/*'))]],
    ['a snapshot of any volume', [allow('ec2:CreateSnapshot', ec2('volume/*'))]],
    ['a Deny that spares most', [terminate(), deny('ec2:TerminateInstances', '*', OURS)]],
  ]);
  passes([
    ['a tag', [terminate(OURS)]],
    ['a tag that must be there', [terminate(when('Null', 'ec2:ResourceTag/cluster', 'false'))]],
    ['ForAllValues with Null', [terminate({ ...when('ForAllValues:StringEquals', 'aws:ResourceTag/a'), ...when('Null', 'aws:ResourceTag/a', false) })]],
    ['a deploy-time condition', [terminate({ StringEquals: { Ref: 'Tags' } })]],
    ['a tag in both branches', [terminate(sometimes(OURS, when('StringEquals', 'aws:ResourceTag/team')))]],
    ['one VPC', [allow('ec2:DeleteSecurityGroup', '*', when('ArnLike', 'ec2:Vpc', ec2('vpc/vpc-1')))]],
    ['a key for one bucket\'s objects', [allow('kms:Decrypt', '*', when('StringLike', 'kms:EncryptionContext:aws:s3:arn', 'arn:aws:s3:::b/*'))]],
    ['load balancers by prefix', [allow('elasticloadbalancing:DeleteLoadBalancer', 'arn:aws:elasticloadbalancing:*:*:loadbalancer/net/prod-*/*')]],
    ['a name prefix', [allow('s3:*', ['arn:aws:s3:::prod-*', 'arn:aws:s3:::prod-*/*'])]],
    ['reads', [allow(['ec2:Describe*', 's3:ListBucket', 'iot:List*'])]],
    ['calls that only read an optional input', [allow(['polly:StartSpeechSynthesisTask', 'translate:StartTextTranslationJob'])]],
    ['writes that AWS cannot scope', [allow(['xray:PutTraceSegments', 'cloudwatch:PutMetricData'])]],
    ['a key used through a service', [allow('kms:Decrypt', '*', when('StringEquals', 'kms:ViaService', 's3.us-east-1.amazonaws.com'))]],
    ['record names', [allow('route53:ChangeResourceRecordSets', '*', when('ForAllValues:StringLike', 'route53:ChangeResourceRecordSetsNormalizedRecordNames', '*.a.b'))]],
    ['what a bounded launch refers to', [
      allow('ec2:RunInstances', INSTANCES, AS_OURS),
      allow('ec2:RunInstances', ['image', 'subnet', 'key-pair', 'network-interface', 'security-group'].map((type) => ec2(`${type}/*`))),
      tagOnCreate('RunInstances'),
    ]],
    ['the VPC of a new group', [allow('ec2:CreateSecurityGroup', ec2('vpc/*'))]],
    ['a Deny of all but ours', [terminate(), deny('ec2:Terminate*', '*', when('StringNotEquals', 'aws:ResourceTag/cluster'))]],
    ['any Deny', [deny(['*', 's3:HeadBucket']), { Effect: 'Deny', NotAction: 's3:*', NotResource: 'arn:aws:s3:::b' }]],
  ]);
  flags('NegatedAllow', [
    ['NotAction', [{ Effect: 'Allow', NotAction: 'iam:*', Resource: '*' }]],
    ['NotResource', [{ Effect: 'Allow', Action: 's3:GetObject', NotResource: 'arn:aws:s3:::b/*' }]],
  ]);
});

describe('tag guards', () => {
  const SECRETS = 'arn:aws:secretsmanager:*:*:secret:team/*';
  const readOurs = allow('secretsmanager:GetSecretValue', SECRETS, OURS);
  const onlyKey = (key: string) => when('ForAllValues:StringEquals', 'aws:TagKeys', [key]);
  passes([['tagging new secrets under a prefix', [readOurs, allow('secretsmanager:TagResource', SECRETS, AS_OURS)]]]);
  flags('DefeatableTagGuard', [
    ['free tagging', [terminate(OURS), tag()]],
    ['tagging through a wildcard', [terminate(OURS), allow('ec2:Create*', ec2('*'))]],
    ['tagging with that very tag', [terminate(OURS), tag(AS_OURS)]],
    ['a list that has the key', [terminate(OURS), tag(when('ForAllValues:StringLike', 'aws:TagKeys', ['clu*']))]],
    ['ForAnyValue', [terminate(OURS), tag(when('ForAnyValue:StringEquals', 'aws:TagKeys', ['Name']))]],
    ['CreateAction with IfExists', [terminate(OURS), tag(when('StringEqualsIfExists', 'ec2:CreateAction', 'RunInstances'))]],
    ['free tagging under the same prefix', [readOurs, allow('secretsmanager:TagResource', SECRETS)]],
    ['a guard that is written as a Deny', [terminate(), deny('ec2:Terminate*', '*', when('StringNotEquals', 'aws:ResourceTag/cluster')), tag()]],
    ['a Deny that may be left out', [terminate(OURS), tag(), sometimes(deny('ec2:CreateTags', '*', when('ForAnyValue:StringEquals', 'aws:TagKeys', 'cluster')))]],
    ['a Deny on one instance', [terminate(OURS), tag(), deny('ec2:CreateTags', ec2('instance/i-1'), when('ForAnyValue:StringEquals', 'aws:TagKeys', 'cluster'))]],
    ['a Deny in one region', [terminate(OURS), tag(), deny('ec2:CreateTags', '*', {
      ...when('ForAnyValue:StringEquals', 'aws:TagKeys', 'cluster'), ...when('StringEquals', 'aws:RequestedRegion', 'eu-west-1'),
    })]],
    ['a Deny on another type', [terminate(OURS), tag(), deny('ec2:CreateTags', ec2('volume/*'), when('ForAnyValue:StringEquals', 'aws:TagKeys', 'cluster'))]],
    ['two tags, written one at a time', [terminate({ StringEquals: { 'aws:ResourceTag/a': 'x', 'aws:ResourceTag/b': 'y' } }), tag(onlyKey('a')), tag(onlyKey('b'))]],
    ['a target group', [allow('elasticloadbalancing:DeleteTargetGroup', '*', OURS), allow('elasticloadbalancing:AddTags')]],
  ]);
  test.each<Case>([
    ['on creation', [tagOnCreate('RunInstances')]],
    ['of our own', [tag(OURS)]],
    ['of another type', [tag(undefined, ec2('volume/*'))]],
    ['with other keys', [tag(when('ForAllValues:StringEquals', 'aws:TagKeys', ['Name']))]],
    ['with all keys but that', [tag(when('ForAllValues:StringNotEquals', 'aws:TagKeys', ['cluster']))]],
    ['with another value', [tag(when('StringEquals', 'aws:RequestTag/cluster', 'shared'))]],
    ['that a Deny stops', [tag(), deny('ec2:CreateTags', '*', when('ForAnyValue:StringEquals', 'aws:TagKeys', ['cluster']))]],
    ['that a Deny stops except on creation', [tag(), deny('ec2:CreateTags', '*', {
      ...when('ForAnyValue:StringEquals', 'aws:TagKeys', ['cluster']), ...when('Null', 'ec2:CreateAction', true),
    })]],
    ['that only removes', [allow('ec2:DeleteTags')]],
  ])('the guard holds against tagging %s', (_, statements) => {
    expect(rulesFor([terminate(OURS), ...statements])).not.toContain('DefeatableTagGuard');
  });
});

describe('grants that do nothing', () => {
  flags('UnknownAction', [['an API call', [allow('s3:HeadBucket')]], ['a pattern', [allow('sqs:Recieve*')]]]);
  flags('UnsupportedConditionKey', [
    ['a tag on a listing', [allow('ec2:DescribeInstances', '*', OURS)]],
    ['a request tag on a deletion', [terminate(AS_OURS)]],
    ['a resource tag on a creation', [allow('ec2:CreateInternetGateway', '*', OURS)]],
    ['a resource tag on the new group, not its VPC', [allow('ec2:CreateSecurityGroup', ec2('security-group/*'), OURS)]],
    ['an instance\'s key on a launch\'s volumes', [allow('ec2:RunInstances', ec2('volume/*'), when('StringEquals', 'ec2:InstanceType'))]],
    ['another service\'s key', [terminate(when('StringEquals', 'kms:ViaService'))]],
    ['a misspelt global key', [allow('ec2:DescribeInstances', '*', when('StringEquals', 'aws:RequestRegion'))]],
  ]);
  flags('UnsupportedResource', [
    ['an ARN for a listing', [allow('ec2:DescribeInstances', INSTANCES)]],
    ['a repository for signing in', [allow('ecr:GetAuthorizationToken', { 'Fn::GetAtt': ['Repository', 'Arn'] })]],
    ['another type', [terminate(OURS, ec2('volume/*'))]],
    ['a bucket for an object', [allow('s3:GetObject', 'arn:aws:s3:::b')]],
    ['objects for a bucket', [allow(['s3:GetObject', 's3:ListBucket'], 'arn:aws:s3:::b/*')]],
    ['a region where there is none', [allow('s3:ListBucket', 'arn:aws:s3:us-east-1:111122223333:b')]],
  ]);
  passes([
    ['the agent\'s calls on its instance', [allow(['ssm:PutInventory', 'ssmmessages:OpenDataChannel', 'ec2messages:GetMessages'], ec2('instance/i-1'))]],
    ['an action whose resource may be left out', [allow(['s3:GetObject', 's3:ListBucket'], ['arn:aws:s3:::b', sometimes('arn:aws:s3:::b/*')])]],
    ['an unknown service', [allow('newservice:DeleteThing')]],
    ['a key that may be absent', [allow('ec2:DescribeInstances', '*', when('StringEqualsIfExists', 'aws:ResourceTag/cluster'))]],
    ['global keys', [allow('ec2:DescribeInstances', '*', { StringEquals: { 'aws:PrincipalTag/team': 'a', 'AWS:requestedregion': 'us-east-1' } })]],
    ['a wildcard that takes in the type', [allow('logs:PutLogEvents', 'arn:aws:logs:*:*:/app/*')]],
    ['a key that AWS ties to no action', [allow('s3:GetObject', 'arn:aws:s3:::b/*', when('ArnEquals', 'lambda:SourceFunctionArn'))]],
    ['an HTTP task', [allow('states:InvokeHTTPEndpoint', '*', when('StringLike', 'states:HTTPEndpoint', 'https://example.com*'))]],
    ['a policy variable', [allow('s3:ListBucket', 'arn:aws:s3:::${aws:PrincipalTag/bucket}')]],
    ['a listing of an IAM path', [allow('iam:ListInstanceProfiles', iam('instance-profile/karpenter/*'))]],
    ['ARNs that AWS itself uses for listings', [allow('s3:ListAllMyBuckets', 'arn:aws:s3:::*'), allow('iam:ListRoles', iam('role/*'))]],
  ]);
});

describe('hidden dependencies', () => {
  const balancers = 'arn:aws:elasticloadbalancing:*:*:loadbalancer/prod-*';
  const reads = allow(['InternetGateways', 'SecurityGroups', 'Subnets', 'Vpcs'].map((name) => `ec2:Describe${name}`));
  const createVolume = allow('ec2:CreateVolume', ec2('volume/*'), AS_OURS);
  flags('MissingDependency', [
    ['a load balancer without the account\'s attributes', [allow('elasticloadbalancing:CreateLoadBalancer', balancers), reads]],
    ['the same through a wildcard', [allow('elasticloadbalancing:Create*', balancers), reads]],
    ['demanded tags without tagging', [createVolume]],
    ['tagging of another type', [createVolume, tag(OURS)]],
    ['tagging for another call', [createVolume, tagOnCreate('RunInstances')]],
  ]);
  passes([
    ['needs met by a wildcard', [allow('elasticloadbalancing:CreateLoadBalancer', balancers), allow('ec2:describe*')]],
    ['demanded tags with tagging', [createVolume, tagOnCreate('CreateVolume')]],
    ['a call that may go untagged', [allow('secretsmanager:CreateSecret', 'arn:aws:secretsmanager:*:*:secret:prod-*')]],
    ['calls that only a wildcard takes in', [allow('ec2:Associate*', ec2('instance/i-1'))]],
    ['calls that AWS\'s own roles make without the listed reads', [
      allow('elasticloadbalancing:RegisterTargets', '*', OURS),
      allow('elasticloadbalancing:CreateTargetGroup', 'arn:aws:elasticloadbalancing:us-west-2:111122223333:targetgroup/ours/*'),
    ]],
  ]);
});

flags('MalformedPolicy', [['a Sid with a space', [{ ...allow('s3:GetObject'), Sid: 'Read objects' }]]]);

describe('trust', () => {
  const ISSUER = 'oidc.eks.us-east-1.amazonaws.com/id/ABC';
  const SUBJECT = 'system:serviceaccount:kube-system:app';
  const web = (condition?: object, provider: unknown = iam(`oidc-provider/${ISSUER}`)) => trust({ Federated: provider }, 'sts:AssumeRoleWithWebIdentity', condition);
  const pods = (tags: object) => trust({ Service: 'pods.eks.amazonaws.com' }, ['sts:AssumeRole', 'sts:TagSession'], { StringEquals: tags });
  const namespace = { 'aws:RequestTag/kubernetes-namespace': 'kube-system' };
  const github = 'token.actions.githubusercontent.com';
  const UNPINNED = ['UnpinnedTrust'];
  const MALFORMED = ['MalformedTrustKey', 'UnpinnedTrust'];

  test.each<[string, object, string[]]>([
    ['a pinned service account', web(when('StringEquals', `${ISSUER}:sub`, SUBJECT)), []],
    ['a deploy-time provider', web(when('StringEquals', `${ISSUER}:sub`, SUBJECT), { Ref: 'Provider' }), []],
    ['a repository\'s branches', web(when('StringLike', `${github}:sub`, 'repo:org/name:*'), iam(`oidc-provider/${github}`)), []],
    ['an identity pool', web(when('StringEquals', 'cognito-identity.amazonaws.com:aud', 'pool'), 'cognito-identity.amazonaws.com'), []],
    ['no condition', web(), UNPINNED],
    ['the audience alone', web(when('StringEquals', `${ISSUER}:aud`, 'sts.amazonaws.com')), UNPINNED],
    ['a whole namespace', web(when('StringLike', `${ISSUER}:sub`, [SUBJECT, 'system:serviceaccount:ci:*'])), UNPINNED],
    ['a subject without a namespace', web(when('StringEquals', `${ISSUER}:sub`, 'system:serviceaccount:app')), UNPINNED],
    ['a pin that may be left out', web(sometimes(when('StringEquals', `${ISSUER}:sub`, SUBJECT))), UNPINNED],
    ['a subject that no pod has', web(when('StringEquals', `${ISSUER}:sub`, 'kube-system:app')), UNPINNED],
    ['a wildcard after a deploy-time value', web(when('StringLike', `${ISSUER}:sub`, { 'Fn::Sub': '${Namespace}:*' })), UNPINNED],
    ['a deploy-time subject', web(when('StringEquals', `${ISSUER}:sub`, { Ref: 'Subject' })), []],
    ...[`${ISSUER}/:sub`, `${ISSUER}::sub`, `${ISSUER}:subject`, `oidc-provider/${ISSUER}:sub`]
      .map((key): [string, object, string[]] => [`the key ${key}`, web(when('StringEquals', key, SUBJECT), { Ref: 'Provider' }), MALFORMED]),
    ['a negation', web(when('StringNotEquals', `${ISSUER}:sub`, SUBJECT)), UNPINNED],
    ['every repository', web(when('StringLike', `${github}:sub`, 'repo:*'), iam(`oidc-provider/${github}`)), UNPINNED],
    ['a key with a scheme', web(when('StringEquals', `https://${ISSUER}:sub`, SUBJECT), { Ref: 'Provider' }), MALFORMED],
    ['a key with the ARN', web(when('StringEquals', `${iam(`oidc-provider/${ISSUER}`)}:sub`, SUBJECT)), MALFORMED],
    ['another issuer\'s key', web(when('StringEquals', `${ISSUER}D:sub`, SUBJECT)), MALFORMED],
    ['a pinned pod', pods({ ...namespace, 'aws:RequestTag/kubernetes-service-account': 'app' }), []],
    ['any pod of a namespace', pods(namespace), UNPINNED],
    ['a misspelt session tag', pods({ ...namespace, 'aws:RequestTag/kubernetes-serviceaccount': 'app' }), MALFORMED],
    ['everyone', trust({ AWS: '*' }, 'sts:AssumeRole'), UNPINNED],
    ['everyone who uses TLS', trust('*', 'sts:AssumeRole', when('Bool', 'aws:SecureTransport', true)), UNPINNED],
    ['owners who start alike', web(when('StringLike', `${github}:sub`, 'repo:org*'), iam(`oidc-provider/${github}`)), UNPINNED],
    ['an owner\'s repositories', web(when('StringLike', `${github}:sub`, 'repo:org/*'), iam(`oidc-provider/${github}`)), []],
    ['the root of any account', trust({ AWS: 'arn:aws:iam::*:root' }), UNPINNED],
    ['everyone in one branch', trust({ AWS: sometimes('*', '111122223333') }), UNPINNED],
    ...[
      when('ArnLike', 'aws:PrincipalArn', 'arn:aws:iam::*:role/deploy'),
      when('StringEquals', 'aws:PrincipalTag/team'),
      when('StringEquals', 'aws:ResourceAccount', '111122223333'),
      when('StringEquals', 'sts:ExternalId'),
      when('IpAddress', 'aws:SourceIp', '0.0.0.0/0'),
      when('StringLike', 'aws:PrincipalOrgID', 'o-*'),
      when('StringEqualsIfExists', 'aws:PrincipalOrgID', 'o-1'),
      when('StringEquals', 'aws:PrincipalAccount', '${aws:PrincipalAccount}'),
    ].map((condition): [string, object, string[]] => [`everyone with ${JSON.stringify(condition)}`, trust('*', 'sts:AssumeRole', condition), UNPINNED]),
    ['roles of one account', trust('*', 'sts:AssumeRole', when('ArnLike', 'aws:PrincipalArn', iam('role/ci-*'))), []],
    ['a deploy-time account', trust('*', 'sts:AssumeRole', when('StringEquals', 'aws:PrincipalAccount', { Ref: 'Account' })), []],
    ['a misspelt kind of principal', trust({ Services: 'ec2.amazonaws.com' }, 'sts:AssumeRole'), ['MalformedPolicy']],
    ['an organization', trust({ AWS: '*' }, 'sts:AssumeRole', when('StringEquals', 'aws:PrincipalOrgID', 'o-1')), []],
    ['a misspelt action', trust({ Service: 'ec2.amazonaws.com' }, 'sts:AsumeRole'), ['UnknownAction']],
  ])('%s', (_, statement, expected) => expect(rulesFor([], statement)).toEqual(expected));
});
