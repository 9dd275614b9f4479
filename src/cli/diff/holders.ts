import { HolderChanges } from './change';
import { bindingPowers, clusterAccessPowers } from './cluster-powers';
import { awsPowers, Power, simplePower } from './powers';
import { Access } from '../../app-model/access';
import { AppModel, AppResource, Attachment, LibraryConstruct, LinkedStatement, Policy, Principal } from '../../app-model/model';
import { parseIamArn } from '../../app-model/resources';
import { variablesIn } from '../../policy/variables';
import { groupBy } from '../../private/maps';
import { unique } from '../../private/words';
import { Stack } from '../../template/stack';

/** Whatever has power or gives it: a principal, a subject in a cluster, a policy, a resource with a policy, or an identity provider. */
export interface Holder {
  readonly kind: HolderChanges['kind'];
  readonly path: string;
  readonly stack: Stack;
  /** What it is called in its account or cluster, where that is known before deployment. */
  readonly name?: string;
  /** Absent where the app does not define it, so that it outlives the app's mention of it. */
  readonly resource?: AppResource;
  readonly principal?: Principal;
  readonly constructs: readonly LibraryConstruct[];
  /** Its permissions, or for a resource its policy. */
  readonly statements: readonly LinkedStatement[];
  readonly trust: readonly LinkedStatement[];
  readonly boundaries: readonly Attachment[];
  /** Whether something that was not read may allow it more than `statements` show. */
  readonly isPartlyUnread: boolean;
  readonly powers: readonly Power[];
  /** For a group or a policy, those in the app who have all of it, and under whom its changes show. Others may have it outside the app. */
  readonly heldBy: readonly Principal[];
}

const NOTHING = { constructs: [], statements: [], trust: [], boundaries: [], isPartlyUnread: false, powers: [], heldBy: [] };

/** @param tagsRead the tags of a role or user that count as power. They must be the same for both sides. */
export function holdersIn(app: AppModel, tagsRead: ReadonlySet<string> = new Set()): Holder[] {
  return [
    ...app.principals.map((principal) => ofPrincipal(principal, tagsRead)),
    ...outsidePrincipals(app.access),
    ...kubernetesSubjects(app.access),
    ...app.policies.filter(mayBeHeldOutside).map(ofPolicy),
    ...resourcesWithPolicies(app),
    ...app.access.filter((entry) => entry.kind === 'identity-provider').map((provider): Holder => (
      { ...NOTHING, ...provider, name: provider.issuer, powers: awsPowers(provider, provider.path, 0) }
    )),
  ];
}

/** The tags of a caller that some policy reads, in lower case. */
export function principalTagsIn(policies: readonly Policy[]): Set<string> {
  const keys = policies.flatMap(({ statements }) => statements).flatMap(({ resources, notResources, conditions }) => [
    ...conditions.map(({ key }) => key),
    ...[...resources, ...notResources, ...conditions.flatMap(({ values }) => values)].filter((text) => text.includes('${')).flatMap(variablesIn),
  ]);
  return new Set(unique(keys).flatMap((key) => /^aws:PrincipalTag\/(.+)/i.exec(key)?.[1].toLowerCase() ?? []));
}

function tagPowers({ resource }: Principal, tagsRead: ReadonlySet<string>): Power[] {
  const [keys, values] = ['Tags.Key', 'Tags.Value'].map((property) => (resource && tagsRead.size > 0 ? resource.texts(property) : []));
  // Under `Fn::If` a key can have several values, and then their positions no longer tell which is whose.
  return keys.flatMap((key, index) => (!tagsRead.has(key.toLowerCase()) ? [] : (keys.length === values.length ? [values[index]] : values)
    .map((value) => simplePower('tag', `the tag ${key}=${value}, which a policy reads`, []))));
}

function ofPrincipal(principal: Principal, tagsRead: ReadonlySet<string>): Holder {
  const { kind, path, stack, name, resource, constructs, statements, boundaries, attachments, groups, members } = principal;
  return {
    ...{ kind, path, stack, name, resource, principal, constructs, statements, boundaries },
    trust: principal.trust?.statements ?? [],
    isPartlyUnread: principal.hasUnreadPolicies,
    powers: [
      ...resource && kind !== 'group' ? [existence(principal)] : [],
      ...attachments.filter(({ policy }) => policy.origin !== 'app' && policy.isUnread).map((held) => simplePower('policy', held.policy.path, held.onlyIf)),
      ...groups.filter(({ group }) => !group.resource).map((membership) => simplePower('policy', `group/${membership.group.name}`, membership.onlyIf)),
      ...tagPowers(principal, tagsRead),
      ...powersOf(principal.access, resource?.path ?? ''),
    ],
    heldBy: members.map(({ user }) => user),
  };
}

/** The same role in another account, or in more deployments, is a new one. */
function existence({ kind, stack: { account }, onlyIf }: Principal): Power {
  return { kind: 'identity', description: `the ${kind} itself, in ${account === undefined ? 'any account' : `the account ${account}`}`, scopes: [[account ?? '*']], onlyIf };
}

function powersOf(access: readonly Access[], holderPath: string): Power[] {
  return groupBy(access, ({ kind }) => kind).flatMap((entries) => entries.flatMap((entry, earlier) => (
    entry.kind === 'cluster-access' ? clusterAccessPowers(entry) : awsPowers(entry, holderPath, earlier)
  )));
}

/** Those of which the app says nothing but that they have an access entry, a key or the like. */
function outsidePrincipals(access: readonly Access[]): Holder[] {
  const entries = access.filter((entry) => 'principalArn' in entry).filter(({ principal }) => !principal);
  return groupBy(entries, ({ principalArn, stack }) => [principalArn, stack.account]).map((same) => {
    const [{ principalArn, stack }] = same;
    const arn = parseIamArn(principalArn);
    const name = arn && [stack.account, '<AWS::AccountId>'].includes(arn.account) ? arn.name : principalArn;
    return { ...NOTHING, kind: arn?.kind === 'user' ? 'user' : 'role', path: principalArn, stack, name, powers: powersOf(same, '') };
  });
}

function kubernetesSubjects(access: readonly Access[]): Holder[] {
  const bound = access.filter((entry) => entry.kind === 'rbac-binding').flatMap((binding) => {
    const powers = bindingPowers(binding);
    return binding.subjects.map((subject) => ({ name: binding.stack.stage ? `${subject} in ${binding.stack.stage}` : subject, binding, powers }));
  });
  return groupBy(bound, ({ name }) => name).map((same) => {
    const [{ name, binding: { stack } }] = same;
    return { ...NOTHING, kind: 'kubernetes-subject', path: name, stack, name, powers: same.flatMap(({ powers }) => powers) };
  });
}

/** A managed policy that has a name, or that nobody in the app holds, is there to be attached from outside. */
function mayBeHeldOutside({ kind, resource, attachments, boundaryOf }: Policy): boolean {
  return kind === 'managed' && (attachments.length + boundaryOf.length === 0 || resource!.texts('ManagedPolicyName').length > 0);
}

function ofPolicy({ path, resource, statements, attachments, boundaryOf }: Policy): Holder {
  const heldBy = [...attachments, ...boundaryOf].map(({ principal }) => principal);
  return { ...NOTHING, kind: 'policy', path, stack: resource!.stack, name: resource!.texts('ManagedPolicyName')[0], resource, statements, heldBy };
}

/** A resource, with the statements of all the policies on it. */
function resourcesWithPolicies(app: AppModel): Holder[] {
  const placed = app.policies.filter(({ kind }) => kind === 'resource').flatMap((policy) => policy.targets.map((target) => {
    const { stack } = policy.resource!;
    const resource = app.resourcesNamed(target, stack)[0] ?? (target === `<${policy.path}>` ? policy.resource : undefined);
    return { policy, stack, resource, name: target };
  }));
  return groupBy(placed, ({ resource, name, stack }) => resource?.path ?? [name, stack.account, stack.region]).map((same) => {
    const [{ resource, name, stack }] = same;
    return { ...NOTHING, kind: 'resource', path: resource?.path ?? name, stack, name, resource, statements: unique(same.flatMap(({ policy }) => policy.statements)) };
  });
}

/** `Prod/Karpenter (KarpenterIrsaRole)` */
export function titleOf({ kind, path, constructs, resource }: Holder): string {
  const types = constructs.length > 0 ? constructs.map(({ type }) => type) : resource && !['role', 'user'].includes(kind) ? [resource.type] : [];
  return types.length > 0 ? `${path} (${types.join(', ')})` : path;
}
