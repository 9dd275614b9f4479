import { Annotations } from 'aws-cdk-lib';
import { IGroup, IRole, ManagedPolicy } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { acknowledgeWildcards } from './acknowledge';
import { DeployTimeKeys } from './deploy-time-keys';
import { documentText, FixedDocument } from './fixed-document';
import { checkPolicySize } from './policy-size';
import {
  AvailableRecord, HolderRecord, PERMISSIONS_RECORD, PermissionsRecord, PolicyRecord, RECORD_VERSION, WildcardKind,
} from '../app-model/record';
import { Context } from '../permissions/context';
import { PermissionSet } from '../permissions/permission-set';
import { RecordWriter } from '../permissions/record';
import { Grant } from '../permissions/statement';
import { unique } from '../private/words';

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
  const writer = new RecordWriter(scope);
  const recordOf = ({ off: _, resources, conditions, ...rest }: Grant): AvailableRecord => ({ ...rest, ...writer.marked({ resources, conditions }) });
  for (const [id, statements] of Object.entries(permissions.policies)) {
    const granted = statements.filter((statement) => !statement.off);
    if (granted.length > 0) {
      const policy = createPolicy(scope, context, id, granted, attachment);
      policies.push({ path: policy.node.path, statements: granted.map(recordOf) });
    }
    available.push(...statements.filter((statement) => statement.off).map(recordOf));
  }

  const record: PermissionsRecord = { version: RECORD_VERSION, construct: attachment.construct, holder: attachment.holder, policies, available };
  writer.write(PERMISSIONS_RECORD, record);
  for (const { id, message } of permissions.warnings) {
    Annotations.of(scope).addWarningV2(`cdk-k8s-least-privilege:${id}`, message);
  }
}

function createPolicy(scope: Construct, context: Context, id: string, grants: readonly Grant[], attachment: Attachment): ManagedPolicy {
  const { roles, groups, path } = attachment;
  checkPolicySize(context, id, documentText(grants));
  const keys = new DeployTimeKeys(scope);
  const document = new FixedDocument(grants.map((grant) => ({ ...grant, conditions: grant.conditions && keys.mask(grant.conditions) })));
  // No name and no description: a change to either would replace the policy.
  const policy = new ManagedPolicy(scope, id, { document, roles, groups, path });
  keys.unmask(policy, 'PolicyDocument');
  const reason = explainWildcards(grants);
  if (reason !== '' && !grants.some(({ unacknowledged }) => unacknowledged)) {
    acknowledgeWildcards(policy, document, reason);
  }
  return policy;
}

function explainWildcards(grants: readonly Grant[]): string {
  return Object.entries(WILDCARD_EXPLANATIONS).flatMap(([kind, explanation]) => {
    const ofKind = grants.filter(({ wildcard }) => wildcard === kind);
    const risks = kind === 'residual' ? unique(ofKind.map(({ risk }) => risk)) : [];
    return ofKind.length > 0 ? [`${explanation} ${unique(ofKind.flatMap(({ actions }) => actions)).join(', ')}.`, ...risks] : [];
  }).join(' ');
}
