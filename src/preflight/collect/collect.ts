import { inventoryLines } from './inventories';
import { ENDING, PRELUDE } from './prelude';
import { Principal } from '../../app-model/model';
import { asWritten, hasPlaceholder } from '../../policy/text';
import { withoutControls } from '../../private/controls';
import { append } from '../../private/maps';
import { shellCommand } from '../../private/shell';
import { unique } from '../../private/words';
import { DEPLOYMENTS } from '../objects/controller';
import { controllersOf, resourcesOf } from '../objects/controllers';
import { lastPartOf } from '../place';
import { Replacement } from '../replacements';

/** A shell script that gathers all of preflight's input for these identities, and changes nothing. */
export function collectScript(identities: readonly Principal[], replaced: readonly Replacement[]): string {
  const byPlace = new Map<string, Principal[]>();
  identities.forEach((identity) => append(byPlace, `${identity.stack.account} ${identity.stack.region}`, identity));
  const sections = [...byPlace.values()].map((here) => awsSection(here, replaced.filter(({ identity }) => here.includes(identity))));
  return [PRELUDE, ...sections, kubernetesSection(identities), ENDING].join('');
}

function awsSection(identities: readonly Principal[], replaced: readonly Replacement[]): string {
  const { account = '', region = '' } = identities[0].stack;
  // IAM, Route 53 and Shield log to one region of each partition.
  const mainRegion = region.startsWith('cn-') ? 'cn-north-1' : region.startsWith('us-gov-') ? 'us-gov-west-1' : /^\w+-iso/.test(region) ? region : 'us-east-1';
  const inMainRegion = (line: string): string => `(region=${mainRegion}; ${line})`;
  const events = (name: string): string => `from ${name} cloudtrail lookup-events --start-time "$since"${callersQuery(identities, replaced)}`;
  const stacks = identities
    .filter(({ statements, name, resource }) => (resource && !name) || statements.some(({ resources }) => resources.some(hasPlaceholder)))
    .map(({ stack }) => stack).filter(({ parent }) => !parent);
  const hasZones = identities.some(({ statements }) => statements.some(({ actions }) => actions.includes('route53:ChangeResourceRecordSets')));
  return `\n${[
    ...identities.map(({ path }) => `# ${withoutControls(asWritten(path))}`),
    `if ${shellCommand('within', account, region)}; then`,
    ...[
      ...inventoryLines(identities),
      ...hasZones ? [inMainRegion('from zones resourcegroupstaggingapi get-resources --resource-type-filters route53:hostedzone')] : [],
      ...unique(stacks.map(({ name }) => name)).map((name) => shellCommand('from', 'stacks', 'cloudformation', 'describe-stack-resources', `--stack-name=${name}`)),
      'if [ "$days" -gt 0 ]; then',
      `  ${events('events')}`,
      ...region === mainRegion ? [] : [`  ${inMainRegion(events('global-events'))}`],
      'fi',
    ].map((line) => `  ${line}`),
    'fi',
  ].join('\n')}\n`;
}

/** CloudTrail cannot look up a role's events, and a filter by service would hide the very calls that the new role lacks. */
function callersQuery(identities: readonly Principal[], replaced: readonly Replacement[]): string {
  const names = identities.map((identity) => replaced.filter((each) => each.identity === identity).map(({ old }) => lastPartOf(old)))
    .flatMap((old, index) => (old.length > 0 ? old : [identities[index].name ?? '']));
  // A name that is made up at deployment cannot be looked for.
  if (!names.every((name) => /^[\w+=,.@-]+$/.test(name))) {
    return '';
  }
  const tests = unique(names).map((name) => `contains(CloudTrailEvent, \`"/${name}"\`)`);
  return ` ${shellCommand('--query', `{Events: Events[?${tests.join(' || ')}]}`)}`;
}

function kubernetesSection(identities: readonly Principal[]): string {
  const controllers = unique(identities.flatMap(controllersOf));
  const get = (resource: string, ...options: string[]): string => shellCommand('save', resource, 'kubectl', 'get', resource, '--all-namespaces', ...options, '-o', 'json');
  // Only the controllers' own Deployments, as others may hold secrets in their environment.
  const labels = controllers.flatMap(({ deployment }) => deployment?.label ?? []);
  const lines = [
    ...unique(controllers.flatMap(resourcesOf)).filter((resource) => resource !== DEPLOYMENTS).map((resource) => get(resource)),
    ...labels.length > 0 ? [get(DEPLOYMENTS, '-l', `app.kubernetes.io/name in (${labels.join(',')})`)] : [],
  ];
  return lines.length === 0 ? '' : `\nplace=cluster\n${lines.join('\n')}\n`;
}
