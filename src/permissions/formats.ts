import type { PlacePart } from './place';

/** What a kind of value may look like. No format admits `*`, `?`, `$`, a quote or white space. */
export interface Format {
  /** Completes "which is not", and states the rule. */
  readonly description: string;
  readonly pattern: RegExp;
  /** The longest legal value, which is also what a deploy-time value counts for in a policy's size. */
  readonly longest: number;
  /** The parts of the resource's place that must be the stack's. */
  readonly local?: readonly PlacePart[];
}

/** The characters that IAM reads as plain text in an ARN or a condition. */
export const PLAIN_TEXT = /^[\w+=,.@:/-]*$/;

/** Another account may share such a resource with ours, but only within a region. */
function ec2Id(prefix: string, noun: string): Format {
  const description = `${noun}, such as ${prefix}-0123456789abcdef0`;
  return { description, pattern: new RegExp(`^${prefix}-[0-9a-z]+$`), longest: prefix.length + 18, local: ['region'] };
}

export function arnFormat(service: string, resourcePrefix: string, noun: string, longest: number, local: readonly PlacePart[] = []): Format {
  return {
    description: `the ARN of one ${noun}, with no wildcard`,
    pattern: new RegExp(`^arn:[a-z-]+:${service}:[a-z0-9-]*:\\d*:${resourcePrefix}[\\w+=,.@:/-]+$`),
    longest,
    local,
  };
}

function iamName(longest: number): Format {
  return { description: `an IAM name: up to ${longest} letters, digits and +=,.@_-`, pattern: /^[\w+=,.@-]+$/, longest };
}

/** The longest path that IAM accepts. */
export const LONGEST_IAM_PATH = 512;

export const FORMATS = {
  clusterName: {
    description: 'a cluster\'s name: up to 100 letters, digits, dots, dashes and underscores, starting with a letter or a digit',
    pattern: /^[A-Za-z0-9][\w.-]*$/,
    longest: 100,
  },
  namespace: {
    description: 'a namespace: up to 63 lower-case letters, digits and inner dashes',
    pattern: /^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/,
    longest: 63,
  },
  serviceAccountName: {
    description: 'a service account\'s name: up to 253 lower-case letters, digits, inner dots and inner dashes',
    pattern: /^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/,
    longest: 253,
  },
  audience: { description: 'a token audience: up to 255 letters, digits and +=,.@:/_-', pattern: /^[\w+=,.@:/-]+$/, longest: 255 },
  iamName: iamName(64),
  iamPath: {
    description: 'an IAM path, such as /team/: letters, digits and +=,.@_- between a first and a last slash',
    pattern: /^(\/[\w+=,.@-]+)*\/$/,
    longest: LONGEST_IAM_PATH,
  },
  placementGroupName: { description: 'a placement group\'s name: up to 255 letters, digits and +=,.@:/_-', pattern: /^[\w+=,.@:/-]+$/, longest: 255 },
  vpcId: ec2Id('vpc', 'a VPC ID'),
  subnetId: ec2Id('subnet', 'a subnet ID'),
  securityGroupId: ec2Id('sg', 'a security group ID'),
  natGatewayId: ec2Id('nat', 'a NAT gateway ID'),
  snapshotId: ec2Id('snap', 'a snapshot ID'),
  volumeId: ec2Id('vol', 'a volume ID'),
  capacityReservationId: ec2Id('cr', 'a capacity reservation ID'),
  bucketArn: arnFormat('s3', '', 'bucket', 83),
  instanceProfileArn: arnFormat('iam', 'instance-profile/', 'instance profile', 177 + LONGEST_IAM_PATH, ['account']),
  keyArn: arnFormat('kms', 'key/', 'key', 96, ['region']),
  oidcProviderArn: arnFormat('iam', 'oidc-provider/', 'OIDC provider', 302, ['account']),
  queueArn: arnFormat('sqs', '', 'queue', 133, ['region', 'account']),
  repositoryArn: arnFormat('ecr', 'repository/', 'repository', 320),
  roleArn: arnFormat('iam', 'role/', 'role', 101 + LONGEST_IAM_PATH),
  targetGroupArn: arnFormat('elasticloadbalancing', 'targetgroup/', 'target group', 131, ['region', 'account']),
} as const satisfies Record<string, Format>;
