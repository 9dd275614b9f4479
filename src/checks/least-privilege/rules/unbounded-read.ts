import { Action } from '../../../policy/actions/action-table';
import { reachesEvery } from '../../../policy/bounds';
import { Statement } from '../../../policy/document';
import { describe, Judge, permitRule } from '../permit-rule';

/** The reads that give away stored data, each with the type of resource that holds it. */
const DATA_READS = new Map([
  ['secretsmanager:GetSecretValue', 'secret'],
  ['ssm:GetParameter', 'parameter'],
  ['ssm:GetParameterHistory', 'parameter'],
  ['ssm:GetParameters', 'parameter'],
  ['ssm:GetParametersByPath', 'parameter'],
  ['s3:GetObject', 'object'],
  ['s3:GetObjectVersion', 'object'],
]);

export const readsEverything: Judge = (permit, holder) => permit.actions
  .filter((action) => DATA_READS.has(action.name) && action.resourceTypes.some((type) => (
    type.name.toLowerCase() === DATA_READS.get(action.name) && reachesEvery(holder, { allow: asRecursive(permit.statement, action), action, type })
  )))
  .slice(0, 1)
  .map((action) => ({
    message: `${describe(permit, action)} is allowed on every ${DATA_READS.get(action.name)}, and no condition bounds it. `
      + 'Name the resources or a prefix, or use the resource\'s grantRead().',
  }));

export const unboundedRead = permitRule({
  name: 'UnboundedRead',
  summary: 'A principal may read every secret, parameter or object.',
  explanation: 'Secrets, parameters and objects hold other workloads\' credentials and data.',
  onlyWarns: true,
}, readsEverything);

/** Whoever may read the root path may read every path under it. */
function asRecursive(allow: Statement, { name }: Action): Statement {
  return name === 'ssm:GetParametersByPath' ? { ...allow, resources: allow.resources.map((entry) => entry.replace(/:parameter\/$/, '$&*')) } : allow;
}
