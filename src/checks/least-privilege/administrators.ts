import { allowsOf, Holder } from './holders';
import { policyTarget, reaches, Target } from './targets';
import { LinkedStatement } from '../../app-model/model';
import { PRIVILEGE_ESCALATION } from '../../permissions/findings';
import { findAction } from '../../policy/actions/action-table';
import { BoundTest, isWithheld, PlacedPermissions, reachesEvery } from '../../policy/bounds';
import { holds, isNegated, resourceTagOf } from '../../policy/conditions';
import { appliesTo, Condition, Statement } from '../../policy/document';
import { findManagedPolicy, managedPolicyArns } from '../../policy/managed/managed-policies';
import { hasWildcard } from '../../policy/patterns';
import { shareResource } from '../../policy/resource-types';

/** Calls that give an identity any permission. */
export const GRANTING_CALLS = [
  'AttachGroupPolicy', 'AttachRolePolicy', 'AttachUserPolicy', 'PutGroupPolicy', 'PutRolePolicy', 'PutUserPolicy', 'CreatePolicyVersion',
].map((name) => `iam:${name}`);

/** Whoever may do all of these to everything has, like `PowerUserAccess`, the run of the account without IAM. */
const SAMPLE_OF_EVERYTHING = [
  'cloudformation:DeleteStack', 'dynamodb:DeleteTable', 'ec2:TerminateInstances', 'lambda:UpdateFunctionCode', 'rds:DeleteDBInstance',
  's3:PutBucketPolicy', 'secretsmanager:GetSecretValue',
];

const ADMINISTRATOR_POLICY = /:policy\/(AdministratorAccess|IAMFullAccess)$/;

/** `iam:PassedToService` and the like say where a role goes, not which role it is. */
export const selectsIdentities: BoundTest = ({ key }) => resourceTagOf(key) !== undefined;

/** The Allows that make a holder an administrator. An escalation that one of this library's constructs states as its risk is left to that. */
export function administratorGrants(holder: Holder): LinkedStatement[] {
  const allows = allowsOf(holder).filter(({ rationale }) => !rationale?.findings?.includes(PRIVILEGE_ESCALATION));
  return grantsOfEverything(holder, allows, capsPermissions(holder));
}

/** A condition on the boundary or on the attached policy bounds an IAM write, unless it admits an administrator's policy or one that the holder can write. */
export function capsPermissions(holder: Holder): BoundTest {
  return (condition, action) => /^iam:(PermissionsBoundary|PolicyARN)$/i.test(condition.key) && !action.name.startsWith('iam:Delete')
    && !listsAdministratorPolicy(condition, holder) && !listsWritablePolicy(condition, holder);
}

/** A policy that is listed by its full name is taken to exist, so that nobody can create it. */
function listsWritablePolicy({ values }: Condition, holder: Holder): boolean {
  const mayWrite = (call: string, listed: string): boolean => !isWithheld(holder, call, listed)
    && allowsOf(holder).some((allow) => appliesTo(allow, call) && allow.resources.some((entry) => shareResource(entry, listed)));
  return !holder.isPartial && values.filter((listed) => !listed.includes(':iam::aws:'))
    .some((listed) => mayWrite('iam:CreatePolicyVersion', listed) || (hasWildcard(listed) && mayWrite('iam:CreatePolicy', listed)));
}

function listsAdministratorPolicy(condition: Condition, { app, home, isPartial }: Holder): boolean {
  const lists = (target: Target): boolean => condition.values.some((value) => reaches(app, value, target))
    || target.arns.some((arn) => holds(condition, [arn]) === !isNegated(condition));
  const isAdministrators = (statements: readonly Statement[]): boolean => !isPartial
    && grantsOfEverything({ statements, home }, statements.filter(({ effect }) => effect === 'Allow'), ({ key }) => /^iam:/i.test(key)).length > 0;
  return managedPolicyArns(home.partition).filter((arn) => lists({ arns: [arn] }))
    .some((arn) => ADMINISTRATOR_POLICY.test(arn) || isAdministrators(findManagedPolicy(arn)!))
    || app.policies.some((policy) => policy.kind === 'managed' && lists(policyTarget(policy)) && isAdministrators(policy.statements));
}

function grantsOfEverything<Allow extends Statement>(holder: PlacedPermissions, allows: Allow[], caps: BoundTest): Allow[] {
  const grantsOf = (name: string, bounds?: BoundTest): Allow[] => allows.filter((allow) => appliesTo(allow, name)).filter((allow) => {
    const action = findAction(name)!;
    return action.resourceTypes.some((type) => reachesEvery(holder, { allow, action, type }, bounds));
  });
  const ofIam = GRANTING_CALLS.flatMap((name) => grantsOf(name, (test, action) => selectsIdentities(test, action) || caps(test, action)));
  const hasTheRest = ofIam.length === 0 && SAMPLE_OF_EVERYTHING.every((name) => grantsOf(name).length > 0);
  return [...new Set(hasTheRest ? SAMPLE_OF_EVERYTHING.flatMap((name) => grantsOf(name)) : ofIam)];
}
