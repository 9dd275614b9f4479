import { NamedDenial } from './diagnosis';
import { Principal } from '../../app-model/model';
import { fieldsOf } from '../../policy/arns';
import { resourceTagOf } from '../../policy/conditions';
import { Request } from '../../policy/request';
import { ACCOUNT, literal, PARTITION, REGION, UNKNOWN } from '../../policy/text';
import { callerNamed } from '../../preflight/callers';
import { arnIn } from '../../preflight/place';

/** A decoded message lists each of these that the request had. */
export const TAG_KEYS = ['*:ResourceTag/*', 'aws:RequestTag/*'];

/** All that a log shows of a request, for the evaluator. Whatever it does not show is unknown. */
export function requestOf({ action, resource, principal = '', context }: NamedDenial, { stack }: Principal): Request {
  const named = fieldsOf(resource ?? '');
  // People blank account numbers out when they paste.
  const account = stack.account ?? [callerNamed(principal)?.account, named.account].find(isAccount) ?? UNKNOWN;
  const region = context?.['aws:requestedregion']?.[0] ?? context?.['aws:region']?.[0] ?? (/^[\w-]+$/.test(named.region) ? named.region : undefined);
  const owner = named.account === '' || named.account === 'aws' || isAccount(named.account) ? named.account : account;
  const keys = Object.entries(context ?? {}).flatMap(([key, values]) => {
    const tag = resourceTagOf(key);
    return (tag === undefined ? [key] : ['aws', named.service].map((prefix) => `${prefix}:resourcetag/${tag}`)).map((name) => [literal(name), values.map(literal)]);
  });
  return {
    action,
    resource: resource?.startsWith('arn:') ? arnIn({ ...named, account: owner }, named.service, literal(named.resource)) : resource === '*' ? '*' : undefined,
    context: { ...Object.fromEntries(keys), 'aws:principalaccount': account, ...region && { 'aws:requestedregion': region } },
    // What exists is not being tagged as part of its creation.
    absentKeys: [...context ? TAG_KEYS : [], ...isExisting(resource) ? ['ec2:CreateAction', 'elasticloadbalancing:CreateAction'] : []],
    // A stack without an environment is taken to be deployed where the call was made.
    placeholders: { [ACCOUNT]: account, [PARTITION]: named.partition || 'aws', ...region && { [REGION]: region } },
  };
}

/** Whether the resource has an ID. That of one which the call creates is `*`. */
export function isExisting(resource: string | undefined): boolean {
  return resource !== undefined && resource.startsWith('arn:') && !resource.includes('*');
}

function isAccount(text: string | undefined): boolean {
  return /^\d{12}$/.test(text ?? '');
}
