import { App } from 'aws-cdk-lib';
import { conformancePath } from './data';
import { HelmInstallerRbac, RbacSubject, RenderedChart, SccBinding } from '../../src/rbac';

const propsOf = (file: string, namespace = file) => ({ namespace, renders: [RenderedChart.fromFile(conformancePath('helm', 'rendered', `${file}.yaml`))] });

test.each([
  ['aws-ccm', ['restricted-v2'], 'baseline', ['create-tokens', 'run-pods']],
  ['aws-ebs-csi', ['privileged', 'nonroot-v2'], 'privileged', ['create-volumes']],
  ['aws-lbc', ['nonroot-v2'], 'baseline', ['write-aws-auth', 'mutating-webhooks']],
  ['external-dns', ['nonroot-v2'], 'restricted', []],
  ['ingress-nginx', ['nonroot-v2', 'nonroot-v2'], 'restricted', ['read-secrets']],
  ['karpenter', ['nonroot-v2'], 'restricted', []],
  ['metrics-server', ['nonroot-v2'], 'restricted', []],
  ['nvidia-dra', ['privileged', 'restricted-v2'], 'privileged', ['run-pods']],
  ['traefik', ['nonroot-v2'], 'restricted', ['read-secrets']],
])('%s needs the SCCs %j and the level %s, and leaves these ways to cluster-admin: %j', (chart, sccs, level, risks) => {
  const props = propsOf(chart);
  const selection = SccBinding.fromRenders(new App(), 'Sccs', props);
  expect(selection.choices.map(({ scc }) => scc)).toEqual(sccs);
  expect(Object.values(selection.podSecurityLabels(selection.choices[0].namespace))).toEqual([level]);

  const rbac = new HelmInstallerRbac(new App(), 'Rbac', { ...props, releaseName: chart, helmVersion: '4.2.0', installer: RbacSubject.group('ci') });
  expect(rbac.risks.filter((risk) => risk.amountsToClusterAdmin).map(({ id }) => id)).toEqual(risks);
});

test.each(['nvidia-dra', 'nvidia-dra-openshift'])('in %s, only the kubelet plugin gets an SCC', (file) => {
  expect(SccBinding.fromRenders(new App(), 'Sccs', propsOf(file, 'nvidia-dra')).manifests).toMatchObject([{
    kind: 'RoleBinding',
    roleRef: { name: 'system:openshift:scc:privileged' },
    subjects: [{ name: expect.stringMatching(/-kubeletplugin$/) }],
  }]);
});
