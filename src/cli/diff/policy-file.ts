import { Comparison } from './change';
import { toComparison } from './compare';
import { HolderComparison } from './holder-comparison';
import { Holder, holdersIn } from './holders';
import { readTemplates } from '../../app-model/from-templates';
import { AppModel, LinkedStatement } from '../../app-model/model';
import { StatementSet } from '../../policy/compare';
import { ALLOW_ALL } from '../../policy/document';
import { InputError } from '../../private/input-error';
import { member, parseOrUndefined } from '../../private/json';
import { groupBy } from '../../private/maps';
import { readTextFile } from '../../private/text';
import { listOf, unique } from '../../private/words';

/**
 * Compares the permissions in a policy's JSON file with those of the identities that take its place.
 *
 * @param wanted their construct paths or IAM names. With none, they are those that share the most actions with the file.
 */
export function comparePolicyFile(file: string, after: AppModel, wanted: readonly string[]): Comparison {
  const statements = readPolicyFile(file);
  const identities = holdersIn(after).filter(({ kind, principal }) => principal && kind !== 'group');
  const chosen = wanted.length > 0 ? unique(wanted.flatMap((name) => called(name, identities))) : likeliest(file, statements, identities);
  const paths = new Set(chosen.map(({ path }) => path));
  return toComparison(
    chosen.map((holder) => {
      const current = { ...holder, trust: [], boundaries: [], powers: holder.powers.filter(({ kind }) => kind === 'policy') };
      return new HolderComparison({ old: { ...current, path: file, constructs: [], statements, powers: [] }, current }, true).compare();
    }),
    [
      { path: file, what: 'the trust policy, the boundary and other access, of which a policy\'s file says nothing', status: 'same', widens: false },
      ...after.unread.filter(({ path }) => paths.has(path)).map(({ path, what, kind }) => ({ path, what, status: 'added', widens: kind === 'statements' } as const)),
    ],
    [],
    after.print,
  );
}

/** Reads a document, by itself or as `aws iam get-policy-version` or `get-role-policy` prints it. */
function readPolicyFile(file: string): readonly LinkedStatement[] {
  const json = parseOrUndefined(readTextFile(file));
  const PolicyDocument = member(member(json, 'PolicyVersion'), 'Document') ?? member(json, 'PolicyDocument') ?? json;
  if (member(PolicyDocument, 'Statement') === undefined) {
    throw new InputError(file, 'This is not a policy: it is no JSON object with a Statement. Name a policy\'s JSON file, or a cdk.out folder.');
  }
  const [policy] = readTemplates({ File: { Resources: { Policy: { Type: 'AWS::IAM::ManagedPolicy', Properties: { PolicyDocument } } } } }).policies;
  const problems = [
    ...policy.written.problems,
    ...policy.statements.some(({ actions, notActions }) => actions.length + notActions.length === 0) ? ['a statement has no Action'] : [],
    ...policy.statements.some(({ resources, notResources }) => resources.length + notResources.length === 0) ? ['a statement has no Resource'] : [],
  ];
  if (problems.length > 0) {
    throw new InputError(file, `This is not a valid permissions policy: ${listOf(problems)}. Name a file that IAM would accept.`);
  }
  return policy.statements;
}

function called(name: string, identities: readonly Holder[]): Holder[] {
  const found = identities.filter((holder) => (
    [holder.name, holder.path, holder.resource?.path, ...holder.constructs.map(({ path }) => path)].includes(name)
  ));
  if (found.length === 0) {
    throw new InputError('--identity', `The new assembly has no role or user ${name}. ${choices(identities)}`);
  }
  return found;
}

/** The identities of the construct class that shares the most actions with the file: one in each stage, or in the account that the file names. */
function likeliest(file: string, statements: readonly LinkedStatement[], identities: readonly Holder[]): Holder[] {
  const granted = new StatementSet(statements.filter(({ effect }) => effect === 'Allow'));
  const ours = identities.filter(({ constructs }) => constructs.length > 0);
  const [best, next] = groupBy(ours.length > 0 ? ours : identities, ({ constructs, path }) => constructs[0]?.type ?? path)
    .map((holders) => {
      const actions = unique(holders[0].statements.flatMap((statement) => statement.actions));
      return { holders, shared: actions.filter((action) => granted.hasSomeActionOf({ ...ALLOW_ALL, actions: [action] })).length };
    })
    .sort((a, b) => b.shared - a.shared);
  if (best === undefined || best.shared === next?.shared) {
    throw new InputError(file, `It is not clear which role or user of the new assembly takes this policy's place. ${choices(identities)}`);
  }
  const resources = statements.flatMap((statement) => statement.resources).join();
  const inItsAccount = best.holders.filter(({ stack }) => resources.includes(`:${stack.account}:`));
  return inItsAccount.length > 0 ? inItsAccount : best.holders;
}

function choices(identities: readonly Holder[]): string {
  return identities.length === 0 ? 'It defines none.' : `Give --identity one of ${listOf(identities.map(({ path }) => path), 'or', 8)}.`;
}
