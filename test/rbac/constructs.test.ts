import { KubectlV34Layer } from '@aws-cdk/lambda-layer-kubectl-v34';
import { App, aws_eks as eks, aws_eks_v2 as eksV2, aws_iam as iam, CfnParameter, CfnResource, Stack } from 'aws-cdk-lib';
import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import { deployment, object, podSpec, RBAC, render } from './objects';
import { parseYaml } from '../../src/private/yaml';
import { HelmInstallerRbac, HelmInstallerRbacProps, RbacSubject, SccBinding } from '../../src/rbac';

const MANIFEST = 'Custom::AWSCDK-EKS-KubernetesResource';

let stack: Stack;
beforeEach(() => {
  // Copying the kubectl layer would take most of the time.
  stack = new Stack(new App({ context: { 'aws:cdk:disable-asset-staging': true } }), 'Stack');
});

function installerRbac(props: Partial<HelmInstallerRbacProps> = {}, id = 'Rbac') {
  return new HelmInstallerRbac(stack, id, {
    releaseName: 'web',
    namespace: 'apps',
    helmVersion: '4.2.0',
    renders: [render(deployment('web'), object('networking.k8s.io/v1', 'IngressClass', 'web'))],
    installer: RbacSubject.group('deployers'),
    ...props,
  });
}

const CLUSTERS = {
  'aws-eks': () => new eks.Cluster(stack, 'Cluster', { version: eks.KubernetesVersion.V1_34, kubectlLayer: new KubectlV34Layer(stack, 'Layer'), defaultCapacity: 0 }),
  'aws-eks-v2': () => new eksV2.Cluster(stack, 'Cluster', { version: eksV2.KubernetesVersion.V1_34, kubectlProviderOptions: { kubectlLayer: new KubectlV34Layer(stack, 'Layer') } }),
};

function appliedManifests() {
  return Object.entries(Template.fromStack(stack).findResources(MANIFEST))
    .map(([id, { Properties, DependsOn }]) => ({ id, dependsOn: DependsOn, objects: JSON.parse(Properties.Manifest) }));
}

describe('HelmInstallerRbac', () => {
  test('yields the namespace first, and each role with its binding', () => {
    const rbac = installerRbac();
    const name = 'helm-installer:apps:web';
    expect(rbac.manifests).toMatchObject([
      { kind: 'Namespace', metadata: { name: 'apps' } },
      { kind: 'ClusterRole', metadata: { name } },
      { kind: 'ClusterRoleBinding', metadata: { name }, roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name } },
      { kind: 'Role', metadata: { name, namespace: 'apps' } },
      { kind: 'RoleBinding', metadata: { name, namespace: 'apps' }, roleRef: { apiGroup: RBAC, kind: 'Role', name } },
    ]);
    expect(parseYaml(rbac.toYaml(), 'output').map(({ value }) => value)).toEqual(rbac.manifests);
    expect(Template.fromStack(stack).toJSON().Resources).toBeUndefined();
  });

  test.each([
    [RbacSubject.group('on'), { apiGroup: RBAC, kind: 'Group', name: 'on' }],
    [RbacSubject.user('oidc: a#b'), { apiGroup: RBAC, kind: 'User', name: 'oidc: a#b' }],
    [RbacSubject.serviceAccount('ci', 'helm'), { kind: 'ServiceAccount', namespace: 'ci', name: 'helm' }],
  ])('binds the installer and nobody else, case %#', (installer, subject) => {
    const written = parseYaml(installerRbac({ installer }).toYaml(), 'output');
    expect(written.flatMap(({ value }: any) => value.subjects ?? [])).toEqual([subject, subject]);
  });

  test('warns only of what amounts to cluster-admin', () => {
    expect(installerRbac().risks.map(({ id }) => id)).toEqual(['read-secrets', 'write-secrets', 'run-pods']);
    installerRbac({ namespace: 'kube-system' }, 'System');
    Annotations.fromStack(stack).hasNoWarning('/Stack/Rbac', Match.anyValue());
    Annotations.fromStack(stack).hasWarning('/Stack/System', Match.stringLikeRegexp('In namespace kube-system, the installer can run pods.*cdk-k8s-least-privilege:run-pods'));
  });

  test('an error names the construct and the prop', () => {
    expect(() => installerRbac({ namespace: new CfnParameter(stack, 'Namespace').valueAsString })).toThrow('Stack/Rbac: namespace is known only at deploy time');
  });
});

describe.each(Object.entries(CLUSTERS))('applyTo a cluster of %s', (_, makeCluster) => {
  test('applies copies, in the order of the dependencies, and gives a role one access entry', () => {
    const cluster = makeCluster();
    const role = iam.Role.fromRoleArn(stack, 'Ci', 'arn:aws:iam::111111111111:role/ci');
    const first = installerRbac({ installer: RbacSubject.iamRole(role, 'web-installers') }, 'First');
    const second = installerRbac({ installer: RbacSubject.iamRole(role, 'api-installers'), releaseName: 'api', createNamespace: false }, 'Second');
    const before = first.manifests;
    second.applyTo(cluster);
    first.applyTo(cluster);
    second.node.addDependency(first);
    new CfnResource(stack, 'Later', { type: 'Test::Later' }).node.addDependency(second);

    const [appliedSecond, appliedFirst] = appliedManifests();
    expect(appliedFirst.objects).toMatchObject(before);
    expect(first.manifests).toEqual(before);
    expect(appliedFirst.objects[2].subjects).toEqual([{ apiGroup: RBAC, kind: 'Group', name: 'web-installers' }]);
    expect(appliedSecond.dependsOn).toContain(appliedFirst.id);

    const template = Template.fromStack(stack);
    template.hasResource('Test::Later', { DependsOn: Match.arrayWith([appliedSecond.id]) });
    expect(Object.values(template.findResources('AWS::EKS::AccessEntry', { Properties: { PrincipalArn: role.roleArn } })).map(({ Properties }) => Properties))
      .toEqual([{ ClusterName: stack.resolve(cluster.clusterName), PrincipalArn: role.roleArn, KubernetesGroups: ['api-installers', 'web-installers'] }]);
  });

  test('applies an SCC binding only if the cluster is OpenShift', () => {
    const cluster = makeCluster();
    const props = { namespace: 'gpu', serviceAccountName: 'plugin', scc: 'privileged' };
    new SccBinding(stack, 'Off', { ...props, openShift: false }).applyTo(cluster);
    new SccBinding(stack, 'On', props).applyTo(cluster);
    expect(appliedManifests()).toMatchObject([{ objects: [{ kind: 'RoleBinding' }] }]);
  });
});

test('applyTo refuses a cluster that takes no manifests', () => {
  const cluster = new eks.CfnCluster(stack, 'Cluster', { roleArn: 'arn', resourcesVpcConfig: { subnetIds: [] } });
  expect(() => installerRbac().applyTo(cluster)).toThrow('Stack/Rbac: cluster has no addManifest method. Pass a Cluster');
});

describe('SccBinding', () => {
  const props = { namespace: 'gpu', serviceAccountName: 'plugin', scc: 'privileged' };
  const subjects = [{ kind: 'ServiceAccount', namespace: 'gpu', name: 'plugin' }];

  test('binds OpenShift\'s role for a default SCC, in the namespace only', () => {
    expect(new SccBinding(stack, 'Scc', props).manifests).toMatchObject([
      { kind: 'RoleBinding', metadata: { namespace: 'gpu' }, roleRef: { kind: 'ClusterRole', name: 'system:openshift:scc:privileged' }, subjects },
    ]);
  });

  test('writes a Role for a custom SCC', () => {
    const name = 'scc:gpu-driver:plugin';
    expect(new SccBinding(stack, 'Scc', { ...props, scc: 'gpu-driver' }).manifests).toMatchObject([
      {
        kind: 'Role',
        metadata: { name, namespace: 'gpu' },
        rules: [{ apiGroups: ['security.openshift.io'], resources: ['securitycontextconstraints'], resourceNames: ['gpu-driver'], verbs: ['use'] }],
      },
      { kind: 'RoleBinding', metadata: { name, namespace: 'gpu' }, roleRef: { kind: 'Role', name }, subjects },
    ]);
  });

  test('yields nothing off OpenShift', () => {
    const binding = new SccBinding(stack, 'Scc', { ...props, openShift: false });
    expect([binding.manifests, binding.toYaml()]).toEqual([[], '']);
  });

  test.each(['namespace', 'serviceAccountName', 'scc'])('refuses a wildcard as %s', (prop) => {
    expect(() => new SccBinding(stack, 'Scc', { ...props, [prop]: '*' })).toThrow(`Stack/Scc: ${prop} is "*". Use`);
  });

  test('refuses the text "false", as `cdk synth -c` gives it', () => {
    const openShift: any = 'false';
    expect(() => new SccBinding(stack, 'Scc', { ...props, openShift })).toThrow('Stack/Scc: openShift is "false", which is not a boolean');
    expect(() => SccBinding.fromRenders(stack, 'Sccs', { namespace: 'gpu', renders: [render(deployment('plugin'))], openShift }))
      .toThrow('Stack/Sccs: openShift is "false", which is not a boolean');
  });

  test.each([true, false])('fromRenders binds only the account that needs it (openShift: %s)', (openShift) => {
    const renders = [render(
      deployment('plugin', podSpec({ privileged: true }, { serviceAccountName: 'plugin' })),
      deployment('controller', podSpec(undefined, { serviceAccountName: 'controller' })),
    )];
    const selection = SccBinding.fromRenders(stack, 'Sccs', { namespace: 'gpu', renders, openShift });
    expect(selection.manifests).toEqual(new SccBinding(stack, 'Scc', { ...props, openShift }).manifests);
    expect(selection.choices.map(({ scc }) => scc)).toEqual(['privileged', 'restricted-v2']);
    expect(selection.podSecurityLabels('gpu')).toEqual({ 'pod-security.kubernetes.io/enforce': 'privileged' });
    expect(() => selection.podSecurityLabels('cpu')).toThrow('Stack/Sccs: namespace is "cpu", where the renders have no pods');
  });
});
