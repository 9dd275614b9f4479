import { Change, ChangeKind, describeClause, toChange } from './change';
import { Access } from '../../app-model/access';
import { existsWith } from '../../policy/document';
import { matchesPattern } from '../../policy/patterns';
import { hasPlaceholder } from '../../policy/text';
import { groupBy } from '../../private/maps';
import { unique } from '../../private/words';

/** A way to power that is no statement, such as an access key or one verb of an RBAC rule. */
export interface Power {
  readonly kind: ChangeKind;
  readonly description: string;
  readonly verb?: string;
  /** All that it gives. Each scope is a list of patterns, and has another if each of its patterns matches the other's. */
  readonly scopes: readonly (readonly string[])[];
  readonly onlyIf: readonly string[];
}

/** A field of a scope that is no pattern, whatever characters it holds. */
export function exact(text: string): string {
  return text.replace(/[%*?]/g, (character) => `%${character.charCodeAt(0)}`);
}

/** A power that only an equal one covers. */
export function simplePower(kind: ChangeKind, description: string, onlyIf: readonly string[], name: string = description): Power {
  return { kind, description, scopes: [[exact(name)]], onlyIf };
}

/**
 * The powers that an entry gives outside a cluster.
 *
 * @param earlier how many entries of its kind the principal has before it. Keys are told apart by nothing else, so a rotation is no change.
 */
export function awsPowers(access: Access, holderPath: string, earlier: number): Power[] {
  const { kind, onlyIf } = access;
  switch (access.kind) {
    case 'pod-identity': {
      const { cluster, namespace, serviceAccount, targetRoleArn, sessionPolicy } = access;
      const target = targetRoleArn === undefined ? '' : `, which goes on to ${targetRoleArn}`;
      const name = `a Pod Identity association with ${namespace}/${serviceAccount} in the cluster ${cluster}${target}`;
      return sessionPolicy === undefined
        ? [{ kind, description: name, scopes: [[exact(name), '*']], onlyIf }]
        : [{ kind, description: `${name}, under the session policy ${sessionPolicy}`, scopes: [[exact(name), exact(sessionPolicy)]], onlyIf }];
    }
    case 'instance-profile':
      return [simplePower(kind, `the instance profile ${access.arn}`, onlyIf, hasPlaceholder(access.arn.split(':').at(-1)!) ? String(earlier) : access.arn)];
    case 'access-key':
      return [simplePower(kind, earlier === 0 ? 'an access key' : 'a further access key', onlyIf, String(earlier))];
    case 'password':
      return [simplePower(kind, 'a console password', onlyIf)];
    case 'identity-provider':
      return [
        `the ${access.protocol} issuer ${access.issuer}`,
        ...access.audiences.map((audience) => `the audience ${audience}`),
        ...access.thumbprints.map((thumbprint) => `the thumbprint ${thumbprint.toLowerCase()}`),
      ].map((description) => simplePower(kind, description, onlyIf));
    case 'role-use': {
      const { path, resource: { type } } = access;
      // The CDK's manifests and charts name the role that applies them. They are compared by what they apply.
      return type.startsWith('Custom::AWSCDK-EKS-') ? [] : [simplePower(kind, `use by ${path} (${type})`, onlyIf, `${type} ${relative(path, holderPath)}`)];
    }
    default:
      return [];
  }
}

/** What is left of a path without the scopes that it shares with another, which stays the same when both move. */
function relative(path: string, to: string): string {
  const [own, other] = [path.split('/'), to.split('/')];
  return own.slice(own.findIndex((id, index) => id !== other[index])).join('/');
}

/** The powers that the others do not surely cover. */
export function powersBeyond(powers: readonly Power[], others: readonly Power[]): Power[] {
  const keyOf = ({ kind, scopes, onlyIf }: Power): string => JSON.stringify([kind, scopes, onlyIf]);
  const same = new Set(others.map(keyOf));
  return powers.filter((power) => !same.has(keyOf(power)) && !power.scopes.every((scope) => others.some((other) => (
    other.kind === power.kind && existsWith(other, power)
    && other.scopes.some((outer) => outer.every((pattern, index) => matchesPattern(pattern, scope[index])))
  ))));
}

/** Verbs on the same objects share a change, and so do objects with the same verbs. */
export function powerChanges(powers: readonly Power[], widens: boolean): Change[] {
  const byObject = groupBy(powers, ({ kind, description, onlyIf }) => [kind, description, onlyIf])
    .map((same) => ({ ...same[0], verbs: unique(same.flatMap(({ verb }) => verb ?? [])) }));
  return groupBy(byObject, ({ kind, description, verbs, onlyIf }) => [kind, verbs.length > 0 ? verbs : description, onlyIf]).map((same) => {
    const [{ kind, verbs, onlyIf }] = same;
    return toChange(kind, { actions: verbs, resources: same.map(({ description }) => description), conditions: onlyIf.map(describeClause), widens });
  });
}
