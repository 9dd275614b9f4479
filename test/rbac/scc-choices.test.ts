import { refuse } from './derive';
import { deployment, hook, object, podSpec, render } from './objects';
import { PODS } from './pods';
import { chooseSccs } from '../../src/rbac/private/scc-choices';

const choose = (objects: unknown[], tests?: boolean) => chooseSccs({ namespace: 'apps', renders: [render(...objects)], tests }, refuse);
const summary = (...args: Parameters<typeof choose>) => choose(...args).map((choice) => `${choice.namespace}/${choice.serviceAccountName} ${choice.scc}`);
const root = (rest = {}) => podSpec({ runAsUser: 0 }, rest);

test.each(PODS)('%s', (_, spec, scc, fields, podSecurityLevel) => {
  expect(choose([deployment('web', spec)])).toEqual([{
    namespace: 'apps',
    serviceAccountName: 'default',
    scc,
    forcedBy: fields.map((field) => `Deployment/web: spec.template.spec.${field}`),
    podSecurityLevel,
  }]);
});

test('finds pods in every kind of workload, and keeps accounts apart', () => {
  expect(summary([
    object('v1', 'Pod', 'a', { spec: root({ serviceAccountName: 'a' }), metadata: { namespace: 'other' } }),
    object('batch/v1', 'CronJob', 'b', { spec: { jobTemplate: { spec: { template: { spec: podSpec(undefined, { serviceAccount: 'a' }) } } } } }),
    object('example.com/v1', 'Rollout', 'c', { spec: { template: { spec: root({ serviceAccountName: '' }) } } }),
  ])).toEqual(['other/a anyuid', 'apps/a restricted-v2', 'apps/default anyuid']);
});

test('one SCC admits all of an account\'s pods', () => {
  expect(summary([deployment('a', root()), deployment('b', podSpec(undefined, { volumes: [{ name: 'a', hostPath: {} }] }))])).toEqual(['apps/default hostmount-anyuid']);
});

test('a pod that every account may run does not widen the choice', () => {
  expect(summary([deployment('a', root()), deployment('b', podSpec({ seccompProfile: { type: 'RuntimeDefault' } }))])).toEqual(['apps/default anyuid']);
});

test('a seccomp annotation counts like the field', () => {
  expect(summary([deployment('a', root(), { annotations: { 'seccomp.security.alpha.kubernetes.io/pod': 'runtime/default' } })])).toEqual(['apps/default privileged']);
});

test('a pod that requires an SCC gets that one, beside what the others need', () => {
  const pinned = deployment('a', podSpec(), { annotations: { 'openshift.io/required-scc': 'custom' } });
  expect(summary([pinned, deployment('b', root())])).toEqual(['apps/default custom', 'apps/default anyuid']);
  expect(choose([pinned])[0].forcedBy).toEqual(['Deployment/a: spec.template.metadata.annotations.openshift.io/required-scc']);
});

test('hooks count, and tests only when asked for', () => {
  const objects = [hook(deployment('a', root({ serviceAccountName: 'hook' }))), hook(deployment('b', root({ serviceAccountName: 'test' })), 'test')];
  expect(summary(objects)).toEqual(['apps/hook anyuid']);
  expect(summary(objects, true)).toEqual(['apps/hook anyuid', 'apps/test anyuid']);
});

test('a bad account name is refused with its place', () => {
  expect(() => choose([deployment('a', root({ serviceAccountName: '*' }))])).toThrow('chart.yaml:1: Deployment/a has a spec.template.spec.serviceAccountName');
});
