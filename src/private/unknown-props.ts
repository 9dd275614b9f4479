import { Annotations } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { isObject } from './json';
import { quote } from './prop-error';
import MEMBERS from './struct-members.json';

/** The constructs whose props were looked at. What such a construct passes on to its children is not the user's. */
const checked = new WeakSet<IConstruct>();

/**
 * Warns of props that a construct does not have. JavaScript has no compiler to say so, and a misspelt restriction is a wider policy.
 *
 * @param struct the name of the props' interface
 */
export function warnOfUnknownProps(scope: IConstruct, struct: string, props: unknown): void {
  checked.add(scope);
  if (!checked.has(scope.node.scope!)) {
    warnOfUnknownOptions(scope, struct, props);
  }
}

/** The same for the options of a factory or a pack. */
export function warnOfUnknownOptions(scope: IConstruct, struct: string, options: unknown): void {
  for (const message of complaints(struct, options, '')) {
    Annotations.of(scope).addWarningV2('cdk-k8s-least-privilege:unknownProp', message);
  }
}

export function complaints(struct: string, value: unknown, prefix = ''): string[] {
  const listed = (MEMBERS as Record<string, string | undefined>)[struct];
  const members = new Map(listed?.split(' ').map((member) => member.split(':') as [string, string | undefined]));
  // A struct is missing only in a checkout, between its first compile and `npm run generate`.
  return Object.entries(listed !== undefined && isObject(value) ? value : {}).filter(([, given]) => given !== undefined).flatMap(([name, given]) => {
    if (!members.has(name)) {
      return [`${quote(prefix + name)} is not a prop of ${struct}, and has no effect. ${suggestion(name, [...members.keys()])}`];
    }
    const inner = members.get(name);
    return inner === undefined ? [] : [given].flat().flatMap((item) => (isObject(item)
      ? complaints(inner, item, `${prefix}${name}.`)
      : [`${prefix}${name} is ${quote(item)}, which has no effect. Give an object with the props of ${inner}, or leave it out.`]));
  });
}

function suggestion(name: string, known: readonly string[]): string {
  const start = (text: string): string => text.toLowerCase().slice(0, 3);
  const alike = known.filter((each) => start(each) === start(name));
  return alike.length > 0 ? `Did you mean ${alike.join(' or ')}?` : `Remove it, or use one of ${known.join(', ')}.`;
}
