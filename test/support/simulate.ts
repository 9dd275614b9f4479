import { runSimulation, runUnsafeSimulation, Simulation } from '@cloud-copilot/iam-simulate';
import { ACCOUNT, REGION } from './world';
import { expectAgreement } from '../policy/agreement';

/** One authorization check, as IAM sees it. */
export interface Request {
  readonly action: string;
  readonly resource: string;
  readonly context?: Record<string, string | string[]>;
}

const verdicts = new Map<string, Promise<boolean>>();

/** Whether a role of our account with these policies may make the request. Simulated: nothing here reaches AWS. */
export function allows(policies: unknown[], { action, resource, context }: Request) {
  // The simulator is slow, and most configurations of a component have the same statements for an action.
  const Statement = policies.flatMap((policy: any) => policy.Statement).filter((statement) => mayConcern(statement, action));
  const question: Parameters<typeof simulate> = [Statement.length > 0 ? [{ Version: '2012-10-17', Statement }] : [], { action, resource, context }];
  const key = JSON.stringify(question);
  return verdicts.get(key) ?? verdicts.set(key, simulate(...question)).get(key)!;
}

/** False only for a statement that lists other actions, each in full. */
export function mayConcern(statement: any, action: string) {
  return !statement.Action || [statement.Action].flat().some((listed) => /[*?]/.test(listed) || listed.toLowerCase() === action.toLowerCase());
}

/** Whether one statement allows a request that `allows` has seen. It skips the simulator's validation, which takes most of its time. */
export async function statementAllows(statement: unknown, request: Request) {
  const policies = [{ Version: '2012-10-17', Statement: [statement] }];
  const simulation = simulationOf(policies, request);
  // Without validation, the simulator throws on a key policy.
  return simulation.resourcePolicy ? allows(policies, request) : runUnsafeSimulation(simulation, {}) === 'Allowed';
}

async function simulate(policies: unknown[], request: Request) {
  const simulation = simulationOf(policies, request);
  const isAllowed = await run(simulation);
  expectAgreement(simulation, isAllowed);
  return isAllowed;
}

export function simulationOf(policies: unknown[], request: Request): Simulation {
  const [, partition = 'aws', service, region, account] = request.resource.split(':');
  const resourceAccount = /^\d{12}$/.test(account) ? account : ACCOUNT;
  return {
    request: {
      principal: `arn:${partition}:iam::${ACCOUNT}:role/under-test`,
      action: request.action,
      // Whatever another account shares with ours, its side is taken to allow.
      resource: { resource: request.resource, accountId: ACCOUNT },
      contextVariables: {
        'aws:RequestedRegion': region || REGION,
        'aws:PrincipalAccount': ACCOUNT,
        'aws:ResourceAccount': resourceAccount,
        ...request.context,
      },
    },
    identityPolicies: policies.map((policy, index) => ({ name: `Policy${index}`, policy })),
    // Without a key policy every request on a key is refused, and refusals would prove nothing.
    resourcePolicy: service === 'kms' ? defaultKeyPolicy(partition) : undefined,
    serviceControlPolicies: [],
    resourceControlPolicies: [],
  };
}

export async function run(simulation: Simulation) {
  const result = await runSimulation(simulation, {});
  if (result.resultType !== 'error') {
    return result.overallResult === 'Allowed';
  }
  // The simulator's data lacks the type of public SSM parameters, and of what ELBv2 tags.
  if (['no.resource.types', 'multiple.resource.types'].includes(result.errors.message)) {
    return runUnsafeSimulation(simulation, {}) === 'Allowed';
  }
  throw new Error(`Cannot simulate ${JSON.stringify(simulation.request)}: ${JSON.stringify(result.errors)}`);
}

/** The requests that the policies refuse, as text for a failure message. */
export async function refused(policies: unknown[], requests: readonly Request[]) {
  const refusals: string[] = [];
  for (const request of requests) {
    if (!await allows(policies, request)) {
      refusals.push(`${request.action} on ${request.resource}`);
    }
  }
  return refusals;
}

/** Whether a trust policy admits a federated or a service principal that sends this context. */
export async function trusts(trustPolicy: any, principal: string, action: string, context: Request['context']) {
  // The simulator drops an issuer's keys from a resource policy's context, so the principal's statements are judged as its own policy.
  const Statement = trustPolicy.Statement
    .filter((statement: any) => Object.values(statement.Principal).flat().includes(principal))
    .map(({ Principal: _, ...statement }: any) => ({ ...statement, Resource: '*' }));
  const roleArn = `arn:aws:iam::${ACCOUNT}:role/under-test`;
  const simulation: Simulation = {
    request: { principal: roleArn, action, resource: { resource: '*', accountId: ACCOUNT }, contextVariables: context ?? {} },
    identityPolicies: [{ name: 'Trust', policy: { ...trustPolicy, Statement } }],
    serviceControlPolicies: [],
    resourceControlPolicies: [],
  };
  const isAllowed = runUnsafeSimulation(simulation, {}) === 'Allowed';
  expectAgreement(simulation, isAllowed);
  return isAllowed;
}

function defaultKeyPolicy(partition: string) {
  return {
    Version: '2012-10-17',
    Statement: [{ Effect: 'Allow', Principal: { AWS: `arn:${partition}:iam::${ACCOUNT}:root` }, Action: 'kms:*', Resource: '*' }],
  };
}
