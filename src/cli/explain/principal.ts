import { nameOf, offersOf } from './catalogue';
import { Diagnosis, NamedDenial } from './diagnosis';
import { describeOffers, likelyOffers } from './from-catalogue';
import { wasTurnedOff } from './remedies';
import { Principal } from '../../app-model/model';
import { appliesTo } from '../../policy/document';
import { callerNamed, isPrincipal } from '../../preflight/callers';
import { listOf } from '../../private/words';
import { AwsDenial } from '../log/denial';

/** The identity behind the ARN of a role, a user or a session, if exactly one fits. */
export function identityNamed(arn: string | undefined, identities: readonly Principal[]): Principal | undefined {
  const caller = callerNamed(arn ?? '');
  // People change account numbers when they paste, so one only rules a role out if it looks real.
  const matches = caller ? identities.filter((each) => isPrincipal(/^\d{12}$/.test(caller.account) ? caller : { ...caller, account: undefined }, each)) : [];
  return matches.length === 1 ? matches[0] : undefined;
}

export function isInstanceRole({ trust }: Principal): boolean {
  return trust?.statements.some(({ effect, principals }) => effect === 'Allow' && principals.some(({ id }) => id.startsWith('ec2.'))) ?? false;
}

/** The identities of the assembly that have to do with an action, for when the log does not say who called. */
export function candidatesFor(denial: NamedDenial, identities: readonly Principal[]): Principal[] {
  const types = likelyOffers(denial).flatMap(({ entry }) => entry.constructs);
  return identities.filter(({ constructs, statements }) => constructs.some(({ type }) => (
    types.includes(type) || (type === 'WorkloadRole' && statements.some((statement) => appliesTo(statement, denial.action)))
  )));
}

/** Notices a call that was made with a node's credentials, although nodes have no use for it. */
export function podOnNodeRole({ principal, action }: AwsDenial, identity: Principal | undefined): Diagnosis | undefined {
  const [, role, instance] = /:assumed-role\/([^/]+)\/(i-[\da-f]{8,17})$/.exec(principal ?? '') ?? [];
  if (instance === undefined || action === undefined || isForInstance(action, role, identity)) {
    return undefined;
  }
  const owners = offersOf(action).filter(({ entry }) => entry.serviceAccounts.length > 0)
    .map(({ entry }) => `${nameOf(entry)} (service account ${entry.serviceAccounts[0]})`);
  const forInstances = identity?.constructs.length ? [] : offersOf(action).filter(({ entry }) => entry.forInstances);
  return {
    cause: 'missing-action',
    why: [
      `The session is named after the instance ${instance}, so the call used ${role}, the node's role.`,
      'If a pod made it, that pod is running on its node role and has no identity of its own.',
    ],
    who: 'whoever installs the workload',
    how: [
      'Do not widen the node role: every pod on the node would share the permission.',
      `Give the pod's service account a role of its own, such as ${owners.length > 0 ? listOf(owners, 'or') : 'a WorkloadRole'}.`,
      'If it has one, check its eks.amazonaws.com/role-arn annotation, Pod Identity association or credentials Secret, and restart the pod.',
      ...forInstances.length > 0
        ? [`The exception is a program that is meant to use its instance's role, such as the cloud controller. ${describeOffers(action, forInstances)[0]}`]
        : [],
    ],
  };
}

/** Whether it is normal for an instance's own role to make this call. */
function isForInstance(action: string, role: string, identity: Principal | undefined): boolean {
  if (identity?.constructs.length && isInstanceRole(identity)) {
    // What the user took from the node is a pod's now, unless no pod makes that call, as with an image pull.
    const isForPods = offersOf(action).some(({ entry }) => entry.serviceAccounts.length > 0);
    const offered = identity.constructs.flatMap(({ available }) => available)
      .filter(({ construct, rationale }) => !isForPods || !wasTurnedOff(construct, rationale.prop ?? ''));
    return [...identity.statements, ...offered].some((statement) => appliesTo(statement, action));
  }
  // Only the role's name tells a control plane from a worker, which has no more than what several kinds of node share.
  const holders = offersOf(action).filter(({ entry }) => entry.forInstances).length;
  return holders > (/master|control-?plane/i.test(role) ? 0 : 1);
}
