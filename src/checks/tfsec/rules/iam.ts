import { holderDefinedBy, holdersOf } from '../../../app-model/holders';
import { GROUP, IDENTITY_TYPES, policiesIn, POLICY_TYPES, USER } from '../../../app-model/policies';
import { isPlaceholder } from '../../../policy/text';
import { WILDCARD_DIFFERENCE, wildcardFaults } from '../policy-faults';
import { TfsecRule } from '../tfsec-rule';

export const IAM_RULES: TfsecRule[] = [
  {
    id: 'aws-iam-no-policy-wildcards',
    avdId: 'AVD-AWS-0057',
    severity: 'HIGH',
    types: [...POLICY_TYPES, ...IDENTITY_TYPES],
    problem: 'The policy allows a wildcard action, resource or principal.',
    fix: 'Name each action and resource in the PolicyStatement, or acknowledge the finding with what bounds it.',
    difference: WILDCARD_DIFFERENCE,
    fails: (_, resource) => policiesIn(resource).flatMap((policy) => wildcardFaults(policy.document)),
  },
  {
    id: 'aws-iam-enforce-group-mfa',
    avdId: 'AVD-AWS-0123',
    severity: 'MEDIUM',
    types: [GROUP],
    problem: 'No policy of the group has a condition on aws:MultiFactorAuthPresent.',
    fix: 'Call group.addToPolicy() with a Deny whose condition is BoolIfExists: { "aws:MultiFactorAuthPresent": "false" }.',
    fails: (_, group) => {
      const { policies, outsidePolicies } = holderDefinedBy(group);
      return !outsidePolicies.some(isPlaceholder) && !policies.some(({ document }) => document.hasUnknownStatements
        || document.statements.some((statement) => statement.hasUnknownConditions
          || statement.conditions.some(({ key }) => key.toLowerCase() === 'aws:multifactorauthpresent')));
    },
  },
  {
    id: 'aws-iam-no-root-access-keys',
    avdId: 'AVD-AWS-0141',
    severity: 'CRITICAL',
    types: ['AWS::IAM::AccessKey'],
    problem: 'The user named root has an active access key.',
    fix: 'Remove the iam.AccessKey, and give the workload a role or a user of its own.',
    fails: (key, { template }) => {
      const name = template.named(USER, key.get('UserName').texts[0])?.properties.get('UserName') ?? key.get('UserName');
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
      if (resource.type === USER) {
        const { policies, outsidePolicies } = holderDefinedBy(resource);
        return policies.length + outsidePolicies.length > 0;
      }
      // An imported user has no resource to carry the finding.
      return policiesIn(resource).flatMap(holdersOf).some((holder) => holder.type === USER && !holder.resource);
    },
  },
];
