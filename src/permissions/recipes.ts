import { allOf, condition, Conditions, equals } from './conditions';
import { Environment } from './environment';
import { Grant, whenGiven } from './statement';

/** Calls that AWS cannot scope to a resource, and that may go to any region. */
export function unscopable(actions: readonly string[], reason: string): Grant {
  return { actions, resources: ['*'], reason, wildcard: 'unscopable' };
}

/** Reads that AWS cannot scope to a resource, held to our region. */
export function regionalReads(env: Environment, actions: readonly string[], reason: string): Grant {
  return { ...unscopable(actions, reason), conditions: env.inRegion() };
}

/** A statement whose wildcard its conditions or its name prefixes confine. */
export function bounded(statement: Omit<Grant, 'wildcard'>): Grant {
  return { ...statement, wildcard: 'bounded' };
}

/** A statement whose wildcard nothing confines, with what that allows. */
export function residual(statement: Omit<Grant, 'wildcard'> & { readonly risk: string }): Grant {
  return { ...statement, wildcard: 'residual' };
}

export interface TaggedCreation {
  /** Create calls of one service: EC2 or ELB. */
  readonly actions: readonly string[];
  /** What the calls create, never their parents: a parent does not see request tags. */
  readonly resources: readonly string[];
  /** The request tags that mark the new resources as ours. */
  readonly tags: Conditions;
  readonly reason: string;
}

/** Creates resources only with our tags, and writes those tags only as part of the same call. */
export function createTagged(creation: TaggedCreation): Grant[] {
  const { actions, resources, tags, reason } = creation;
  return [bounded({ actions, resources, conditions: tags, reason }), tagOnCreate(creation)];
}

/** Writes our tags only as part of a create call, so that nothing that already exists can be adopted. */
export function tagOnCreate({ actions, resources, tags }: Omit<TaggedCreation, 'reason'>, taggingAction?: string): Grant {
  const [service] = actions[0].split(':');
  const calls = actions.map((action) => action.slice(service.length + 1));
  return bounded({
    actions: [taggingAction ?? (service === 'ec2' ? 'ec2:CreateTags' : `${service}:AddTags`)],
    resources,
    conditions: allOf(tags, equals(`${service}:CreateAction`, calls)),
    reason: `AWS authorizes the tags in ${calls.join(', ')} as a call of their own.`,
  });
}

/** Gives the roles that `nodeRoles` lists to instances, and to no other service. */
export function passNodeRoles(env: Environment, roleArns: readonly string[]): Grant {
  // China uses one name for filling an instance profile and the other for launching.
  const services = env.mayBeIn('aws-cn') ? ['ec2.amazonaws.com', 'ec2.amazonaws.com.cn'] : ['ec2.amazonaws.com'];
  return {
    actions: ['iam:PassRole'],
    resources: roleArns,
    conditions: equals('iam:PassedToService', services),
    reason: 'Launching a node hands its role to EC2.',
    risk: 'Whoever can launch a node can run code with the permissions of its role.',
    prop: 'nodeRoles',
  };
}

/** Launches into, or with, the listed resources of one type, which another account may have shared. */
export function launchWith(env: Environment, type: string, ids: readonly string[], reason: string): Grant {
  return bounded({ actions: ['ec2:RunInstances'], resources: ids.map((id) => env.sharedEc2(`${type}/${id}`)), reason });
}

/** What a plain RunInstances on Spot needs beyond one on demand. */
export function launchOnSpot(env: Environment): Grant[] {
  return [
    residual({
      actions: ['ec2:RunInstances'],
      resources: env.everyEc2('spot-instances-request'),
      reason: 'A Spot launch makes a Spot request, which the controller does not tag.',
      risk: 'The Spot request has no cluster tag, although its instance must have one.',
    }),
    serviceLinkedRole(env, 'spot.amazonaws.com'),
  ];
}

/** KMS is called by one of these services on our behalf, never by us. The suffix is the same in China. */
export function viaService(services: string | readonly string[], region: string): Conditions {
  return equals('kms:ViaService', [services].flat().map((service) => `${service}.${region}.amazonaws.com`));
}

/** Lets EBS use the keys that `volumeKeys` lists. */
export function useVolumeKeys(env: Environment, keyArns: readonly string[]): Grant[] {
  const viaEc2 = viaService('ec2', env.region);
  return whenGiven('volumeKeys', keyArns, (resources) => [
    {
      actions: ['kms:Decrypt', 'kms:DescribeKey', 'kms:GenerateDataKeyWithoutPlaintext', 'kms:ReEncryptFrom', 'kms:ReEncryptTo'],
      resources,
      conditions: viaEc2,
      reason: 'EBS encrypts a volume with the rights of the caller, also when the key is the account\'s default.',
    },
    {
      actions: ['kms:CreateGrant'],
      resources,
      conditions: allOf(viaEc2, condition('Bool', 'kms:GrantIsForAWSResource', 'true')),
      reason: 'EBS takes a grant on the key for each volume that it attaches.',
    },
  ]);
}

/** Lets AWS create one service's linked role, which it does as the caller on the first use in an account. */
export function serviceLinkedRole(env: Environment, service: string): Grant {
  return bounded({
    actions: ['iam:CreateServiceLinkedRole'],
    resources: [env.iam(`role/aws-service-role/${service}/*`)],
    conditions: equals('iam:AWSServiceName', service),
    reason: `On its first use in an account, ${service} creates its service-linked role as the caller.`,
  });
}
