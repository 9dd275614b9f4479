import * as fs from 'node:fs';
import * as path from 'node:path';
import { buildPackage, freshFolder, INSTALL_TIMEOUT, referenceTemplate, ROOT, run, synthesize } from '../packages/workspace';

jest.setTimeout(INSTALL_TIMEOUT);

function generatedModule(source: string) {
  const parent = buildPackage('go', source, '--code-only');
  const folder = path.join(parent, fs.readdirSync(parent)[0]);
  return { folder, name: fs.readFileSync(path.join(folder, 'go.mod'), 'utf8').match(/^module (.*)/)![1] };
}

test('the Go module builds into a fresh app, which passes the packs and gives TypeScript\'s template', () => {
  const library = generatedModule(ROOT);
  // Not every Go proxy serves cdk-nag 3, so its bindings are generated from its npm package, as its makers do.
  const cdkNag = generatedModule(path.join(ROOT, 'node_modules', 'cdk-nag'));

  const app = freshFolder('go');
  const main = path.join(app, 'main.go');
  fs.writeFileSync(main, fs.readFileSync(main, 'utf8').replace('LIBRARY_MODULE', library.name));
  run(app, 'go', 'mod', 'init', 'app');
  run(app, 'go', 'get', 'github.com/aws/aws-cdk-go/awscdk/v2@latest');
  // Go reads the manifest of every version that a module names, so the lowest ones are pointed at those just fetched.
  for (const { Path, Version } of JSON.parse(run(app, 'go', 'mod', 'edit', '-json')).Require) {
    run(app, 'go', 'mod', 'edit', `-replace=${Path}=${Path}@${Version}`);
  }
  for (const { name, folder } of [library, cdkNag]) {
    run(app, 'go', 'mod', 'edit', `-replace=${name}=${folder}`);
  }
  run(app, 'go', 'build', '-mod=mod', '-o', 'app', '.');

  expect(synthesize(app, './app')).toEqual(referenceTemplate());
});
