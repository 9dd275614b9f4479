import * as fs from 'node:fs';
import * as path from 'node:path';
import { INSTALL_TIMEOUT, ROOT, run } from './workspace';
import { exampleNames, EXAMPLES_FOLDER } from '../../scripts/examples';

jest.setTimeout(INSTALL_TIMEOUT);

const VENV = path.join(ROOT, '.tools', 'judges');

function templatesOf(example: string) {
  const assembly = path.join(EXAMPLES_FOLDER, example, 'cdk.out');
  if (!fs.existsSync(assembly)) {
    throw new Error(`examples/${example} has no cdk.out. Run "npm run examples" first.`);
  }
  return fs.readdirSync(assembly).filter((file) => file.endsWith('.template.json')).map((file) => path.join(assembly, file));
}

beforeAll(() => {
  run(ROOT, 'python3', '-m', 'venv', VENV);
  run(ROOT, path.join(VENV, 'bin', 'pip'), 'install', '--quiet', '--no-compile', '--requirement', path.join(__dirname, 'requirements.txt'));
});

test('cfn-lint finds no error in the examples\' templates', () => {
  const templates = exampleNames().flatMap(templatesOf);
  const matches = JSON.parse(run(ROOT, path.join(VENV, 'bin', 'cfn-lint'), '--format', 'json', '--non-zero-exit-code', 'none', '--', ...templates));
  expect(templates.length).toBeGreaterThan(0);
  expect(matches.filter((match: any) => match.Level === 'Error').map((match: any) => `${match.Filename}: ${match.Message}`)).toEqual([]);
});

// moto reports success for resources that it skips, so only what is read back counts.
test('an example deploys to moto, and its role and policies read back as written', () => {
  const [file] = templatesOf('karpenter-existing-cluster');
  const written = Object.values<any>(JSON.parse(fs.readFileSync(file, 'utf8')).Resources).map(({ Properties }) => Properties);
  const policies = written.flatMap((properties) => properties.PolicyDocument ?? []);
  const [trust] = written.flatMap((properties) => properties.AssumeRolePolicyDocument ?? []);

  const roles = JSON.parse(run(ROOT, path.join(VENV, 'bin', 'python'), path.join(__dirname, 'deploy_to_moto.py'), file));
  expect(policies).toHaveLength(4);
  expect(roles).toEqual([{ trust, policies: expect.arrayContaining(policies) }]);
  expect(roles[0].policies).toHaveLength(policies.length);
});
