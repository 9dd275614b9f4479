import { Attachment } from '../../../app-model/model';
import { isPlaceholder } from '../../../policy/text';
import { holderPart, isIdentityPolicy, ownAttachments, policiesIn, principalsDefinedBy } from '../../lookups';
import { CheckedResource } from '../checked-resource';
import { WILDCARD_DIFFERENCE, wildcardFaults } from '../policy-faults';
import { TfsecRule } from '../tfsec-rule';

const USER = 'AWS::IAM::User';
const GROUP = 'AWS::IAM::Group';
const POLICY_TYPES = ['Policy', 'ManagedPolicy', 'RolePolicy', 'UserPolicy', 'GroupPolicy'].map((name) => `AWS::IAM::${name}`);

export const IAM_RULES: TfsecRule[] = [
  {
    id: 'aws-iam-no-policy-wildcards',
    avdId: 'AVD-AWS-0057',
    severity: 'HIGH',
    types: [...POLICY_TYPES, 'AWS::IAM::Role', USER, GROUP],
    problem: 'The policy allows a wildcard action, resource or principal.',
    fix: 'Name each action and resource in the PolicyStatement, or acknowledge the finding with what bounds it.',
    difference: WILDCARD_DIFFERENCE,
    faultsIn: ({ app, source }) => policiesIn(app, source).filter(isIdentityPolicy).flatMap(({ written, attachments }) => {
      const parts = attachments.length === 0 ? undefined : attachments.map(({ principal }) => holderPart(source, principal));
      return wildcardFaults(written).map((fault) => ({ ...fault, parts }));
    }),
  },
  {
    id: 'aws-iam-enforce-group-mfa',
    avdId: 'AVD-AWS-0123',
    severity: 'MEDIUM',
    types: [GROUP],
    problem: 'No policy of the group has a condition on aws:MultiFactorAuthPresent.',
    fix: 'Call group.addToPolicy() with a Deny whose condition is BoolIfExists: { "aws:MultiFactorAuthPresent": "false" }.',
    fails: (_, group) => !attachmentsOf(group).some(({ policy }) => (policy.origin === 'outside' && isPlaceholder(policy.arn))
      || policy.written.hasUnknownStatements
      || policy.statements.some(({ hasUnknownConditions, conditions }) => (
        hasUnknownConditions || conditions.some(({ key }) => key.toLowerCase() === 'aws:multifactorauthpresent')
      ))),
  },
  {
    id: 'aws-iam-no-root-access-keys',
    avdId: 'AVD-AWS-0141',
    severity: 'CRITICAL',
    types: ['AWS::IAM::AccessKey'],
    problem: 'The user named root has an active access key.',
    fix: 'Remove the iam.AccessKey, and give the workload a role or a user of its own.',
    fails: (key, resource) => {
      const name = resource.named(USER, key.get('UserName'))[0]?.get('UserName') ?? key.get('UserName');
      return name.is('root') && key.get('Status').or('Active').is('Active');
    },
  },
  {
    id: 'aws-iam-no-user-attached-policies',
    avdId: 'AVD-AWS-0143',
    severity: 'LOW',
    types: [USER, ...POLICY_TYPES],
    problem: 'A policy is attached directly to a user.',
    fix: 'Grant to an iam.Group or an iam.Role, and call group.addUser().',
    fails: (_, resource) => {
      const { app, source, type } = resource;
      // The user carries the finding for what its own stack attaches, and the policy for an attachment from outside that stack.
      return type === USER
        ? attachmentsOf(resource).some(({ by }) => by.stack === source.stack)
        : policiesIn(app, source).flatMap(({ attachments }) => attachments)
          .some(({ by, principal }) => principal.kind === 'user' && by === source && principal.resource?.stack !== source.stack);
    },
  },
];

function attachmentsOf({ app, source }: CheckedResource): Attachment[] {
  return principalsDefinedBy(app, source).flatMap(ownAttachments);
}
