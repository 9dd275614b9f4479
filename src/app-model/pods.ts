import { Pod, Principal } from './model';
import { demandsKey, isPresenceTest } from '../policy/conditions';
import { Statement } from '../policy/document';

const SUBJECT = /^system:serviceaccount:((?:<[^<>]+>|[^:])+)(?::(.+))?$/;

/** The service accounts that a role's trust policy or an association admits. */
export function podsOf({ trust, access }: Pick<Principal, 'trust' | 'access'>): Pod[] {
  const trusted = (trust?.statements ?? []).filter(({ effect }) => effect === 'Allow').flatMap(podsAdmittedBy);
  const associated = access.filter((entry) => entry.kind === 'pod-identity')
    .map(({ cluster, namespace, serviceAccount }): Pod => ({ via: 'pod-identity', cluster, namespace, serviceAccount }))
    // An add-on's association does not tell its namespace, which the trust policy may.
    .filter((pod) => !(pod.namespace.startsWith('add-on ') && trusted.some((other) => other.serviceAccount === pod.serviceAccount)));
  return [...new Map([...trusted, ...associated].map((pod) => [JSON.stringify(pod), pod])).values()];
}

/** The service accounts that a trust statement names, through IRSA or Pod Identity. */
export function podsAdmittedBy({ conditions }: Statement): Pod[] {
  const tests = conditions.filter((condition) => demandsKey(condition) && !isPresenceTest(condition));
  const valuesOf = (suffix: string): string[] => tests.filter(({ key }) => key.endsWith(suffix)).flatMap(({ values }) => values);
  const byToken = tests.filter(({ key }) => key.endsWith(':sub')).flatMap(({ key, values }) => values.flatMap((subject): Pod[] => {
    const [, namespace, serviceAccount = '*'] = SUBJECT.exec(subject) ?? [];
    return namespace === undefined ? [] : [{ via: 'irsa', cluster: key.slice(0, -':sub'.length), namespace, serviceAccount }];
  }));
  const clusters = valuesOf('/eks-cluster-name');
  const byTags = (clusters.length > 0 ? clusters : [undefined]).flatMap((cluster) => valuesOf('/kubernetes-namespace').flatMap((namespace) => (
    valuesOf('/kubernetes-service-account').map((serviceAccount): Pod => ({ via: 'pod-identity', cluster, namespace, serviceAccount }))
  )));
  return [...byToken, ...byTags];
}
