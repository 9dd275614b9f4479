import { NAMING_PROPS } from './props';
import { LibraryConstruct } from '../../app-model/model';
import { Rationale } from '../../app-model/record';
import { acceptsAnyValue, demandsKey, holds, isNegated, requestTagOf, resourceTagOf } from '../../policy/conditions';
import { appliesTo, Statement } from '../../policy/document';
import { ConditionMatch, StatementMatch } from '../../policy/statement-match';
import { hasPlaceholder } from '../../policy/text';
import { listOf } from '../../private/words';
import { lastPartOf } from '../place';

/** What to do about a refused request. */
export interface Advice {
  /** In sentences. */
  readonly advice: string;
  /** The prop that it names first. */
  readonly prop?: string;
  /** The command that it speaks of, quoted for a shell. */
  readonly command?: string;
}

/** A statement that a construct grants, or would. */
export interface Offer extends Statement {
  readonly construct?: LibraryConstruct;
  readonly rationale?: Rationale;
}

/** One change that brings a request nearer to a statement. An exact one admits nothing else. */
export type Step =
  | { readonly kind: 'prop'; readonly prop: string; readonly text: string; readonly isExact?: boolean }
  | { readonly kind: 'resourceTag' | 'requestTag'; readonly key: string; readonly value: string };

/** The values to suggest where a statement takes any. */
const USUAL_VALUES: [RegExp, string][] = [
  [/^kubernetes\.io\/cluster\//, 'shared'],
  [/^ebs\.csi\.aws\.com\/cluster$/, 'true'],
  [/^k8s\.io\/cluster-autoscaler\//, 'owned'],
];

/** Stands in a command for a value that only the user knows. */
export const ANY_VALUE = 'VALUE';

/**
 * The changes after which a statement would allow a request, or `undefined` if no prop and no tag can bring that about.
 *
 * @param isHeld false for a statement that a prop would add
 */
export function stepsTo(match: StatementMatch<Offer>, arn: string, isHeld: boolean, fill: (text: string) => string): Step[] | undefined {
  const { statement, resource, conditions } = match;
  // No list can name a resource that is yet to be made.
  if (/:ec2:.*\/\*$/.test(arn) && (!isHeld || resource === false) && NAMING_PROPS.get(statement.rationale?.prop ?? '')?.admits.test(arn)) {
    return undefined;
  }
  const steps = [
    ...isHeld && resource !== false ? [] : [isHeld ? widening(statement, arn) : resource === false ? undefined : turningOn(statement, arn)],
    ...conditions.filter((condition) => condition.holds === false).map((condition) => meeting(condition, statement, fill)),
  ];
  return steps.includes(undefined) ? undefined : steps as Step[];
}

export function takenAwayBy(prop: string): Advice {
  return { prop, advice: `\`${prop}\` takes this permission away. Change what makes the call, unless you no longer want that limit.` };
}

/** The prop that takes an action away, on whatever resource. */
export function propRemoving(action: string, constructs: readonly LibraryConstruct[]): string | undefined {
  return constructs.flatMap(({ available }) => available)
    .find((statement) => statement.rationale.inverse && appliesTo(statement, action))?.rationale.prop;
}

function widening({ rationale }: Offer, arn: string): Step | undefined {
  return rationale?.prop && !rationale.inverse ? naming(rationale.prop, arn) : undefined;
}

function turningOn({ rationale }: Offer, arn: string): Step | undefined {
  const prop = rationale?.prop;
  if (prop === undefined) {
    return undefined;
  }
  if (rationale?.inverse) {
    return { kind: 'prop', prop, text: takenAwayBy(prop).advice };
  }
  const isSwitch = !NAMING_PROPS.has(prop) && !/(Names|Targets|Prefixes|Tags)$/.test(prop);
  return naming(prop, arn) ?? { kind: 'prop', prop, text: isSwitch ? `Set \`${prop}: true\`.` : `Set \`${prop}\`.` };
}

function naming(prop: string, arn: string): Step | undefined {
  const names = NAMING_PROPS.get(prop);
  if (!names?.admits.test(arn)) {
    return undefined;
  }
  const value = hasPlaceholder(arn) ? 'the resource' : names.value(arn);
  const text = names.isSingle ? `Set \`${prop}\` to ${value}.` : `Add ${value} to \`${prop}\`.`;
  return prop === 'vpc' ? otherVpc(value) : { kind: 'prop', prop, text, isExact: !names.isSingle && !/(Tags|Prefixes)$/.test(prop) };
}

function otherVpc(id: string): Step {
  const text = `The call is in ${id}. If that is the cluster's VPC, set \`vpc\` to it. Otherwise use the subnets and groups of the cluster's.`;
  return { kind: 'prop', prop: 'vpc', text };
}

function meeting({ condition, actual = [] }: ConditionMatch, { construct, rationale }: Offer, fill: (text: string) => string): Step | undefined {
  const key = fill(condition.key);
  const tag = resourceTagOf(key) ?? requestTagOf(key);
  if (isNegated(condition)) {
    return undefined;
  }
  if (tag !== undefined) {
    const values = condition.values.map(fill);
    const usual = USUAL_VALUES.find(([pattern]) => pattern.test(tag))?.[1] ?? ANY_VALUE;
    const value = acceptsAnyValue(condition) || values.includes(usual) ? usual : values[0];
    const isWanted = (demandsKey(condition) || !acceptsAnyValue(condition)) && !tag.includes('*');
    return isWanted ? { kind: resourceTagOf(key) ? 'resourceTag' : 'requestTag', key: tag, value } : undefined;
  }
  const lacking = actual.filter((value) => holds({ ...condition, values: condition.values.map(fill) }, [value]) === false);
  const add = (prop: string, values = lacking): Step => ({ kind: 'prop', prop, text: `Add ${listOf(values)} to \`${prop}\`.`, isExact: true });
  const type = construct?.type ?? '';
  switch (lacking.length > 0 && construct ? key.toLowerCase() : '') {
    case 'ec2:vpc':
      return otherVpc(lastPartOf(lacking[0]));
    case 'ec2:owner':
      return rationale?.prop === 'amiOwners' ? add('amiOwners') : undefined;
    case 's3:prefix':
      return type.startsWith('Mountpoint') ? add('prefixes') : undefined;
    case 'route53:changeresourcerecordsetsrecordtypes':
      return type.startsWith('ExternalDns') ? add('recordTypes') : undefined;
    case 'route53:changeresourcerecordsetsnormalizedrecordnames': {
      const domains = lacking.map((name) => name.replace(/^(\\052|_acme-challenge)\./, ''));
      const prop = type.startsWith('Ingress') ? 'additionalDomains' : 'domainNames';
      return /^(Ingress|ExternalDns|CertManager)/.test(type) ? add(prop, domains) : undefined;
    }
    default:
      return undefined;
  }
}
