import { isCdkProvider, sourceOf } from './origin';
import { Outcome } from './outcome';
import { Finding } from '../../checks/run';

/** What `--format json` prints. Its members only grow. */
export function toJsonReport({ open, baselined, acknowledged, acknowledgedByLibrary, stale, unread, app }: Outcome): object {
  return {
    summary: {
      stacks: app.stacks.length,
      findings: open.length,
      baselined: baselined.length,
      acknowledged: acknowledged.length,
      acknowledgedByLibrary: acknowledgedByLibrary.length,
      stale: stale.length,
      unread: unread.length,
    },
    findings: open.map(describe),
    baselined: baselined.map(describe),
    acknowledged: acknowledged.map(describe),
    stale,
    unread: unread.map(({ path, what }) => ({ path, what: app.print(what) })),
  };
}

function describe({ id, ruleId, rule, message, resource, acknowledgement }: Finding): object {
  return {
    id,
    rule: ruleId,
    severity: rule.severity,
    message,
    path: resource.path,
    stage: resource.stack.stage || undefined,
    stack: resource.stack.path,
    logicalId: resource.logicalId,
    type: resource.type,
    source: sourceOf(resource),
    cdkProvider: isCdkProvider(resource),
    reason: acknowledgement?.reason,
  };
}
