import type { PolicyRule } from './grants';

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

/** A Kubernetes object that this library writes. */
export type Manifest = Readonly<Record<string, unknown>>;

/** A subject of a binding. */
export interface Subject {
  readonly kind: 'ServiceAccount' | 'User' | 'Group';
  readonly name: string;
  readonly namespace?: string;
}

/** Where a role or binding goes: without a namespace, it is a cluster-wide one. */
export interface Placement {
  readonly name: string;
  readonly namespace?: string;
}

/** A role, and a binding of the same name that gives it to the subject. */
export function boundRole(placement: Placement, rules: PolicyRule[], subject: Subject): Manifest[] {
  const kind = placement.namespace === undefined ? 'ClusterRole' : 'Role';
  return [{ ...header(kind, placement), rules }, binding(placement, { kind, name: placement.name }, subject)];
}

export function binding(placement: Placement, role: { kind: 'Role' | 'ClusterRole'; name: string }, subject: Subject): Manifest {
  return {
    ...header(placement.namespace === undefined ? 'ClusterRoleBinding' : 'RoleBinding', placement),
    roleRef: { apiGroup: RBAC_GROUP, ...role },
    subjects: [subject.kind === 'ServiceAccount' ? subject : { apiGroup: RBAC_GROUP, ...subject }],
  };
}

function header(kind: string, { name, namespace }: Placement): Manifest {
  return {
    apiVersion: `${RBAC_GROUP}/v1`,
    kind,
    metadata: { name, ...namespace !== undefined && { namespace }, labels: { 'app.kubernetes.io/managed-by': 'cdk-k8s-least-privilege' } },
  };
}
