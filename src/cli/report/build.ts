import { clusterReports, ClusterNames } from './clusters';
import { PolicyReport, Report } from './content';
import { IdentityReporter, partsOf } from './identities';
import { LinkFinder } from './links';
import { findingReport, plainStatement, stageOf } from './plain';
import { AppModel, AppResource, Policy } from '../../app-model/model';
import { runChecks } from '../../checks/run';
import { mapTexts } from '../../private/json';
import { Stack } from '../../template/stack';

/** The report on some of an app's stacks. What other stacks give their identities is part of it. */
export function buildReport(app: AppModel, stacks: ReadonlySet<Stack>): Report {
  const isSelected = ({ stack }: { readonly stack: Stack }): boolean => stacks.has(stack);
  // A group with members shows in each of them.
  const principals = app.principals.filter((principal) => principal.members.length === 0 && [principal, ...partsOf(principal)].some(isSelected));
  const parts = new Set(principals.flatMap(partsOf));
  const isCovered = (resource: AppResource): boolean => isSelected(resource) || parts.has(resource);
  const access = new Set(principals.flatMap((principal) => principal.access));
  const paths = new Set([...principals, ...parts].map(({ path }) => path));
  const findings = runChecks(app);
  const clusters = new ClusterNames(app);
  const identities = new IdentityReporter(app, clusters, findings);

  const report: Report = {
    version: 1,
    stacks: [...stacks].map((stack) => ({ path: stack.path, ...stageOf(stack) })),
    filtered: stacks.size < app.stacks.length,
    identities: principals.map((principal) => identities.report(principal)),
    links: new LinkFinder(app, clusters).linksOf(principals),
    findings: findings.filter(({ acknowledgement, resource }) => !acknowledgement && isCovered(resource)).map(findingReport),
    clusters: clusterReports(app.access.filter((entry) => isSelected(entry) || access.has(entry))),
    providers: app.access.filter((entry) => entry.kind === 'identity-provider').filter(isSelected)
      .map(({ path, stack, protocol, issuer, audiences }) => ({ path, ...stageOf(stack), protocol, issuer, audiences })),
    otherPolicies: app.policies.filter((policy) => isCovered(policy.resource!)).flatMap(otherPolicy),
    unread: app.unread.filter((entry) => isSelected(entry) || paths.has(entry.path))
      .map(({ kind, path, stack, what }) => ({ kind, path, ...stageOf(stack), what })),
  };
  return mapTexts(report, app.print) as Report;
}

/** A policy whose statements show under no identity. */
function otherPolicy({ kind, path, resource, targets, statements, attachments, boundaryOf }: Policy): PolicyReport[] {
  const isUnattached = kind !== 'trust' && attachments.length === 0;
  const role = kind === 'resource' ? kind : boundaryOf.length > 0 ? 'boundary' : isUnattached && 'unattached';
  return role ? [{ path, ...stageOf(resource!.stack), kind: role, targets, statements: statements.map(plainStatement) }] : [];
}
