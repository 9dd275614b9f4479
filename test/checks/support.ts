import { App, CfnResource, PolicyValidationPluginReport, Stack } from 'aws-cdk-lib';
import { Construct } from 'constructs';

export * from './statements';

/** A stack in an app of its own. */
export function newStack() {
  return new Stack(new App(), 'Stack');
}

/** A resource that no L1 class validates. */
export function raw(scope: Construct, id: string, type: string, properties: object) {
  const resource = new CfnResource(scope, id, { type, properties });
  resource.overrideLogicalId(id);
  return resource;
}

/** The rules that a report's violations break, each once, without the pack's name and the finding's ID. */
export function rulesIn(report: PolicyValidationPluginReport) {
  return [...new Set(report.violations.map(({ ruleName }) => ruleName.replace(/^\w+-|\[.*/g, '')))].sort();
}

export function pathsIn(report: PolicyValidationPluginReport) {
  return report.violations.flatMap(({ violatingResources }) => violatingResources.map(({ constructPath }) => constructPath));
}
