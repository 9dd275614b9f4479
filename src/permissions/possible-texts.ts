import { CfnMapping, CfnParameter, Stack } from 'aws-cdk-lib';
import { UNKNOWN } from './known-text';
import { placeholder, replacePlaceholders } from '../policy/text';
import { member } from '../private/json';
import { memoize } from '../private/memoize';
import { entries } from '../template/intrinsics';

/** What IAM does not read as plain text. */
export const WILDCARD_OR_VARIABLE = /[*?]|\$\{/;

/**
 * The texts that CloudFormation can make of a resolved value, through the variables of `Fn::Sub`, the branches of `Fn::If`, lists and
 * mappings. A parameter stays a placeholder, unless its default or one of its allowed values has a wildcard.
 */
export function possibleTexts(stack: Stack, resolved: unknown): string[] {
  const { template, wildParameters } = sourcesOf(stack);
  return entries(withListsSpeltOut(resolved, wildParameters), template)
    .map((text) => replacePlaceholders(String(text), (found) => wildParameters.get(found) ?? found));
}

/** A list that only CloudFormation knows would hide the separator that joins it, and the default of the parameter that it is. */
function withListsSpeltOut(value: unknown, wildParameters: ReadonlyMap<string, string>): unknown {
  if (typeof value !== 'object' || value === null) {
    return value;
  }
  if (Array.isArray(value)) {
    return value.map((item) => withListsSpeltOut(item, wildParameters));
  }
  return Object.fromEntries(Object.entries(value).map(([name, argument]) => {
    const [first, list] = Array.isArray(argument) ? argument : [];
    if (name === 'Fn::Join' && !Array.isArray(list) && WILDCARD_OR_VARIABLE.test(first)) {
      return [name, [first, [UNKNOWN, UNKNOWN]]];
    }
    const items = name === 'Fn::Select' ? wildParameters.get(placeholder(String(member(list, 'Ref'))))?.split(',') : undefined;
    return [name, items ? [first, items] : withListsSpeltOut(argument, wildParameters)];
  }));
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
