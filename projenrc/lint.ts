import { awscdk } from 'projen';

/** Folders of `src`, top layer first. A folder may import only from the layers below its own. */
const LAYERS: string[][] = [
  ['cli'],
  ['preflight'],
  ['checks'],
  ['openshift', 'eks', 'cluster-api', 'add-ons'],
  ['kubernetes'],
  ['rbac'],
  ['identity'],
  ['permissions'],
  ['app-model'],
  ['template'],
  ['input'],
  ['policy'],
  ['private'],
];

/** Lints every folder that holds code, and holds the architecture's import rules. */
export function configureLint(project: awscdk.AwsCdkConstructLibrary): void {
  const eslint = project.eslint!;
  eslint.addLintPattern('examples');
  eslint.addLintPattern('recorder');
  eslint.addLintPattern('scripts');

  const zones = LAYERS.flatMap((layer, depth) => layer.flatMap((folder) => {
    const forbidden = LAYERS.slice(0, depth + 1).flat().filter((other) => other !== folder);
    return [{
      target: `./src/${folder}`,
      from: [...forbidden.map((other) => `./src/${other}`), './src/index.ts'],
      message: 'Imports point downwards only.',
    }];
  }));
  eslint.addRules({ 'import/no-restricted-paths': ['error', { zones }] });

  eslint.addOverride({
    files: ['src/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'import/no-cycle': ['error', { ignoreExternal: true }],
      'no-restricted-imports': ['error', {
        patterns: [{ group: ['@cloud-copilot/*'], message: 'These packages are for tests and generators; two are AGPL.' }],
      }],
    },
  });
  eslint.addOverride({
    files: ['examples/**/*.ts', 'scripts/**/*.ts'],
    rules: {
      'import/no-extraneous-dependencies': 'off',
      // The package's own name resolves only after a compile.
      'import/no-unresolved': ['error', { ignore: ['^cdk-k8s-least-privilege$'] }],
    },
  });
}
