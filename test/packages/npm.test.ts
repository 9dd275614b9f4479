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

test('the tarball is at most 2 MB, and holds only the library, its manual and its runtime dependencies', () => {
  expect(tarball.size).toBeLessThanOrEqual(2_000_000);
  const top = tarball.files.map((file) => file.path.match(/^(node_modules\/)?[^/]+/)![0]);
  expect([...new Set(top)].sort()).toEqual([
    '.jsii', 'API.md', 'LICENSE', 'README.md', 'docs', 'examples', 'lib',
    'node_modules/commander', 'node_modules/papaparse', 'node_modules/yaml', 'package.json',
  ]);
  expect(tarball.files.filter((file) => file.path.includes('cdk.out'))).toEqual([]);
});

test('every link of the installed README leads to a file of the tarball', () => {
  const targets = [...fs.readFileSync(path.join(ROOT, 'README.md'), 'utf8').matchAll(/\]\((?!\w+:)([^)#\s]+)/g)].map(([, target]) => target);
  expect(targets.length).toBeGreaterThan(0);
  expect(targets.filter((target) => !tarball.files.some((file) => `${file.path}/`.startsWith(`${target}/`)))).toEqual([]);
});

// npm 11 warns of each of these in a dependency.
test('the package has no install script', () => {
  expect(['preinstall', 'install', 'postinstall', 'prepare'].filter((name) => name in MANIFEST.scripts)).toEqual([]);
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
  const command = path.join(app, 'node_modules', '.bin', MANIFEST.name);
  expect(run(app, command, 'report')).toContain('iam:PassRole');
  expect(() => run(app, command, 'check')).not.toThrow();

  // A gate that passes everything would pass the lines above too.
  const fault = 'new iam.Role(stack, "Anyone", { assumedBy: new iam.OrganizationPrincipal("o-0123456789") }).addToPolicy('
    + 'new iam.PolicyStatement({ actions: ["iam:PassRole"], resources: ["*"] }));';
  const [constructs] = fs.readFileSync(path.join(app, 'app.js'), 'utf8').split('app.synth();');
  fs.writeFileSync(path.join(app, 'faulty.js'), `${constructs}${fault}app.synth();`);
  expect(() => synthesize(app, 'node faulty.js')).toThrow(/LeastPrivilege-PassRole/);
});
