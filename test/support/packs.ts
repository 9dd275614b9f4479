import { App } from 'aws-cdk-lib';
import { AwsSolutionsChecks, NagPack } from 'cdk-nag';
import { IConstruct } from 'constructs';
import { LeastPrivilegeChecks, TfsecChecks } from '../../src';

/** Every pack that our constructs must pass. */
const PACKS: (new (scope: IConstruct) => NagPack)[] = [AwsSolutionsChecks, TfsecChecks, LeastPrivilegeChecks];

/** What the packs report for a construct's app, as `rule at path`. */
export function findings(scope: IConstruct) {
  const app = scope.node.root as App;
  app.synth();
  return PACKS.flatMap((Pack) => new Pack(app).validateScope(app).violations)
    .flatMap(({ ruleName, violatingResources }) => violatingResources.map((resource) => `${ruleName} at ${resource.constructPath}`));
}
