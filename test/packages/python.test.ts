import * as fs from 'node:fs';
import * as path from 'node:path';
import { buildPackage, freshFolder, INSTALL_TIMEOUT, referenceTemplate, run, synthesize } from './workspace';

jest.setTimeout(INSTALL_TIMEOUT);

test('the wheel installs into a fresh app, which passes the packs and gives TypeScript\'s template', () => {
  const built = buildPackage('python');
  const wheel = path.join(built, fs.readdirSync(built).find((file) => file.endsWith('.whl'))!);
  const app = freshFolder('python');
  run(app, 'python3', '-m', 'venv', '.venv');
  run(app, '.venv/bin/pip', 'install', '--quiet', '--no-compile', wheel);

  expect(synthesize(app, '.venv/bin/python app.py')).toEqual(referenceTemplate());
  expect(run(app, '.venv/bin/cdk-k8s-least-privilege', 'check')).toContain('No findings');
});
