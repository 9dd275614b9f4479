import { Advice, propRemoving } from './remedies';
import { Principal } from '../../app-model/model';
import { Request, RequestContext } from '../../policy/request';

/** A refusal whose cause the policy does not show, because the prop in question swaps statements instead of adding any. */
interface KnownCause extends Advice {
  readonly constructs: RegExp;
  readonly applies: (request: Request, has: (key: string) => boolean) => boolean;
  /** A tag by which the statements show that they are already for that case. */
  readonly unlessTesting?: string;
}

const KARPENTER = /^Karpenter(?!Node)/;

const KNOWN_CAUSES: KnownCause[] = [
  {
    constructs: KARPENTER,
    applies: (_, has) => ['aws:ResourceTag', 'aws:RequestTag']
      .some((prefix) => has(`${prefix}/karpenter.sh/provisioner-name`) && !has(`${prefix}/karpenter.sh/nodepool`)),
    unlessTesting: 'karpenter.sh/provisioner-name',
    prop: 'upgradingFrom',
    advice: 'This belongs to a Provisioner, of Karpenter before 0.33. Set `upgradingFrom` to that version until its nodes are gone.',
  },
  {
    constructs: KARPENTER,
    applies: ({ action, resource = '' }, has) => /^iam:(Create|Tag)InstanceProfile$/.test(action) && /:instance-profile\/[^/]+_\d+$/.test(resource)
      && has('aws:RequestTag/karpenter.k8s.aws/ec2nodeclass'),
    prop: 'version',
    advice: 'Karpenter before 1.7 makes profiles at the root path. Set `version` to the one that runs, or `upgradingFrom` during an upgrade.',
  },
  {
    constructs: KARPENTER,
    applies: ({ action }) => ['ec2:DescribeAvailabilityZones', 'ec2:DescribeInstanceStatus', 'iam:ListInstanceProfiles'].includes(action),
    prop: 'version',
    advice: 'Another release of Karpenter makes this call. Set `version` to the one that runs, or `upgradingFrom` during an upgrade.',
  },
];

export function knownCause({ constructs, statements }: Pick<Principal, 'constructs' | 'statements'>, request: Request): Advice | undefined {
  // With `instanceProfiles`, no release is granted the calls on profiles.
  if (propRemoving(request.action, constructs) !== undefined) {
    return undefined;
  }
  const { valuesOf } = new RequestContext(request);
  const has = (key: string): boolean => Boolean(valuesOf(key)?.length);
  const tests = (tag?: string): boolean => tag !== undefined && statements.some(({ conditions }) => conditions.some(({ key }) => key.endsWith(`Tag/${tag}`)));
  return KNOWN_CAUSES.filter((cause) => constructs.some(({ type }) => cause.constructs.test(type)))
    .find((cause) => cause.applies(request, has) && !tests(cause.unlessTesting));
}
