import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { inspect } from 'node:util';
import { derive } from './derive';
import { hook, object, rights } from './objects';
import { formatYaml } from '../../src/private/yaml';
import { RenderedChart } from '../../src/rbac/rendered-chart';

const secret = object('v1', 'Secret', 'tls', { stringData: { key: 'PRIVATE' }, metadata: { labels: { a: 'PRIVATE' }, annotations: { a: 'PRIVATE' } } });
const service = object('v1', 'Service', 'web');
const plain = formatYaml([secret, service]);
const rbacOf = (chart: RenderedChart) => derive([], { renders: [chart] });

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'render-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

test.each([
  ['PowerShell\'s UTF-16', Buffer.from(`\uFEFF${plain.replace(/\n/g, '\r\n')}`, 'utf16le')],
  ['a BOM and Helm\'s messages', `\uFEFFPulled: example.com/web:1.0.0\r\nDigest: sha256:abc\r\n---\r\n${plain}`],
  ['a warning', `WARNING: This chart is deprecated: see the notes\n---\n${plain}`],
  ['a warning of Helm 4', `level=WARN msg="this chart is deprecated"\n---\n${plain}`],
  ['empty documents', `---\n---\n# Source: a/templates/off.yaml\n---\n${plain}---\n\n`],
  ['a List', formatYaml([{ apiVersion: 'v1', kind: 'List', items: [secret, { apiVersion: 'v1', kind: 'ServiceList', items: [service] }] }])],
  ['an empty List', `${plain}---\napiVersion: v1\nkind: List\nitems:\n`],
  ['hook annotations on a list\'s items, which Helm ignores', formatYaml([{ apiVersion: 'v1', kind: 'List', items: [secret, hook(service)] }])],
  ['JSON', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [secret, service] }, undefined, '\t')],
])('a file with %s reads like a plain one', (_, content) => {
  const file = path.join(folder, 'render.yaml');
  fs.writeFileSync(file, content);
  expect(rights(rbacOf(RenderedChart.fromFile(file)).manifests))
    .toEqual(['apps secrets[tls] create,delete,get,patch', 'apps services[web] create,delete,get,patch']);
});

test('nothing but names leaves a render', () => {
  const chart = RenderedChart.fromString(plain);
  expect([JSON.stringify(rbacOf(chart)), JSON.stringify(chart), inspect(chart, { depth: null })].join()).not.toContain('PRIVATE');
});

test.each([
  ['', 'x.yaml: There are no Kubernetes objects in it'],
  ['Pulled: a\nDigest: b\n---\napiVersion: v1\n kind: [', 'x.yaml:4: This is not valid YAML'],
  ['Error: chart not found', 'x.yaml:1: Helm failed'],
  ['---\n- a', 'x.yaml:2: This document has no apiVersion or no kind'],
  ['apiVersion: v1\nkind: Secret\nmetadata: {name: ""}', 'x.yaml:1: This Secret has no metadata.name'],
  ['apiVersion: v1\nkind: Secret\nmetadata: {name: 7}', 'x.yaml:1: This Secret has no metadata.name'],
  ['apiVersion: v1\nkind: Secret\nmetadata: {name: a, namespace: "*"}', 'x.yaml:1: The metadata.namespace of this Secret'],
])('refuses %j', (text, message) => {
  expect(() => RenderedChart.fromString(text, 'x.yaml')).toThrow(message);
});
