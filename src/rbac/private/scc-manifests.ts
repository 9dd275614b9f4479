import type { SccChoice } from '../scc-choice';
import { DEFAULT_SCCS, SCC_ROLE_PREFIX } from './default-sccs';
import { binding, boundRole, Manifest, Subject } from './manifests';
import { groupBy } from '../../private/maps';

export type SccUse = Pick<SccChoice, 'namespace' | 'serviceAccountName' | 'scc'>;

/** A RoleBinding to OpenShift's own role for a default SCC. A custom SCC has none, and gets a Role too. */
export function sccManifests({ namespace, serviceAccountName, scc }: SccUse): Manifest[] {
  // A binding's role cannot change, so another SCC must mean another name.
  const placement = { name: `scc:${scc}:${serviceAccountName}`, namespace };
  const subject: Subject = { kind: 'ServiceAccount', namespace, name: serviceAccountName };
  if (DEFAULT_SCCS.some(({ name }) => name === scc)) {
    return [binding(placement, { kind: 'ClusterRole', name: `${SCC_ROLE_PREFIX}${scc}` }, subject)];
  }
  return boundRole(placement, [{ apiGroups: ['security.openshift.io'], resources: ['securitycontextconstraints'], resourceNames: [scc], verbs: ['use'] }], subject);
}

/** Binds each choice once, except those that every account already has. */
export function chosenSccManifests(choices: readonly SccChoice[]): Manifest[] {
  return groupBy(choices.filter(needsBinding), ({ namespace, serviceAccountName, scc }) => [namespace, serviceAccountName, scc])
    .flatMap(([choice]) => sccManifests(choice));
}

export function needsBinding({ scc }: SccUse): boolean {
  return !DEFAULT_SCCS.some(({ name, heldByAll }) => heldByAll && name === scc);
}
