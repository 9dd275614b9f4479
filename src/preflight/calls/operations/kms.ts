import { Facts } from '../../facts/facts';
import { isAwsAlias } from '../../facts/keys';
import { Reference, UNTOLD } from '../../need';
import { Call } from '../call';
import { Operation, Operations, operationsOf } from '../operation';

/** The services that use a key as the caller, by a key of the encryption context that each sends. */
const CONTEXT_KEYS = { 'aws:ebs:id': 'ec2', 'aws:s3:arn': 's3', 'SecretARN': 'secretsmanager', 'PARAMETER_ARN': 'ssm', 'aws:sqs:arn': 'sqs' };
const CONTEXTS = 'encryptionContext|sourceEncryptionContext|destinationEncryptionContext'
  + '|constraints.encryptionContextSubset|constraints.encryptionContextEquals';

/** The record lists the key's ARN, whatever the call named. ReEncrypt lists its source and then its destination. */
function keyAt(position: 0 | -1, paths: string): (call: Call) => Reference[] {
  return (call) => {
    const given = call.text(paths);
    const listed = call.event.resources.filter((arn) => arn.includes(':kms:')).at(position);
    return [{ kind: call.isByService ? 'serviceKey' : 'key', name: (given !== undefined && isAwsAlias(given) ? given : listed ?? given) ?? UNTOLD }];
  };
}

/** No record has `kms:ViaService`. `invokedBy` may name a part of the service, or say only `AWS Internal`. */
function via(call: Call): Record<string, string> {
  const context = call.request.at(CONTEXTS);
  const service = Object.entries(CONTEXT_KEYS).find(([key]) => !context.at(key).isEmpty)?.[1]
    ?? /^(?:fas\.)?(ec2|[\w-]+(?=\.))[\w.-]*\.amazonaws\.com/.exec(call.event.caller.invokedBy ?? '')?.[1]
    ?? UNTOLD;
  return call.isByService ? { 'kms:ViaService': `${service}.${call.place.region}.amazonaws.com` } : {};
}

/** A call that gives an alias shows the key behind it. */
function showsAlias(call: Call, facts: Facts): void {
  const [alias, [key]] = [call.text('keyId'), call.event.resources];
  if (alias?.includes('alias/') && key !== undefined) {
    facts.keys.setManager(key, isAwsAlias(alias));
  }
}

const USE: Operation = { on: [keyAt(0, 'keyId')], context: via, shows: showsAlias };

export const KMS: Operations = operationsOf('kms', {
  'Decrypt DescribeKey Encrypt GenerateDataKey GenerateDataKeyWithoutPlaintext': USE,
  'CreateGrant': { ...USE, context: (call) => ({ ...via(call), 'kms:GrantIsForAWSResource': call.isByService ? 'true' : undefined }) },
  'ReEncryptFrom': {
    on: [keyAt(0, 'sourceKeyId')],
    context: via,
    implies: (call) => keyAt(-1, 'destinationKeyId')(call).map((resource) => ({ action: 'kms:ReEncryptTo', resource, context: via(call) })),
  },
  // The grant itself says who may retire it.
  'RetireGrant': {},
});
