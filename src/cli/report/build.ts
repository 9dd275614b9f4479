import { clusterReports, ClusterNames } from './clusters';
import { FindingReport, PolicyReport, Report } from './content';
import { IdentityReporter, partsOf } from './identities';
import { LinkFinder } from './links';
import { plainStatement, stageOf } from './plain';
import { AppModel, Policy, Principal } from '../../app-model/model';
import { Finding, runChecks } from '../../checks/run';
import { mapTexts } from '../../private/json';
import { Stack } from '../../template/stack';

/** The report on some of an app's stacks. What other stacks give their identities is part of it. */
export function buildReport(app: AppModel, stacks: ReadonlySet<Stack>): Report {
  const isSelected = ({ stack }: { readonly stack: Stack }): boolean => stacks.has(stack);
  // A group with members shows in each of them.
  const principals = app.principals.filter((principal) => principal.members.length === 0 && (isSelected(principal) || partsOf(principal).some(isSelected)));
  const parts = new Set(principals.flatMap(partsOf));
  const paths = new Set([...principals, ...parts].map(({ path }) => path));
  const findings = runChecks(app);
  const clusters = new ClusterNames(app);
  const identities = new IdentityReporter(app, clusters, findings, findingReport);

  const report: Report = {
    version: 1,
    stacks: [...stacks].map((stack) => ({ path: stack.path, ...stageOf(stack) })),
    filtered: stacks.size < app.stacks.length,
    identities: principals.map((principal) => identities.report(principal)),
    links: new LinkFinder(app, clusters).linksOf(principals),
    findings: findings.filter(({ acknowledgement, resource }) => !acknowledgement && (isSelected(resource) || parts.has(resource))).map(findingReport),
    clusters: clusterReports(app.access.filter((entry) => isSelected(entry) || paths.has((entry as { principal?: Principal }).principal?.path ?? ''))),
    providers: app.access.filter((entry) => entry.kind === 'identity-provider').filter(isSelected)
      .map(({ path, stack, protocol, issuer, audiences }) => ({ path, ...stageOf(stack), protocol, issuer, audiences })),
    otherPolicies: app.policies.filter((policy) => isSelected(policy.resource!) || parts.has(policy.resource!)).flatMap(otherPolicy),
    unread: app.unread.filter((entry) => isSelected(entry) || paths.has(entry.path))
      .map(({ kind, path, stack, what }) => ({ kind, path, ...stageOf(stack), what })),
  };
  return mapTexts(report, app.print) as Report;
}

function findingReport({ id, ruleId, resource, message }: Finding): FindingReport {
  return { id, rule: ruleId, path: resource.path, ...stageOf(resource.stack), message };
}

/** A policy whose statements show under no identity. */
function otherPolicy({ kind, path, resource, targets, statements, attachments, boundaryOf }: Policy): PolicyReport[] {
  const role = kind === 'resource' ? kind : boundaryOf.length > 0 ? 'boundary' : kind !== 'trust' && attachments.length === 0 ? 'unattached' : undefined;
  return role ? [{ path, ...stageOf(resource!.stack), kind: role, targets, statements: statements.map(plainStatement) }] : [];
}
