import * as iam from 'aws-cdk-lib/aws-iam';
import { ClusterApiIam, ClusterApiIamProps, Identity } from '../../src';
import { warnings } from '../openshift/world';
import { actionsOf, deployedPolicies, Deployment, statementsOf } from '../support/deploy';
import { findings } from '../support/packs';
import { allows } from '../support/simulate';
import { ACCOUNT, CLUSTER, deployTime, key, KEY_ARN, newStack, provider, REGION, vpc, VPC_ID } from '../support/world';

function clusterIam(props: Partial<ClusterApiIamProps> = {}, stack = newStack()) {
  const subject = new ClusterApiIam(stack, 'Subject', { clusterName: CLUSTER, identity: Identity.irsa(provider(stack)), ...props });
  return { subject, deployment: new Deployment(stack) };
}

describe.each(['literal', 'deploy-time'])('bootstrap secrets, with a %s name', (nameKind) => {
  const stack = newStack();
  const { subject } = clusterIam({ clusterName: nameKind === 'literal' ? CLUSTER : deployTime(stack, 'Name', CLUSTER) }, stack);

  test.each([
    ['controlPlane', 'alpha', 'control-plane', true],
    ['worker', 'alpha', 'node', true],
    ['worker', 'alpha', 'control-plane', false],
    ['controlPlane', 'alpha-2', 'control-plane', false],
    ['worker', 'alpha-2', 'node', false],
  ] as const)('%s reads and deletes the secret of %s\'s %s: %s', async (holder, cluster, role, expected) => {
    for (const action of ['secretsmanager:GetSecretValue', 'secretsmanager:DeleteSecret']) {
      expect(await allows(deployedPolicies(subject[holder]), {
        action,
        resource: `arn:aws:secretsmanager:${REGION}:${ACCOUNT}:secret:aws.cluster.x-k8s.io/11111111-1111-4111-8111-111111111111-0-AbCdEf`,
        context: {
          [`aws:ResourceTag/sigs.k8s.io/cluster-api-provider-aws/cluster/${cluster}`]: 'owned',
          'aws:ResourceTag/sigs.k8s.io/cluster-api-provider-aws/role': role,
        },
      })).toBe(expected);
    }
  });
});

test('with an existing role for the controller, the nodes still take the names, the path and the boundary', () => {
  const stack = newStack();
  const boundary = `arn:aws:iam::${ACCOUNT}:policy/boundary`;
  const { deployment } = clusterIam({
    identity: Identity.existingRole(iam.Role.fromRoleName(stack, 'Existing', 'capa')),
    namePrefix: 'prod',
    path: '/clusters/',
    permissionsBoundary: iam.ManagedPolicy.fromManagedPolicyArn(stack, 'Boundary', boundary),
  }, stack);
  expect(deployment.resources('AWS::IAM::Role').map(({ properties }) => [properties.RoleName, properties.Path, properties.PermissionsBoundary]))
    .toEqual([['prod-control-plane', '/clusters/', boundary], ['prod-worker', '/clusters/', boundary]]);
});

test('the controller passes the two node roles and no other', () => {
  const { subject, deployment } = clusterIam();
  const passed = statementsOf(deployedPolicies(subject.controller)).filter(({ actions }) => actions.includes('iam:PassRole'));
  expect(passed.flatMap(({ resources }) => resources)).toEqual(deployment.valueOf([subject.controlPlane.role.roleArn, subject.worker.role.roleArn]));
});

test('each generated instance profile has the name of its role', () => {
  const { subject, deployment } = clusterIam();
  expect(deployment.valueOf([subject.controlPlaneInstanceProfileName, subject.workerInstanceProfileName]))
    .toEqual(deployment.valueOf([subject.controlPlane.role.roleName, subject.worker.role.roleName]));
});

test('namePrefix makes the names literal', () => {
  const { subject, deployment } = clusterIam({ namePrefix: 'alpha', bootstrapUser: {} });
  const profiles = ['alpha-control-plane', 'alpha-worker'];
  expect([subject.controlPlaneInstanceProfileName, subject.workerInstanceProfileName]).toEqual(profiles);
  expect(deployment.resources('AWS::IAM::InstanceProfile').map(({ properties }) => properties.InstanceProfileName)).toEqual(profiles);
  expect(deployment.resources('AWS::IAM::Role').map(({ properties }) => properties.RoleName)).toEqual([...profiles, 'alpha-controller']);
  expect(deployment.resources('AWS::IAM::User').map(({ properties }) => properties.UserName)).toEqual(['alpha-bootstrap']);
});

test.each(['', 'a'.repeat(51), 'a*'])('refuses the namePrefix %j', (namePrefix) => {
  expect(() => clusterIam({ namePrefix })).toThrow(/namePrefix is .* up to 50 letters/);
});

test('there is no user unless one is asked for', () => {
  const { subject, deployment } = clusterIam();
  expect([subject.bootstrapUser, deployment.resources('AWS::IAM::User')]).toEqual([undefined, []]);
});

test('nodeFeatures can take the secrets away', () => {
  expect(actionsOf(deployedPolicies(clusterIam({ nodeFeatures: { clusterApiBootstrap: false } }).subject.worker))).toEqual(['ec2:DescribeInstances']);
});

describe('with a user and options for every identity', () => {
  const stack = newStack();
  const { subject, deployment } = clusterIam({
    path: '/clusters/',
    permissionsBoundary: iam.ManagedPolicy.fromManagedPolicyName(stack, 'Boundary', 'boundary'),
    vpc: vpc(stack),
    volumeKeys: [key(stack)],
    machinePools: true,
    nodeFeatures: { sessionManager: true },
    bootstrapUser: { accessKey: { serial: 1 } },
  }, stack);

  test('the user may do what the controller\'s role may', () => {
    expect(actionsOf(deployedPolicies(subject.bootstrapUser!))).toContain('autoscaling:CreateAutoScalingGroup');
    expect(deployedPolicies(subject.bootstrapUser!)).toEqual(deployedPolicies(subject.controller));
  });

  test('every role and the user have the path and the boundary', () => {
    const holders = ['AWS::IAM::Role', 'AWS::IAM::User'].flatMap((type) => deployment.resources(type));
    expect(holders.map(({ properties }) => [properties.Path, properties.PermissionsBoundary]))
      .toEqual(Array(4).fill(['/clusters/', `arn:aws:iam::${ACCOUNT}:policy/boundary`]));
  });

  test('the control plane gets the VPC and the keys, and both nodes get nodeFeatures', () => {
    expect(statementsOf(deployedPolicies(subject.controlPlane)).flatMap(({ resources }) => resources))
      .toEqual(expect.arrayContaining([KEY_ARN, `arn:aws:ec2:${REGION}:*:vpc/${VPC_ID}`]));
    for (const node of [subject.controlPlane, subject.worker]) {
      expect(actionsOf(deployedPolicies(node))).toContain('ssmmessages:OpenDataChannel');
    }
  });

  test('passes the packs', () => {
    expect(findings(subject)).toEqual([]);
  });

  test('keeps its logical IDs', () => {
    const types = ['AWS::IAM::Role', 'AWS::IAM::InstanceProfile', 'AWS::IAM::User'];
    expect(types.flatMap((type) => deployment.resources(type)).map(({ logicalId }) => logicalId).sort()).toEqual([
      'SubjectBootstrapUserFEB694F4',
      'SubjectControlPlaneInstanceProfileA5E37A88',
      'SubjectControlPlaneRole2E6551B3',
      'SubjectControllerRole4678BCC4',
      'SubjectWorkerInstanceProfile935DD239',
      'SubjectWorkerRoleF6D8F1AF',
    ]);
  });
});

test('warns that its workers cannot join an EKS cluster', () => {
  expect([{}, { eksClusterName: CLUSTER }].map((props) => warnings(clusterIam(props).subject))).toEqual([[], ['workersCannotJoinEks']]);
});
