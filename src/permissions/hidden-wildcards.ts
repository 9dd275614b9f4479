import { CfnMapping, CfnParameter, Stack } from 'aws-cdk-lib';
import { placeholder, replacePlaceholders } from '../policy/text';
import { memoize } from '../private/memoize';
import { entries } from '../template/intrinsics';

const WILDCARD_OR_VARIABLE = /[*?]|\$\{/;

/**
 * A text that CloudFormation can make of a resolved value, in which IAM would read a wildcard or a policy variable. It may come from a
 * variable of `Fn::Sub`, a branch of `Fn::If`, a list, a mapping, or what a parameter has as its default or among its allowed values.
 */
export function hiddenWildcard(stack: Stack, resolved: unknown): string | undefined {
  const { template, wildParameters } = sourcesOf(stack);
  return entries(resolved, template)
    .map((text) => replacePlaceholders(String(text), (found) => wildParameters.get(found) ?? found))
    .find((text) => WILDCARD_OR_VARIABLE.test(text));
}

const sourcesOf = memoize((stack: Stack) => {
  const Mappings = {};
  const wildParameters = new Map<string, string>();
  for (const element of stack.node.findAll()) {
    if (element instanceof CfnMapping && element.stack === stack) {
      // A mapping has no public way to list its values.
      Object.assign(Mappings, stack.resolve((element as { _toCloudFormation?(): object })._toCloudFormation?.())?.Mappings);
    } else if (element instanceof CfnParameter && element.stack === stack) {
      const wild = [element.default, ...element.allowedValues ?? []].find((value) => WILDCARD_OR_VARIABLE.test(stack.resolve(value)));
      if (wild !== undefined) {
        wildParameters.set(placeholder(stack.resolve(element.logicalId)), String(wild));
      }
    }
  }
  return { template: { Mappings }, wildParameters };
});
