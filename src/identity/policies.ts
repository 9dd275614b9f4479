import { Annotations } from 'aws-cdk-lib';
import { IGroup, IRole, ManagedPolicy } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { acknowledge, acknowledgeWildcards } from './acknowledge';
import { DeployTimeKeys } from './deploy-time-keys';
import { FixedDocument } from './fixed-document';
import { checkPolicySize } from './policy-size';
import { Context } from '../permissions/context';
import { PermissionSet } from '../permissions/permission-set';
import { AvailableRecord, HolderRecord, RECORD_VERSION, StatementRecord, writeRecord } from '../permissions/record';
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
  const policies = Object.entries(permissions.policies).flatMap(([id, statements]) => {
    const granted = statements.filter((statement) => !statement.off);
    if (granted.length === 0) {
      return [];
    }
    checkPolicySize(context, id, granted);
    const policy = createPolicy(scope, id, granted, attachment);
    acknowledgeFindings(policy, granted);
    return [{ path: policy.node.path, statements: granted.map(statementRecord) }];
  });
  const available = Object.values(permissions.policies).flat().filter((statement) => statement.off).map(availableRecord);

  writeRecord(scope, { version: RECORD_VERSION, construct: attachment.construct, holder: attachment.holder, policies, available });
  for (const { id, message } of permissions.warnings) {
    Annotations.of(scope).addWarningV2(`cdk-k8s-least-privilege:${id}`, message);
  }
}

function createPolicy(scope: Construct, id: string, statements: readonly Statement[], { roles, groups, path }: Attachment): ManagedPolicy {
  const keys = new DeployTimeKeys();
  const document = new FixedDocument(statements.map((each) => ({ ...each, conditions: each.conditions && keys.mask(each.conditions) })));
  // No name and no description: a change to either would replace the policy.
  const policy = new ManagedPolicy(scope, id, { document, roles, groups, path });
  keys.unmask(policy, 'PolicyDocument', document.toJSON());
  return policy;
}

function acknowledgeFindings(policy: ManagedPolicy, statements: readonly Statement[]): void {
  const explanations = Object.entries(WILDCARD_EXPLANATIONS).flatMap(([kind, explanation]) => {
    const ofKind = statements.filter((statement) => statement.wildcard === kind);
    const actions = new Set(ofKind.flatMap((statement) => statement.actions));
    const risks = kind === 'residual' ? new Set(ofKind.map((statement) => statement.risk)) : [];
    return ofKind.length > 0 ? [`${explanation} ${[...actions].join(', ')}.`, ...risks] : [];
  });
  if (explanations.length > 0) {
    acknowledgeWildcards(policy, explanations.join(' '));
  }
  for (const ruleId of new Set(statements.flatMap((statement) => statement.findings ?? []))) {
    const risks = new Set(statements.filter((statement) => statement.findings?.includes(ruleId)).map((statement) => statement.risk));
    acknowledge(policy, [ruleId], [...risks].join(' '));
  }
}

function statementRecord({ actions, reason, wildcard, risk, findings, prop, inverse, neededBy }: Statement): StatementRecord {
  return { actions, reason, wildcard, risk, findings, prop, inverse, neededBy };
}

function availableRecord(statement: Statement): AvailableRecord {
  return { ...statementRecord(statement), resources: statement.resources };
}
