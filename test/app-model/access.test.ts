import { allow, appOf, document, IAM, inline, policy, role } from './templates';
import { readTemplates } from '../../src/app-model/from-templates';
import { getAtt, importValue, IS_PROD, join, ref, resource, when } from '../template/functions';

const R = role({ RoleName: 'r' });
const OF_ROLE = { principalArn: `${IAM}role/r`, principal: expect.objectContaining({ path: 'S/R' }) };
const VIEW = 'arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy';

const manifest = (...objects: unknown[]) => resource('Custom::AWSCDK-EKS-KubernetesResource', { ClusterName: 'c', Manifest: JSON.stringify(objects) });
const binding = (kind: string, name: string) => (
  { kind: 'RoleBinding', metadata: { name: 'b', namespace: 'ops' }, roleRef: { kind, name }, subjects: [{ kind: 'ServiceAccount', name: 'a' }] }
);
const USE_SCC = { apiGroups: ['security.openshift.io'], resources: ['securitycontextconstraints'], resourceNames: ['anyuid'], verbs: ['use'] };
const SCC_USER = { kind: 'Role', metadata: { name: 'x', namespace: 'ops' }, rules: [USE_SCC] };

describe('access', () => {
  test.each<[string, object, object[]]>([
    [
      'an access entry',
      { X: resource('AWS::EKS::AccessEntry', { ClusterName: 'c', PrincipalArn: getAtt('R'), AccessPolicies: [{ PolicyArn: VIEW, AccessScope: { Type: 'namespace', Namespaces: ['a'] } }] }) },
      [{ kind: 'cluster-access', via: 'access entry', cluster: 'c', ...OF_ROLE, policies: [{ arn: VIEW, namespaces: ['a'] }], onlyIf: [] }],
    ],
    [
      'an access entry whose scope is not known',
      { X: resource('AWS::EKS::AccessEntry', { PrincipalArn: 'arn:x', AccessPolicies: [{ PolicyArn: VIEW, AccessScope: { Type: ref('Env'), Namespaces: ['a'] } }] }) },
      [{ principalArn: 'arn:x', policies: [{ namespaces: undefined }] }],
    ],
    ['a cluster\'s creator', { X: resource('AWS::EKS::Cluster', { Name: 'c' }) }, [{ via: 'cluster creator', cluster: 'c' }]],
    ['a cluster without one', { X: resource('AWS::EKS::Cluster', { AccessConfig: { BootstrapClusterCreatorAdminPermissions: false } }) }, []],
    [
      'aws-auth',
      { X: manifest({ kind: 'ConfigMap', metadata: { name: 'aws-auth' }, data: { mapRoles: JSON.stringify([{ rolearn: `${IAM}role/r`, groups: ['system:masters'] }]) } }) },
      [{ via: 'aws-auth', ...OF_ROLE, groups: ['system:masters'] }],
    ],
    [
      'a binding whose role another manifest defines',
      { X: manifest(binding('Role', 'x')), Y: manifest(SCC_USER) },
      [{ kind: 'rbac-binding', cluster: 'c', namespace: 'ops', subjects: ['ServiceAccount ops/a'], rules: [USE_SCC], sccs: ['anyuid'] }],
    ],
    ['a binding in a List', { X: manifest({ kind: 'List', items: [binding('ClusterRole', 'admin')] }) }, [{ role: 'ClusterRole admin', rules: undefined }]],
    [
      'an add-on\'s association under a condition',
      { X: resource('AWS::EKS::Addon', { AddonName: 'vpc-cni', ClusterName: 'c', PodIdentityAssociations: [when('IsProd', { RoleArn: getAtt('R'), ServiceAccount: 'aws-node' })] }) },
      [{ kind: 'pod-identity', namespace: 'add-on vpc-cni', serviceAccount: 'aws-node', ...OF_ROLE, onlyIf: [IS_PROD] }],
    ],
    [
      'an association\'s session policy, whatever its white space',
      { X: resource('AWS::EKS::PodIdentityAssociation', { ClusterName: 'c', RoleArn: getAtt('R'), Policy: '{ "Statement": [] }' }) },
      [{ kind: 'pod-identity', sessionPolicy: '{"Statement":[]}' }],
    ],
    [
      'an add-on that runs as a role',
      { X: resource('AWS::EKS::Addon', { ServiceAccountRoleArn: getAtt('R') }) },
      [{ kind: 'role-use', property: 'ServiceAccountRoleArn', ...OF_ROLE }],
    ],
    [
      'a key and a password, but no key that is off',
      {
        U: resource('AWS::IAM::User', { LoginProfile: {} }),
        On: resource('AWS::IAM::AccessKey', { UserName: 'outside' }),
        Off: resource('AWS::IAM::AccessKey', { UserName: ref('U'), Status: 'Inactive' }),
      },
      [{ kind: 'access-key', principalArn: `${IAM}user/outside` }, { kind: 'password', path: 'S/U' }],
    ],
    [
      'an OIDC provider',
      { X: resource('AWS::IAM::OIDCProvider', { Url: 'https://a', ClientIdList: ['sts'] }) },
      [{ kind: 'identity-provider', arn: '<S/X>', issuer: 'https://a', audiences: ['sts'] }],
    ],
    ['a function', { X: resource('AWS::Lambda::Function', { Role: getAtt('R') }) }, [{ kind: 'role-use', property: 'Role', ...OF_ROLE }]],
    ['a type that no table lists', { X: resource('AWS::New::Thing', { Jobs: [{ ExecutionRoleArn: `${IAM}role/r`, UserRole: 'viewer' }] }) }, [{ property: 'Jobs.ExecutionRoleArn' }]],
    [
      'a launch template, through its profile',
      {
        P: resource('AWS::IAM::InstanceProfile', { Roles: [ref('R')] }),
        X: resource('AWS::EC2::LaunchTemplate', { LaunchTemplateData: { IamInstanceProfile: { Arn: getAtt('P') } } }),
      },
      [{ kind: 'instance-profile', ...OF_ROLE }, { kind: 'role-use', path: 'S/X', ...OF_ROLE }],
    ],
  ])('%s', (_, resources, expected) => {
    expect(appOf({ S: { R, ...resources } }).access).toMatchObject(expected);
  });
});

describe('resource policies', () => {
  const OPEN = document({ ...allow('a:A'), Principal: '*' });
  const ANYONE = { principals: [{ type: 'AWS', id: '*' }] };

  test.each<[string, object, string[], object]>([
    ['a bucket policy', resource('AWS::S3::BucketPolicy', { Bucket: 'b', PolicyDocument: OPEN }), ['b'], ANYONE],
    ['a key policy', resource('AWS::KMS::Key', { KeyPolicy: OPEN }), ['<S/X>'], ANYONE],
    ['a policy deep in a table', resource('AWS::DynamoDB::GlobalTable', { Replicas: [{ ResourcePolicy: { PolicyDocument: OPEN } }] }), ['<S/X>'], ANYONE],
    ['JSON text', resource('AWS::Logs::Destination', { DestinationPolicy: join(JSON.stringify(OPEN)) }), ['<S/X>'], ANYONE],
    ['one under a condition', resource('AWS::ECR::Repository', { RepositoryPolicyText: when('IsProd', OPEN) }), ['<S/X>'], { onlyIf: [IS_PROD] }],
    [
      'a function\'s permission',
      resource('AWS::Lambda::Permission', { FunctionName: 'f', Action: 'lambda:InvokeFunction', Principal: 's3.amazonaws.com', SourceAccount: '1' }),
      ['f'],
      { principals: [{ type: 'Service', id: 's3.amazonaws.com' }], conditions: [{ key: 'aws:SourceAccount', values: ['1'] }] },
    ],
  ])('%s', (_, X, targets, statement) => {
    expect(appOf({ S: { X } }).policies).toMatchObject([{ kind: 'resource', targets, statements: [statement] }]);
  });

  test('a firewall\'s Statement and a listener\'s SslPolicy are none', () => {
    const X = resource('AWS::WAFv2::WebACL', { Rules: [{ Statement: {} }], SslPolicy: ref('Env') });
    expect(appOf({ S: { X } }).policies).toEqual([]);
  });
});

describe('what was not read', () => {
  test.each<[string, object, RegExp]>([
    ['a policy from outside', role({ ManagedPolicyArns: [`${IAM}policy/x`] }), /policy arn:\S+policy\/x, which the app does not define/],
    ['an AWS policy that the table lacks', role({ ManagedPolicyArns: ['arn:aws:iam::aws:policy/X'] }), /not in the table/],
    ['a boundary from outside', role({ PermissionsBoundary: `${IAM}policy/x` }), /the boundary/],
    ['an imported role', policy(allow('a:A'), { Roles: ['x'] }), /trust and other policies of the role x/],
    ['a group from outside', resource('AWS::IAM::User', { Groups: ['x'] }), /other policies of the group x/],
    ['a parameter', role(inline(allow('a:A', ref('Env')))), /parameter <S\/Env>/],
    ['a parameter in a condition', role(inline(when('IsProd', allow('a:A')))), /parameter <S\/Env>/],
    ['a parameter that names a policy', role({ ManagedPolicyArns: [ref('Env')] }), /parameter <S\/Env>/],
    ['a parameter that names a holder', policy(allow('a:A'), { Roles: [ref('Env')] }), /parameter <S\/Env>/],
    ['a parameter that decides on a boundary', role({ PermissionsBoundary: when('IsProd', `${IAM}policy/x`) }), /parameter <S\/Env>/],
    ['an import', role(inline(allow(importValue('x')))), /<Import:x>, which no stack/],
    ['a dynamic reference', role(inline(allow('{{resolve:ssm:x}}'))), /dynamic reference/],
    ['a key policy in a parameter', resource('AWS::KMS::Key', { KeyPolicy: ref('Env') }), /statements in <S\/Env>/],
    ['a Helm chart', resource('Custom::AWSCDK-EKS-HelmChart'), /Helm chart/],
    ['a custom resource', resource('Custom::AWS'), /custom resource/],
    ['a nested stack from elsewhere', resource('AWS::CloudFormation::Stack'), /nested stack/],
    ['a permission set', resource('AWS::SSO::PermissionSet'), /Identity Center/],
    ['a public ACL', resource('AWS::S3::Bucket', { AccessControl: 'PublicRead' }), /ACL/],
    ['an included snippet', role({ 'Fn::Transform': { Name: 'AWS::Include' } }), /Fn::Transform/],
    ['a manifest in a parameter', resource('Custom::AWSCDK-EKS-KubernetesResource', { Manifest: ref('Env') }), /manifest that is known only/],
    ['a role that is bound elsewhere', manifest(SCC_USER), /Role x, whose bindings/],
    ['aws-auth in YAML', manifest({ kind: 'ConfigMap', metadata: { name: 'aws-auth' }, data: { mapRoles: '- rolearn: x' } }), /aws-auth/],
  ])('%s', (_, X, what) => {
    expect(appOf({ S: { X } }).unread.map((entry) => entry.what)).toContainEqual(expect.stringMatching(what));
  });

  test('nothing, in an app that spells everything out', () => {
    const Bucket = resource('AWS::S3::Bucket');
    const X = role({ ...inline(allow('s3:GetObject', getAtt('Bucket'))), ManagedPolicyArns: ['arn:aws:iam::aws:policy/AdministratorAccess'] });
    expect(appOf({ S: { X, Bucket, Delete: resource('Custom::S3AutoDeleteObjects') } }, {}).unread).toEqual([]);
  });

  test('transforms, loops, and a template that could not be rendered', () => {
    const { unread } = readTemplates({ S: { Transform: ['AWS::LanguageExtensions', 'Macro'], Resources: { 'Fn::ForEach::Roles': [] } }, T: undefined });
    expect(unread.map(({ what }) => what)).toEqual([/transform Macro/, /Fn::ForEach::Roles/, /not be rendered/].map((what) => expect.stringMatching(what)));
  });

  test('a parameter\'s fingerprint follows its default, and not its description', () => {
    const fingerprint = (P: object) => readTemplates({ S: { Parameters: { P }, Resources: { X: role(inline(allow(ref('P')))) } } }).unread[0].fingerprint;
    expect(fingerprint({ Default: 'a' })).toBe(fingerprint({ Default: 'a', Description: 'b' }));
    expect(fingerprint({ Default: 'a' })).not.toBe(fingerprint({ Default: '*' }));
  });
});
