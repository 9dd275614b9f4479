import * as fs from 'node:fs';
import * as path from 'node:path';
import { buildPackage, freshFolder, INSTALL_TIMEOUT, MANIFEST, referenceTemplate, ROOT, run, synthesize } from '../packages/workspace';

jest.setTimeout(INSTALL_TIMEOUT);

const { package: javaPackage, maven: { groupId, artifactId } } = MANIFEST.jsii.targets.java;
const LOWEST_CDK = MANIFEST.peerDependencies['aws-cdk-lib'].replace('^', '');

// What is installed below must not end up in the maintainer's own repository.
process.env.MAVEN_OPTS = `-Dmaven.repo.local=${path.join(ROOT, '.tools', 'maven')}`;

function maven(folder: string, ...args: string[]) {
  run(folder, 'mvn', '--batch-mode', '--quiet', ...args);
}

function fill(file: string, values: Record<string, string>) {
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/\b[A-Z]+_[A-Z_]+\b/g, (name) => values[name] ?? name));
}

test('the jar and its POM serve a fresh app on the lowest aws-cdk-lib, which passes the packs and gives TypeScript\'s template', () => {
  // Not every Maven mirror lists cdk-nag 3, so its bindings are generated from its npm package, as its makers do.
  maven(buildPackage('java', path.join(ROOT, 'node_modules', 'cdk-nag'), '--code-only'), 'install', '-Dmaven.javadoc.skip');

  const built = path.join(buildPackage('java'), ...groupId.split('.'), artifactId, MANIFEST.version, `${artifactId}-${MANIFEST.version}`);
  const app = freshFolder('java');
  maven(freshFolder(), 'install:install-file', `-Dfile=${built}.jar`, `-DpomFile=${built}.pom`);
  fill(path.join(app, 'pom.xml'), { LIBRARY_GROUP: groupId, LIBRARY_ARTIFACT: artifactId, LIBRARY_VERSION: MANIFEST.version, LOWEST_CDK });
  fill(path.join(app, 'src', 'main', 'java', 'Main.java'), { LIBRARY_PACKAGE: javaPackage });
  maven(app, 'compile', 'dependency:copy-dependencies');

  expect(fs.readdirSync(path.join(app, 'target', 'dependency'))).toContain(`aws-cdk-lib-${LOWEST_CDK}.jar`);
  expect(synthesize(app, `java -cp 'target/classes${path.delimiter}target/dependency/*' Main`)).toEqual(referenceTemplate());
});
