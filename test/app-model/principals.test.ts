import { allow, appOf, deny, IAM, inline, managed, policy, role, trusting } from './templates';
import { buildModel } from '../../src/app-model/build';
import { AppModel } from '../../src/app-model/model';
import { evaluate } from '../../src/policy/evaluate';
import { getAtt, IS_NOT_PROD, IS_PROD, join, ref, resource, when } from '../template/functions';
import { stackOf } from '../template/stacks';

const READ = allow('s3:GetObject');
const PROD_ONLY = { Condition: 'IsProd' };
const aws = (name: string) => join('arn:', ref('AWS::Partition'), `:iam::aws:policy/${name}`);

const held = ({ principals }: AppModel) => Object.fromEntries(principals.map(({ path, statements }) => (
  [path, statements.map(({ effect, actions, onlyIf }) => [effect === 'Deny' ? `-${actions}` : actions, ...onlyIf].join(' if '))]
)));

test.each<[string, Record<string, object>, object]>([
  ['a policy of another stack, by the role\'s name in any case', { S: { R: role({ RoleName: 'App' }) }, T: { P: policy(READ, { Roles: ['app'] }) } }, { 'S/R': ['s3:GetObject'] }],
  ['a policy of another stage in the account', { 'A/S': { R: role({ RoleName: 'app' }) }, 'B/S': { P: policy(READ, { Roles: ['app'] }) } }, { 'A/S/R': ['s3:GetObject'] }],
  [
    'a policy in a stage that has a role of that name too',
    { 'A/S': { R: role({ RoleName: 'app' }) }, 'B/S': { R: role({ RoleName: 'app' }) }, 'B/T': { P: policy(READ, { Roles: ['app'] }) } },
    { 'A/S/R': [], 'B/S/R': ['s3:GetObject'] },
  ],
  [
    'policies of two stacks on a role that the app does not define',
    { S: { P: policy(READ, { Roles: ['app'] }) }, T: { P: { ...policy(allow('a:A'), { RoleName: 'app' }), Type: 'AWS::IAM::RolePolicy' } } },
    { 'role/app': ['s3:GetObject', 'a:A'] },
  ],
  ['a managed policy by reference, and from both sides', { S: { R: role({ ManagedPolicyArns: [ref('M')] }), M: managed(READ, { Roles: [ref('R')] }) } }, { 'S/R': ['s3:GetObject'] }],
  [
    'a managed policy by name, whatever its path',
    { S: { R: role({ ManagedPolicyArns: [`${IAM}policy/team`] }) }, T: { M: managed(READ, { ManagedPolicyName: 'team', Path: '/x/' }) } },
    { 'S/R': ['s3:GetObject'] },
  ],
  [
    'no policy of that name in another account',
    { S: { R: role({ ManagedPolicyArns: ['arn:aws:iam::999999999999:policy/team'] }), M: managed(READ, { ManagedPolicyName: 'team' }) } },
    { 'S/R': [] },
  ],
  ['a policy under a condition', { S: { R: role(), P: policy(deny('*'), { Roles: [ref('R')] }, PROD_ONLY) } }, { 'S/R': [`-* if ${IS_PROD}`] }],
  ['an attachment under a condition', { S: { R: role(), P: policy(deny('*'), { Roles: [when('IsProd', ref('R'))] }) } }, { 'S/R': [`-* if ${IS_PROD}`] }],
  ['a policy under the role\'s own condition', { S: { R: role(inline(READ), PROD_ONLY), P: policy(deny('*'), { Roles: [ref('R')] }, PROD_ONLY) } }, { 'S/R': ['s3:GetObject', '-*'] }],
  [
    'a Deny for a name that two stacks give',
    { S: { R: role({ RoleName: 'a' }) }, T: { R: role({ RoleName: 'a' }) }, U: { P: policy(deny('*'), { Roles: ['a'] }) } },
    { 'S/R': ['-* if a is S/R'], 'T/R': ['-* if a is T/R'] },
  ],
  [
    'the policies of a user\'s groups',
    {
      S: {
        U: resource('AWS::IAM::User', { Groups: [ref('G')] }),
        G: resource('AWS::IAM::Group', inline(READ)),
        H: resource('AWS::IAM::Group', inline(deny('*'))),
        Add: resource('AWS::IAM::UserToGroupAddition', { GroupName: ref('H'), Users: [ref('U')] }, PROD_ONLY),
      },
    },
    { 'S/G': ['s3:GetObject'], 'S/H': ['-*'], 'S/U': ['s3:GetObject', `-* if ${IS_PROD}`] },
  ],
])('who holds %s', (_, stacks, expected) => {
  expect(held(appOf(stacks))).toEqual(expected);
});

test('stages with no account may be deployed apart, so a name does not join them', () => {
  const app = appOf({ 'A/S': { R: role({ RoleName: 'app' }) }, 'B/S': { P: policy(deny('*'), { Roles: ['app'] }) } }, {});
  expect(held(app)).toEqual({ 'A/S/R': [], 'role/app': ['-*'] });
});

test('a stack with no account may or may not reach a role in one', () => {
  const stacks = [
    stackOf('S', { Resources: { R: role({ RoleName: 'app' }) } }),
    stackOf('T', { Resources: { P: policy(deny('*'), { Roles: ['app'] }) } }, { account: undefined }),
  ];
  expect(held(buildModel({ name: 'app', stacks, metadata: [] }))).toEqual({ 'S/R': ['-* if app is S/R'] });
});

const FENCE = `${IAM}policy/fence`;
const Fence = managed(allow('ec2:*'), { ManagedPolicyName: 'fence' });

test.each<[string, object, object, string]>([
  ['AdministratorAccess', { ManagedPolicyArns: [aws('AdministratorAccess')] }, {}, 'allow'],
  ['an AWS policy for something else', { ManagedPolicyArns: [aws('AmazonEKS_CNI_Policy')] }, {}, 'implicit-deny'],
  ['an AWS policy that the table lacks', { ManagedPolicyArns: [aws('NoSuchPolicy')] }, {}, 'unknown'],
  ['a policy that the app does not define', { ManagedPolicyArns: [FENCE] }, {}, 'unknown'],
  ['a policy that the app defines only sometimes', { ManagedPolicyArns: [FENCE] }, { Fence: { ...Fence, ...PROD_ONLY } }, 'unknown'],
  ['a boundary by name', { ...inline(READ), PermissionsBoundary: FENCE }, { Fence }, 'implicit-deny'],
  ['a boundary that the app does not define', { ...inline(READ), PermissionsBoundary: FENCE }, {}, 'unknown'],
  ['a boundary under a condition', { ...inline(READ), PermissionsBoundary: when('IsProd', FENCE) }, { Fence }, 'unknown'],
  ['an empty boundary', { ...inline(READ), PermissionsBoundary: '' }, {}, 'allow'],
  ['a Deny under a condition', inline(READ, when('IsProd', deny('*'))), {}, 'unknown'],
])('reading an object with %s', (_, properties, others, verdict) => {
  const [{ permissions }] = appOf({ S: { R: role(properties), ...others } }).principals;
  expect(evaluate(permissions, { action: 's3:GetObject', resource: 'arn:aws:s3:::b/k' }).verdict).toBe(verdict);
});

test('a policy knows who holds it and whose boundary it is', () => {
  const { policies } = appOf({ S: { Fence, A: role({ PermissionsBoundary: when('IsNotProd', ref('Fence')) }), B: role({ ManagedPolicyArns: [FENCE] }) } });
  const { attachments, boundaryOf } = policies.find(({ arn }) => arn === FENCE)!;
  expect([attachments, boundaryOf].map(([{ principal, onlyIf }]) => [principal.path, onlyIf])).toEqual([['S/B', []], ['S/A', [IS_NOT_PROD]]]);
});

test('an ARN finds its principal, defined or not', () => {
  const app = appOf({ S: { A: role(inline(allow('iam:PassRole', getAtt('B')))), B: role({ Path: '/x/' }), P: policy(READ, { Users: ['ci'] }) } });
  const named = (arn: string) => app.principalsNamed(arn, app.stacks[0]).map(({ path }) => path);
  expect([app.principals.find(({ path }) => path === 'S/A')!.statements[0].resources[0], `${IAM}user/team/ci`, `${IAM}role/ci`, 'arn:aws:iam::999999999999:user/ci'].map(named))
    .toEqual([['S/B'], ['user/ci'], [], []]);
});

test('pods come from the trust policy and from associations', () => {
  const irsa = trusting({ Federated: 'p' }, { StringLike: { 'oidc.example.com:sub': ['system:serviceaccount:ops:a', 'system:serviceaccount:*', 'repo:x'] } });
  const Association = resource('AWS::EKS::PodIdentityAssociation', { ClusterName: 'c', Namespace: 'n', ServiceAccount: 's', RoleArn: getAtt('R') });
  expect(appOf({ S: { R: role({ AssumeRolePolicyDocument: irsa }), Association } }).principals[0].pods).toEqual([
    { via: 'irsa', cluster: 'oidc.example.com', namespace: 'ops', serviceAccount: 'a' },
    { via: 'irsa', cluster: 'oidc.example.com', namespace: '*', serviceAccount: '*' },
    { via: 'pod-identity', cluster: 'c', namespace: 'n', serviceAccount: 's' },
  ]);
});
