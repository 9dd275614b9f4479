// Rewrites lib/index.js so that a class's module loads on its first use, as aws-cdk-lib does for its services.
// An app then pays only for the constructs that it names.
import * as fs from 'node:fs';
import * as path from 'node:path';

interface Type {
  readonly name: string;
  readonly kind: string;
  readonly locationInModule: { readonly filename: string };
}

const ROOT = path.join(__dirname, '..');

const values = Object.values<Type>(JSON.parse(fs.readFileSync(path.join(ROOT, '.jsii'), 'utf8')).types).filter(({ kind }) => kind !== 'interface');

fs.writeFileSync(path.join(ROOT, 'lib', 'index.js'), [
  '"use strict";',
  'Object.defineProperty(exports, "__esModule", { value: true });',
  'const lazy = (name, load) => Object.defineProperty(exports, name, { enumerable: true, get: () => load()[name] });',
  ...values.flatMap(({ name, locationInModule }) => [
    // Node finds the names that an ES module can import by looking for this assignment.
    `exports.${name} = void 0;`,
    `lazy("${name}", () => require("${locationInModule.filename.replace(/^src(.*)\.ts$/, '.$1')}"));`,
  ]),
  '',
].join('\n'));
