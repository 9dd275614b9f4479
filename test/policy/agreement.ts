import type { Simulation } from '@cloud-copilot/iam-simulate';
import { evaluate } from '../../src/policy/evaluate';
import { readPolicyDocument } from '../../src/template/policy-document';

/** What the library's own evaluator makes of a simulation's identity policies and boundary. */
export function decide({ identityPolicies, permissionBoundaryPolicies, request }: Simulation) {
  const statementsOf = (policies: { policy: unknown }[]) => ({ statements: policies.flatMap(({ policy }) => readPolicyDocument(policy).statements) });
  return evaluate(
    { ...statementsOf(identityPolicies), boundary: permissionBoundaryPolicies && statementsOf(permissionBoundaryPolicies) },
    { action: request.action, resource: request.resource.resource, context: request.contextVariables, absentKeys: ['*'] },
  );
}

/** Throws unless the evaluator agrees with the simulator. With all of a request known, it may abstain only where AWS's documentation does. */
export function expectAgreement(simulation: Simulation, isAllowed: boolean) {
  const { verdict, missing } = decide(simulation);
  if (verdict === 'unknown' ? missing.some(({ kind }) => kind !== 'rule') : (verdict === 'allow') !== isAllowed) {
    throw new Error(`The evaluator says ${verdict} where the simulator ${isAllowed ? 'allows' : 'refuses'}: ${JSON.stringify(simulation)}`);
  }
}
