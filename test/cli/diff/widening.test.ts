import { appOf, aws, compare, document, EC2, IAM, ifProd, inline, managed, resource, role, template, trusting } from './templates';
import { readTemplates } from '../../../src/app-model/from-templates';
import { compareApps } from '../../../src/cli/diff/compare';
import { ACCOUNT, allow, deny, when } from '../../policy/support';

const GET = 's3:GetObject';
const [A, B] = ['arn:aws:s3:::a/*', 'arn:aws:s3:::b/*'];
const read = allow(GET, A);
const R = (...given: Parameters<typeof role>) => ({ R: role(...given) });
const trustOf = (...statements: unknown[]) => R([], { AssumeRolePolicyDocument: document(...statements) });
const fenced = (...statements: unknown[]) => ({ ...R([allow('s3:*')], { PermissionsBoundary: { Ref: 'Fence' } }), Fence: managed(statements) });
const FENCE = `${IAM}:policy/fence`;
const user = (more: object = {}) => resource('AWS::IAM::User', more);
const key = (more: object = {}) => resource('AWS::IAM::AccessKey', { UserName: { Ref: 'U' }, ...more });
const bucketPolicy = (...statements: object[]) => ({
  Bucket: resource('AWS::S3::Bucket', { BucketName: 'a' }),
  ...statements.length > 0 && { P: resource('AWS::S3::BucketPolicy', { Bucket: { Ref: 'Bucket' }, PolicyDocument: document(...statements) }) },
});
const entry = (more: object, name = 'interns') => ({ E: resource('AWS::EKS::AccessEntry', { ClusterName: 'prod', PrincipalArn: `${IAM}:role/${name}`, ...more }) });
const access = (name: string, ...Namespaces: string[]) => entry({
  AccessPolicies: [{
    PolicyArn: `arn:aws:eks::aws:cluster-access-policy/AmazonEKS${name}Policy`,
    AccessScope: Namespaces.length > 0 ? { Type: 'namespace', Namespaces } : { Type: 'cluster' },
  }],
});
const association = (ServiceAccount: string, Policy?: string) => resource('AWS::EKS::PodIdentityAssociation', { ClusterName: 'prod', Namespace: 'ops', ServiceAccount, Policy, RoleArn: { 'Fn::GetAtt': ['R', 'Arn'] } });
const provider = (...ClientIdList: string[]) => ({ O: resource('AWS::IAM::OIDCProvider', { Url: 'https://oidc.example.com', ClientIdList }) });
const manifest = (...objects: object[]) => ({ M: resource('Custom::AWSCDK-EKS-KubernetesResource', { ClusterName: 'prod', Manifest: JSON.stringify(objects) }) });
const binding = (name: string, namespace?: string, subjects = ['ci']) => ({
  kind: namespace ? 'RoleBinding' : 'ClusterRoleBinding',
  metadata: { name: 'b', namespace },
  roleRef: { kind: 'ClusterRole', name },
  subjects: subjects.map((subject) => ({ kind: 'ServiceAccount', namespace: 'ops', name: subject })),
});
const rule = (more: object = {}) => manifest(
  { kind: 'ClusterRole', metadata: { name: 'own' }, rules: [{ apiGroups: [''], resources: ['secrets'], verbs: ['get'], ...more }] }, binding('own', 'ops'),
);
const lambda = resource('AWS::Lambda::Function', { Role: { 'Fn::GetAtt': ['R', 'Arn'] } });
const permission = (more: object) => ({ P: resource('AWS::Lambda::Permission', { FunctionName: 'f', Action: 'lambda:InvokeFunction', Principal: 's3.amazonaws.com', ...more }) });
const onImported = (name: string, ...statements: object[]) => ({ P: managed(statements, { Roles: [name] }) });
const group = (statement: object) => ({ G: resource('AWS::IAM::Group', inline(statement)), U: user({ Groups: [{ Ref: 'G' }], ...inline(allow('*')) }) });
const named = (statement: object) => ({ ...R([allow('*')], { ManagedPolicyArns: [{ Ref: 'P' }] }), P: managed([statement], { ManagedPolicyName: 'team' }) });
const mapped = (prod: string) => ({ Mappings: { M: { dev: { r: '*' }, prod: { r: prod } } }, ...R([allow(GET, { 'Fn::FindInMap': ['M', { Ref: 'Env' }, 'r'] })]) });
const guard = (more: object) => ({ ...R([allow('*')]), Guard: { ...managed([deny('iam:*')], { Roles: [{ Ref: 'R' }] }), ...more } });
const byTag = (...Tags: object[]) => R([read, allow(GET, 'arn:aws:s3:::${aws:PrincipalTag/team}/*')], { Tags });
const Bucket = resource('AWS::S3::Bucket');

const verdictOf = ({ widened, identities }: ReturnType<typeof compare>) => (widened ? 'wider' : identities.length > 0 ? 'narrower' : 'same');
const bothWays = (first: object, second: object) => [compare(first, second), compare(second, first)].map(verdictOf);

test.each<[string, object, object]>([
  ['another action', R([read]), R([read, allow('s3:PutObject', A)])],
  ['a condition less', R([allow(GET, A, when('StringEquals', 'aws:PrincipalTag/team', 'x'))]), R([read])],
  ['a resource from another app', R([read]), R([allow(GET, [A, { 'Fn::ImportValue': 'Bucket' }])])],
  ['every bucket for one of the app', { Bucket, ...R([allow('s3:ListBucket', { 'Fn::GetAtt': ['Bucket', 'Arn'] })]) }, { Bucket, ...R([allow('s3:ListBucket', 'arn:aws:s3:::*')]) }],
  ['* for a parameter', R([allow(GET, { Ref: 'Env' })]), R([allow(GET)])],
  ['a Deny less', R([read, deny(GET, A)]), R([read])],
  ['a smaller Deny', R([allow('s3:*'), deny('s3:Delete*')]), R([allow('s3:*'), deny('s3:DeleteBucket')])],
  ['a Deny less that guarded against other policies', R([read, deny('kms:*')]), R([read])],
  ['a Deny under Fn::If', R([allow('*'), deny('iam:*')]), R([allow('*'), ifProd(deny('iam:*'))])],
  ['a Deny under a Condition', guard({}), guard({ Condition: 'IsProd' })],
  ['an Allow out of Fn::If', R([ifProd(read)]), R([read])],
  ['one entry of a mapping', mapped(A), mapped('*')],
  ['a principal more', trustOf(trusting(EC2)), trustOf(trusting({ Service: [EC2.Service, 'lambda.amazonaws.com'] }))],
  ['an account for its role', trustOf(trusting({ AWS: `${IAM}:role/a` })), trustOf(trusting({ AWS: ACCOUNT }))],
  ['a Deny less in a trust policy', trustOf(trusting('*'), trusting('*', when('StringNotEquals', 'aws:PrincipalOrgID', 'o-a'), 'Deny')), trustOf(trusting('*'))],
  ['an AWS managed policy', R([read]), R([read], aws('AdministratorAccess'))],
  ['a wider AWS managed policy', R([], aws('AmazonS3ReadOnlyAccess')), R([], aws('AmazonS3FullAccess'))],
  ['AdministratorAccess for an unknown policy', R([], aws('NotInTheTable')), R([], aws('AdministratorAccess'))],
  ['a policy from outside', R([read]), R([read], { ManagedPolicyArns: [FENCE] })],
  ['a group from outside', { U: user() }, { U: user({ Groups: ['admins'] }) }],
  ['no boundary', R([read], { PermissionsBoundary: FENCE }), R([read])],
  ['a boundary under Fn::If', R([read], { PermissionsBoundary: FENCE }), R([read], { PermissionsBoundary: ifProd(FENCE) })],
  ['a wider boundary', fenced(read), fenced(allow('s3:*'))],
  ['a Deny less in the boundary', fenced(allow('*'), deny('s3:Delete*')), fenced(allow('*'))],
  ['a wider AWS policy as the boundary', ...['ReadOnlyAccess', 'AdministratorAccess'].map((name) => R([read], { PermissionsBoundary: aws(name).ManagedPolicyArns[0] })) as [object, object]],
  ['a new role', {}, R([read, deny('iam:*')], { PermissionsBoundary: FENCE })],
  ['a new user', {}, { U: user() }],
  ['a role out of its Condition', { R: { ...role([read]), Condition: 'IsProd' } }, R([read])],
  ['a policy that nobody in the app holds', { P: managed([read]) }, { P: managed([allow('*')]) }],
  ['an access key', { U: user() }, { U: user(), K: key() }],
  ['a second key', { U: user(), K: key() }, { U: user(), K: key(), L: key() }],
  ['an active key', { U: user(), K: key({ Status: 'Inactive' }) }, { U: user(), K: key() }],
  ['a key of a user from outside', {}, { K: key({ UserName: 'admin' }) }],
  ['a password', { U: user() }, { U: user({ LoginProfile: { Password: 'x' } }) }],
  ['an instance profile', R(), { ...R(), I: resource('AWS::IAM::InstanceProfile', { Roles: [{ Ref: 'R' }] }) }],
  ['a function that runs as the role', R(), { ...R(), F: lambda }],
  ['an association\'s session policy goes', { ...R(), A: association('a', '{"Statement":[]}') }, { ...R(), A: association('a') }],
  ['a Pod Identity association', { ...R(), A: association('a') }, { ...R(), A: association('a'), B: association('b') }],
  ['an OIDC provider', {}, provider()],
  ['an audience', provider('a'), provider('a', 'b')],
  ['an access entry', {}, entry({})],
  ['a Kubernetes group', entry({}), entry({ KubernetesGroups: ['ops'] })],
  ['a higher access policy', access('View'), access('Edit')],
  ['the highest', access('Admin', 'a'), access('ClusterAdmin')],
  ['reading secrets too', access('View'), access('AdminView')],
  ['more namespaces', access('Edit', 'dev-a'), access('Edit', 'dev-*')],
  ['the cluster for every namespace', access('ClusterAdmin', '*'), access('ClusterAdmin')],
  ['an aws-auth mapping', ...[[], ['system:masters']].map((groups) => manifest({ kind: 'ConfigMap', metadata: { name: 'aws-auth' }, data: { mapRoles: JSON.stringify([{ rolearn: `${IAM}:role/a`, groups }]) } })) as [object, object]],
  ['a subject more', manifest(binding('edit')), manifest(binding('edit', undefined, ['ci', 'default']))],
  ['a binding out of its namespace', manifest(binding('edit', 'ops')), manifest(binding('edit'))],
  ['a verb more', rule(), rule({ verbs: ['get', 'list'] })],
  ['every name for one that looks like a wildcard', rule({ resourceNames: ['*'] }), rule()],
  ['a built-in role for a rule of it', rule(), manifest(binding('admin', 'ops'))],
  ['cluster-admin for a role from outside', manifest(binding('monitoring')), manifest(binding('cluster-admin'))],
  ['the privileged SCC', manifest(binding('system:openshift:scc:anyuid', 'ops')), manifest(binding('system:openshift:scc:privileged', 'ops'))],
  ['a bucket for everyone', bucketPolicy({ ...read, Principal: { AWS: ACCOUNT } }), bucketPolicy({ ...read, Principal: '*' })],
  ['a bucket policy less that denied', bucketPolicy({ ...deny('s3:*', A), Principal: '*' }), bucketPolicy()],
  ['no policy on a VPC endpoint', ...[{ PolicyDocument: document({ ...read, Principal: '*' }) }, {}].map((more) => ({ E: resource('AWS::EC2::VPCEndpoint', more) })) as [object, object]],
  ['a tag that a policy reads', byTag(), byTag({ Key: 'Team', Value: 'ops' })],
  ['a function for every bucket', permission({ SourceArn: 'arn:aws:s3:::a' }), permission({})],
])('%s is wider, and going back is not', (_, narrow, wide) => {
  expect(bothWays(narrow, wide)).toEqual(['wider', 'narrower']);
});

test.each<[string, object, object]>([
  ['a group whose member is an administrator', group(read), group(allow('*'))],
  ['an imported one', ...[{}, { P: managed([read], { Groups: ['ops'] }) }].map((more) => ({ U: user({ Groups: ['ops'], ...inline(allow('*')) }), ...more })) as [object, object]],
  ['a named policy whose holder is one', named(read), named(allow('*'))],
])('%s may have others outside the app', (_, narrow, wide) => {
  expect(bothWays(narrow, wide)).toEqual(['wider', 'same']);
});

test.each<[string, object, object]>([
  ['an Allow with a Deny on an imported role', onImported('app', read, deny(GET, 'arn:aws:s3:::a/x')), {}],
  ['another imported role', onImported('ebs-only', read), onImported('all-nodes', read)],
  ['another boundary from outside', R([read], { PermissionsBoundary: FENCE }), R([read], { PermissionsBoundary: `${FENCE}2` })],
  ['another principal of an access entry', entry({}, 'a'), entry({}, 'b')],
  ['the other branch of Fn::If', R([ifProd(read)]), R([ifProd({ Ref: 'AWS::NoValue' }, read)])],
  ['another default of a parameter', ...[A, B].map((Default) => ({ Parameters: { Target: { Type: 'String', Default } }, ...R([allow(GET, { Ref: 'Target' })]) })) as [object, object]],
  ['another value in the Parameter Store entry behind a parameter', ...[A, B].map((Value) => ({
    Parameters: { Target: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/target' } },
    Stored: resource('AWS::SSM::Parameter', { Name: '/target', Value }),
    ...R([allow(GET, { Ref: 'Target' })]),
  })) as [object, object]],
  ['other conditions from a parameter', ...['X', 'Y'].map((Ref) => ({ Parameters: { [Ref]: { Type: 'String' } }, ...R([allow(GET, A, { Ref })]) })) as [object, object]],
  ['another rule of a role that is bound elsewhere', ...['get', '*'].map((verb) => manifest({ kind: 'ClusterRole', metadata: { name: 'own' }, rules: [{ verbs: [verb] }] })) as [object, object]],
  ['another public ACL', ...['PublicRead', 'PublicReadWrite'].map((AccessControl) => ({ B: resource('AWS::S3::Bucket', { AccessControl }) })) as [object, object]],
  ['other statements from a parameter', ...['X', 'Y'].map((Ref) => ({ Parameters: { [Ref]: { Type: 'String' } }, ...R([{ Ref }]) })) as [object, object]],
])('%s is wider both ways', (_, first, second) => {
  expect(bothWays(first, second)).toEqual(['wider', 'wider']);
});

test.each<[string, object, object]>([
  ['an Allow that goes with its Deny', R([allow('s3:*'), deny('s3:DeleteBucket')]), R()],
  ['or with one that lists more', R([allow('s3:*'), deny(['iam:*', 's3:DeleteBucket'])]), R()],
  ['a Deny that shrinks with its Allow', R([allow('s3:*', [A, B]), deny('s3:Delete*', [A, B])]), R([allow('s3:*', A), deny('s3:Delete*', A)])],
  ['a condition of the Allow for a Deny', R([read, deny(GET, '*', when('StringNotEquals', 'aws:PrincipalTag/team', 'x'))]), R([allow(GET, A, when('StringEquals', 'aws:PrincipalTag/team', 'x'))])],
  ['an Allow that a Deny holds back', R([deny('iam:*')]), R([deny('iam:*'), allow('iam:PassRole')])],
  ['an Allow that the boundary holds back', { ...fenced(read), ...R([read], { PermissionsBoundary: { Ref: 'Fence' } }) }, fenced(read)],
  ['a new boundary that the app defines', R([allow('s3:*')]), fenced(allow('*'))],
  ['a bucket that goes with its Deny', bucketPolicy({ ...deny('s3:*', A), Principal: '*' }), {}],
  ['a part of an AWS managed policy', R([], aws('AmazonS3ReadOnlyAccess')), R([read])],
])('%s is no widening', (_, before, after) => {
  expect(verdictOf(compare(before, after))).toBe('narrower');
});

test.each<[string, object, object]>([
  ['moving a statement to a managed policy', R([read]), { ...R(), P: managed([read], { Roles: [{ Ref: 'R' }] }) }],
  ['copying an AWS managed policy', R([], aws('AdministratorAccess')), R([allow('*')])],
  ['an account as its root', trustOf(trusting({ AWS: ACCOUNT })), trustOf(trusting({ AWS: `${IAM}:root` }))],
  ['a tag that no policy reads', byTag(), byTag({ Key: 'cost', Value: '1' })],
  ['rotating a key', { U: user(), K: key({ Serial: 1 }) }, { U: user(), L: key({ Serial: 2 }) }],
  ['another ID for a named role', R([read], { RoleName: 'app' }), { S: role([read], { RoleName: 'app' }) }],
  ['a Deny that stays under its Condition', guard({ Condition: 'IsProd' }), guard({ Condition: 'IsProd' })],
])('%s is no change', (_, first, second) => {
  expect(bothWays(first, second)).toEqual(['same', 'same']);
});

test('a bucket that gets its first policy is changed, not added', () => {
  expect(compare(bucketPolicy(), bucketPolicy({ ...read, Principal: '*' })).identities)
    .toMatchObject([{ kind: 'resource', path: 'Iam/Bucket', status: 'changed', gained: [{ kind: 'resource-policy', principals: ['*'] }] }]);
});

test('a role in another account is a new one', () => {
  const [before, after] = [ACCOUNT, '444455556666'].map((account) => readTemplates({ Iam: template(R([read])) }, { account }));
  expect(verdictOf(compareApps(before, after))).toBe('wider');
});

test('a policy that moves to another stack is no change', () => {
  const holder = R([], { RoleName: 'app' });
  expect(verdictOf(compareApps(appOf({ Iam: { ...holder, ...onImported('app', read) } }), appOf({ Iam: holder, Grants: onImported('app', read) })))).toBe('same');
});
