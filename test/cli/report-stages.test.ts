import * as fs from 'node:fs';
import * as path from 'node:path';
import { run } from './run';
import { scratch } from './samples';
import { RBAC_RECORD } from '../../src/app-model/record';
import { allow, document, inline, managed, policy, role, trusting } from '../app-model/templates';
import { getAtt, IS_PROD, ref, resource, when, WITH_ENV } from '../template/functions';

const newFolder = scratch();
const ACCOUNTS: Record<string, string> = { Dev: '111122223333', Test: '222233334444', Prod: '444455556666' };

type Stacks = Record<string, { Resources: object; metadata?: object }>;

function write(folder: string, artifacts: object, files: object = {}) {
  fs.mkdirSync(folder, { recursive: true });
  Object.entries({ ...files, 'manifest.json': { version: '48.0.0', artifacts } }).forEach(([name, json]) => fs.writeFileSync(path.join(folder, name), JSON.stringify(json)));
  return folder;
}

function writeStacks(folder: string, stacks: Stacks, stage?: string) {
  return write(folder, Object.fromEntries(Object.entries(stacks).map(([id, { metadata }]) => [id, {
    type: 'aws:cloudformation:stack',
    environment: `aws://${ACCOUNTS[stage ?? 'Dev']}/us-west-2`,
    properties: { templateFile: `${id}.json`, stackName: stage ? `${stage}-${id}` : id },
    displayName: stage ? `${stage}/${id}` : id,
    metadata,
  }])), Object.fromEntries(Object.entries(stacks).map(([id, { Resources }]) => [`${id}.json`, { ...WITH_ENV, Resources }])));
}

const single = (Resources: object, metadata?: object) => writeStacks(newFolder(), { S: { Resources, metadata } });

function staged(stacksOf: (stage: string) => Stacks) {
  const folder = newFolder();
  return write(folder, Object.fromEntries(Object.keys(ACCOUNTS).map((stage) => {
    writeStacks(path.join(folder, stage), stacksOf(stage), stage);
    return [stage, { type: 'cdk:cloud-assembly', properties: { directoryName: stage, displayName: stage } }];
  })));
}

const report = async (...args: string[]) => (await run(['report', ...args])).stdout;
const json = async (...args: string[]) => JSON.parse(await report(...args, '--json'));
const sections = (markdown: string) => markdown.match(/(?<=^## )\S+\/\S+$/gm);

const podRole = (cluster: string, more: object = {}) => role({
  AssumeRolePolicyDocument: trusting({ Service: 'pods.eks.amazonaws.com' }, {
    StringEquals: { 'aws:RequestTag/eks-cluster-name': cluster, 'aws:RequestTag/kubernetes-namespace': 'kube-system', 'aws:RequestTag/kubernetes-service-account': 'karpenter' },
  }),
  ...more,
});

describe('stages', () => {
  const assembly = staged((stage) => ({
    Iam: { Resources: { Karpenter: podRole('main', { RoleName: `${stage.toLowerCase()}-karpenter`, ...inline(allow('iam:PassRole', getAtt('Node'))) }), Node: role() } },
    Data: { Resources: { Read: policy(allow('s3:GetObject', `arn:aws:s3:::${stage.toLowerCase()}-data/*`), { Roles: [`${stage.toLowerCase()}-karpenter`] }) } },
  }));

  test('that are equal but for their names and accounts are shown once, and JSON has them all', async () => {
    const markdown = await report(assembly);
    expect(sections(markdown)).toEqual(['Dev/Iam/Karpenter', 'Dev/Iam/Node']);
    expect(markdown).toContain('The same in Prod and Test');
    expect((await json(assembly)).identities).toHaveLength(6);
  });

  test.each<[string, (stage: string) => object]>([
    ['another action', (stage) => inline(allow(stage === 'Prod' ? 's3:PutObject' : 's3:GetObject', 'arn:aws:s3:::a/b'))],
    ['another trusted account', (stage) => ({ AssumeRolePolicyDocument: trusting({ AWS: stage === 'Prod' ? '999999999999' : ACCOUNTS[stage] }) })],
    ['trust in the account of Dev', (stage) => ({ AssumeRolePolicyDocument: trusting({ AWS: ACCOUNTS[stage === 'Prod' ? 'Dev' : stage] }) })],
    ['the bucket of Dev', (stage) => inline(allow('s3:GetObject', `arn:aws:s3:::${stage === 'Test' ? 'test' : 'dev'}-data/b`))],
    ['no boundary', (stage) => (stage === 'Prod' ? {} : { PermissionsBoundary: `arn:aws:iam::${ACCOUNTS[stage]}:policy/fence` })],
  ])('a role with %s in Prod is not folded', async (_, properties) => {
    expect(sections(await report(staged((stage) => ({ S: { Resources: { R: role(properties(stage)) } } }))))).toEqual(['Dev/S/R', 'Prod/S/R']);
  });

  test('each cluster has pods and a picture of its own, even if all have one name', async () => {
    const pods = (await json(assembly)).links.filter(({ to }: any) => to.endsWith('Karpenter')).map(({ from }: any) => from);
    expect(new Set(pods).size).toBe(3);
    const pictures = (await report(assembly, '--format', 'html')).match(/<svg[^>]*role="img"[^]*?<\/svg>/g)!;
    expect(pictures.map((picture) => [...new Set(picture.match(/Dev|Test|Prod/g))])).toEqual([['Dev'], ['Prod'], ['Test']]);
  });

  test('two clusters in one stack are drawn apart', async () => {
    const markdown = await report(single({ Blue: podRole('blue'), Green: podRole('green') }));
    expect(markdown).toMatch(/cluster blue\n\n- `pods of kube-system\/karpenter in blue` may assume `S\/Blue`\n\n### Roles of the cluster green/);
  });

  test.each<[string[], string[]]>([
    [['--stage', 'Prod'], ['Prod/Iam/Karpenter', 'Prod/Iam/Node']],
    [['--stack', 'Prod/Data'], ['Prod/Iam/Karpenter']],
    [['--stack', 'Prod-Data', '--stack', 'Dev/Data'], ['Dev/Iam/Karpenter', 'Prod/Iam/Karpenter']],
    [['--stack', '*/Data'], ['Dev/Iam/Karpenter', 'Prod/Iam/Karpenter', 'Test/Iam/Karpenter']],
  ])('%j keeps the identities that those stacks define or give a policy', async (filter, expected) => {
    const { identities, filtered } = await json(assembly, ...filter);
    expect([filtered, identities.map((identity: any) => identity.path)]).toEqual([true, expected]);
    expect(identities[0].statements).toHaveLength(2);
  });

  test('a filter that fits nothing is an error', async () => {
    expect(await run(['report', assembly, '--stage', 'prod'])).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringMatching(/--stage prod: .*Dev, Test and Prod/) });
  });
});

test('a path, and a boundary that only some deployments have', async () => {
  const folder = single({ R: role({ Path: '/platform/', PermissionsBoundary: when('IsProd', ref('Fence')) }), Fence: managed(allow('ec2:*')) });
  expect((await json(folder)).identities).toMatchObject([{ iamPath: '/platform/', boundary: null, boundaries: [{ arn: '<S/Fence>', onlyIf: [IS_PROD] }] }]);
  expect(await report(folder)).toMatch(/\| `\/platform\/` \| `<S\/Fence>` \*\*only if\*\*[^]*## Permissions boundaries[^]*`ec2:\*`/);
});

test('open findings stand under their identity, and acknowledged ones do not', async () => {
  const passing = role(inline(allow('iam:PassRole')));
  const folder = single({ Open: passing, Accepted: passing }, {
    '/S/Accepted': [{ type: 'aws:cdk:acknowledged-rules', data: { 'Annotation::LeastPrivilege-PassRole': 'Reviewed.' } }],
  });
  const { identities: [accepted, open], findings } = await json(folder);
  expect([accepted, open, { findings }].map((each) => each.findings.filter(({ rule }: any) => rule === 'LeastPrivilege-PassRole').length)).toEqual([0, 1, 1]);
  expect(accepted.acknowledgements).toEqual([{ rule: 'LeastPrivilege-PassRole', reason: 'Reviewed.', path: 'S/Accepted' }]);
  expect(await report(folder)).toMatch(/## S\/Open[^]*### Open findings[^]*`LeastPrivilege-PassRole\[/);
});

test('access to clusters, RBAC risks, resource policies and what was not read, in an app with no identity', async () => {
  const record = {
    version: 2,
    construct: 'HelmInstallerRbac',
    manifests: [{ kind: 'ClusterRoleBinding', metadata: { name: 'b' }, roleRef: { kind: 'ClusterRole', name: 'r' }, subjects: [{ kind: 'Group', name: 'ci' }] }],
    risks: [{ id: 'read-secrets', namespace: 'apps', description: 'It reads Secrets.', amountsToClusterAdmin: true }],
  };
  const markdown = await report(single({
    Entry: resource('AWS::EKS::AccessEntry', {
      ClusterName: 'main',
      PrincipalArn: 'arn:aws:iam::111122223333:role/interns',
      AccessPolicies: [{ PolicyArn: 'arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy', AccessScope: { Type: 'cluster' } }],
    }),
    Open: resource('AWS::S3::BucketPolicy', { Bucket: 'b', PolicyDocument: document({ ...allow('s3:GetObject'), Principal: '*' }) }),
    Chart: resource('Custom::AWSCDK-EKS-HelmChart'),
  }, { '/S/Rbac': [{ type: RBAC_RECORD, data: JSON.stringify(record) }] }));
  expect(markdown).toMatch(/## What was not read[^#]*`S\/Chart` \| a Helm chart/);
  expect(markdown).toMatch(/### Cluster main[^#]*role\/interns` \| `AmazonEKSClusterAdminPolicy` in the whole cluster: \*\*cluster administrator/);
  expect(markdown).toMatch(/It reads Secrets.<br>\*\*This amounts to cluster-admin[^#]*`Group ci`/);
  expect(markdown).toMatch(/## Resource policies[^#]*`S\/Open`<br>on `b` \| `AWS: \*`/);
});
