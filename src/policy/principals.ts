import { splitArn } from './arns';
import { Condition, PrincipalEntry } from './document';
import { exactly, lowerCase, matches, Pattern, spell } from './patterns';
import { ACCOUNT } from './text';
import { Truth } from './truth';

const SESSION = /^(.*):sts::(.*):assumed-role\/(.*)\/[^/]*$/;
const ROLE_PATH = /:role\/([^/<]*\/)*/;

/** Whether an entry of `Principal` stands for every caller. */
export function isAnyone({ type, id }: PrincipalEntry): boolean {
  return id === '*' && (type === 'AWS' || type === '*');
}

/**
 * Yes if the entry `outer` surely takes in every caller that `inner` names, and no if it surely takes in none.
 * An account takes in its identities, and a role its sessions.
 */
export function coversPrincipal(outer: PrincipalEntry, inner: PrincipalEntry): Truth {
  if (isAnyone(outer) || isAnyone(inner)) {
    return isAnyone(outer) || undefined;
  }
  if (outer.type !== inner.type) {
    return false;
  }
  if (outer.type === 'AWS' && (isAccount(outer) || isAccount(inner))) {
    const [outerAccount, innerAccount] = [accountOf(outer), accountOf(inner)];
    return (outerAccount && innerAccount && matches(outerAccount, innerAccount)) && (isAccount(outer) || undefined);
  }
  const session = SESSION.exec(inner.id);
  if (session && outer.id.includes(':role/')) {
    // A session's ARN leaves out the role's path.
    return matches(exactly(outer.id.replace(ROLE_PATH, ':role/')), exactly(`${session[1]}:iam::${session[2]}:role/${session[3]}`));
  }
  const read = (id: string): Pattern => (outer.type === 'Service' ? lowerCase(exactly(id)) : exactly(id));
  return matches(read(outer.id), read(inner.id));
}

/** What holds of every request by the callers that an entry names. */
export function keysOf(principal: PrincipalEntry): Condition[] {
  const account = principal.type === 'AWS' ? accountOf(principal) : undefined;
  const equals = (key: string, value: string): Condition => ({ operator: 'StringEquals', key, values: [value] });
  return account === undefined ? [] : [
    equals('aws:PrincipalAccount', spell(account)),
    .../:(role|user)\//.test(principal.id) ? [equals('aws:PrincipalArn', principal.id)] : [],
  ];
}

/** An account's ID and its root ARN mean the same. */
function isAccount({ id }: PrincipalEntry): boolean {
  return isAccountId(id) || (id.startsWith('arn:') && id.endsWith(':root'));
}

function isAccountId(id: string): boolean {
  return id === ACCOUNT || /^\d{12}$/.test(id);
}

function accountOf({ id }: PrincipalEntry): Pattern | undefined {
  return isAccountId(id) ? exactly(id) : splitArn(exactly(id))[4];
}
