import { FindingReport, Staged } from './content';
import { Finding } from '../../checks/run';
import { Statement } from '../../policy/document';
import { Stack } from '../../template/stack';

export function stageOf({ stage, account, region }: Stack): Staged {
  return { stage, account: account ?? null, region: region ?? null };
}

/** A statement without its links into the model. */
export function plainStatement(statement: Statement): Statement {
  const { sid, effect, conditions, hasUnknownConditions, onlyIf } = statement;
  const { actions, notActions, resources, notResources, principals, notPrincipals } = statement;
  return { sid, effect, conditions, hasUnknownConditions, actions, notActions, resources, notResources, principals, notPrincipals, onlyIf };
}

export function findingReport({ id, ruleId, resource, message }: Finding): FindingReport {
  return { id, rule: ruleId, path: resource.path, ...stageOf(resource.stack), message };
}
