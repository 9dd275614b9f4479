import * as fs from 'node:fs';
import * as path from 'node:path';
import { buildPackage, INSTALL_TIMEOUT, ROOT } from '../packages/workspace';

jest.setTimeout(INSTALL_TIMEOUT);

// This proves that the API can be expressed in C#, and no more: nothing here compiles or runs the sources.
test('the .NET sources hold every class', () => {
  const { types } = JSON.parse(fs.readFileSync(path.join(ROOT, '.jsii'), 'utf8'));
  const classes = Object.values<any>(types).filter(({ kind }) => kind === 'class').map(({ name }) => `${name}.cs`);
  const files = fs.readdirSync(buildPackage('dotnet', ROOT, '--code-only'), { recursive: true, encoding: 'utf8' }).map((file) => path.basename(file));
  expect(classes).toContain('KarpenterIrsaRole.cs');
  expect(files).toEqual(expect.arrayContaining(classes));
});
