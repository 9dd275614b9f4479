import { derive } from './derive';
import { hook, object, roleBinding } from './objects';
import { formatYaml } from '../../src/private/yaml';
import { RenderedChart } from '../../src/rbac/rendered-chart';

const source = (value: unknown) => `---\n# Source: web/templates/a.yaml\n${formatYaml([value])}`;
const account = source(object('v1', 'ServiceAccount', 'web'));
const job = source(hook(object('batch/v1', 'Job', 'migrate'), 'pre-install'));
const status = (namespace = 'apps', values = '') => `NAME: web\nLAST DEPLOYED: Fri Dec 25 13:19:37 2026\nNAMESPACE: ${namespace}\nSTATUS: pending-install\n${values}`
  + `HOOKS:\n${job}MANIFEST:\n${account}\nNOTES:\n1. Get: the URL\n---\nError: none\nkind: x\n`;
const read = (text: string) => RenderedChart.fromString(text, 'web.yaml');
const warningsOf = (text: string) => derive([], { renders: [read(text)] }).warnings.map(({ id }) => id);

test.each([
  'coalesce.go:289: warning: destination for web.x is a table. Ignoring non-table value ()',
  'install.go:225: 2026-12-25 13:19:37.59 +0000 UTC m=+0.08 [debug] Original chart version: ""',
  '2026/12/25 13:19:37 walk.go:74: found symbolic link in path: a',
  'level=DEBUG msg="Chart path" path=/a',
  'W1225 13:19:37.591535   12 warnings.go:70] v1 Endpoints is deprecated',
])('skips %s, wherever it is', (line) => {
  expect(read(`${line}\n${job}${line}\n${account}${line}\n`)._render.objects.map(({ name, line: at }) => [name, at > 3])).toEqual([['migrate', true], ['web', true]]);
});

test.each([
  ['dependency updates', `Hang tight while we grab the latest...\n...Successfully got an update from the "a" chart repository\nSaving 1 charts\n${job}${account}`],
  ['a dry run', status()],
  ['a dry run of an upgrade', `Release "web" has been upgraded. Happy Helming!\n${status()}`],
  ['a dry run with its values', status('apps', 'USER-SUPPLIED VALUES:\n{}\n\nCOMPUTED VALUES:\napiVersion: v1\nkind: Pod\n\n')],
  ['a dry run saved on Windows', status().replace(/\n/g, '\r\n')],
])('reads the objects among %s', (_, text) => {
  expect(read(text)._render.objects.map(({ name, hook: isHook }) => [name, !!isHook])).toEqual([['migrate', true], ['web', false]]);
});

test('keeps an object that stands before Helm\'s first', () => {
  expect(read(formatYaml([object('v1', 'Secret', 'a')]) + account)._render.objects).toHaveLength(2);
});

test.each([
  [`${account}Error: YAML parse error on web/templates/b.yaml\n`, 'web.yaml:7: Helm failed'],
  [status().replace('\nNOTES', '---\n# Source: web/templates/s.yaml\n# HIDDEN: The Secret output has been suppressed\nNOTES'), '--hide-secret'],
  [JSON.stringify({ name: 'web', manifest: account }), 'Helm\'s record of a release'],
])('names the cause where objects are missing, case %#', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

const placed = (namespace: string, value = object('v1', 'ConfigMap', 'a')) => source({ ...value, metadata: { ...value.metadata, namespace } });
const bindingOf = (namespace: string) =>
  source(roleBinding('ClusterRoleBinding', 'a', 'ClusterRole', 'view', { subjects: [{ kind: 'ServiceAccount', name: 'web', namespace }] }));

test.each<[string, string, string[]]>([
  ['a plain render', account, []],
  ['a stored manifest', `${account}\n`, ['partial-render']],
  ['a render that ends in a hook', `${account}${job}\n`, []],
  ['a dry run', status(), ['partial-render']],
  ['a dry run elsewhere', status('default'), ['partial-render', 'other-namespace']],
  ['objects elsewhere', placed('default'), ['other-namespace']],
  ['objects here and elsewhere', placed('apps') + placed('monitoring'), []],
  ['objects in the chart\'s own namespace', source(object('v1', 'Namespace', 'own')) + placed('own'), []],
  ['a binding of its account elsewhere', account + bindingOf('default'), ['other-namespace']],
  ['a binding of its account here', account + bindingOf('apps'), []],
  ['a binding in kube-system', placed('kube-system', roleBinding('RoleBinding', 'a', 'Role', 'extension-apiserver-authentication-reader')), []],
  ['a binding of a role that is not known', source(roleBinding('RoleBinding', 'a', 'ClusterRole', 'sudoer')), ['unknown-role']],
])('%s gives its warnings', (_, text, ids) => {
  expect(warningsOf(text)).toEqual(ids);
});
