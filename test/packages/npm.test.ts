import * as fs from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { freshFolder, INSTALL_TIMEOUT, MANIFEST, referenceTemplate, ROOT, run, synthesize, tool } from './workspace';

jest.setTimeout(INSTALL_TIMEOUT);

const peers = Object.entries<string>(MANIFEST.peerDependencies);
let tarball: { filename: string; size: number; files: { path: string }[] };
let tarballPath: string;
let reference: unknown;

beforeAll(() => {
  const folder = freshFolder();
  [tarball] = JSON.parse(run(ROOT, 'npm', 'pack', '--json', '--ignore-scripts', '--pack-destination', folder));
  tarballPath = path.join(folder, tarball.filename);
  reference = referenceTemplate();
});

test('the tarball is at most 2 MB, and bundles nothing but the two runtime dependencies', () => {
  expect(tarball.size).toBeLessThanOrEqual(2_000_000);
  const top = tarball.files.map((file) => file.path.match(/^(node_modules\/)?[^/]+/)![0]);
  expect([...new Set(top)].sort()).toEqual(['.jsii', 'LICENSE', 'README.md', 'lib', 'node_modules/commander', 'node_modules/yaml', 'package.json']);
});

test.each<[string, () => string[]]>([
  ['the tarball with the lowest peers that we declare', () => [tarballPath, ...peers.map(([name, range]) => `${name}@${range.replace('^', '')}`)]],
  ['the tarball with the newest peers', () => [tarballPath]],
  ['a git URL of the last commit', () => [`git+${pathToFileURL(ROOT)}`]],
])('%s installs into an empty app, where cdk synth and the command work', (_, packages) => {
  const app = freshFolder('typescript');
  fs.writeFileSync(path.join(app, 'package.json'), '{ "private": true }');
  run(app, 'npm', 'install', ...packages());
  run(app, tool('tsc'), '--strict', '--skipLibCheck', '--module', 'node16', '--target', 'es2022', 'app.ts');

  expect(synthesize(app, 'node app.js')).toEqual(reference);
  expect(run(app, path.join(app, 'node_modules', '.bin', MANIFEST.name), 'report')).toContain('iam:PassRole');
});
