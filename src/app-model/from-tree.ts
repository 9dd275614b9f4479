import { CfnElement, Stack as CdkStack, Stage, Token } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { buildModel } from './build';
import { CREATION_STACK, LOGICAL_ID, MetadataEntry } from './metadata';
import { AppModel } from './model';
import { ACKNOWLEDGED_RULES, APPLIED_BY, PERMISSIONS_RECORD, RBAC_RECORD, RECORD_VALUES } from './record';
import { partitionOf } from '../private/partition';
import { Stack } from '../template/stack';
import { Template } from '../template/template';

const RECORDS = [PERMISSIONS_RECORD, RBAC_RECORD, RECORD_VALUES];
const PLAIN_METADATA = [ACKNOWLEDGED_RULES, APPLIED_BY, CREATION_STACK, LOGICAL_ID];

/**
 * Reads the whole app that a construct is in.
 *
 * @param render gives a stack's template, or `undefined` if it cannot
 */
export function readTree(scope: IConstruct, render: (stack: CdkStack) => unknown): AppModel {
  const constructs = scope.node.root.node.findAll();
  const stacks = new Map<CdkStack, Stack & { paths: Map<string, string> }>();
  for (const stack of constructs.filter(CdkStack.isStack)) {
    const outer = stack.nestedStackParent && stacks.get(stack.nestedStackParent);
    const parent = outer && stack.nestedStackResource && { stack: outer, logicalId: logicalIdOf(stack.nestedStackResource) };
    const [account, region] = [stack.account, stack.region].map((part) => (Token.isUnresolved(part) ? undefined : part));
    stacks.set(stack, {
      path: stack.node.path,
      name: parent ? `${parent.stack.name}-${parent.logicalId}` : stack.stackName,
      stage: Stage.of(stack)?.node.path ?? '',
      partition: partitionOf(region),
      account,
      region,
      template: new Template(render(stack)),
      paths: new Map(),
      parent,
    });
  }
  constructs.filter(CfnElement.isCfnElement).forEach((element) => stacks.get(element.stack)!.paths.set(logicalIdOf(element), element.node.path));
  return buildModel({ name: 'the app', stacks: [...stacks.values()], metadata: constructs.flatMap(metadataOf) });
}

function logicalIdOf(element: CfnElement): string {
  return element.stack.resolve(element.logicalId);
}

function metadataOf(construct: IConstruct): MetadataEntry[] {
  const { path } = construct.node;
  return construct.node.metadata.flatMap(({ type, data, trace }) => {
    if (RECORDS.includes(type)) {
      // An RBAC construct may stand outside any stack.
      const stack = construct.node.scopes.filter(CdkStack.isStack).pop();
      return stack ? [{ path, type, data: stack.resolve(data) }] : [];
    }
    return PLAIN_METADATA.includes(type) ? [{ path, type, data, trace }] : [];
  });
}
