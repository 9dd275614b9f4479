import { formatYaml } from '../../src/private/yaml';
import { RenderedChart } from '../../src/rbac/rendered-chart';

export const RBAC = 'rbac.authorization.k8s.io';

export function object(apiVersion: string, kind: string, name: string, rest: any = {}) {
  return { apiVersion, kind, ...rest, metadata: { name, ...rest.metadata } };
}

export function annotated(base: any, annotations: Record<string, string>) {
  return { ...base, metadata: { ...base.metadata, annotations } };
}

export function hook(base: any, events = 'pre-install', weight = 0) {
  return annotated(base, { 'helm.sh/hook': events, 'helm.sh/hook-weight': String(weight) });
}

export function role(kind: string, name: string, rules: any, rest: any = {}) {
  return object(`${RBAC}/v1`, kind, name, { rules, ...rest });
}

export function roleBinding(kind: string, name: string, roleKind: string, roleName: string, rest: any = {}) {
  return object(`${RBAC}/v1`, kind, name, { roleRef: { apiGroup: RBAC, kind: roleKind, name: roleName }, ...rest });
}

export function crd(kind: string, plural: string, scope = 'Namespaced') {
  return object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${plural}.example.com`, { spec: { group: 'example.com', scope, names: { kind, plural } } });
}

/** A pod spec with one container, which has the given security context. */
export function podSpec(securityContext: any = undefined, rest: any = {}) {
  return { containers: [{ name: 'main', image: 'main', securityContext }], ...rest };
}

export function deployment(name: string, spec: any = podSpec(), metadata: any = undefined) {
  return object('apps/v1', 'Deployment', name, { spec: { template: { metadata, spec } } });
}

export function render(...objects: unknown[]) {
  return RenderedChart.fromString(formatYaml(objects), 'chart.yaml');
}

/** Spells the roles out, one `scope resource.group[name] verbs` to a line, for exact comparison. */
export function rights(manifests: readonly any[]): string[] {
  return manifests.flatMap(({ metadata, rules = [] }) => rules.flatMap((rule: any) => {
    const resources = rule.nonResourceURLs ?? rule.resources.map((resource: string) => [resource, rule.apiGroups[0]].filter(Boolean).join('.'));
    return resources.flatMap((resource: string) => (rule.resourceNames ?? [undefined]).map((name?: string) =>
      `${metadata.namespace ?? 'cluster'} ${resource}${name === undefined ? '' : `[${name}]`} ${rule.verbs.join(',')}`));
  })).sort();
}
