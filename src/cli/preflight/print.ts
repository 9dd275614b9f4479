import { Verdict } from '../../preflight/judge/ruling';
import { Coverage, Outcome, Period, PreflightResult } from '../../preflight/outcome';
import { append } from '../../private/maps';
import { counted, listOf, unique } from '../../private/words';
import { Paint, toJson } from '../terminal';

/** How many resources of one action and verdict the text spells out. */
const MAX_SHOWN = 5;

const COLOURS = { refused: 'red', unknown: 'yellow', allowed: 'green' } as const;

const SUMMARIES: Record<Verdict, string> = {
  refused: 'Do not switch yet: a needed call would be refused.',
  unknown: 'Nothing is known to be refused, but not everything could be judged.',
  allowed: 'Every call that the input shows would be allowed.',
};

export function resultAsJson({ verdict, outcomes, period, identities, unchecked, notes }: PreflightResult): string {
  const findings = outcomes.map((outcome) => ({
    verdict: outcome.verdict,
    identity: outcome.identity ?? null,
    action: outcome.action ?? null,
    resource: outcome.resource ?? null,
    prop: outcome.prop ?? null,
    advice: outcome.command ? `${outcome.advice} ${leadTo(outcome)} ${outcome.command}` : outcome.advice ?? null,
    count: outcome.count,
    command: outcome.command ?? null,
    source: outcome.origin?.source ?? null,
    seenIn: outcome.origin?.what ?? null,
  }));
  const judged = identities.map((identity) => ({ ...identity, period: identity.period ?? null }));
  return toJson({ verdict, findings, period: period ?? null, identities: judged, unchecked, notes });
}

export function resultAsText({ verdict, outcomes, period, identities, unchecked, notes }: PreflightResult, paint: Paint): string {
  const about = (identity: string | undefined): Outcome[] => outcomes.filter((outcome) => outcome.identity === identity);
  const paths = unique([...identities.map(({ identity }) => identity), ...outcomes.flatMap(({ identity }) => identity ?? [])]);
  const sections = [
    ...paths.map((path) => [paint(path, 'bold'), ...identityLines(about(path), identities.find(({ identity }) => identity === path), paint)]),
    about(undefined).length > 0 ? [paint('Input that was not read whole', 'bold'), ...groupLines(about(undefined), paint)] : [],
    [
      ...period ? [`The trail runs ${spanOf(period)}.`] : [],
      ...unchecked.length > 0 ? [`Not checked, because no call and no object concerns them: ${listOf(unchecked, 'and', 12)}.`] : [],
      ...notes,
    ].map((note) => paint(note, 'dim')),
    [`${paint(verdict.toUpperCase(), COLOURS[verdict])}: ${SUMMARIES[verdict]}`],
  ];
  return `${sections.filter((lines) => lines.length > 0).map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function identityLines(outcomes: readonly Outcome[], coverage: Coverage | undefined, paint: Paint): string[] {
  const groups = new Map<string, Outcome[]>();
  // What no call shows, such as a boundary's limit, has one advice for many actions.
  for (const outcome of outcomes.filter(({ verdict }) => verdict !== 'allowed')) {
    append(groups, `${outcome.verdict} ${outcome.origin ? outcome.action : outcome.advice}`, outcome);
  }
  const allowed = outcomes.filter(({ verdict }) => verdict === 'allowed');
  const requests = allowed.reduce((sum, { count }) => sum + count, 0);
  const { callers = [], calls = 0, alreadyDenied = 0, period, hasObjects, unusedProps = [], unrecordedActions = [] } = coverage ?? {};
  const judged = [
    ...callers.length > 0 ? [`${counted(calls, 'call')} by ${listOf(callers)}${period ? `, ${spanOf(period)}` : ''}`] : [],
    ...hasObjects ? ['Kubernetes objects'] : [],
  ];
  return [
    ...judged.length > 0 ? [paint(`  Judged on ${judged.join(', and on ')}.`)] : [],
    ...[...groups.values()].flatMap((group) => groupLines(group, paint)),
    ...allowed.length > 0 ? [`  ${paint('allowed', 'green')}  ${counted(requests, 'request')} for ${counted(allowed.length, 'action')}`] : [],
    ...[
      alreadyDenied > 0 ? `${counted(alreadyDenied, 'more call')} met AccessDenied already, which is no loss.` : '',
      unusedProps.length > 0 ? `Never needed in this period: ${unusedProps.join(', ')}.` : '',
      calls > 0 && unrecordedActions.length > 0 ? `Granted, but not in a default trail: ${unrecordedActions.join(', ')}.` : '',
    ].filter(Boolean).map((line) => paint(`  ${line}`, 'dim')),
  ];
}

function groupLines(group: readonly Outcome[], paint: Paint): string[] {
  const shown = group.slice(0, MAX_SHOWN).flatMap((outcome, index) => {
    const { verdict, action, resource, count, advice = '', command, origin } = outcome;
    const label = `  ${paint(verdict, COLOURS[verdict])}  `;
    const isRepeated = advice === group[index + 1]?.advice && command === group[index + 1].command && index + 1 < MAX_SHOWN;
    return action === undefined ? [label + paint(advice)] : [
      label + paint(`${action} on ${resource}`),
      ...[
        ...origin ? [paint(`${origin.what}${count > 1 ? ` and ${count - 1} more` : ''}, in ${origin.source}`, 'dim')] : [],
        ...isRepeated ? [] : command ? [paint(`${advice} ${leadTo(outcome)}`), `  ${paint(command)}`] : [paint(advice)],
      ].map((line) => `           ${line}`),
    ];
  });
  return group.length > MAX_SHOWN ? [...shown, `           And ${group.length - MAX_SHOWN} more like these. --json lists them all.`] : shown;
}

function leadTo({ verdict }: Outcome): string {
  return verdict === 'refused' ? 'Run:' : 'To settle it, add the output of:';
}

function spanOf({ from, to }: Period): string {
  return `from ${from} to ${to}`;
}
