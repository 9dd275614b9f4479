import { isCdkProvider, sourceOf } from './origin';
import { Outcome } from './outcome';
import { Finding } from '../../checks/run';
import { groupBy } from '../../private/maps';
import { counted, listOf, unique } from '../../private/words';
import { Paint } from '../terminal';

/** One finding in each of several stages, on the same construct. */
type Fold = Finding[];

/** The summary, the app's findings, those on the CDK's providers, and last what is stale or unread. */
export function toText(outcome: Outcome, paint: Paint): string {
  const { app, open, stale, unread } = outcome;
  const [own, providers] = [false, true].map((wanted) => open.filter(({ resource }) => isCdkProvider(resource) === wanted));
  const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? ['', paint(title, 'bold'), ...lines] : []);
  return `${[
    ...summary(outcome, providers.length, paint),
    ...section('Findings', details(own, paint)),
    ...section('Findings on the CDK\'s own providers, which the app can seldom change', details(providers, paint)),
    ...section('Stale baseline entries, which --update-baseline removes', stale.map(({ path, finding }) => paint(`  ${path}: ${finding}`))),
    ...section('Not read, and so not checked', unread.map(({ path, what }) => paint(`  ${path}: ${app.print(what)}`))),
    ...open.length > 0 ? ['', 'Fix each finding, acknowledge its ID with Validations.of(construct).acknowledge(), or accept them all with --baseline FILE --update-baseline.'] : [],
  ].join('\n')}\n`;
}

function summary({ app, open, baselined, acknowledged, acknowledgedByLibrary, stale, unread }: Outcome, onProviders: number, paint: Paint): string[] {
  const noun = baselined.length > 0 ? 'new finding' : 'finding';
  const distinct = foldStages(open).length;
  const headline = [
    `${open.length > 0 ? counted(open.length, noun) : `No ${noun}s`} in ${counted(app.stacks.length, 'stack')}`,
    ...distinct < open.length ? [`${distinct} once the stages are folded`] : [],
    ...onProviders > 0 ? [`${onProviders} on the CDK's own providers`] : [],
    ...unread.length > 0 ? [`but ${counted(unread.length, 'thing')} that could grant access went unread`] : [],
  ];
  const others = ([
    [baselined.length, 'in the baseline'],
    [acknowledged.length, 'acknowledged'],
    [acknowledgedByLibrary.length, 'accepted by a reason that this library states'],
    [stale.length, 'stale in the baseline'],
  ] as const).filter(([count]) => count > 0).map((part) => part.join(' '));
  const byRule = groupBy(open, ({ ruleId }) => ruleId).sort((a, b) => b.length - a.length);
  return [
    paint(`${open.length === 0 && unread.length > 0 ? 'Incomplete. ' : ''}${headline.join(', ')}.`, open.length > 0 ? 'red' : unread.length > 0 ? 'yellow' : 'green'),
    ...others.length > 0 ? [`Also: ${others.join(', ')}.`] : [],
    ...byRule.map(([{ ruleId, rule }, ...more]) => `${String(more.length + 1).padStart(6)}  ${ruleId}${rule.severity ? ` (${rule.severity})` : ''}`),
  ];
}

function details(findings: readonly Finding[], paint: Paint): string[] {
  return groupBy(foldStages(findings), headingOf).flatMap((folds) => {
    const source = sourceOf(folds[0][0].resource);
    return [
      '',
      paint(headingOf(folds[0]), 'yellow') + (source ? paint(`  ${source.file}:${source.line}`, 'dim') : ''),
      ...groupBy(folds, ([{ message }]) => message).flatMap((alike) => [
        ...alike.flatMap(idsOf).map((id) => paint(`  ${id}`)),
        paint(`    ${alike[0][0].message}`, 'dim'),
      ]),
    ];
  });
}

function foldStages(findings: readonly Finding[]): Fold[] {
  const keyOf = (finding: Finding): string[] => [pathInStage(finding), finding.ruleId, withoutPlace(finding.message, finding)];
  return groupBy(findings, keyOf).flatMap((alike) => {
    // A construct can have several findings that read alike. Each stage's first go together, then its second, and so on.
    const byStage = groupBy(alike, ({ resource }) => resource.stack.stage);
    return Array.from({ length: Math.max(...byStage.map(({ length }) => length)) }, (_, index) => byStage.flatMap((each) => each[index] ?? []));
  });
}

/** A message without the stage's name, account and region. */
function withoutPlace(message: string, { resource: { stack } }: Finding): string {
  return [stack.stage, stack.stage.toLowerCase(), stack.account, stack.region].reduce<string>((text, part) => (part ? text.replaceAll(part, '') : text), message);
}

function pathInStage({ resource: { path, stack } }: Finding): string {
  return stack.stage ? path.slice(stack.stage.length) : path;
}

function headingOf(fold: Fold): string {
  return fold.length === 1 ? fold[0].resource.path : `{${fold.map(({ resource }) => resource.stack.stage).join(',')}}${pathInStage(fold[0])}`;
}

/** An ID differs between stages if the statement holds an account or a name that does. */
function idsOf(fold: Fold): string[] {
  const ids = unique(fold.map(({ id }) => id));
  return ids.length === 1 ? ids : ids.map((id) => `${id} in ${listOf(fold.filter((each) => each.id === id).map(({ resource }) => resource.stack.stage))}`);
}
