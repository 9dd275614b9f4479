import { Annotations } from 'aws-cdk-lib';
import { IGroup, IRole, ManagedPolicy } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { acknowledge, acknowledgeWildcards } from './acknowledge';
import { DeployTimeKeys } from './deploy-time-keys';
import { FixedDocument } from './fixed-document';
import { checkPolicySize } from './policy-size';
import { Context } from '../permissions/context';
import { PermissionSet } from '../permissions/permission-set';
import { AvailableRecord, HolderRecord, PolicyRecord, RECORD_VERSION, StatementRecord, writeRecord } from '../permissions/record';
import { Statement, WildcardKind } from '../permissions/statement';

const WILDCARD_EXPLANATIONS: Record<WildcardKind, string> = {
  unscopable: 'AWS has no resource type for',
  bounded: 'A tag, a condition or a name prefix confines',
  residual: 'A stated residual risk remains for',
};

/** Who gets a permission set. */
export interface Attachment {
  /** The construct's class. Not read from the object, which may be a user's subclass or minified. */
  readonly construct: string;
  readonly holder: HolderRecord;
  readonly roles?: IRole[];
  readonly groups?: IGroup[];
  readonly path?: string;
}

/** Writes a permission set as managed policies, and records the reasons in the construct's metadata. */
export function attachPermissions(scope: Construct, context: Context, permissions: PermissionSet, attachment: Attachment): void {
  const policies: PolicyRecord[] = [];
  const available: AvailableRecord[] = [];
  for (const [id, statements] of Object.entries(permissions.policies)) {
    const granted = statements.filter((statement) => !statement.off);
    if (granted.length > 0) {
      const policy = createPolicy(scope, context, id, granted, attachment);
      acknowledgeFindings(policy, granted);
      policies.push({ path: policy.node.path, statements: granted.map(statementRecord) });
    }
    available.push(...statements.filter((statement) => statement.off).map(availableRecord));
  }

  writeRecord(scope, { version: RECORD_VERSION, construct: attachment.construct, holder: attachment.holder, policies, available });
  for (const { id, message } of permissions.warnings) {
    Annotations.of(scope).addWarningV2(`cdk-k8s-least-privilege:${id}`, message);
  }
}

function createPolicy(scope: Construct, context: Context, id: string, statements: readonly Statement[], attachment: Attachment): ManagedPolicy {
  const { roles, groups, path } = attachment;
  const keys = new DeployTimeKeys();
  const document = new FixedDocument(statements.map(({ actions, resources, conditions }) => ({
    actions, resources, conditions: conditions && keys.mask(conditions),
  })));
  checkPolicySize(context, id, keys.reveal(document.text));
  // No name and no description: a change to either would replace the policy.
  const policy = new ManagedPolicy(scope, id, { document, roles, groups, path });
  keys.unmask(policy, 'PolicyDocument', document.toJSON());
  return policy;
}

function acknowledgeFindings(policy: ManagedPolicy, statements: readonly Statement[]): void {
  const explanations = Object.entries(WILDCARD_EXPLANATIONS).flatMap(([kind, explanation]) => {
    const actions = new Set<string>();
    const risks = new Set<string | undefined>();
    for (const statement of statements.filter(({ wildcard }) => wildcard === kind)) {
      statement.actions.forEach((action) => actions.add(action));
      risks.add(statement.risk);
    }
    return actions.size > 0 ? [`${explanation} ${[...actions].join(', ')}.`, ...kind === 'residual' ? risks : []] : [];
  });
  if (explanations.length > 0) {
    acknowledgeWildcards(policy, explanations.join(' '));
  }
  const withFindings = statements.filter((statement) => statement.findings);
  for (const ruleId of new Set(withFindings.flatMap((statement) => statement.findings!))) {
    const risks = new Set(withFindings.filter((statement) => statement.findings!.includes(ruleId)).map((statement) => statement.risk));
    acknowledge(policy, [ruleId], [...risks].join(' '));
  }
}

function statementRecord({ actions, reason, wildcard, risk, findings, prop, inverse, neededBy }: Statement): StatementRecord {
  return { actions, reason, wildcard, risk, findings, prop, inverse, neededBy };
}

function availableRecord({ actions, resources, reason, prop, inverse }: Statement): AvailableRecord {
  return { actions, resources, reason, prop, inverse };
}
