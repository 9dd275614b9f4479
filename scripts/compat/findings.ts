import { createRequire } from 'node:module';
import * as path from 'node:path';
import { errorsIn, faultyApp } from '../../test/checks/faulty-app';

/** The findings of a tree's packs on an app that breaks every released rule. Users have these IDs in their acknowledgements. */
export function findingPromises(tree: string): string[] {
  process.env.CDK_VALIDATION = 'false';
  const library: typeof import('../../src') = createRequire(path.join(tree, 'package.json'))('./lib');
  const app = faultyApp();
  return [library.LeastPrivilegeChecks, library.TfsecChecks].flatMap((Pack) => errorsIn(new Pack().validateScope(app)));
}
