import { ClusterNames } from './clusters';
import { AttachedReport, IdentityReport, StatementReport } from './content';
import { findingReport, plainStatement, stageOf } from './plain';
import { Access } from '../../app-model/access';
import { scopesOf } from '../../app-model/metadata';
import { Acknowledgement, AppModel, AppResource, Attachment, LinkedStatement, Policy, Principal } from '../../app-model/model';
import { Finding } from '../../checks/run';
import { findAction, isUnscopable } from '../../policy/actions/action-table';
import { Statement } from '../../policy/document';
import { hasWildcard } from '../../policy/patterns';
import { append, groupBy } from '../../private/maps';
import { unique } from '../../private/words';

/** Stands for what only a deployment can tell, so that it is never mistaken for nothing. */
const UNKNOWN_STATEMENT: Statement = {
  effect: 'Allow',
  actions: ['<statements known only at deploy time>'],
  notActions: [],
  resources: [],
  notResources: [],
  principals: [],
  notPrincipals: [],
  conditions: [],
  hasUnknownConditions: false,
  onlyIf: [],
};

/** The resources that define an identity, its groups, its policies and its boundary. */
export function partsOf({ resource, groups, attachments, boundaries }: Principal): AppResource[] {
  return unique([
    resource,
    ...groups.flatMap(({ group, by }) => [group.resource, by]),
    ...[...attachments, ...boundaries].map(({ policy }) => policy.resource),
  ]).filter((part) => part !== undefined);
}

export class IdentityReporter {
  private readonly findingsOn = new Map<AppResource, Finding[]>();
  private readonly madeOn = new Map<string, Acknowledgement[]>();
  private readonly madeUnder = new Map<string, Acknowledgement[]>();

  constructor(app: AppModel, private readonly clusters: ClusterNames, findings: readonly Finding[]) {
    findings.forEach((finding) => append(this.findingsOn, finding.resource, finding));
    for (const acknowledgement of app.acknowledgements) {
      append(this.madeOn, acknowledgement.path, acknowledgement);
      scopesOf(acknowledgement.path).forEach((scope) => append(this.madeUnder, scope, acknowledgement));
    }
  }

  public report(principal: Principal): IdentityReport {
    const { path, kind, name, iamPath, stack, resource, onlyIf, constructs, boundaries, groups, trust, attachments } = principal;
    const parts = partsOf(principal);
    const findings = parts.flatMap((part) => this.findingsOn.get(part) ?? []);
    const statements = principal.statements.filter(({ policy }) => policy.origin === 'app');
    const attached = attachments.filter(({ policy }) => policy.origin !== 'app').map(attachedReport);
    const unknown = unique(attachments.map(({ policy }) => policy)).filter(({ origin, isUnread }) => origin === 'app' && isUnread);
    return {
      path,
      kind,
      name: name ?? null,
      iamPath: iamPath ?? null,
      ...stageOf(stack),
      imported: !resource,
      onlyIf,
      constructs: constructs.map((construct) => ({ path: construct.path, type: construct.type })),
      boundary: boundaries.find((boundary) => boundary.onlyIf.length === 0)?.policy.arn ?? null,
      boundaries: boundaries.map(attachedReport),
      groups: unique(groups.map(({ group }) => group.path)),
      trust: [...trust?.statements.map(plainStatement) ?? [], ...trust?.isUnread ? [UNKNOWN_STATEMENT] : []],
      usedBy: principal.access.flatMap(useOf),
      clusters: this.clusters.of(principal),
      statements: [...statements.map(statementReport), ...unknown.map((policy) => statementReport({ ...UNKNOWN_STATEMENT, policy }))],
      outsidePolicies: unique([...attached.map(({ arn }) => arn), ...groups.flatMap(({ group }) => (group.resource ? [] : group.path))]),
      attached,
      findings: findings.filter(({ acknowledgement }) => !acknowledgement).map(findingReport),
      acknowledgements: unique([
        ...unique(parts.flatMap(({ cfnPath }) => scopesOf(cfnPath))).flatMap((scope) => this.madeOn.get(scope) ?? []),
        ...constructs.flatMap((construct) => this.madeUnder.get(construct.path) ?? []),
        // Constructs that wrote format 1 made these in their metadata too.
        ...acceptedByLibrary(findings).filter((own) => !this.madeOn.get(own.path)?.some(({ rule }) => rule === own.rule)),
      ]),
      risks: groupBy(statements.filter(({ rationale }) => rationale?.risk), ({ rationale }) => rationale!.risk)
        .map((group) => ({ risk: group[0].rationale!.risk!, actions: unique(group.flatMap(({ actions }) => actions)) })),
    };
  }
}

function attachedReport({ policy, onlyIf }: Attachment): AttachedReport {
  return { arn: policy.arn!, read: !policy.isUnread, onlyIf };
}

function useOf(entry: Access): IdentityReport['usedBy'] {
  const use = (kind: string, name: string): IdentityReport['usedBy'] => [{ kind, name, onlyIf: entry.onlyIf }];
  switch (entry.kind) {
    case 'access-key':
    case 'password':
    case 'instance-profile':
      return use(entry.kind.replace('-', ' '), entry.path);
    case 'pod-identity':
      return use('Pod Identity association', `${entry.namespace}/${entry.serviceAccount} in ${entry.cluster}`);
    case 'role-use':
      // A custom resource only hands the role to its provider, which is listed by itself.
      return entry.resource.type.startsWith('Custom::') ? [] : use(entry.resource.type, entry.path);
    default:
      return [];
  }
}

/** One entry for each rule and policy in which the library's own statements answer findings. */
function acceptedByLibrary(findings: readonly Finding[]): Acknowledgement[] {
  const accepted = findings.flatMap(({ acknowledgement }) => (acknowledgement?.isByLibrary ? acknowledgement : []));
  return groupBy(accepted, ({ rule, path }) => `${rule} ${path}`).map((group) => ({
    rule: group[0].rule,
    reason: group[0].rule.endsWith('no-policy-wildcards')
      ? 'Each of the library\'s statements has its reason and its kind of wildcard.'
      : unique(group.map(({ reason }) => reason)).join(' '),
    path: group[0].path,
  }));
}

type Held = Statement & Pick<LinkedStatement, 'rationale'> & { readonly policy: Policy };

function statementReport(statement: Held): StatementReport {
  const { policy, effect, actions, notActions, resources, notResources, conditions, hasUnknownConditions, onlyIf = [], rationale } = statement;
  return {
    policy: policy.path,
    addedBy: rationale ? 'library' : 'user',
    effect,
    actions,
    notActions,
    resources,
    notResources,
    conditions,
    hasUnknownConditions,
    onlyIf,
    reason: rationale?.reason ?? null,
    prop: rationale?.prop ?? null,
    wildcard: wildcardOf(statement),
    risk: rationale?.risk ?? null,
  };
}

function wildcardOf({ effect, actions, notActions, resources, notResources, rationale }: Held): StatementReport['wildcard'] {
  if (effect === 'Deny' || (!actions.some(hasWildcard) && !resources.some(hasWildcard) && notActions.length + notResources.length === 0)) {
    return null;
  }
  const isForced = (): boolean => actions.length > 0 && actions.map(findAction).every((action) => action && isUnscopable(action));
  return rationale?.wildcard ?? (isForced() ? 'unscopable' : 'unexplained');
}
