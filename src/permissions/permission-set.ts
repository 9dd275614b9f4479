import { Environment } from './environment';
import { Circumstance, CIRCUMSTANCES, HIDDEN_DEPENDENCIES, HiddenDependency } from './hidden-dependencies';
import { regionalReads, serviceLinkedRole } from './recipes';
import { Grant } from './statement';
import { hasWildcard, matchesAction } from '../policy/patterns';

/** Something that the user should know at synthesis. */
export interface Warning {
  /** Stable, so that users can acknowledge it. */
  readonly id: string;
  readonly message: string;
}

/** Everything that one component may do, apart from who holds it. */
export interface PermissionSet {
  /** Statements by the construct ID of their managed policy. The IDs are permanent: changing one replaces the policy. */
  readonly policies: Readonly<Record<string, readonly Grant[]>>;
  readonly warnings: readonly Warning[];
}

export interface PermissionSetDefinition {
  readonly policies: Readonly<Record<string, readonly Grant[]>>;
  /** Circumstances of hidden dependencies that never arise for this component, each with the evidence. */
  readonly ruledOut?: Readonly<Partial<Record<Circumstance, string>>>;
  readonly warnings?: readonly Warning[];
}

/** A hidden dependency whose scope only the component's author knows. */
export interface UnmetNeed {
  readonly call: string;
  readonly missing: readonly string[];
  readonly when: Circumstance;
}

const DEPENDENCIES_BY_CALL = new Map<string, HiddenDependency[]>();
for (const dependency of HIDDEN_DEPENDENCIES) {
  for (const call of dependency.calls) {
    DEPENDENCIES_BY_CALL.set(call, [...DEPENDENCIES_BY_CALL.get(call) ?? [], dependency]);
  }
}

/**
 * Completes a component's own statements with their hidden dependencies.
 *
 * Reads and service-linked roles are added, under the prop of the call that needs them. Any other dependency needs a scope that only
 * the component knows, so the definition must grant it or rule it out; otherwise this throws, and no test of the component can pass.
 */
export function permissionSet(env: Environment, definition: PermissionSetDefinition): PermissionSet {
  const { policies, unmet } = completePolicies(env, definition);
  if (unmet.length > 0) {
    const [{ call, missing, when }] = unmet;
    throw new Error(`${call} needs ${missing.join(', ')} (${CIRCUMSTANCES[when]}). Grant that, or rule out '${when}'.`);
  }
  return { policies, warnings: definition.warnings ?? [] };
}

/** The definition's policies with the hidden dependencies that can be added, and the rest of those dependencies. */
export function completePolicies(env: Environment, definition: PermissionSetDefinition): { policies: PermissionSet['policies']; unmet: UnmetNeed[] } {
  const unmet: UnmetNeed[] = [];
  const policies = Object.fromEntries(Object.entries(definition.policies).map(([id, statements]) => [id, [...statements]]));
  const all = Object.values(policies).flat();
  const callers = Object.values(policies).flatMap((policy) => policy.filter(hasDependencies).map((caller) => ({ caller, policy })));

  // Granted statements go first, so that one that is off never claims a dependency that they share.
  for (const { caller, policy } of callers.sort((a, b) => Number(a.caller.off ?? false) - Number(b.caller.off ?? false))) {
    for (const [call, dependency] of dependenciesOf(caller, definition)) {
      const missing = unmetNeeds(all, dependency, caller);
      const added = missing.length > 0 ? grant(env, call, missing, dependency) : undefined;
      if (added) {
        const statement = { ...added, neededBy: call, prop: caller.prop, off: caller.off };
        policy.push(statement);
        all.push(statement);
      } else if (missing.length > 0 && !unmet.some((need) => need.call === call && need.when === dependency.when)) {
        unmet.push({ call, missing, when: dependency.when });
      }
    }
  }
  return { policies, unmet };
}

function hasDependencies({ actions }: Grant): boolean {
  return actions.some((call) => DEPENDENCIES_BY_CALL.has(call));
}

function dependenciesOf(caller: Grant, { ruledOut }: PermissionSetDefinition): [call: string, dependency: HiddenDependency][] {
  const found: [string, HiddenDependency][] = [];
  for (const call of caller.actions) {
    for (const dependency of DEPENDENCIES_BY_CALL.get(call) ?? []) {
      if (!ruledOut?.[dependency.when] && (dependency.when !== 'tags-in-call' || demandsTags(caller))) {
        found.push([call, dependency]);
      }
    }
  }
  return found;
}

function unmetNeeds(statements: readonly Grant[], dependency: HiddenDependency, caller: Grant): string[] {
  return dependency.needs.filter((need) => !statements.some((statement) => meets(statement, need, dependency, caller)));
}

/** Whether a statement tests the tags in the request. */
export function demandsTags(statement: Grant): boolean {
  return Object.values(statement.conditions ?? {}).some((tests) => Object.keys(tests).some((key) => key.startsWith('aws:RequestTag/')));
}

function isRegionalRead(action: string): boolean {
  return action.startsWith('ec2:Describe');
}

function meets(statement: Grant, need: string, dependency: HiddenDependency, caller: Grant): boolean {
  if (!statement.actions.some((action) => action === need || (hasWildcard(action) && matchesAction(action, need)))) {
    return false;
  }
  if (dependency.linkedService && statement.conditions?.StringEquals?.['iam:AWSServiceName'] !== dependency.linkedService) {
    return false;
  }
  // A prop may stand for the circumstance, as `spot` does. Nothing that every call needs may wait for another prop.
  const mayWaitForProp = !isRegionalRead(need) && !['always', 'first-use', 'tags-in-call'].includes(dependency.when);
  return !statement.off || mayWaitForProp || (caller.off === true && (statement.prop === caller.prop || !isRegionalRead(need)));
}

function grant(env: Environment, call: string, missing: readonly string[], dependency: HiddenDependency): Grant | undefined {
  if (dependency.linkedService) {
    return serviceLinkedRole(env, dependency.linkedService);
  }
  return missing.every(isRegionalRead) ? regionalReads(env, missing, `AWS makes these reads as the caller during ${call}.`) : undefined;
}
