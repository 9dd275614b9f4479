import { Facts } from '../../facts/facts';
import { NeededRequest, UNTOLD } from '../../need';
import { arnIn, parameterArn } from '../../place';
import { requestTags } from '../../requests';
import { Call } from '../call';
import { on, Operation, Operations, operationsOf, resourcesOf, Target } from '../operation';

const BUCKET = 's3:::{bucketName|bucket}';
const BUCKET_KEY = 'serverSideEncryptionConfiguration.rule.applyServerSideEncryptionByDefault.kmsMasterKeyId';
const OBJECT = `${BUCKET}/{key}`;

/** A bucket's ARN has no account. One whose owner the record does not give counts as the caller's. */
const OWNER: Operation['context'] = ({ event }) => ({ 'aws:ResourceAccount': event.resourceAccount });

const ON_BUCKET: Operation = { on: [BUCKET], context: OWNER };

/** The service uses a key that the call names, as the caller. */
function useKey(call: Call, operation: string, paths: string): NeededRequest[] {
  const context = { 'kms:ViaService': `${call.service}.${call.place.region}.amazonaws.com` };
  return call.texts(paths).map((name) => ({ action: `kms:${operation}`, resource: { kind: 'serviceKey', name }, context }));
}

function withUpload(call: Call): NeededRequest[] {
  const tagging = call.text('x-amz-tagging|tagging') === undefined ? [] : resourcesOf(OBJECT, call);
  return [
    ...tagging.map((resource) => ({ action: 's3:PutObjectTagging', resource })),
    ...useKey(call, 'GenerateDataKey', 'x-amz-server-side-encryption-aws-kms-key-id|sseKmsKeyId'),
    ...call.texts('x-amz-copy-source')
      .map((source) => ({ action: 's3:GetObject', resource: `arn:${call.place.partition}:s3:::${source.replace(/^\//, '')}` })),
  ];
}

/** A name lacks the six characters that end a secret's ARN. They are as a policy would spell them. */
function secretArn({ place }: Call, id: string): string {
  const arn = id.startsWith('arn:') ? id : arnIn(place, 'secretsmanager', `secret:${id}`);
  return id.startsWith('arn:') && /-[A-Za-z\d]{6}$/.test(id) ? id : `${arn}-??????`;
}

const SECRET: Target = (call) => [secretArn(call, call.text('response.arn|secretId|name') ?? UNTOLD)];

/** The secrets that filters find are read in events of their own. */
function readsEachSecret(call: Call): NeededRequest[] {
  return [
    ...call.request.at('filters').isEmpty ? [] : [{ action: 'secretsmanager:ListSecrets', resource: '*' }],
    ...call.texts('secretIdList').map((id) => ({ action: 'secretsmanager:GetSecretValue', resource: secretArn(call, id) })),
  ];
}

const parameter = (paths: string): Target => (call) => (call.text(paths) === undefined ? [UNTOLD] : call.texts(paths))
  .map((name) => parameterArn(call.place, name));

function tagsParameter(call: Call): NeededRequest[] {
  return (call.request.at('tags').isEmpty ? [] : resourcesOf(parameter('name'), call))
    .map((resource) => ({ action: 'ssm:AddTagsToResource', resource, context: requestTags(call.tags) }));
}

/** SSM's tag calls also serve documents and others. */
const TAGGED_IN_SSM: Target = (call) => (
  call.text('resourceType') === 'Parameter' ? resourcesOf(parameter('resourceId'), call) : [arnIn(call.place, 'ssm', UNTOLD)]
);

const QUEUE: Target = (call) => {
  const [name, account] = call.text('queueUrl')?.split('/').reverse() ?? [call.text('queueName'), call.text('queueOwnerAWSAccountId')];
  return [arnIn({ ...call.place, account: account ?? call.place.account }, 'sqs', name ?? UNTOLD)];
};

/** A PartiQL statement's verb, and its table. */
const STATEMENT = /^\s*(?=(INSERT|UPDATE|DELETE|SELECT))(?:INSERT\s+INTO|UPDATE|DELETE\s+FROM|SELECT\b[^]{0,4000}?\bFROM)\s+"?([\w.-]+)"?(?![\w."])/i;

/** No action is named after these calls. Each statement is authorized by its verb. */
function runsStatements(call: Call): NeededRequest[] {
  const statements = call.texts('statement|statements.statement|requestItems.statement');
  return (statements.length > 0 ? statements : ['']).map((statement) => {
    const [, verb, table] = STATEMENT.exec(statement) ?? [];
    return verb === undefined ? { action: call.action, resource: UNTOLD, doubt: call.unrecorded, caveat: call.unrecorded } : {
      action: `dynamodb:PartiQL${verb[0].toUpperCase()}${verb.slice(1).toLowerCase()}`,
      resource: arnIn(call.place, 'dynamodb', `table/${table}`),
    };
  });
}

const FILE_SYSTEM = 'elasticfilesystem:file-system/{fileSystemId}';
const ACCESS_POINT = 'elasticfilesystem:access-point/{accessPointId}';

/** A read that names neither is of every file system. */
const IN_EFS: Target = (call) => resourcesOf(
  call.text('accessPointId') ? ACCESS_POINT : call.text('fileSystemId') ? FILE_SYSTEM : 'elasticfilesystem:file-system/*',
  call,
);
const TAGGED_IN_EFS: Target = (call) => resourcesOf(
  `elasticfilesystem:${call.text('resourceId')?.startsWith('fsap-') ? 'access-point' : 'file-system'}/{resourceId}`,
  call,
);

/** The tagging API writes tags through each service, which may record a call of its own. */
function retags(kind: 'tag' | 'untag'): Operation['shows'] {
  return (call: Call, facts: Facts) => {
    const failed = Object.keys(call.response.at('failedResourcesMap').raw ?? {});
    const tags = kind === 'tag' ? call.tags : call.removedTags;
    call.texts('resourceARNList').filter((arn) => !failed.includes(arn))
      .forEach((arn) => facts.resources.changeTags(arn, { ...call.moment, kind, tags, isWhole: false }));
  };
}

export const STORAGE: Operations = {
  ...operationsOf('s3', {
    'CreateBucket DeleteBucket ListBucketMultipartUploads GetBucketLocation GetBucketTagging PutBucketTagging': ON_BUCKET,
    'GetBucketAcl PutBucketAcl GetBucketPolicy PutBucketPolicy GetBucketPublicAccessBlock PutBucketPublicAccessBlock': ON_BUCKET,
    'GetEncryptionConfiguration GetLifecycleConfiguration PutLifecycleConfiguration': ON_BUCKET,
    'PutEncryptionConfiguration': { ...ON_BUCKET, shows: (call, facts) => call.texts(BUCKET_KEY).forEach((key) => facts.keys.choose(key)) },
    'GetAccelerateConfiguration GetBucketCORS GetBucketLogging GetBucketObjectLockConfiguration GetBucketRequestPayment': ON_BUCKET,
    'GetBucketVersioning GetBucketWebsite GetReplicationConfiguration': ON_BUCKET,
    'ListBucket ListBucketVersions': { on: [BUCKET], context: (call) => ({ ...OWNER!(call), 's3:prefix': call.text('prefix') }) },
    'GetObject GetObjectVersion DeleteObject DeleteObjectVersion AbortMultipartUpload ListMultipartUploadParts': { on: [OBJECT], context: OWNER },
    'GetObjectAcl PutObjectAcl GetObjectTagging PutObjectTagging': { on: [OBJECT], context: OWNER },
    'PutObject': { on: [OBJECT], context: OWNER, implies: withUpload },
  }),
  ...operationsOf('s3express', { CreateSession: on('s3express:bucket/{bucketName|bucket}') }),
  ...operationsOf('secretsmanager', {
    'CreateSecret': {
      creates: { arn: SECRET, taggedBy: 'secretsmanager:TagResource' },
      implies: (call) => useKey(call, 'GenerateDataKey', 'kmsKeyId'),
    },
    'BatchGetSecretValue': { on: ['*'], implies: readsEachSecret },
    'GetSecretValue DescribeSecret PutSecretValue UpdateSecret DeleteSecret DeleteResourcePolicy': on(SECRET),
    'TagResource': { on: [SECRET], tags: 'tag' },
    'UntagResource': { on: [SECRET], tags: 'untag' },
  }),
  ...operationsOf('ssm', {
    'GetParameter GetParameters DeleteParameter': on(parameter('name')),
    'GetParametersByPath': on((call) => [parameterArn(call.place, call.text('path')?.replace(/(?<=.)\/$/, '') ?? UNTOLD)]),
    'PutParameter': {
      on: [parameter('name')],
      tags: 'tag',
      implies: (call) => [...tagsParameter(call), ...useKey(call, 'Encrypt', 'keyId')],
    },
    'ListTagsForResource': on(TAGGED_IN_SSM),
    'AddTagsToResource': { on: [TAGGED_IN_SSM], tags: 'tag' },
    'RemoveTagsFromResource': { on: [TAGGED_IN_SSM], tags: 'untag' },
    'UpdateInstanceInformation': on('ec2:instance/{instanceId}'),
  }),
  ...operationsOf('sqs', { 'GetQueueUrl GetQueueAttributes ReceiveMessage DeleteMessage ChangeMessageVisibility SendMessage': on(QUEUE) }),
  ...operationsOf('dynamodb', {
    'DescribeTable Scan': on('dynamodb:table/{tableName}'),
    'ExecuteStatement BatchExecuteStatement': { implies: runsStatements },
  }),
  ...operationsOf('elasticfilesystem', {
    'DescribeAccessPoints DescribeFileSystems DescribeMountTargets': on(IN_EFS),
    'CreateAccessPoint': {
      creates: {
        arn: FILE_SYSTEM,
        made: '?elasticfilesystem:access-point/{response.accessPointArn|response.accessPointId}',
        taggedBy: 'elasticfilesystem:TagResource',
      },
    },
    'DeleteAccessPoint': on(ACCESS_POINT),
    'TagResource': { on: [TAGGED_IN_EFS], tags: 'tag' },
    'UntagResource': { on: [TAGGED_IN_EFS], tags: 'untag' },
  }),
  ...operationsOf('logs', {
    'CreateLogGroup PutRetentionPolicy': on('logs:log-group:{logGroupName}:log-stream:'),
    'CreateLogStream PutLogEvents': on('logs:log-group:{logGroupName}:log-stream:{logStreamName}'),
  }),
  ...operationsOf('tag', {
    TagResources: { on: ['*'], tags: 'tag', shows: retags('tag') },
    UntagResources: { on: ['*'], tags: 'untag', shows: retags('untag') },
  }),
};
