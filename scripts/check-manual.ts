// Compiles each TypeScript snippet of the manual against the built library, and follows each relative link.
// jsii-rosetta does the former for the README and the doc comments, and reads nothing else.
import * as fs from 'node:fs';
import * as path from 'node:path';
import * as ts from 'typescript';

const ROOT = path.join(__dirname, '..');
const FOLDER = path.join(ROOT, '.tools', 'snippets');

const pages = ['README.md', ...fs.readdirSync(path.join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).map((file) => path.join('docs', file))]
  .filter((file) => file.endsWith('.md'))
  .map((file) => ({ file, text: fs.readFileSync(path.join(ROOT, file), 'utf8') }));

/** Makes global what every snippet may assume. A snippet's own imports and variables shadow these. */
function prelude(): string {
  const { types } = JSON.parse(fs.readFileSync(path.join(ROOT, '.jsii'), 'utf8'));
  const aliases = [
    ...Object.values<{ name: string }>(types).map(({ name }) => [name, `library.${name}`]),
    ...['Annotations', 'App', 'CfnOutput', 'Duration', 'Stack', 'Validations'].map((name) => [name, `core.${name}`]),
    ...['ec2', 'iam', 'kms', 'route53', 's3', 'sqs'].map((name) => [name, `core.aws_${name}`]),
    ['eks', 'core.aws_eks_v2'],
    ['elbv2', 'core.aws_elasticloadbalancingv2'],
    ['cdk', 'core'],
  ];
  return [
    'import * as core from \'aws-cdk-lib\';',
    'import * as library from \'cdk-k8s-least-privilege\';',
    'declare global {',
    ...aliases.map(([name, target]) => `export import ${name} = ${target};`),
    'const app: core.App; const stack: core.Stack;',
    '}',
  ].join('\n');
}

function snippetErrors(): string[] {
  fs.rmSync(FOLDER, { recursive: true, force: true });
  fs.mkdirSync(FOLDER, { recursive: true });
  const sources = new Map([['prelude.ts', prelude()]]);
  for (const { file, text } of pages) {
    for (const match of text.matchAll(/^ *```(?:ts|typescript)\b.*\n([^]*?)^ *```/gm)) {
      // Blank lines in front give errors the page's own line numbers.
      const line = text.slice(0, match.index).split('\n').length;
      sources.set(`${file.replaceAll(path.sep, '-')}-${line}.ts`, `export {};${'\n'.repeat(line)}${match[1]}`);
    }
  }
  sources.forEach((source, name) => fs.writeFileSync(path.join(FOLDER, name), source));
  const program = ts.createProgram([...sources.keys()].map((name) => path.join(FOLDER, name)), {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: ts.ModuleKind.Node16,
    target: ts.ScriptTarget.ES2022,
    lib: ['lib.es2022.d.ts'],
    types: ['node'],
  });
  console.log(`Compiled ${sources.size - 1} snippets.`);
  const host = { getCanonicalFileName: (name: string) => name, getCurrentDirectory: () => FOLDER, getNewLine: () => '' };
  return ts.getPreEmitDiagnostics(program).map((diagnostic) => ts.formatDiagnostic(diagnostic, host));
}

function anchors(file: string): string[] {
  return [...fs.readFileSync(file, 'utf8').matchAll(/^#+ (.*)$/gm)].map(([, heading]) => heading.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

function brokenLinks(): string[] {
  return pages.flatMap(({ file, text }) => [...text.matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].flatMap(([link, target, anchor]) => {
    const destination = target ? path.join(ROOT, path.dirname(file), target) : path.join(ROOT, file);
    return fs.existsSync(destination) && (!anchor || anchors(destination).includes(anchor)) ? [] : [`${file}: the link ${link.slice(1)} leads nowhere`];
  }));
}

const errors = [...snippetErrors(), ...brokenLinks()];
errors.forEach((error) => console.error(error));
process.exitCode = errors.length > 0 ? 1 : 0;
