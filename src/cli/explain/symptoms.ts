import { offersByAction, offersOf } from './catalogue';
import { APP_OWNER, Diagnosis, nextStep, POLICY_OWNER } from './diagnosis';
import { createLinkedRole, describeOffers } from './from-catalogue';
import { setProps } from './in-assembly';
import { Identity } from '../assembly/identity';
import { AwsDenial, Symptom } from '../log/denial';
import { listOf } from '../words';

/** The first thing that EBS asks of a key. */
const VOLUME_KEY_ACTION = 'kms:GenerateDataKeyWithoutPlaintext';

export const KEY_POLICY = 'The key must be enabled, and its key policy must admit the caller or its account. For a key of another account, both sides must agree.';
export const KEY_OWNERS = `${APP_OWNER}, and the key's owner`;

/** Other words that programs use for the verbs of actions. */
const VERBS: Record<string, string[] | undefined> = { lis: ['describe'], get: ['describe'], cre: ['put'], lau: ['run'] };

/** Explains a failure that does not name the action that was refused. */
export function fromSymptom(symptom: Symptom, denial: AwsDenial, identities: readonly Identity[]): Diagnosis {
  const volumeKey = (): string[] => {
    const asked = { ...denial, action: VOLUME_KEY_ACTION };
    const inApp = identities.flatMap((identity) => setProps(asked, identity).slice(0, 1));
    return [
      'Find the key: the volume\'s, the snapshot\'s or image\'s, or the account\'s default (`aws ec2 get-ebs-default-kms-key-id`).',
      ...inApp.length > 0 ? ['The identity that made the call must be given that key.', ...inApp] : describeOffers(VOLUME_KEY_ACTION, offersOf(VOLUME_KEY_ACTION)),
      KEY_POLICY,
      nextStep({ type: 'aws', action: VOLUME_KEY_ACTION }),
    ];
  };
  switch (symptom) {
    case 'key':
      return {
        cause: 'kms',
        why: ['A KMS key could not be used. AWS uses a key with the rights of the caller, and says the same of a key that is disabled or gone.'],
        who: KEY_OWNERS,
        how: denial.code?.startsWith('KMS') ? [KEY_POLICY, nextStep({ type: 'aws' })] : volumeKey(),
      };
    case 'launch-error':
      return {
        cause: 'kms',
        why: ['An instance that ends like this at launch usually has a volume whose KMS key the launcher may not use. EC2 reports no denial for that.'],
        who: KEY_OWNERS,
        how: volumeKey(),
      };
    case 'vanished-volume':
      return {
        cause: 'unknown',
        why: ['The log shows no denial. But EBS accepts a volume and then deletes it, just like this, if the caller may not use its KMS key.'],
        who: KEY_OWNERS,
        how: volumeKey(),
      };
    case 'spot-role':
      return {
        cause: 'hidden-dependency',
        why: ['On the account\'s first Spot launch, EC2 creates AWSServiceRoleForEC2Spot in the caller\'s name, which takes iam:CreateServiceLinkedRole.'],
        who: 'the account\'s administrators',
        how: [createLinkedRole('spot.amazonaws.com'), 'On a construct that has the prop `spot`, setting it does as well.'],
      };
    case 'token':
      return {
        cause: 'trust',
        why: ['STS rejected the pod\'s token before it looked at any role.'],
        who: 'whoever owns the cluster\'s IAM OIDC provider',
        how: [
          'The role\'s account needs an OIDC provider for the cluster\'s issuer (`aws iam list-open-id-connect-providers`), with the token\'s audience '
          + 'among its client IDs. AWS must be able to fetch the issuer\'s discovery document and keys.',
        ],
      };
    case 'credentials':
      return {
        cause: 'unknown',
        why: ['The caller had no valid credentials, so no policy was consulted.'],
        who: 'whoever installs the workload',
        how: [
          'Check the service account\'s role annotation or Pod Identity association, or that the access key in its Secret is current. Then restart the pod.',
          '`aws sts get-caller-identity`, run as the workload, shows who it is.',
        ],
      };
    case 'image':
      return {
        cause: 'unknown',
        why: ['EC2 does not let this account use the image. That is a matter of the image\'s launch permissions, and not of IAM policies.'],
        who: 'the image\'s owner',
        how: ['Check that the image still exists in this region and is shared with the account, or choose another.'],
      };
    case 'launch-template':
      return {
        cause: 'hidden-dependency',
        why: ['Auto Scaling and EKS try the launch template out in the caller\'s name, with ec2:RunInstances, ec2:CreateTags and iam:PassRole.'],
        who: POLICY_OWNER,
        how: ['The log cannot tell which of them failed, or on what.', nextStep({ type: 'aws', action: 'ec2:RunInstances' })],
      };
    case 'simulation':
      return {
        cause: 'unknown',
        why: [
          'OpenShift simulated this call and did not make it.',
          'The action may be missing, but the simulator also fails actions that have a condition, such as one on the region, or that an SCP limits.',
        ],
        who: 'whoever runs the installer',
        how: [
          ...denial.action && offersOf(denial.action).length > 0 ? describeOffers(denial.action, offersOf(denial.action)).slice(0, 1) : [],
          'If the installer\'s policy has the action, set credentialsMode in install-config.yaml, which skips the simulation.',
        ],
      };
  }
}

/** Explains a refusal that says nothing but that it is one. */
export function fromBareRefusal(denial: AwsDenial): Diagnosis {
  const { activity, service } = denial;
  const guesses = activity === undefined ? [] : actionsLike(activity).filter((action) => !service || action.startsWith(`${service}:`));
  return {
    cause: 'unknown',
    why: [
      `${service?.toUpperCase() ?? 'AWS'} refused a call, and the log cannot tell which action, or why.`,
      ...guesses.length > 0 ? [`The words "${activity}" suggest ${listOf(guesses, 'or')}.`] : [],
    ],
    who: POLICY_OWNER,
    how: [
      ...guesses.length === 1 ? describeOffers(guesses[0], offersOf(guesses[0])).slice(0, 1) : [],
      nextStep({ ...denial, call: guesses.length === 1 ? guesses[0] : undefined }),
      ...service === 's3' ? ['Calls on a bucket\'s contents are only in a trail with data events. The bucket\'s policy or its KMS key may also be what refused.'] : [],
      'If this began with an upgrade of the program, look for new permissions in its release notes.',
    ],
  };
}

/** The library's actions that words such as `listing AWS instances` describe: the same verb, and the name that they end in. */
function actionsLike(activity: string): string[] {
  const [verb, ...nouns] = activity.toLowerCase().split(' ');
  const stem = verb.slice(0, 3);
  const actions = [...offersByAction().keys()].map((action) => {
    const [, itsVerb = '', noun = ''] = /:([A-Z][a-z]+)(.*)/.exec(action) ?? [];
    return { action, verb: itsVerb.toLowerCase(), noun: noun.toLowerCase().replace(/s$/, '') };
  }).filter((each) => each.verb.startsWith(stem) || VERBS[stem]?.includes(each.verb));
  return nouns
    .map((_, start) => actions.filter(({ noun }) => noun === nouns.slice(start).join('').replace(/s$/, '')).map(({ action }) => action))
    .find((matches) => matches.length > 0) ?? [];
}
