import { offersOf } from './catalogue';
import { NamedDenial } from './diagnosis';
import { CIRCUMSTANCES, HIDDEN_DEPENDENCIES, HiddenDependency } from '../../permissions/hidden-dependencies';
import { listOf } from '../../private/words';

/** The names by which people know the services that act as their caller. */
const SERVICE_NAMES: Record<string, string | undefined> = { elasticloadbalancing: 'Elastic Load Balancing (ELB)', autoscaling: 'Auto Scaling' };

/** That AWS checks an action during another call. */
export interface Hidden {
  /** Whether that is what happened here, and not only what may have. */
  readonly isCertain: boolean;
  readonly sentence: string;
}

/** @param holds whether the caller may make a call, if that is known */
export function hiddenBehind(denial: NamedDenial, holds: (call: string) => boolean = () => true): Hidden | undefined {
  const { action, call, invokedBy, code } = denial;
  const linkedService = linkedServiceOf(denial);
  const all = HIDDEN_DEPENDENCIES.filter((entry) => entry.needs.includes(action) && (!linkedService || entry.linkedService === linkedService));
  const narrowed = (test: (caller: string) => boolean): HiddenDependency[] => (
    all.map((entry) => ({ ...entry, calls: entry.calls.filter(test) })).filter(({ calls }) => calls.length > 0)
  );
  // The log names the very action as the call that failed, so the program made it.
  if (call === action && !invokedBy && !linkedService) {
    return undefined;
  }
  // EC2 itself refuses with UnauthorizedOperation, so AccessDenied for one of its reads came through another service.
  const isRelayed = action.startsWith('ec2:Describe') && code === 'AccessDenied' && !call && !invokedBy;
  const observed = narrowed((caller) => (
    caller === call || caller.split(':')[0] === invokedBy?.split('.')[0] || (isRelayed && !caller.startsWith('ec2:'))
  ));
  const entries = observed.length > 0 ? observed : narrowed(holds);
  if (entries.length === 0) {
    return undefined;
  }
  const isCertain = observed.length > 0 || isNeverCalled(action, entries);
  const calls = entries.flatMap((entry) => entry.calls);
  const services = listOf(calls.map((caller) => caller.split(':')[0]).map((prefix) => SERVICE_NAMES[prefix] ?? prefix.toUpperCase()), 'or');
  const when = entries.every((entry) => entry.when === entries[0].when) && !['always', 'documented'].includes(entries[0].when)
    ? `, when ${CIRCUMSTANCES[entries[0].when]}`
    : '';
  const during = `${listOf(calls, 'or', 2)}${when}`;
  return {
    isCertain,
    sentence: isCertain
      ? `${services} made this call in the caller's name, during ${during}. The program itself need never call it.`
      : `AWS also checks ${action} against the caller during ${during}.`,
  };
}

/** The service whose linked role could not be created. */
export function linkedServiceOf({ resource = '' }: NamedDenial): string | undefined {
  return /\/aws-service-role\/([\w.-]+)/.exec(resource)?.[1];
}

function isNeverCalled(action: string, entries: readonly HiddenDependency[]): boolean {
  const offers = offersOf(action);
  const implied = offers.filter(({ statements }) => statements.every(({ neededBy }) => neededBy));
  return entries.every(({ linkedService }) => linkedService) || (implied.length > 0 && implied.length >= offers.length / 2);
}
