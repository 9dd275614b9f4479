import { Explanation } from './explanation';
import { append } from '../../private/maps';
import { counted, unique } from '../../private/words';
import { withoutSession } from '../log/log';
import { Paint, toJson } from '../terminal';

const LABEL_WIDTH = 13;

export function findingsAsJson(findings: readonly Explanation[]): string {
  return toJson({
    findings: findings.map(({ action = null, resource = null, principal = null, cause, why, who, how, count }) => (
      { action, resource, principal, cause, advice: [...why, `Who can fix it: ${who}.`, ...how].join(' '), count }
    )),
  });
}

export function findingsAsText(findings: readonly Explanation[], paint: Paint): string {
  if (findings.length === 0) {
    return 'No denial found. If a call did fail, give the whole error message, or its CloudTrail event.\n';
  }
  // Findings that differ only in their resource, as a hundred instances do, need their advice once.
  // So do those that have no resource and differ only in their action, as an installer's hundred simulated calls do.
  const alike = new Map<string, Explanation[]>();
  for (const finding of findings) {
    const { action, resource, principal, cause, why, who, how } = finding;
    append(alike, JSON.stringify([resource && action, withoutSession(principal), cause, why, who, how]), finding);
  }
  return [...alike.values()].map((group) => describe(group, paint)).join('\n');
}

function describe(group: readonly Explanation[], paint: Paint): string {
  const action = unique(group.flatMap((finding) => finding.action ?? [])).join(', ');
  const [{ resource, principal, cause, why, who, how }] = group;
  const count = group.reduce((sum, finding) => sum + finding.count, 0);
  const rows = (label: string, texts: readonly (string | undefined)[]): string[] => texts
    .flatMap((text) => text ?? [])
    .map((text, index) => `${paint(`  ${index === 0 ? label : ''}`.padEnd(LABEL_WIDTH), 'dim')}${paint(text)}\n`);
  return [
    `${paint(action === '' ? 'Refused' : `Refused: ${action}`, 'bold')} (${counted(count, 'time')})\n`,
    ...rows('Resource', [resource && `${resource}${group.length > 1 ? `, and ${group.length - 1} more` : ''}`]),
    ...rows('Principal', [principal]),
    `${paint('  Cause'.padEnd(LABEL_WIDTH), 'dim')}${paint(cause, cause === 'unknown' ? 'yellow' : 'red')}\n`,
    ...rows('Why', why),
    ...rows('Who fixes', [who]),
    ...rows('How', how),
  ].join('');
}
