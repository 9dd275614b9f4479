import { awscdk, JsonFile } from 'projen';

/** Adds a jest suite in `test/NAME` that `npm test` leaves out, because it needs more than Node. */
export function addSuite(project: awscdk.AwsCdkConstructLibrary, name: string, description: string): void {
  const jest = project.jest!;
  const config = `test/${name}/jest.config.json`;
  jest.addIgnorePattern(`<rootDir>/test/${name}/`);
  new JsonFile(project, config, {
    marker: false,
    obj: {
      rootDir: '../..',
      testMatch: [`<rootDir>/test/${name}/**/*.test.ts`],
      setupFiles: jest.config.setupFiles,
      moduleNameMapper: jest.config.moduleNameMapper,
      testTimeout: jest.config.testTimeout,
      transform: jest.config.transform,
    },
  });
  project.addTask(`test:${name}`, { description, exec: `jest --ci --config ${config}`, receiveArgs: true });
}
