import { awscdk } from 'projen';

/** Adds the project's own tasks, and keeps every task off the network. */
export function configureTasks(project: awscdk.AwsCdkConstructLibrary): void {
  project.tasks.addEnvironment('AWS_EC2_METADATA_DISABLED', 'true');
  project.tasks.addEnvironment('CDK_DISABLE_CLI_TELEMETRY', 'true');
  project.tasks.addEnvironment('CDK_DISABLE_VERSION_CHECK', 'true');
  project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');

  // An install from a git URL has no lib/ without this. The guard spares every other install a compile.
  project.package.setScript('prepare', 'node -e "process.exitCode = +!fs.existsSync(\'.jsii\')" || projen compile');

  const examples = project.addTask('examples', { description: 'Synthesize every example with the CDK CLI, offline' });
  examples.spawn(project.compileTask);
  examples.exec('ts-node --transpileOnly scripts/synth-examples.ts', { receiveArgs: true });
}
