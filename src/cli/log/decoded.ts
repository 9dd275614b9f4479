import { onlyActionFor } from './calls';
import { AwsDenial } from './denial';
import { field, phrase } from './readings';
import { actionFor } from '../../input/cloudtrail/actions';
import { valueAt } from '../../private/yaml';

/** What the output of `aws sts decode-authorization-message` says. */
interface Decoded {
  readonly allowed?: string;
  readonly explicitDeny?: string;
  readonly statementId?: string;
  readonly principal?: string;
  readonly action?: string;
  readonly resource?: string;
  /** Absent unless the whole list was read, because a tag that it lacks counts as absent. */
  readonly conditions?: readonly (readonly [key: string, values: string[]])[];
}

const PATTERNS = {
  allowed: field('allowed', 'true|false'),
  explicitDeny: field('explicitDeny', 'true|false'),
  statementId: field('statementId'),
  arn: field('arn', 'arn:[^"\'\\s,}]{1,2048}'),
  action: field('action'),
  resource: field('(?<![:\\w])resource'),
  deniedAction: phrase(/"actions" : \{ "items" : \[ \{ "value" : "((?:[\w-]{2,40}:)?\w{1,80})" \} \]/),
  principal: phrase(/["']context["'] : \{ ["']principal["']/),
  context: phrase(/["']context["'] : \{/),
  matched: phrase(/["']matchedStatements["']/),
  condition: phrase(/\{ (?:"key" : "([^"]{1,300})" , )?"values" : \{ "items" : \[([^\]]{0,4000})\] \}(?: , "key" : "([^"]{1,300})")?/g),
  value: phrase(/"value" : "([^"]*)"/g),
};

/** The denial in a parsed message: none if it was allowed, and `undefined` if the value is something else. */
export function decodedValue(value: unknown): AwsDenial[] | undefined {
  const textAt = (parent: unknown, ...path: string[]): string | undefined => valueAt(parent, ...path)?.toString();
  const itemsAt = (parent: unknown, key: string): unknown[] => [valueAt(parent, key, 'items') ?? []].flat();
  const request = valueAt(value, 'context');
  if (valueAt(request, 'principal') === undefined || valueAt(request, 'action') === undefined) {
    return undefined;
  }
  const denial = denialOf({
    allowed: textAt(value, 'allowed'),
    explicitDeny: textAt(value, 'explicitDeny'),
    statementId: textAt(itemsAt(value, 'matchedStatements')[0], 'statementId'),
    principal: textAt(request, 'principal', 'arn'),
    action: textAt(request, 'action'),
    resource: textAt(request, 'resource'),
    conditions: valueAt(request, 'conditions', 'items') === undefined ? undefined : itemsAt(request, 'conditions')
      .map((item) => [textAt(item, 'key') ?? '', itemsAt(item, 'values').map((each) => textAt(each, 'value') ?? '')]),
  });
  return denial ? [denial] : [];
}

/** The denial in a message that cannot be parsed, because it is cut short, wrapped, or inside other text. */
export function decodedText(text: string): AwsDenial | undefined {
  const find = (pattern: RegExp, within = text): string | undefined => pattern.exec(within)?.[1];
  // People often paste only the request.
  if (!PATTERNS.explicitDeny.test(text) && !PATTERNS.principal.test(text)) {
    return undefined;
  }
  // The matched statements have conditions too, and sorted keys put them after the context.
  const [start, matched] = [text.search(PATTERNS.context), text.search(PATTERNS.matched)];
  const request = start < 0 ? '' : text.slice(start, matched > start ? matched : undefined);
  const conditions = [...request.matchAll(PATTERNS.condition)]
    .map(([, key, items, keyAfter]) => [key ?? keyAfter ?? '', [...items.matchAll(PATTERNS.value)].map(([, value]) => value)] as [string, string[]]);
  const isWhole = /(?:\]\s?\}|"key"\s?:\s?"[^"]{1,300}")\s?\}\s?\]\s?\}/.test(request) && conditions.length === request.split('"key"').length - 1;
  return denialOf({
    allowed: find(PATTERNS.allowed),
    explicitDeny: find(PATTERNS.explicitDeny),
    statementId: find(PATTERNS.statementId),
    principal: find(PATTERNS.arn, request),
    action: find(PATTERNS.action, request) ?? find(PATTERNS.deniedAction),
    resource: find(PATTERNS.resource, request),
    conditions: isWhole ? conditions : undefined,
  });
}

function denialOf({ allowed, explicitDeny, statementId, principal, action, resource, conditions }: Decoded): AwsDenial | undefined {
  if (allowed?.toLowerCase() === 'true' || (explicitDeny === undefined && !(action && principal))) {
    return undefined;
  }
  const explicit = explicitDeny?.toLowerCase() === 'true' || undefined;
  return {
    type: 'aws',
    action: action && fullAction(action, resource),
    resource,
    principal,
    policyType: explicitDeny === undefined ? 'other' : undefined,
    explicit,
    deniedBy: explicit && statementId,
    context: conditions && Object.fromEntries(conditions.map(([key, values]) => [contextKey(key), values])),
  };
}

/** EC2 often leaves the service out of an action's name. */
function fullAction(action: string, resource = ''): string {
  const [operation, service] = action.split(':').reverse();
  const services = service === undefined ? [resource.split(':')[2] ?? 'ec2', 'ec2'] : [service];
  return services.map((each) => actionFor(each, operation)).find(Boolean)
    ?? (service === undefined ? onlyActionFor(operation, undefined) : undefined) ?? action;
}

/** EC2 also lists a resource's tags as `ACCOUNT:key`, where people blank the account out. */
function contextKey(key: string): string {
  return key.toLowerCase().replace(/^(?:[\dx*#.]{2,20}|[<[{][^:]{1,40}|account[\w-]{0,10}|redacted):/, 'aws:resourcetag/');
}
