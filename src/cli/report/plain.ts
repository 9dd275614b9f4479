import { Staged } from './content';
import { Statement } from '../../policy/document';
import { Stack } from '../../template/stack';

export function stageOf({ stage, account, region }: Stack): Staged {
  return { stage, account: account ?? null, region: region ?? null };
}

/** A statement without its links into the model. */
export function plainStatement(statement: Statement): Statement {
  const { sid, effect, conditions, hasUnknownConditions, actions, notActions, resources, notResources, principals, notPrincipals, onlyIf } = statement;
  return { sid, effect, conditions, hasUnknownConditions, actions, notActions, resources, notResources, principals, notPrincipals, onlyIf };
}
