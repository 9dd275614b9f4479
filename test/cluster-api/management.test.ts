import { CfnOutput, Stack, Stage } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { fixtures } from './management.fixture';
import { ClusterApiControllerRole, ClusterApiManagementRole, Identity } from '../../src';
import { parseYaml } from '../../src/private/yaml';
import { describeContract } from '../support/component-contract';
import { deployedPolicies, Deployment, statementsOf } from '../support/deploy';
import { build } from '../support/fixture';
import { trusts } from '../support/simulate';
import { ACCOUNT, newStack, provider, REGION, role } from '../support/world';

fixtures.forEach(describeContract);

const roleArn = (name: string) => `arn:aws:iam::${ACCOUNT}:role/${name}`;

function newManagement(stack = newStack()) {
  return { stack, management: new ClusterApiManagementRole(stack, 'Management', { identity: Identity.irsa(provider(stack)), roleName: 'management' }) };
}

function newController(stack: Stack, management: ClusterApiManagementRole, clusterName: string) {
  return new ClusterApiControllerRole(stack, clusterName, {
    clusterName,
    identity: management.workloadIdentity,
    nodeRoles: [role(stack, `${clusterName}-node`)],
    roleName: `${clusterName}-controller`,
  });
}

describe('with two clusters added later', () => {
  const { stack, management } = newManagement();
  const controllers = ['alpha', 'beta'].map((name) => {
    const controller = newController(stack, management, name);
    management.addWorkloadCluster({ identityName: name, namespace: `${name}-clusters`, role: controller.role });
    return controller;
  });
  new CfnOutput(stack, 'Identities', { value: management.toYaml() });
  const deployment = new Deployment(stack);

  test('can assume their roles and do nothing else', () => {
    expect(statementsOf(deployedPolicies(management))).toEqual([
      { actions: ['sts:AssumeRole', 'sts:TagSession'], resources: [roleArn('alpha-controller'), roleArn('beta-controller')], conditions: {} },
    ]);
  });

  test.each(['sts:AssumeRole', 'sts:TagSession'])('a cluster\'s role trusts it alone with %s', async (action) => {
    const trust = deployment.resourceOf(controllers[0].role).properties.AssumeRolePolicyDocument;
    expect(await Promise.all(['management', 'beta-controller'].map((name) => trusts(trust, roleArn(name), action, {})))).toEqual([true, false]);
  });

  test('yields an identity for each, usable from its namespace only', () => {
    const documents = parseYaml(deployment.valueOf(deployment.template.Outputs.Identities.Value), 'output').map(({ value }) => value);
    expect(documents).toEqual(['alpha', 'beta'].map((name) => ({
      apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta2',
      kind: 'AWSClusterRoleIdentity',
      metadata: { name },
      spec: {
        roleARN: roleArn(`${name}-controller`),
        sessionName: 'capa-controller-manager',
        allowedNamespaces: { list: [`${name}-clusters`] },
        sourceIdentityRef: { kind: 'AWSClusterControllerIdentity', name: 'default' },
      },
    })));
    expect(deployment.valueOf(management.manifests)).toEqual(documents);
  });
});

test.each([ACCOUNT, '444455556666'])('a cluster in another stack of account %s, listed by its literal ARN, makes no cycle', async (account) => {
  const { stack, management } = newManagement();
  const other = new Stack(Stage.of(stack), 'Other', { env: { account, region: REGION } });
  const controller = newController(other, management, 'alpha');
  const arn = `arn:aws:iam::${account}:role/alpha-controller`;
  management.addWorkloadCluster({ identityName: 'alpha', namespace: 'alpha', role: iam.Role.fromRoleArn(stack, 'Alpha', arn) });

  const trust = new Deployment(other).resourceOf(controller.role).properties.AssumeRolePolicyDocument;
  expect(await trusts(trust, roleArn('management'), 'sts:AssumeRole', {})).toBe(true);
  expect(statementsOf(deployedPolicies(management))[0].resources).toEqual([arn]);
});

test('a name that YAML would read as a number or a boolean stays text', () => {
  const { stack, management } = newManagement();
  management.addWorkloadCluster({ identityName: '1.10', namespace: 'no', role: role(stack, 'alpha-controller') });
  expect(parseYaml(management.toYaml(), 'yaml')[0].value).toMatchObject({ metadata: { name: '1.10' }, spec: { allowedNamespaces: { list: ['no'] } } });
});

describe('bad input', () => {
  test.each([
    [{ identityName: 'Beta' }, /cluster.identityName is "Beta"/],
    [{ identityName: 'alpha' }, /cluster.identityName is "alpha", which another workload cluster has/],
    [{ namespace: undefined }, /cluster.namespace is missing/],
    [{ role: undefined }, /cluster.role is missing/],
  ])('%p', (change, message) => {
    const stack = newStack();
    const cluster = { identityName: 'beta', namespace: 'beta', role: role(stack, 'beta-controller'), ...change };
    expect(() => build(fixtures[0], stack).addWorkloadCluster(cluster)).toThrow(message);
  });

  test('no cluster at all', () => {
    expect(() => new Deployment(newManagement().stack)).toThrow(/workloadClusters is empty/);
  });

  test('more roles than one policy holds', () => {
    const { stack, management } = newManagement();
    const add = (index: number) => management.addWorkloadCluster({ identityName: `c${index}`, namespace: 'c', role: role(stack, `${index}`.padStart(64, 'r')) });
    Array.from({ length: 50 }, (_, index) => add(index));
    expect(() => Array.from({ length: 20 }, (_, index) => add(50 + index))).toThrow(/workloadClusters makes AssumeRolePolicy up to/);
  });
});

test('keeps its logical IDs', () => {
  const stack = newStack();
  build(fixtures[0], stack, ['scale-from-zero']);
  expect(Object.keys(new Deployment(stack).template.Resources).sort()).toEqual([
    'SubjectAssumeRolePolicy49C9ABA6',
    'SubjectMachineTemplatePolicy9050DEF6',
    'SubjectRole29EE8E87',
  ]);
});
