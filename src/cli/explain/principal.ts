import { nameOf, offersOf } from './catalogue';
import { Diagnosis } from './diagnosis';
import { describeOffers } from './from-catalogue';
import { appliesTo } from '../../policy/document';
import { matchesPattern } from '../../policy/patterns';
import { Identity, isInstanceRole } from '../../app-model/identity';
import { asPattern } from '../../app-model/linker';
import { AwsDenial } from '../log/denial';
import { listOf } from '../words';

const IAM_ARN = /^arn:[^:]+:(?:iam|sts)::([^:]*):(?:assumed-(role)\/([^/]+)|(role|user)\/(?:.*\/)?([^/]+)$)/;
const LONGEST_NAME = 64;

/** The identity behind the ARN of a role, a user or a session, if exactly one fits. */
export function identityNamed(arn: string | undefined, identities: readonly Identity[]): Identity | undefined {
  const [, account, assumed, assumedName, kind = assumed, name = assumedName] = IAM_ARN.exec(arn ?? '') ?? [];
  const matches = identities.filter((identity) => identity.kind === kind && hasName(identity, name));
  // People change account numbers when they paste, so one only rules a role out if it looks real.
  const inAccount = matches.filter((identity) => identity.account === undefined || identity.account === account || !/^\d{12}$/.test(account));
  return inAccount.length === 1 ? inAccount[0] : undefined;
}

function hasName({ name, definedAs }: Identity, actual: string): boolean {
  if (name === undefined) {
    return definedAs !== undefined && isGeneratedName(actual, definedAs.stackName, definedAs.logicalId);
  }
  // A name that is nothing but a deploy-time value would fit anyone.
  const pattern = asPattern(name);
  return /[^*]/.test(pattern) && matchesPattern(pattern.toLowerCase(), actual.toLowerCase());
}

/** CloudFormation writes `stack-LogicalId-RANDOM`, and shortens the first two to fit. A nested stack's name has a random end too. */
function isGeneratedName(actual: string, stackName: string, logicalId: string): boolean {
  const [, stack, id] = /^(.+)-([A-Za-z\d]+)-[A-Za-z\d]{12,13}$/.exec(actual) ?? [];
  if (stack === undefined) {
    return false;
  }
  const fits = (part: string, whole: string): boolean => part === whole || (actual.length >= LONGEST_NAME - 1 && whole.startsWith(part));
  return fits(id, logicalId) && (fits(stack, stackName) || stack.replace(/-[A-Z\d]{0,13}$/, '') === stackName);
}

/** The identities of the assembly that have to do with an action, for when the log does not say who called. */
export function candidatesFor(action: string, identities: readonly Identity[]): Identity[] {
  const constructs = offersOf(action).flatMap(({ entry }) => entry.constructs);
  return identities.filter(({ components }) => components.some(({ construct, available }) => (
    constructs.includes(construct) || available.some(({ actions }) => actions.includes(action))
  )));
}

/** Notices a call that was made with a node's credentials, although nodes have no use for it. */
export function podOnNodeRole({ principal, action }: AwsDenial, identity: Identity | undefined): Diagnosis | undefined {
  const [, role, instance] = /:assumed-role\/([^/]+)\/(i-[\da-f]{8,17})$/.exec(principal ?? '') ?? [];
  if (instance === undefined || action === undefined || isForInstance(action, role, identity)) {
    return undefined;
  }
  const owners = offersOf(action).filter(({ entry }) => entry.serviceAccounts.length > 0)
    .map(({ entry }) => `${nameOf(entry)} (service account ${entry.serviceAccounts[0]})`);
  const forInstances = identity?.components.length ? [] : offersOf(action).filter(({ entry }) => entry.forInstances);
  return {
    cause: 'missing-action',
    why: [
      `The session is named after the instance ${instance}, so the call used ${role}, the node's role.`,
      'If a pod made it, that pod is running on its node role and has no identity of its own.',
    ],
    who: 'whoever installs the workload',
    how: [
      'Do not widen the node role: every pod on the node would share the permission.',
      `Give the pod's service account a role of its own${owners.length > 0 ? `, such as ${listOf(owners, 'or')}` : ''}.`,
      'If it has one, check its eks.amazonaws.com/role-arn annotation, Pod Identity association or credentials Secret, and restart the pod.',
      ...forInstances.length > 0
        ? [`The exception is a program that is meant to use its instance's role, such as the cloud controller. ${describeOffers(action, forInstances)[0]}`]
        : [],
    ],
  };
}

/** Whether it is normal for an instance's own role to make this call. */
function isForInstance(action: string, role: string, identity: Identity | undefined): boolean {
  if (identity?.components.length && isInstanceRole(identity)) {
    return identity.grants.some((grant) => appliesTo(grant, action)) || candidatesFor(action, [identity]).length > 0;
  }
  // Only the role's name tells a control plane from a worker, which has no more than what several kinds of node share.
  const holders = offersOf(action).filter(({ entry }) => entry.forInstances).length;
  return holders > (/master|control-?plane/i.test(role) ? 0 : 1);
}
