import { actionsOf, deployedPolicies } from './support/deploy';
import { allFixtures, build, configurations, readCases, titleOf } from './support/fixture';
import { refused, Request } from './support/simulate';
import { ACCOUNT, newStack, REGION, VPC_ID } from './support/world';

const CREATE = 'elasticloadbalancing:CreateLoadBalancer';
const ELB = 'elasticloadbalancing.amazonaws.com';

// Written out, not read from the table of hidden dependencies, so that a row lost from the table fails here.
const READS = ['DescribeAccountAttributes', 'DescribeInternetGateways', 'DescribeSecurityGroups', 'DescribeSubnets', 'DescribeVpcs'];
const LINKED_ROLE: Request = {
  action: 'iam:CreateServiceLinkedRole',
  resource: `arn:aws:iam::${ACCOUNT}:role/aws-service-role/${ELB}/AWSServiceRoleForElasticLoadBalancing`,
  context: { 'iam:AWSServiceName': ELB, 'aws:RequestedRegion': 'us-east-1' },
};

/** Everything that IAM is asked when an account that has never had a load balancer makes this call. */
function firstInAccount(create: Request): Request[] {
  const read = (name: string, resource = '*') => ({ action: `ec2:${name}`, resource });
  const tags = { ...create, action: 'elasticloadbalancing:AddTags', context: { ...create.context, 'elasticloadbalancing:CreateAction': 'CreateLoadBalancer' } };
  const v2 = [read('DescribeAddresses'), read('GetSecurityGroupsForVpc', `arn:aws:ec2:${REGION}:${ACCOUNT}:vpc/${VPC_ID}`)];
  return [create, tags, LINKED_ROLE, ...READS.map((name) => read(name)), .../loadbalancer\/(net|app)\//.test(create.resource) ? v2 : []];
}

const creators = allFixtures().filter((fixture) =>
  configurations(fixture).some((needs) => actionsOf(deployedPolicies(build(fixture, newStack(), needs))).includes(CREATE)));

test('the components that create load balancers are found', () => {
  expect(creators.map(titleOf)).toEqual(expect.arrayContaining(['ClusterApiControllerRole', 'ControllerManagerRole']));
});

test.each(creators.map((fixture) => [titleOf(fixture), fixture] as const))('%s creates a new account\'s first load balancer', async (_, fixture) => {
  const creations = fixture.cases.flatMap(readCases)
    .filter((each) => each.expect === 'allow')
    .flatMap(({ id, needs, requests }) => requests.filter(({ action }) => action === CREATE).map((create) => ({ id, needs, create })));
  expect(creations).not.toEqual([]);

  for (const { id, needs, create } of creations) {
    expect([id, await refused(deployedPolicies(build(fixture, newStack(), needs)), firstInAccount(create))]).toEqual([id, []]);
  }
});
