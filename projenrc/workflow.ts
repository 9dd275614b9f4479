import { awscdk, github } from 'projen';

/** The GitHub build, which runs what a maintainer runs. */
export function configureBuildWorkflow(project: awscdk.AwsCdkConstructLibrary): void {
  const workflow = project.github!.addWorkflow('build');
  workflow.on({ pullRequest: {}, workflowDispatch: {} });
  workflow.addJob('build', {
    runsOn: ['ubuntu-latest'],
    permissions: { contents: github.workflows.JobPermission.READ },
    steps: [
      // `compat` needs the history, for the release.
      github.WorkflowSteps.checkout({ with: { fetchDepth: 0 } }),
      { name: 'Set up Node.js', uses: 'actions/setup-node@v4', with: { 'node-version': 20 } },
      { name: 'Set up Python', uses: 'actions/setup-python@v5', with: { 'python-version': '3.11' } },
      { name: 'Set up micromamba', uses: 'mamba-org/setup-micromamba@v2' },
      { name: 'Let the recorder make a network namespace', run: 'sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0' },
      { name: 'Run the checks', run: '.ci/run' },
    ],
  });
}
