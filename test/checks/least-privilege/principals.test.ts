import { leastPrivilegePack } from '../../../src/checks/least-privilege/pack';
import { allow, deny, documentOf, sometimes, trust, when } from '../statements';
import { awsPolicies, findingsIn, findingsInApp, placesOf, resource, role, rulesOf } from '../templates';

const iam = (name: string) => `arn:aws:iam::111122223333:${name}`;
const arnOf = (logicalId: string) => ({ 'Fn::GetAtt': [logicalId, 'Arn'] });
const managed = (statements: object[], properties = {}, condition?: string) => (
  resource('IAM::ManagedPolicy', { PolicyDocument: documentOf(...statements), ...properties }, condition)
);
const ADMIN = awsPolicies('AdministratorAccess');
const BOUNDED = { PermissionsBoundary: { Ref: 'Limit' } };
const READS = managed([allow('s3:GetObject', 'arn:aws:s3:::b/*')]);

describe('Administrator', () => {
  test.each<[string, object]>([
    ['AdministratorAccess', { R: role([], ADMIN) }],
    ['IAMFullAccess', { R: role([], awsPolicies('IAMFullAccess')) }],
    ['PowerUserAccess', { R: role([], awsPolicies('PowerUserAccess')) }],
    ['a policy that it may have', { R: role([], { ManagedPolicyArns: sometimes(ADMIN.ManagedPolicyArns) }) }],
    ['everything', { R: role([allow('*')]) }],
    ['everything but one service', { R: role([{ Effect: 'Allow', NotAction: 's3:*', Resource: '*' }]) }],
    ['a Deny that leaves it IAM', { R: role([deny('s3:*')], ADMIN) }],
    ['a Deny that may be left out', { R: role([sometimes(deny('*'))], ADMIN) }],
    ['a boundary that may be left out', { R: role([], { ...ADMIN, PermissionsBoundary: sometimes({ Ref: 'Limit' }) }), Limit: READS }],
    ['a boundary that allows everything', { R: role([], { ...ADMIN, ...BOUNDED }), Limit: managed([allow('*')]) }],
    ['a boundary that the app does not define', { R: role([], { ...ADMIN, PermissionsBoundary: iam('policy/company') }) }],
    ['a user', { R: resource('IAM::User', ADMIN) }],
    ['an imported role', { R: resource('IAM::Policy', { Roles: ['old'], PolicyDocument: documentOf(allow('iam:*')) }) }],
  ])('warns of %s', (_, resources) => expect(placesOf('Administrator', findingsIn(resources))).toEqual(['R?']));

  test('warns of a group and its members', () => {
    const findings = findingsIn({ G: resource('IAM::Group', ADMIN), U: resource('IAM::User', { Groups: [{ Ref: 'G' }] }) });
    expect(placesOf('Administrator', findings)).toEqual(['G?', 'U?']);
  });

  test.each<[string, object]>([
    ['a narrow boundary', { R: role([allow('*')], { ...ADMIN, ...BOUNDED }), Limit: READS }],
    ['a Deny of everything', { R: role([deny('*')], ADMIN) }],
    ['AdministratorAccess as a boundary', { R: role([], { PermissionsBoundary: ADMIN.ManagedPolicyArns[0] }) }],
  ])('nothing is wrong with %s', (_, resources) => expect(rulesOf(findingsIn(resources))).toEqual([]));

  test('has another ID once others may assume the role', () => {
    const idWith = (account: string) => findingsIn({ R: role([], ADMIN, trust({ AWS: account })) })[0].id;
    expect(idWith('111122223333')).not.toBe(idWith('999999999999'));
  });
});

describe('AdministratorRoute', () => {
  const admin = (trusted: object, properties = {}) => role([], { ...ADMIN, ...properties }, trust(trusted));
  const LAMBDA = { Service: 'lambda.amazonaws.com' };
  const HOSTS = {
    Admin: admin({ Service: ['lambda.amazonaws.com', 'ec2.amazonaws.com'] }, { Path: '/ops/' }),
    Open: admin({ AWS: iam('root') }, { RoleName: 'open' }),
    Federated: role([], ADMIN, trust({ Federated: iam('saml-provider/sso') }, 'sts:AssumeRoleWithSAML')),
    Root: resource('IAM::User', { ...ADMIN, UserName: 'root' }),
    Admins: resource('IAM::Group', ADMIN),
    Harmless: role([], {}, trust(LAMBDA)),
    Function: resource('Lambda::Function', { Role: arnOf('Admin'), FunctionName: 'deploy' }),
    Other: resource('Lambda::Function', { Role: arnOf('Harmless') }),
    Build: resource('CodeBuild::Project', { ServiceRole: arnOf('Admin') }),
    Job: resource('Batch::JobDefinition', { JobDefinitionName: 'nightly', ContainerProperties: { JobRoleArn: arnOf('Admin') } }),
    Task: resource('ECS::TaskDefinition', { TaskRoleArn: arnOf('Admin') }),
    Service: resource('ECS::Service', { TaskDefinition: { Ref: 'Task' }, Cluster: 'prod' }),
    Profile: resource('IAM::InstanceProfile', { Roles: [{ Ref: 'Admin' }] }),
    Bastion: resource('EC2::Instance', { IamInstanceProfile: { Ref: 'Profile' }, Tags: [{ Key: 'team', Value: 'ops' }] }),
  };
  const routesOf = (...statements: object[]) => placesOf('AdministratorRoute', findingsIn({ ...HOSTS, R: role(statements) }));
  const commandsFor = (team: string) => allow('ssm:SendCommand', 'arn:aws:ec2:*:*:instance/*', when('StringEquals', 'ssm:resourceTag/team', team));

  test.each<[string, object]>([
    ['its keys', allow('iam:CreateAccessKey', iam('user/root'))],
    ['its SAML provider', allow('iam:UpdateSAMLProvider', iam('saml-provider/sso'))],
    ['its password', allow('iam:*LoginProfile', arnOf('Root'))],
    ['its group', allow('iam:AddUserToGroup', arnOf('Admins'))],
    ['its trust', allow('iam:UpdateAssumeRolePolicy', arnOf('Admin'))],
    ['assuming it', allow('sts:AssumeRole', iam('role/op*n'))],
    ['passing it', allow('iam:PassRole', arnOf('Admin'))],
    ['passing its path', allow('iam:PassRole', iam('role/ops/*'), when('StringEquals', 'iam:PassedToService', 'ec2.amazonaws.com'))],
    ['its function, by reference', allow('lambda:UpdateFunctionCode', arnOf('Function'))],
    ['its function, by prefix', allow('lambda:Update*', 'arn:aws:lambda:us-east-1:111122223333:function:dep*')],
    ['its task', allow('ecs:ExecuteCommand', 'arn:aws:ecs:*:*:task/prod/*')],
    ['its batch job', allow('batch:SubmitJob', 'arn:aws:batch:*:*:job-definition/nightly:*')],
    ['its build', allow('codebuild:StartBuild', arnOf('Build'))],
    ['its instance', allow('ssm:StartSession', { 'Fn::Sub': 'arn:aws:ec2:${AWS::Region}:${AWS::AccountId}:instance/${Bastion}' })],
    ['its instance, by tag', commandsFor('ops')],
  ])('warns of %s', (_, statement) => expect(routesOf(statement)).toEqual(['R?']));

  test.each<[string, object[]]>([
    ['another role', [allow(['iam:PassRole', 'iam:UpdateAssumeRolePolicy'], arnOf('Harmless'))]],
    ['a namesake in another account', [allow('sts:AssumeRole', 'arn:aws:iam::999999999999:role/open')]],
    ['assuming a role that trusts only services', [allow('sts:AssumeRole', arnOf('Admin'))]],
    ['passing it to a service that it does not trust', [allow('iam:PassRole', arnOf('Admin'), when('StringEquals', 'iam:PassedToService', 'glue.amazonaws.com'))]],
    ['passing roles, except that one', [allow('iam:PassRole', iam('role/ops/*')), deny('iam:PassRole', arnOf('Admin'))]],
    ['another cluster\'s tasks', [allow('ecs:ExecuteCommand', 'arn:aws:ecs:*:*:task/dev/*')]],
    ['another function', [allow('lambda:UpdateFunctionCode', arnOf('Other'))]],
    ['invoking its function', [allow('lambda:InvokeFunction', arnOf('Function'))]],
    ['instances with another tag', [commandsFor('web')]],
  ])('passes %s', (_, statements) => expect(routesOf(...statements)).toEqual([]));

  test('warns of an administrator\'s access key, and of trust that needs no permission', () => {
    const findings = findingsIn({ ...HOSTS, Key: resource('IAM::AccessKey', { UserName: { Ref: 'Root' } }), Deploy: admin({ AWS: arnOf('Harmless') }) });
    expect(placesOf('AdministratorRoute', findings)).toEqual(['Deploy?', 'Key?']);
  });

  test.each<[string, object, object[], string[]]>([
    ['its session', trust({ AWS: 'arn:aws:sts::111122223333:assumed-role/r/ci' }), [], ['Admin?']],
    ['its ARN beside *', trust('*', undefined, when('ArnLike', 'aws:PrincipalArn', iam('role/r*'))), [], ['Admin?']],
    ['its ARN beside the account', trust({ AWS: iam('root') }, undefined, when('ArnEquals', 'aws:PrincipalArn', arnOf('R'))), [allow('sts:AssumeRole')], ['R?']],
    ['another ARN', trust({ AWS: iam('root') }, undefined, when('ArnEquals', 'aws:PrincipalArn', iam('role/x'))), [allow('sts:AssumeRole')], []],
  ])('reads trust in %s', (_, trusted, statements, expected) => {
    expect(placesOf('AdministratorRoute', findingsIn({ Admin: role([], ADMIN, trusted), R: role(statements, { RoleName: 'r' }) }))).toEqual(expected);
  });

  test('warns of joining a group that has a route', () => {
    const G = resource('IAM::Group', { Policies: [{ PolicyDocument: documentOf(allow('sts:AssumeRole', arnOf('Open'))) }] });
    const others = { G, U: resource('IAM::User', { Groups: [{ Ref: 'G' }] }), R: role([allow('iam:AddUserToGroup', arnOf('G'))]) };
    expect(placesOf('AdministratorRoute', findingsIn({ ...HOSTS, ...others }))).toEqual(['G?', 'R?']);
  });

  test('follows a route of several steps, across stacks and through a managed policy', () => {
    const findings = findingsInApp({
      A: { Resources: { ...HOSTS, Builder: role([], { ...awsPolicies('AWSLambda_FullAccess'), RoleName: 'builder' }) } },
      B: { Resources: { R: role([allow('iam:PassRole', iam('role/builder'))]) } },
    });
    expect(placesOf('AdministratorRoute', findings)).toEqual(['Builder?', 'Builder?', 'R?']);
  });

  test('does not lead into another stage whose account is unknown', () => {
    const stacks = { 'Dev/S': { Resources: { R: role([allow(['iam:PassRole', 'sts:AssumeRole'])]) } }, 'Prod/S': { Resources: HOSTS } };
    expect(placesOf('AdministratorRoute', findingsInApp(stacks, undefined, {}))).toEqual([]);
  });
});

describe('PrivilegeEscalation', () => {
  test.each<[string, object]>([
    ['its own imported policy', { R: role([allow('iam:CreatePolicyVersion', iam('policy/mine'))], { ManagedPolicyArns: [iam('policy/mine')] }) }],
    ['its own boundary', { R: role([allow('iam:CreatePolicyVersion', iam('policy/limit'))], { PermissionsBoundary: iam('policy/limit') }) }],
    ['an imported role\'s own policies', { R: resource('IAM::Policy', { Roles: ['app'], PolicyDocument: documentOf(allow('iam:PutRolePolicy', iam('role/app'))) }) }],
    ['a role that trusts it', { R: role([allow('iam:PutRolePolicy', iam('role/b'))]), B: role([], { RoleName: 'b' }, trust({ AWS: arnOf('R') })) }],
    ['a policy of a role that it can pass', {
      R: role([allow('iam:CreatePolicyVersion', { Ref: 'P' }), allow('iam:PassRole', arnOf('B'))]), B: role([], { ManagedPolicyArns: [{ Ref: 'P' }] }), P: READS,
    }],
    ['its own boundary, which that boundary allows', {
      R: role([allow('*')], { ...BOUNDED, RoleName: 'r' }), Limit: managed([allow('iam:DeleteRolePermissionsBoundary', iam('role/r*'))]),
    }],
    ['its own group', {
      R: resource('IAM::Group', { GroupName: 'g', Policies: [{ PolicyDocument: documentOf(allow('iam:PutGroupPolicy', iam('group/g'))) }] }),
      U: resource('IAM::User', { Groups: ['g'] }),
    }],
  ])('flags a write to %s', (_, resources) => expect(placesOf('PrivilegeEscalation', findingsIn(resources))).toEqual(['R']));

  test('warns of a write to a role whose code it can change, and passes one to another role', () => {
    const placesFor = (target: string) => placesOf('PrivilegeEscalation', findingsIn({
      R: role([allow('iam:PutRolePolicy', arnOf(target)), allow('lambda:UpdateFunctionCode', arnOf('F'))]),
      F: resource('Lambda::Function', { Role: arnOf('A') }),
      A: role(),
      B: role(),
    }));
    expect([placesFor('A'), placesFor('B')]).toEqual([['R?'], []]);
  });

  const attaching = (listed: string) => allow('iam:AttachRolePolicy', '*', when('ArnLike', 'iam:PolicyARN', iam(listed)));
  const putting = allow('iam:PutRolePolicy', '*', when('ArnEquals', 'iam:PermissionsBoundary', iam('policy/limit')));

  test.each<[string, object[], string[]]>([
    ['policies that it may create', [attaching('policy/team-*'), allow('iam:CreatePolicy', iam('policy/team-*'))], ['R?']],
    ['policies that it may not write', [attaching('policy/team-*'), allow('iam:CreatePolicy', iam('policy/other-*'))], []],
    ['a boundary that it may rewrite', [putting, allow('iam:CreatePolicyVersion', iam('policy/l*'))], ['R?']],
    ['a boundary that it may not', [putting, allow('iam:CreatePolicy*', iam('policy/l*')), deny('iam:CreatePolicyVersion', iam('policy/limit'))], []],
    ['itself, which has a Deny', [allow('iam:DeleteRolePolicy', iam('role/S-*')), deny('s3:*')], ['R?']],
    ['itself, whose Deny is of another kind of policy', [allow('iam:DetachRolePolicy', iam('role/S-*')), deny('s3:*')], []],
    ['its own tag', [allow('iam:PutRolePolicy', '*', when('StringEquals', 'aws:ResourceTag/team', 'ops'))], ['R?']],
    ['another tag', [allow('iam:PutRolePolicy', '*', when('StringEquals', 'aws:ResourceTag/team', 'web'))], []],
  ])('judges a write limited to %s', (_, statements, expected) => {
    expect(placesOf('PrivilegeEscalation', findingsIn({ R: role(statements, { Tags: [{ Key: 'team', Value: 'ops' }] }) }))).toEqual(expected);
  });

  test('warns of attaching the app\'s own administrator policy', () => {
    const attach = allow('iam:AttachRolePolicy', '*', when('ArnEquals', 'iam:PolicyARN', { Ref: 'P' }));
    const placesWith = (P: object) => placesOf('PrivilegeEscalation', findingsIn({ R: role([attach]), P })).filter((place) => place !== 'P');
    expect([placesWith(managed([allow('*')])), placesWith(READS)]).toEqual([['R?'], []]);
  });
});

describe('AWS managed policies', () => {
  test.each([
    ['ReadOnlyAccess', 'every (object|parameter)'], ['AmazonS3ReadOnlyAccess', 'every object'], ['SecretsManagerReadWrite', 'every secret'],
    ['AWSLambda_FullAccess', 'every role'], ['AmazonSQSFullAccess', 'every queue'],
  ])('%s counts by its content', (name, reach) => {
    expect(findingsIn({ R: role([], awsPolicies(name)) }))
      .toMatchObject([{ ruleId: 'LeastPrivilege-WideManagedPolicy', isWarning: true, message: expect.stringMatching(`${name}, .*${reach}`) }]);
  });

  test('pass if they are narrow, bounded, or the CDK\'s own choice', () => {
    expect(findingsIn({
      Narrow: role([], awsPolicies('AmazonEC2ReadOnlyAccess')),
      Bounded: role([], { ...awsPolicies('AmazonS3FullAccess'), ...BOUNDED }),
      Stock: role([], awsPolicies('service-role/AWSLambdaVPCAccessExecutionRole', 'AmazonEKS_CNI_Policy', 'AmazonEKSClusterPolicy')),
      Limit: READS,
    })).toEqual([]);
  });

  test('can defeat a tag guard', () => {
    const guarded = allow('ec2:TerminateInstances', '*', when('StringEquals', 'aws:ResourceTag/a'));
    expect(placesOf('DefeatableTagGuard', findingsIn({ R: role([guarded], awsPolicies('AmazonEC2FullAccess')) }))).toEqual(['R?']);
  });
});

describe('a second policy', () => {
  const rulesWith = (first: object[], second: object[]) => [false, true].map((isApart) => {
    const P = resource('IAM::Policy', { Roles: ['r'], PolicyDocument: documentOf(...second) });
    const R = role(first, { RoleName: 'r' });
    return rulesOf(findingsInApp(isApart ? { A: { Resources: { R } }, B: { Resources: { P } } } : { A: { Resources: { R, P } } }));
  });
  const half = allow('s3:GetObject', `arn:aws:s3:::b/${'a'.repeat(6000)}`);

  test.each<[string, object, object, string[]]>([
    ['tags', allow('ec2:StopInstances', '*', when('StringEquals', 'aws:ResourceTag/a')), allow('ec2:CreateTags'), ['DefeatableTagGuard', 'UnboundedWrite']],
    ['supplies a dependency', allow('iam:AddRoleToInstanceProfile', iam('instance-profile/a')), allow('iam:PassRole', iam('role/n')), []],
    ['denies', allow('ec2:StopInstances'), deny('ec2:*'), []],
    ['opens a way in', allow('iam:PutRolePolicy', iam('role/n')), allow('iam:PassRole', iam('role/n')), ['PrivilegeEscalation']],
    ['is too large', half, half, ['PolicySize']],
  ])('that %s counts in any stack', (_, first, second, expected) => expect(rulesWith([first], [second])).toEqual([expected, expected]));

  test('does not deny if it has a Condition', () => {
    const P = managed([deny('*')], { Roles: [{ Ref: 'R' }] }, 'Flag');
    expect(placesOf('UnboundedWrite', findingsIn({ R: role([allow('ec2:StopInstances')]), P }))).toEqual(['R']);
  });

  test.each([[10, []], [11, ['R?']]])('counts towards the quota: %i managed policies', (count, expected) => {
    const policies = Object.fromEntries(Array.from({ length: count }, (_, n) => [`P${n}`, managed([deny('s3:*')], { Roles: ['r'] })]));
    expect(placesOf('PolicyCount', findingsInApp({ A: { Resources: { R: role([], { RoleName: 'r' }) } }, B: { Resources: policies } }))).toEqual(expected);
  });
});

describe('demands', () => {
  const APP = {
    Bare: role(),
    Named: role([], { PermissionsBoundary: iam('policy/org/limit'), Path: '/platform/ci/' }),
    Defined: resource('IAM::User', { ...BOUNDED, Path: '/platform/' }),
    Other: role([], { PermissionsBoundary: iam('policy/no-limit'), Path: '/platform-2/' }),
    Optional: role([], { PermissionsBoundary: sometimes({ Ref: 'Limit' }), Path: sometimes('/platform/') }),
    Either: role([], { PermissionsBoundary: sometimes({ Ref: 'Limit' }, iam('policy/org/limit')), Path: sometimes('/platform/a/', '/platform/b/') }),
    Given: role([], { PermissionsBoundary: { Ref: 'Parameter' }, Path: { Ref: 'Parameter' } }),
    Group: resource('IAM::Group'),
    Limit: managed([allow('*')], { ManagedPolicyName: 'limit', Path: '/org/' }),
  };

  test.each([
    ['*', ['Bare', 'Optional']],
    ...['limit', 'lim*', iam('policy/org/limit'), 'arn:*:iam::*:policy/org/*'].map((name) => [name, ['Bare', 'Given', 'Optional', 'Other']]),
    ['arn:aws:iam::999999999999:policy/org/limit', ['Bare', 'Defined', 'Either', 'Given', 'Named', 'Optional', 'Other']],
  ] as [string, string[]][])('of the boundary %s', (requiredPermissionsBoundary, expected) => {
    expect(placesOf('RequiredBoundary', findingsIn(APP, leastPrivilegePack({ requiredPermissionsBoundary })))).toEqual(expected);
  });

  test('of a path', () => {
    expect(placesOf('RequiredPath', findingsIn(APP, leastPrivilegePack({ requiredPath: '/platform/' })))).toEqual(['Bare', 'Given', 'Optional', 'Other']);
  });
});
