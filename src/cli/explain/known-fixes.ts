import { offersOf } from './catalogue';
import { NamedDenial } from './diagnosis';
import { isExisting } from './request';
import { taggingCommand } from '../../preflight/advice/tagging';
import { listOf } from '../../private/words';

const [OLD_TAG, NEW_TAG] = ['ingress.k8s.aws/cluster', 'elbv2.k8s.aws/cluster'];

/**
 * What fixes a refusal that users often meet.
 *
 * @param hasPolicies whether the caller's statements are at hand, which show a missing tag by themselves
 */
export function knownFixes(denial: NamedDenial, hasPolicies: boolean): string[] {
  return [pullThroughCache, subnetDiscovery, ...hasPolicies ? [] : [adoptionFromVersion1]].flatMap((fix) => fix(denial) ?? []);
}

function pullThroughCache({ action, principal = '' }: NamedDenial): string | undefined {
  const isOnNode = /\/i-[\da-f]+$/.test(principal);
  return action === 'ecr:BatchImportUpstreamImage' || (action === 'ecr:CreateRepository' && isOnNode)
    ? 'This is the node\'s own first pull of an image through an ECR pull-through cache. '
      + 'Let the node create repositories under the cache\'s prefix (`ecrCachePrefixes`), or create them beforehand.'
    : undefined;
}

function subnetDiscovery({ action, userAgent = '' }: NamedDenial): string | undefined {
  const reads = ['ec2:DescribeSubnets', 'ec2:DescribeSecurityGroups'];
  return reads.includes(action) && userAgent.includes('vpc-cni')
    ? `The caller is the VPC CNI, which needs both ${listOf(reads)}. Grant them to the role that it runs as: VpcCniRole has both.`
    : undefined;
}

function adoptionFromVersion1({ action, resource, context }: NamedDenial): string | undefined {
  const tag = (key: string): string | undefined => Object.entries(context ?? {}).find(([name]) => name.endsWith(`:resourcetag/${key}`))?.[1][0];
  const cluster = tag(OLD_TAG);
  const isControllers = offersOf(action).some(({ entry }) => entry.constructs.includes('LoadBalancerControllerRole'));
  return cluster !== undefined && tag(NEW_TAG) === undefined && isExisting(resource) && isControllers
    ? `Version 1 of the load balancer controller made this resource, and it lacks version 2's cluster tag. Tag it: \`${taggingCommand(resource!, { [NEW_TAG]: cluster })}\``
    : undefined;
}
