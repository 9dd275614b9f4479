import { run } from './run';
import { ACCOUNT, denied, ec2Arn, findingIn, findingsIn, session } from './samples';

// Each input is written in a format that public bug reports or the programs' sources show.

const CALLER = session('alpha-karpenter');
const INSTANCE = 'i-0123456789abcdef0';
const ROLE = `arn:aws:iam::${ACCOUNT}:role/alpha-node`;
const IMAGE = `${ACCOUNT}.dkr.ecr.us-west-2.amazonaws.com/web:1`;
const REFUSED = 'UnauthorizedOperation: You are not authorized to perform this operation.';
const SCP = 'with an explicit deny in a service control policy';

type Row = [name: string, log: string, facts: object, advice?: RegExp];

function table(rows: Row[]): void {
  test.each(rows.map(([name, log, facts, advice = /./]) => ({ name, log, facts, advice })))('$name', async ({ log, facts, advice }) => {
    const finding = await findingIn(log);
    expect(finding).toMatchObject({ ...facts, count: 1, advice: expect.stringMatching(advice) });
    expect(finding.advice).not.toMatch(/\*|undefined/);
    expect(await findingsIn([log, log].join('\n\n'))).toMatchObject([{ ...facts, count: 2 }]);
  });
}

const event = (fields: object) => JSON.stringify({ userIdentity: { arn: CALLER }, ...fields }, undefined, 2);

describe('a program\'s summary beside the words of AWS', () => table([
  [
    'AWS names the action, which may be another',
    JSON.stringify({ message: 'unauthorized to call ec2:RunInstances', error: `${REFUSED} ${denied(CALLER, 'iam:PassRole', ROLE)}` }),
    { action: 'iam:PassRole', resource: ROLE },
  ],
  [
    'on two lines of indented JSON',
    JSON.stringify({
      message: 'unauthorized to call ec2:RunInstances',
      error: `operation error EC2: RunInstances, api error ${REFUSED} ${denied(CALLER, 'iam:PassRole', ROLE)}`,
    }, undefined, 2),
    { action: 'iam:PassRole' },
  ],
  ...['service control policy', 'permission boundary'].map((policy, index): Row => [
    `Karpenter's condition blames a ${policy}`,
    `Controller isn't authorized to call ec2:CreateFleet: User is not authorized to perform this operation due to a ${policy}`,
    { action: 'ec2:CreateFleet', cause: ['scp', 'boundary'][index] },
  ]),
  [
    'Karpenter\'s condition blames the identity for anything else',
    'Controller isn\'t authorized to call ec2:DescribeImages: User is not authorized to perform this operation because no identity-based policy allows it',
    { action: 'ec2:DescribeImages', cause: 'unknown' },
  ],
  [
    'Karpenter\'s condition, folded',
    'message: \'Controller isn\'\'t authorized to call ec2:CreateFleet: User\n  is not authorized to perform this operation due to a service\n  control policy\'',
    { action: 'ec2:CreateFleet', cause: 'scp' },
  ],
  ['a status repeats the code as its reason', '  message: "AccessDenied: Access Denied"\n  reason: AccessDenied', { cause: 'unknown' }],
]));

describe('a message that somebody edited', () => {
  table([
    [
      'blanks with spaces',
      denied('arn:aws:sts::<account id>:assumed-role/<my role>/1', 'ec2:CreateTags', 'arn:aws:ec2:<my region>:<account id>:instance/i-1', SCP),
      { cause: 'scp', principal: 'arn:aws:sts::<account id>:assumed-role/<my role>/1', resource: 'arn:aws:ec2:<my region>:<account id>:instance/i-1' },
    ],
    ['words left out', `User: ${CALLER} is not authorized to perform: ec2:RunInstances ... ${SCP}`, { cause: 'scp' }],
    [
      'Markdown',
      denied(CALLER, '**ec2:RunInstances**', `\`${ec2Arn('subnet/subnet-1')}\``, 'with an explicit deny in a **service control policy**'),
      { action: 'ec2:RunInstances', resource: ec2Arn('subnet/subnet-1'), cause: 'scp' },
    ],
    [
      'only the request of a decoded message',
      `"context": {\n "principal": {\n  "arn": "${CALLER}"\n },\n "action": "ec2:DescribeImages",\n "resource": "*",`,
      { action: 'ec2:DescribeImages', principal: CALLER, cause: 'unknown' },
    ],
    [
      'only the statements of a decoded message',
      '{"allowed":false,"explicitDeny":true,"matchedStatements":{"items":[{"statementId":"Team","actions":{"items":[{"value":"ec2:RunInstances"}]},"res',
      { action: 'ec2:RunInstances', cause: 'explicit-deny' },
    ],
    [
      'a decoded message without its account',
      '{"allowed":false,"explicitDeny":false,"context":{"action":"ec2:RunInstances","conditions":{"items":[{"key":"******:team","values":{"items":[{"value":"a"}]}}]}}}',
      { action: 'ec2:RunInstances' }, /only these tags: team/,
    ],
    ['a part of an event', '"eventName": "DescribeSubnets",\n"errorCode": "Client.UnauthorizedOperation",', { action: 'ec2:DescribeSubnets' }],
  ]);

  test('a reason is not taken from the next refusal', async () => {
    expect(await findingsIn(`${denied(CALLER, 'ec2:CreateTags', undefined, '')}; ${denied(CALLER, 'ec2:RunInstances', undefined, SCP)}`))
      .toMatchObject([{ cause: 'unknown' }, { cause: 'scp' }]);
  });
});

describe('other ways to name a call or a resource', () => table([
  ['a method of the SDK', `fetching instance types using ec2.DescribeInstanceTypes, ${REFUSED}`, { action: 'ec2:DescribeInstanceTypes' }],
  ['the SDK\'s debug log', `DEBUG: Validate Response ec2/DescribeSubnets failed, attempt 0/3, error ${REFUSED}`, { action: 'ec2:DescribeSubnets' }],
  ['CloudTrail as a table', 'alpha,2025-01-01,kms.amazonaws.com,CreateGrant,us-west-2,AccessDenied', { action: 'kms:CreateGrant', cause: 'kms' }],
  [
    'an event with its keys in another order',
    event({ errorCode: 'AccessDenied', eventName: 'GetRole', userIdentity: { sessionContext: { sessionIssuer: { arn: ROLE } }, arn: CALLER } }),
    { principal: CALLER },
  ],
  [
    'a decoded tag with its keys in another order',
    '{"context":{"conditions":{"items":[{"values":{"items":[{"value":"a"}]},"key":"aws:RequestTag/team"}]},"action":"RunInstances"},"explicitDeny":false}',
    { action: 'ec2:RunInstances' }, /only these tags: team/,
  ],
  ['XML', `<Code>AccessDenied</Code><Message>${denied(CALLER, 'iam:GetRole', ROLE, '').trim()}</Message>`, { resource: ROLE }],
  ['an object with a space', denied(CALLER, 's3:PutObject', '"arn:aws:s3:::alpha/a b"', SCP), { resource: 'arn:aws:s3:::alpha/a b', cause: 'scp' }],
  [
    'an event that lists the role',
    event({ eventSource: 'sts.amazonaws.com', eventName: 'AssumeRoleWithWebIdentity', errorCode: 'AccessDenied', resources: [{ ARN: ROLE }] }),
    { resource: ROLE, cause: 'trust' },
  ],
]));

describe('a refusal that names no action', () => {
  test.each([
    ['launching instances, creating fleet', 'ec2:CreateFleet'],
    ['failed to create new vpc: failed to set vpc attributes:', 'ec2:ModifyVpcAttribute'],
    ['failed to allocate Elastic IP:', 'ec2:AllocateAddress'],
    ['failed to revoke security group "sg-1" ingress rules:', 'ec2:RevokeSecurityGroupIngress'],
    ['failed to create AWSMachine instance: failed to run instance:', 'ec2:RunInstances'],
    ['Failed to describe instances by tags:', 'ec2:DescribeInstances'],
    ['error creating snapshot of volume vol-1:', 'ec2:CreateSnapshot'],
    ['couldn\'t auto-discover subnets:', 'ec2:DescribeSubnets'],
    ['could not create route 10.0.0.0/24: error configuring source-dest-check:', undefined],
  ])('%s', async (lead, guess) => {
    const { action, cause, advice } = await findingIn(`${lead} ${REFUSED}`);
    expect({ action, cause }).toEqual({ action: null, cause: 'unknown' });
    expect(/suggest (.+?)\./.exec(advice)?.[1]).toBe(guess);
  });

  table([
    ['a launch', `failed to run instance: ${REFUSED}`, {}, /also check ec2:CreateTags and iam:PassRole/],
    ['credentials', 'using ec2.DescribeImages, WebIdentityErr: failed\ncaused by: AccessDenied: Unknown', { cause: 'trust' }],
    ['SQS', 'receiving sqs messages, AccessDenied: Access to the resource https://sqs.us-west-2.amazonaws.com/ is denied.', {}, /sqs:ReceiveMessage.*`interruptionQueue`/],
    ['S3', 'unable to sync storage configuration: Forbidden: Forbidden\n\tstatus code: 403, request id: 1, host id: 2', {}, /^S3 refused/],
    ['a fleet', `creating instance, with fleet error(s), ${REFUSED} Encoded authorization failure message: abc`, { action: null }, /iam:PassRole.*message abc/],
    [
      'a fleet in CloudTrail',
      event({ eventSource: 'ec2.amazonaws.com', eventName: 'CreateFleet', responseElements: { errorSet: { item: { errorCode: 'UnauthorizedOperation' } } } }),
      { action: null, principal: CALLER }, /accepted the fleet/,
    ],
  ]);
});

describe('a failure that stands for a denial', () => table([
  ['a secret\'s key', 'AccessDeniedException: Access to KMS is not allowed', { cause: 'kms' }, /^(?!.*volume)/],
  ['a key at attachment', 'CustomerKeyHasBeenRevoked: The encrypted volume was\nunable to access the KMS key', { cause: 'kms' }, /`volumeKeys`/],
  ['the in-tree driver\'s guess', 'the volume disappeared after creation, most likely due to inaccessible KMS encryption key', { cause: 'kms' }],
  ['a re-encryption', event({ eventSource: 'kms.amazonaws.com', eventName: 'ReEncrypt', errorCode: 'AccessDenied' }), { cause: 'kms' }],
  [
    'a volume that is made again',
    'Could not create volume "pvc-1": Parameters on this idempotent request are inconsistent with parameters used in previous request(s)',
    { cause: 'unknown' }, /KMS key.*`volumeKeys`/,
  ],
  [
    'Pod Identity',
    '(AccessDeniedException): Unauthorized Exception! EKS does not have permissions to assume the associated role., fault: client',
    { cause: 'trust' }, /sts:TagSession/,
  ],
  ['a token', 'InvalidIdentityToken:\nNo OpenIDConnect provider found in your account', { cause: 'trust', action: 'sts:AssumeRoleWithWebIdentity' }],
  ['a role\'s ARN', 'WebIdentityErr: failed to retrieve credentials\ncaused by: ValidationError: Request ARN is invalid', { cause: 'trust' }, /annotation/],
  ['another account\'s role', 'AccessDeniedException: Cross-account pass role is not allowed.', { action: 'iam:PassRole' }, /no policy can permit/],
  ['Spot in Karpenter\'s words', 'User does not have sufficient permission to create the Spot ServiceLinkedRole', { cause: 'hidden-dependency' }],
  ['a pull', `Failed to pull image "${IMAGE}": unexpected status from HEAD request: 403 Forbidden`, { cause: 'unknown' }, /`ecrPull`/],
  ['a pull without a token', `Failed to pull image "${IMAGE}": authorization failed: no basic auth credentials`, { cause: 'unknown' }, /credential provider/],
  ['a queue', 'NonExistentQueue: The specified queue does not exist or you do not have access to it.', { cause: 'unknown' }, /`interruptionQueue`/],
  ['a launch error, folded', 'message: Client error on\n    launch', { cause: 'kms' }],
  ['access logs', 'InvalidConfigurationRequest: Access Denied for bucket: alpha. Please check S3bucket permission', {}, /owns the bucket/],
  ['the installer\'s last line', 'FATAL validate AWS credentials: current credentials insufficient for performing cluster installation', {}, /credentialsMode/],
  [
    'Block Public Access',
    denied(CALLER, 's3:PutBucketPolicy', '"arn:aws:s3:::alpha"', 'because public policies are blocked by the BlockPublicPolicy block public access setting.'),
    { cause: 'unknown' }, /Block Public Access.*would change nothing/,
  ],
]));

describe('a call that AWS makes', () => table([
  [
    'a read on one resource',
    `operation error Elastic Load Balancing v2: CreateLoadBalancer, api error AccessDenied: ${denied(CALLER, 'ec2:GetSecurityGroupsForVpc', ec2Arn('vpc/vpc-1'))}`,
    { cause: 'hidden-dependency' },
  ],
  [
    'EKS looks for its linked role',
    'Failed to validate if SLR: AWSServiceRoleForAmazonEKSNodegroup already exists due to missing permissions for \'iam:GetRole\'',
    { action: 'iam:GetRole', cause: 'hidden-dependency' },
  ],
  [
    'from an instance whose role may be the control plane\'s',
    denied(session('k8s', INSTANCE), 'iam:CreateServiceLinkedRole', `arn:aws:iam::${ACCOUNT}:role/aws-service-role/elasticloadbalancing.amazonaws.com/A`),
    { cause: 'hidden-dependency' }, /\(ELB\) made this call.*ControllerManagerRole.*create-service-linked-role/,
  ],
]));

describe('Kubernetes', () => {
  const account = 'system:serviceaccount:web:deployer';
  const verb = { cause: 'rbac', action: 'list', resource: 'jobs.batch', principal: account };
  const forbidden = `User "${account}" cannot list resource "jobs" in API group "batch" in the namespace "web"`;
  table([
    ['without quotes', forbidden.replace(/"/g, ''), verb, /-n web/],
    ['a binding to no role', `${forbidden}: RBAC: role.rbac.authorization.k8s.io "deploy" not found`, verb, /names deploy, and there is no such role/],
    ['a name with an apostrophe', forbidden.replace(account, 'o\'neil'), { principal: 'o\'neil' }, /--as 'o'\\''neil'`/],
    ['without a user', forbidden.replace(account, ''), { ...verb, principal: null }, /whoami/],
    ['the API server\'s log', `RBAC: no rules authorize user "${account}" with groups ["a"] to "list" resource "jobs.batch" in namespace "web"`, verb, /-n web/],
    [
      'an audit event',
      JSON.stringify({
        verb: 'list',
        user: { username: 'admin' },
        impersonatedUser: { username: account },
        objectRef: { resource: 'jobs', namespace: 'web', apiGroup: 'batch' },
        annotations: { 'authorization.k8s.io/decision': 'forbid' },
      }),
      verb, /-n web/,
    ],
    ['an old client', 'Error: the server does not allow access to the requested resource (get configmaps)', { cause: 'rbac', resource: 'configmaps' }],
    ['Helm 2 finds no name', 'Error: no available release name found', { cause: 'unknown' }, /helm list/],
    [
      'escalation with PolicyRule',
      `attempt to grant extra privileges: [PolicyRule{Resources:["pods"], APIGroups:[""], Verbs:["*"]}] user=&{${account} 1 [] map[]} `
      + 'ownerrules=[PolicyRule{Resources:["nodes"], APIGroups:[""], Verbs:["get"]}]',
      { cause: 'rbac', principal: account }, /It lacks: all on pods\./,
    ],
    ['escalation for a URL', 'is attempting to grant RBAC permissions not currently held:\n{NonResourceURLs:["/metrics"], Verbs:["get"]}', {}, /get on \/metrics/],
    ['an SCC\'s bare field', 'unable to validate against any security context constraint: [fsGroup: Invalid value: []int64{1}: no]', { cause: 'scc' }, /fsGroup/],
    [
      'only an SCC refusal\'s list',
      'provider "anyuid": Forbidden: not usable by user or serviceaccount, provider restricted-v2: .containers[0].runAsUser: Invalid value: 0',
      { cause: 'scc' }, /runAsUser/,
    ],
    ['a PodSecurityPolicy', 'pods "a" is forbidden: PodSecurityPolicy: unable to admit pod: [spec.hostPID: Invalid value: true]', { cause: 'scc' }, /hostPID/],
  ]);
});

test.each([
  'Failed to pull image "quay.io/web:1": 403 Forbidden',
  'RunInstances: IdempotentParameterMismatch: The client token was used before',
  'ValidationError: Request ARN is invalid',
  '{"context":{"principal":"jo"}}',
])('%s is no denial', async (log) => {
  expect(await findingsIn(log)).toEqual([]);
});

test('text gives the advice for many simulated calls once', async () => {
  const log = ['iam:CreateUser', 'iam:TagUser'].map((action) => `WARNING Action not allowed with tested creds  action=${action}`).join('\n');
  expect((await run(['explain'], log)).stdout).toMatch(/^Refused: iam:CreateUser, iam:TagUser \(2 times\)\n(?![^]*Refused)/);
});
