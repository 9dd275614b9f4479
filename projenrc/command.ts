import { awscdk } from 'projen';

/** Adds the tasks that regenerate and measure what the command reads. */
export function configureCommand(project: awscdk.AwsCdkConstructLibrary): void {
  project.addTask('catalogue', {
    description: 'Regenerate the permission sets from which `explain` answers when it has no assembly',
    exec: 'ts-node --transpileOnly scripts/catalogue/generate.ts',
    env: { CDK_VALIDATION: 'false' },
  });
  project.addTask('benchmark:explain', {
    description: 'Measure the time and memory that the compiled `explain` takes for a large log',
    exec: 'ts-node --transpileOnly scripts/benchmark/explain.ts',
    receiveArgs: true,
  });
  project.gitattributes.addAttributes('/src/cli/explain/catalogue.json', 'linguist-generated');
}
