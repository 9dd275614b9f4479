import { identityNamed } from './principal';
import { isNegated } from '../../policy/conditions';
import { Condition, Statement } from '../../policy/document';
import { matchesPattern } from '../../policy/patterns';
import { Identity } from '../../app-model/identity';
import { asPattern } from '../../app-model/linker';
import { AwsDenial } from '../log/denial';

/** `undefined` where the log or the template does not tell. */
type Verdict = boolean | undefined;

const REGION_KEY = 'aws:requestedregion';
const TAG_KEY = /^[\w-]+:(resource|request)tag\/(.+)$/;

/** Whether a statement's resources take in the one that was refused. */
export function coversResource(
  { resources, notResources }: Pick<Statement, 'resources' | 'notResources'>, resource: string | undefined, identities: readonly Identity[],
): Verdict {
  const anyOf = (patterns: readonly string[]): Verdict => {
    const verdicts = patterns.map((pattern) => matchesResource(pattern, resource, identities));
    return verdicts.includes(true) || (verdicts.includes(undefined) ? undefined : false);
  };
  const excluded = notResources.length > 0 ? anyOf(notResources) : undefined;
  return notResources.length === 0 ? anyOf(resources) : excluded === undefined ? undefined : !excluded;
}

function matchesResource(pattern: string, resource: string | undefined, identities: readonly Identity[]): Verdict {
  if (pattern === '*') {
    return true;
  }
  if (!resource?.startsWith('arn:')) {
    return undefined;
  }
  const named = identities.find(({ arns }) => arns[0] === pattern);
  if (named) {
    return identityNamed(resource, [named]) !== undefined;
  }
  // A partition, region or account from the deployment is taken to be the right one. A name from it may be any other.
  const isCertain = !pattern.replace(/<AWS::\w+>/g, '').includes('<');
  return matchesPattern(asPattern(pattern), resource) && (isCertain || undefined);
}

/** Whether the request passed one test of a statement. */
export function passes(condition: Condition, denial: AwsDenial): Verdict {
  const { operator, values } = condition;
  const actual = valuesOf(condition, denial);
  if (actual === undefined || !/^(For\w+:)?(String|Arn|Bool|Null)/.test(operator) || operator.includes('IgnoreCase')) {
    return undefined;
  }
  if (operator === 'Null') {
    return values.includes(String(actual.length === 0));
  }
  const fits = (value: string): boolean => isNegated(condition) !== values.some((expected) => (
    /Like|Arn/.test(operator) || expected.includes('<') ? matchesPattern(asPattern(expected), value) : expected === value
  ));
  if (actual.length === 0) {
    return operator.endsWith('IfExists') || operator.startsWith('ForAllValues:') || (isNegated(condition) && !operator.startsWith('ForAnyValue:'));
  }
  return operator.startsWith('ForAllValues:') ? actual.every(fits) : actual.some(fits);
}

/** What the request had for a condition's key: no values if it had none, and `undefined` if the log does not tell. */
export function valuesOf({ key }: Condition, { context, resource }: AwsDenial): readonly string[] | undefined {
  const wanted = key.toLowerCase();
  if (wanted === REGION_KEY) {
    const region = resource?.split(':')[3];
    return context?.[wanted] ?? context?.['aws:region'] ?? (region && region !== '*' ? [region] : undefined);
  }
  const [, kind, tag] = TAG_KEY.exec(wanted) ?? [];
  if (!context || tag === undefined) {
    return context && Object.hasOwn(context, wanted) ? context[wanted] : undefined;
  }
  // A decoded message lists every tag.
  return Object.entries(context).find(([name]) => {
    const [, itsKind, itsTag] = TAG_KEY.exec(name) ?? [];
    return itsKind === kind && matchesPattern(asPattern(tag), itsTag);
  })?.[1] ?? [];
}

/** Whether the key is one that AWS sets by itself, and so is right in every call that a statement was written for. */
export function testsRoute({ key }: Condition): boolean {
  return /^(iam:(PassedToService|AWSServiceName)|kms:(ViaService|GrantIsForAWSResource))$/i.test(key);
}

export function testsRegion({ key }: Condition): boolean {
  return key.toLowerCase() === REGION_KEY;
}
