import { Command, InvalidArgumentError, Option } from 'commander';
import { DEMAND_FORMATS, Demands, leastPrivilegePack } from '../../checks/least-privilege/pack';
import { hasRule, Pack, withoutRules } from '../../checks/rule';
import { tfsecPack } from '../../checks/tfsec/pack';
import { TfsecSeverity } from '../../checks/tfsec/severity';

const PACKS = {
  'tfsec': ({ minimumSeverity }: Selection): Pack => tfsecPack(minimumSeverity),
  'least-privilege': (selection: Selection): Pack => (
    leastPrivilegePack({ requiredPermissionsBoundary: selection.requireBoundary, requiredPath: selection.requirePath })
  ),
};

/** The flags that choose the rules. */
export interface Selection {
  readonly pack?: string[];
  readonly minimumSeverity?: TfsecSeverity;
  readonly exclude?: string[];
  readonly requireBoundary?: string;
  readonly requirePath?: string;
}

export function addSelectionOptions(command: Command): void {
  const [packs, severities] = [Object.keys(PACKS), Object.values<string>(TfsecSeverity)];
  [
    new Option('--pack <names>', `run only these packs: ${packs.join(', ')}`)
      .argParser(listOfValid((name) => packs.includes(name), `Use ${packs.join(' or ')}.`)),
    new Option('--minimum-severity <severity>', `leave out tfsec's rules below this: ${severities.join(', ')}`)
      .argParser((text) => valid(text.toUpperCase(), severities.includes(text.toUpperCase()), `Use one of ${severities.join(', ')}.`)),
    new Option('--exclude <rules>', 'leave out these rules, by rule ID, tfsec\'s long ID or AVD ID, separated by commas')
      .argParser(listOfValid(isRule, 'Use IDs such as LeastPrivilege-UnboundedRead, aws-s3-enable-versioning or AVD-AWS-0090.')),
    new Option('--require-boundary <policy>', 'demand this permissions boundary of every role and user: a name, an ARN, or \'*\' for any')
      .argParser(demand('requiredPermissionsBoundary')),
    new Option('--require-path <path>', 'demand that every role and user is at or under this IAM path').argParser(demand('requiredPath')),
  ].forEach((option) => command.addOption(option));
}

export function selectPacks(selection: Selection): Pack[] {
  const { pack: names = Object.keys(PACKS), exclude = [], requireBoundary, requirePath } = selection;
  if (!names.includes('least-privilege') && (requireBoundary ?? requirePath) !== undefined) {
    throw new Error('--require-boundary and --require-path need the pack least-privilege. Add it to --pack.');
  }
  const packs = Object.entries(PACKS).filter(([name]) => names.includes(name)).map(([, make]) => withoutRules(make(selection), exclude));
  if (packs.every(({ rules }) => rules.length === 0)) {
    throw new Error('The flags leave no rule to run. Exclude fewer.');
  }
  return packs;
}

/** Whether either pack has the rule, with any flags. */
export function isRule(id: string): boolean {
  return Object.values(PACKS).some((make) => hasRule(make({ requireBoundary: '*', requirePath: '/' }), id));
}

/** Reads a flag that may be repeated, and may hold several values. */
function listOfValid(isValid: (value: string) => boolean, fix: string): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => [...earlier, ...text.split(',').map((value) => value.trim())
    .map((value) => valid(value, isValid(value), `${JSON.stringify(value)} is unknown. ${fix}`))];
}

function demand(name: keyof Demands): (text: string) => string {
  return (text) => valid(text, DEMAND_FORMATS[name].pattern.test(text), DEMAND_FORMATS[name].fix);
}

function valid(value: string, isValid: boolean, fix: string): string {
  if (!isValid) {
    throw new InvalidArgumentError(fix);
  }
  return value;
}
