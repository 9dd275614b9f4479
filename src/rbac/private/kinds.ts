import { valueAt } from '../../private/yaml';
import type { CustomKind } from '../helm-installer-props';
import { builtInKinds } from './built-in-kinds';
import { ChartObject, isText, objectError } from './render';
import { isDnsLabel, isDnsSubdomain } from './validation';

/** Maps kinds to the resources that RBAC names, without asking a cluster. */
export class KindTable {
  private readonly kinds = new Map<string, CustomKind>();

  /** The renders' own CRDs and the built-in kinds override what the user declares. */
  constructor(objects: readonly ChartObject[], declared: readonly CustomKind[]) {
    const defined = objects.filter(isCrd).map(definedKind);
    for (const kind of [...declared, ...defined, ...builtInKinds()]) {
      this.kinds.set(`${kind.group}/${kind.kind}`, kind);
    }
  }

  public find(group: string, kind: string): CustomKind | undefined {
    return this.kinds.get(`${group}/${kind}`);
  }

  /** Finds a kind that `user` is of or refers to, or fails with that object's file and line. */
  public require(user: ChartObject, group: string, kind: string): CustomKind {
    const found = this.find(group, kind);
    if (!found) {
      throw objectError(user, `uses the kind ${kind} of the API group "${group}", which is not built in and has no CRD in the render. `
        + 'If the chart has the CRD, render it with --include-crds. If not, declare the kind in customKinds '
        + `(for the command, --custom-kind group=${group},kind=${kind},resource=PLURAL); \`kubectl api-resources\` shows its plural and scope.`);
    }
    return found;
  }
}

export function isCrd({ group, kind }: ChartObject): boolean {
  return group === 'apiextensions.k8s.io' && kind === 'CustomResourceDefinition';
}

export function isNamespace({ group, kind }: ChartObject): boolean {
  return group === '' && kind === 'Namespace';
}

function definedKind(crd: ChartObject): CustomKind {
  const group = valueAt(crd.body, 'spec', 'group');
  const kind = valueAt(crd.body, 'spec', 'names', 'kind');
  const resource = valueAt(crd.body, 'spec', 'names', 'plural');
  if (!isDnsSubdomain(group) || !isText(kind) || !isDnsLabel(resource)) {
    throw objectError(crd, 'needs a valid spec.group, spec.names.kind and spec.names.plural.');
  }
  return { group, kind, resource, clusterScoped: valueAt(crd.body, 'spec', 'scope') === 'Cluster' };
}
