import { matchesAction } from '../../policy/patterns';

/** Data events, which a trail has only if they were turned on, and calls that CloudTrail never records. */
const UNRECORDED = [
  's3:*Object', 's3:*ObjectAcl', 's3:*ObjectTagging', 's3:*ObjectVersion', 's3:ListBucket*', 's3:*MultipartUpload*', 's3express:CreateSession',
  'sqs:*Message*', 'sqs:GetQueue*', 'dynamodb:Scan', 'dynamodb:Query', 'dynamodb:*Item', 'dynamodb:PartiQL*', 'logs:PutLogEvents',
  'elasticfilesystem:Client*', 'ssmmessages:*', 'ecr:BatchImportUpstreamImage',
];

/** Whether a default trail is silent about an action, however often it is used. */
export function isUnrecorded(action: string): boolean {
  return UNRECORDED.some((pattern) => matchesAction(pattern, action));
}
