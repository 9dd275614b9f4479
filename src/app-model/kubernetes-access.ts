import { ClusterAccess, RbacBinding, RbacRule } from './access';
import { AwsAccess, placeOf, textsIn } from './aws-access';
import { AppMetadata, FoundRecord, innermost, isListOf } from './metadata';
import { Unread } from './model';
import { APPLIED_BY, RBAC_RECORD, RbacRecord } from './record';
import { LinkedResource, ResourceDirectory } from './resources';
import { literal } from '../policy/text';
import { digest } from '../private/digest';
import { isObject, mapTexts, member } from '../private/json';
import { append } from '../private/maps';
import { unique } from '../private/words';
import { Case } from '../template/cases';
import { parsedIfJson } from '../template/intrinsics';
import { Linker } from '../template/linker';

export const MANIFEST_TYPE = 'Custom::AWSCDK-EKS-KubernetesResource';

const SCC_ROLE = 'ClusterRole system:openshift:scc:';

/** A Kubernetes object, and where it comes from. */
interface PlacedObject extends Pick<RbacBinding, 'path' | 'stack' | 'resource' | 'onlyIf' | 'cluster'> {
  readonly object: unknown;
  readonly record?: RbacRecord;
  readonly source?: [LinkedResource, Case];
}

/** Reads who gets power inside a cluster from the manifests that stacks apply, and from the records of the RBAC constructs that none does. */
export class KubernetesAccess {
  public readonly access: (ClusterAccess | RbacBinding)[] = [];
  public readonly unread: Unread[] = [];

  constructor(linker: Linker, metadata: AppMetadata, resources: ResourceDirectory, private readonly aws: AwsAccess) {
    const records = metadata.records(RBAC_RECORD, isRbacRecord);
    const byPath = new Map(records.map((record) => [record.path, record]));
    const byApplier = new Map(metadata.ofType(APPLIED_BY).map(({ path, data }) => [String(data), byPath.get(path)]));
    const appliedRecords = new Set(byApplier.values());
    const objects = [
      ...resources.ofType(MANIFEST_TYPE).flatMap((resource) => applied(resource, innermost(byApplier, resource.path))),
      ...records.filter((record) => !appliedRecords.has(record)).flatMap((record) => writtenOut(linker, record)),
    ];

    const roles = new Map<string, PlacedObject[]>();
    for (const role of objects.filter(({ object }) => /^(Cluster)?Role$/.test(kindOf(object)))) {
      append(roles, roleKey(role, kindOf(role.object), nameOf(role.object)), role);
    }
    const bound = new Set<PlacedObject>();
    for (const placed of objects) {
      const kind = kindOf(placed.object);
      if (/^(Cluster)?RoleBinding$/.test(kind)) {
        const reference = member(placed.object, 'roleRef');
        const found = roles.get(roleKey(placed, kindOf(reference), textsIn(reference, 'name').join()));
        found?.forEach((role) => bound.add(role));
        this.access.push(bindingOf(placed, found));
      } else if (kind === 'ConfigMap' && nameOf(placed.object) === 'aws-auth') {
        this.readAwsAuth(placed);
      } else if (!isObject(placed.object) || kind === 'SecurityContextConstraints') {
        this.skip(placed, isObject(placed.object) ? `the SCC ${nameOf(placed.object)}` : 'a Kubernetes manifest that is known only at deploy time');
      }
    }
    [...roles.values()].flat().filter((role) => !bound.has(role) || member(role.object, 'aggregationRule'))
      .forEach((role) => this.skip(role, `the ${kindOf(role.object)} ${nameOf(role.object)}, whose bindings or rules are not in the app`));
  }

  private readAwsAuth(placed: PlacedObject): void {
    const mappings = ['mapRoles', 'mapUsers', 'mapAccounts'].flatMap((key) => parsedIfJson(member(member(placed.object, 'data'), key)) ?? []);
    for (const mapping of mappings) {
      const [arn] = isObject(mapping) ? [...textsIn(mapping, 'rolearn'), ...textsIn(mapping, 'userarn')] : [];
      if (arn === undefined) {
        this.skip({ ...placed, object: mapping }, 'an entry of the aws-auth ConfigMap that maps an account or is not JSON');
        continue;
      }
      this.access.push(...this.aws.of(...placed.source!, arn).map((access): ClusterAccess => ({
        ...access,
        kind: 'cluster-access',
        via: 'aws-auth',
        cluster: placed.cluster!,
        type: 'STANDARD',
        username: textsIn(mapping, 'username')[0],
        groups: textsIn(mapping, 'groups'),
        policies: [],
      })));
    }
  }

  private skip({ path, stack, object }: PlacedObject, what: string): void {
    this.unread.push({ kind: 'resource', path, stack, what, fingerprint: digest(object) });
  }
}

function applied(resource: LinkedResource, record: FoundRecord<RbacRecord> | undefined): PlacedObject[] {
  return resource.resolve().flatMap((source) => {
    const place = { ...placeOf(resource, source), ...record && { path: record.path }, cluster: textsIn(source.value, 'ClusterName').join() };
    return textsIn(source.value, 'Manifest').flatMap(parsedIfJson)
      .flatMap((object) => (kindOf(object).endsWith('List') ? member(object, 'items') ?? [] : [object]))
      .map((object): PlacedObject => ({ ...place, object, record: record?.content, source: [resource, source] }));
  });
}

function writtenOut(linker: Linker, { path, stack, content, values }: FoundRecord<RbacRecord>): PlacedObject[] {
  const restore = (text: string): string => (values.has(text) ? linker.text(stack, values.get(text)) : literal(text));
  return content.manifests.map((object) => ({ path, stack, onlyIf: [], object: mapTexts(object, restore), record: content }));
}

function bindingOf({ object, record, path, stack, resource, onlyIf, cluster }: PlacedObject, roles: PlacedObject[] | undefined): RbacBinding {
  const namespace = kindOf(object) === 'RoleBinding' ? namespaceOf(object) : undefined;
  const reference = member(object, 'roleRef');
  const role = `${kindOf(reference)} ${textsIn(reference, 'name')}`;
  const rules = roles?.flatMap((found) => member(found.object, 'rules') ?? []).map((rule): RbacRule => ({
    apiGroups: textsIn(rule, 'apiGroups'),
    resources: textsIn(rule, 'resources'),
    resourceNames: textsIn(rule, 'resourceNames'),
    nonResourceURLs: textsIn(rule, 'nonResourceURLs'),
    verbs: textsIn(rule, 'verbs'),
  }));
  const subjects = [member(object, 'subjects') ?? []].flat().map((subject) => {
    const place = kindOf(subject) === 'ServiceAccount' ? `${member(subject, 'namespace') ?? namespace}/` : '';
    return `${kindOf(subject)} ${place}${textsIn(subject, 'name')}`;
  });
  return {
    kind: 'rbac-binding',
    ...{ path, stack, resource, onlyIf, cluster },
    construct: record?.construct,
    name: nameOf(object),
    namespace,
    subjects,
    role,
    rules,
    sccs: role.startsWith(SCC_ROLE) ? [role.slice(SCC_ROLE.length)] : unique(rules?.flatMap(sccsOf) ?? []),
    risks: record?.risks.filter((risk) => risk.namespace === namespace || !isBoundIn(record, risk.namespace)) ?? [],
  };
}

function isBoundIn({ manifests }: RbacRecord, namespace: string | undefined): boolean {
  return manifests.some((object) => (
    namespace === undefined ? kindOf(object) === 'ClusterRoleBinding' : kindOf(object) === 'RoleBinding' && namespaceOf(object) === namespace
  ));
}

function sccsOf({ apiGroups, resources, resourceNames, verbs }: RbacRule): readonly string[] {
  const has = (list: readonly string[], item: string): boolean => list.includes(item) || list.includes('*');
  const allowsUse = has(apiGroups, 'security.openshift.io') && has(resources, 'securitycontextconstraints') && has(verbs, 'use');
  return !allowsUse ? [] : resourceNames.length > 0 ? resourceNames : ['*'];
}

/** A role is found within its stage and cluster. Where the cluster is not known, only within its own construct. */
function roleKey({ stack, cluster, path, object }: PlacedObject, kind: string, name: string): string {
  return JSON.stringify([stack.stage, cluster ?? path, kind, kind === 'Role' ? namespaceOf(object) : '', name]);
}

function kindOf(object: unknown): string {
  return textsIn(object, 'kind').join();
}

function nameOf(object: unknown): string {
  return textsIn(member(object, 'metadata'), 'name').join();
}

function namespaceOf(object: unknown): string {
  return textsIn(member(object, 'metadata'), 'namespace')[0] ?? 'default';
}

function isRbacRecord(content: unknown): content is RbacRecord {
  return isListOf(content, 'manifests', isObject)
    && isListOf(content, 'risks', (risk) => typeof member(risk, 'description') === 'string');
}
