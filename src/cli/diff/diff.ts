import { Change, compare, IdentityChanges } from './compare';
import { readIdentities } from '../../app-model/assembly';
import { ExitCode, Subcommand } from '../command';
import { Paint, painter, toJson } from '../terminal';
import { counted } from '../words';

export const diff: Subcommand = {
  name: 'diff',

  configure(command) {
    command
      .summary('compare two assemblies by what they grant')
      .description('Print what each identity gained and lost between two cloud assemblies. Reordered or regrouped statements are no change.')
      .argument('<old>', 'the cdk.out folder from before the change')
      .argument('<new>', 'the cdk.out folder from after it')
      .option('--fail-on-widening', 'exit with 1 if any identity can do more, or can be assumed by more')
      .option('--json', 'print JSON');
  },

  async run(command, io) {
    const { json, failOnWidening } = command.opts<{ json?: boolean; failOnWidening?: boolean }>();
    const identities = compare(readIdentities(command.args[0]), readIdentities(command.args[1]));
    const wider = identities.filter(({ gained, lost }) => [...gained, ...lost].some(({ widens }) => widens));
    const summary = identities.length === 0
      ? 'No change in what is granted.'
      : `${counted(identities.length, 'identity', 'identities')} changed, ${wider.length === 0 ? 'none' : wider.length} widened.`;

    const paint = painter(io.stdout);
    io.stdout.write(json
      ? toJson({ widened: wider.length > 0, identities })
      : `${[...identities.flatMap((identity) => describeIdentity(identity, paint)), summary].join('\n')}\n`);
    return failOnWidening && wider.length > 0 ? ExitCode.FAILED : ExitCode.DONE;
  },
};

function describeIdentity({ title, oldPath, status, gained, lost }: IdentityChanges, paint: Paint): string[] {
  return [
    paint(`${title}${status === 'changed' ? '' : `, ${status}`}${oldPath === null ? '' : `, was ${oldPath}`}`, 'bold'),
    ...gained.flatMap((change) => describeChange(change, '+ gained', paint)),
    ...lost.flatMap((change) => describeChange(change, '- lost', paint)),
    '',
  ];
}

function describeChange(change: Change, verb: string, paint: Paint): string[] {
  const { kind, effect, actions, resources, conditions, rescoped, widens, reason, prop } = change;
  const colour = widens ? 'red' : 'green';
  if (actions.length === 0) {
    return [paint(`  ${verb} the ${kind} ${resources[0]}`, colour)];
  }
  const where = { permission: '', policy: '', trust: ' in its trust policy', boundary: ' in its boundary' }[kind];
  const details = [
    ...resources.map((resource) => `${kind === 'trust' ? 'by' : 'on'} ${resource}`),
    ...conditions.map((condition) => `if ${condition}`),
    ...reason === null ? [] : [`why: ${reason}${prop === null ? '' : ` (prop ${prop})`}`],
  ];
  return [
    paint(`  ${verb} ${rescoped ? 'part of ' : ''}${effect === 'Deny' ? 'a Deny of ' : ''}${actions.join(', ')}${where}`, colour),
    ...details.map((detail) => paint(`      ${detail}`)),
  ];
}
