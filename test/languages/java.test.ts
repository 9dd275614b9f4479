import * as fs from 'node:fs';
import * as path from 'node:path';
import { buildPackage, freshFolder, INSTALL_TIMEOUT, MANIFEST, referenceTemplate, ROOT, run, synthesize } from '../packages/workspace';

jest.setTimeout(INSTALL_TIMEOUT);

// Not every Maven mirror serves cdk-nag 3 or the versions that our POM asks for. So the generated sources of both libraries are
// compiled into the app, against the newest aws-cdk-lib that is to be had, and our own POM is not used.
test('the Java sources build into a fresh app, which passes the packs and gives TypeScript\'s template', () => {
  const app = freshFolder('java');
  for (const source of [ROOT, path.join(ROOT, 'node_modules', 'cdk-nag')]) {
    fs.cpSync(path.join(buildPackage('java', source, '--code-only'), 'src'), path.join(app, 'src'), { recursive: true });
  }
  const main = path.join(app, 'src', 'main', 'java', 'Main.java');
  fs.writeFileSync(main, fs.readFileSync(main, 'utf8').replace('LIBRARY_PACKAGE', MANIFEST.jsii.targets.java.package));
  run(app, 'mvn', '--batch-mode', '--quiet', 'compile', 'dependency:copy-dependencies');

  expect(synthesize(app, `java -cp 'target/classes${path.delimiter}target/dependency/*' Main`)).toEqual(referenceTemplate());
});
