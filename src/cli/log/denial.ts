/** The kind of policy that AWS blames. `other` is a reason that is cut short, or that is new. */
export type PolicyType = 'identity' | 'scp' | 'rcp' | 'boundary' | 'session' | 'resource' | 'endpoint' | 'trust' | 'public-access' | 'other';

/** A failure that names no refused action, or that is not a real call. */
export type Symptom =
  | 'key' | 'volume-key' | 'launch-error' | 'vanished-volume'
  | 'token' | 'role-arn' | 'pod-identity' | 'credentials'
  | 'spot-role' | 'foreign-role' | 'fleet' | 'launch-template' | 'image' | 'image-pull' | 'log-bucket' | 'queue' | 'simulation';

/** What a log says about one refusal by AWS. */
export interface AwsDenial {
  readonly type: 'aws';
  readonly action?: string;
  readonly resource?: string;
  readonly principal?: string;
  readonly policyType?: PolicyType;
  /** Whether a Deny statement matched. */
  readonly explicit?: boolean;
  /** The ARN of the policy, or the ID of the statement, that denied. */
  readonly deniedBy?: string;
  readonly symptom?: Symptom;
  /** The action of the API call that failed, which may differ from the one refused. */
  readonly call?: string;
  /** The service that made the call in the principal's name. */
  readonly invokedBy?: string;
  /** CloudTrail's `userAgent`, which often names the program. */
  readonly userAgent?: string;
  /** The error code, such as `AccessDenied`. */
  readonly code?: string;
  /** The service that refused, if the log names no action but has that service's marks. */
  readonly service?: 'ec2' | 's3' | 'sqs';
  /** The program's words for what it was doing, if the log has nothing better: `attach volume`. */
  readonly activity?: string;
  readonly encodedMessage?: string;
  /** The request's condition keys in lower case, from a decoded message. */
  readonly context?: Readonly<Record<string, readonly string[]>>;
}

/** What a log says about one refusal by a Kubernetes API server. */
export interface KubernetesDenial {
  readonly type: 'verb' | 'escalation' | 'finalizers' | 'scc' | 'pod-security' | 'pod-security-policy' | 'unauthenticated' | 'release-name';
  /** The verb. */
  readonly action?: string;
  /** As kubectl takes it: `deployments.apps`. */
  readonly resource?: string;
  readonly principal?: string;
  readonly namespace?: string;
  /** Roles that are bound to the caller and do not exist. */
  readonly missingRoles?: readonly string[];
  /** The rules that were not held, or the pod's fields that were refused. */
  readonly details?: readonly string[];
}

export type Denial = AwsDenial | KubernetesDenial;
