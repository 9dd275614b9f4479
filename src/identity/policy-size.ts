import { Aws } from 'aws-cdk-lib';
import { Context } from '../permissions/context';
import { tokenMarkers } from '../private/tokens';

/** IAM's limit on a managed policy, in characters other than white space. */
const MANAGED_POLICY_LIMIT = 6144;

const LONGEST_PARTITION = 'aws-us-gov'.length;
const LONGEST_REGION = 'ap-southeast-10'.length;
const ACCOUNT_LENGTH = 12;
/** For a deploy-time value that reached a policy other than through `Inputs`. */
const LONGEST_UNKNOWN_VALUE = 256;

/** Fails if a document, whose JSON is `text`, can outgrow a managed policy, and names `prop` or else the one that adds the most. */
export function checkPolicySize(context: Context, policyId: string, text: string, prop?: string): void {
  const total = sizeOf(context, text);
  if (total <= MANAGED_POLICY_LIMIT) {
    return;
  }
  const shareOf = (values: readonly string[]): number => (
    [...new Set(values)].reduce((size, value) => size + (text.split(value).length - 1) * sizeOf(context, value), 0)
  );
  const shares = [...context.inputs.valuesByProp].map(([name, values]) => ({ name, size: shareOf(values) }));
  const largest = shares.sort((a, b) => b.size - a.size)[0]?.name ?? 'the props';
  context.inputs.fail(
    prop ?? largest,
    `makes ${policyId} up to ${total} characters long, and IAM allows ${MANAGED_POLICY_LIMIT}`,
    'List fewer items, or give literal values: one that is known only at deploy time counts at its longest.',
  );
}

/** The longest that JSON text can turn out to be. */
export function sizeOf(context: Context, json: string): number {
  return tokenMarkers(json).reduce((size, marker) => size - marker.length + longestValue(context, marker), json.length);
}

function longestValue({ env, inputs }: Context, marker: string): number {
  switch (marker) {
    case Aws.PARTITION:
    case env.partition:
      return LONGEST_PARTITION;
    case Aws.REGION:
    case env.region:
      return LONGEST_REGION;
    case Aws.ACCOUNT_ID:
    case env.account:
      return ACCOUNT_LENGTH;
    default:
      return inputs.longestValues.get(marker) ?? LONGEST_UNKNOWN_VALUE;
  }
}
