import { awscdk } from 'projen';

/** Adds the project's own tasks, and keeps every task off the network. */
export function configureTasks(project: awscdk.AwsCdkConstructLibrary): void {
  project.tasks.addEnvironment('AWS_EC2_METADATA_DISABLED', 'true');
  project.tasks.addEnvironment('CDK_DISABLE_CLI_TELEMETRY', 'true');
  project.tasks.addEnvironment('CDK_DISABLE_VERSION_CHECK', 'true');
  project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');

  // An install from a git URL has no lib/ without this. The guard spares every other install a compile. npm runs `postprepare` only in
  // a checkout, whereas a `prepare` script would make npm 11 warn everyone who installs the tarball.
  project.package.setScript('postprepare', 'node -e "process.exitCode = +!fs.existsSync(\'.jsii\')" || projen compile');

  project.compileTask.exec('ts-node --transpileOnly scripts/lazy-index.ts');
  // npm makes a command executable when it installs it, but the Python package runs the file as it was packed.
  project.compileTask.exec('node -e "fs.chmodSync(\'lib/cli/bin.js\', 0o755)"');

  const examples = project.addTask('examples', { description: 'Synthesize every example with the CDK CLI, offline' });
  examples.spawn(project.compileTask);
  examples.exec('ts-node --transpileOnly scripts/synth-examples.ts', { receiveArgs: true });

  addScript(project, 'data:structs', 'Regenerate the table by which constructs notice a misspelt prop, from a compiled tree', 'generate-struct-members.ts');
  addScript(project, 'docs:permissions', 'Regenerate the pages that list permissions, their evidence and their risks', 'permission-docs/main.ts');
  addScript(project, 'docs:picture', 'Take docs/report.png again with Chromium, which gets any further arguments', 'report-picture.ts');
  addScript(project, 'benchmark', 'Compare CPU time with hand-written IAM, and score the policies; takes a folder of peer policies', 'benchmark/main.ts');
  addScript(project, 'benchmark:commands', 'Compare the CPU time of diff, report and check with that of the synthesis', 'benchmark/commands.ts');
  addScript(project, 'benchmark:evaluator', 'Compare the CPU time of the policy evaluator with that of iam-simulate', 'benchmark/evaluator.ts');
  addScript(project, 'benchmark:preflight', 'Compare the CPU time of preflight with that of only parsing the trail, and measure its memory', 'benchmark/preflight.ts');

  const generate = project.addTask('generate', { description: 'Regenerate every generated file, from a compiled tree' });
  for (const name of ['default', 'docgen', 'data:structs', 'data:actions', 'catalogue', 'docs:permissions', 'docs:tfsec']) {
    generate.spawn(project.tasks.tryFind(name)!);
  }

  const snippets = project.addTask('snippets', { description: 'Compile the snippets in the README, the doc comments and the manual' });
  snippets.exec('jsii-rosetta extract --strict');
  snippets.exec('ts-node --transpileOnly scripts/check-manual.ts');

  project.tasks.tryFind('compat')!.description = 'Compare the API, finding IDs, logical IDs and the command with the release, or another revision';
  project.tasks.tryFind('compat')!.reset('ts-node --transpileOnly scripts/compat/main.ts', { receiveArgs: true });
}

function addScript(project: awscdk.AwsCdkConstructLibrary, name: string, description: string, file: string): void {
  project.addTask(name, { description, exec: `ts-node --transpileOnly scripts/${file}`, receiveArgs: true });
}
