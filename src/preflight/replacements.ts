import { CallerName, callerNamed } from './callers';
import { AppModel, Principal } from '../app-model/model';
import { asWritten } from '../policy/text';
import { InputError } from '../private/input-error';
import { listOf } from '../private/words';

/** A role or user of today, and the identity that is to take its place. */
export interface Replacement {
  /** As the user gave it. */
  readonly old: string;
  readonly caller: CallerName;
  readonly identity: Principal;
}

const IAM_NAME = /^(?:(role|user)\/(?:.*\/)?)?([\w+=,.@-]{1,64})$/;

/** Reads `OLD=Stack/Construct`. Both sides may hold `=`. */
export function readReplacement(text: string, app: AppModel): Replacement {
  const fail = (problem: string): never => { throw new InputError(`--replaces ${text}`, problem); };
  const splits = [...text.matchAll(/=/g)]
    .map(({ index }) => ({ old: text.slice(0, index).trim(), path: text.slice(index + 1).trim().replace(/^\/|\/$/g, '') }));
  if (splits.length === 0) {
    fail('Give the name or ARN of today\'s role or user, then =, then the path of the construct that replaces it.');
  }
  const [{ old, path }] = [...splits.filter((split) => principalsAt(split.path, app).length > 0), ...splits.slice(-1)];
  const identities = principalsAt(path, app);
  if (identities.length !== 1) {
    const choices = identities.length > 1 ? identities : app.principals.filter(({ constructs }) => constructs.length > 0);
    fail(`${identities.length > 1 ? 'Several identities are' : 'The assembly has no role or user'} at ${path}. `
      + (choices.length > 0 ? `Name ${listOf(choices.map((choice) => asWritten(choice.path)), 'or', 12)}.` : 'Check --assembly.'));
  }
  const [, kind, name] = IAM_NAME.exec(old) ?? [];
  const caller = callerNamed(old) ?? (name ? { kind, name } : fail(`${JSON.stringify(old)} is neither the name nor the ARN of a role or a user.`));
  return { old, caller, identity: identities[0] };
}

/** The principal with this path, or else those of the library's below it. */
function principalsAt(path: string, { principals }: AppModel): Principal[] {
  const pathsOf = (principal: Principal): string[] => [principal.path, ...principal.constructs.flatMap((each) => [each.path, each.holderPath])];
  const exact = principals.filter((principal) => principal.kind !== 'group' && [...pathsOf(principal), principal.resource?.path].includes(path));
  return exact.length > 0 ? exact : principals.filter(({ constructs }) => constructs.some((construct) => construct.path.startsWith(`${path}/`)));
}
