import { awscdk, JsonPatch } from 'projen';

type Options = Pick<awscdk.AwsCdkConstructLibraryOptions, 'publishToPypi' | 'publishToMaven' | 'publishToNuget' | 'publishToGo'>;

/** The package's name in each language. Java's and Go's follow the repository. */
export function publishing(repository: string): Options {
  const [, owner, name] = repository.split('/');
  return {
    publishToPypi: { distName: name, module: name.replaceAll('-', '_') },
    publishToMaven: { mavenGroupId: `io.github.${owner}`, mavenArtifactId: name, javaPackage: `io.github.${owner}.${name.replaceAll('-', '')}` },
    publishToNuget: { packageId: 'CdkK8sLeastPrivilege', dotNetNamespace: 'CdkK8sLeastPrivilege' },
    publishToGo: { moduleName: `${repository}-go` },
  };
}

/** Leaves the registries to the publishers' defaults, so that the workflow also works behind a mirror. */
export function configureRelease(project: awscdk.AwsCdkConstructLibrary): void {
  const workflow = project.github!.tryFindWorkflow('release')!.file!;
  workflow.patch(JsonPatch.remove('/jobs/release_npm/steps/9/env/NPM_REGISTRY'));
}
