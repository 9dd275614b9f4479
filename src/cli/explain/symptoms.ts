import { offersOf } from './catalogue';
import { APP_OWNER, Diagnosis, nextStep, POLICY_OWNER } from './diagnosis';
import { createLinkedRole, describeOffers } from './from-catalogue';
import { propsGranting } from './remedies';
import { Principal } from '../../app-model/model';
import { appliesTo } from '../../policy/document';
import { AwsDenial, Symptom } from '../log/denial';

/** The first thing that EBS asks of a key. */
const VOLUME_KEY_ACTION = 'kms:GenerateDataKeyWithoutPlaintext';

export const KEY_POLICY = 'The key must be enabled, and its key policy must admit the caller or its account. For a key of another account, both sides must agree.';
export const KEY_OWNERS = `${APP_OWNER}, and the key's owner`;

/** Explains a failure that does not name the action that was refused. */
export function fromSymptom(symptom: Symptom, denial: AwsDenial, identities: readonly Principal[]): Diagnosis {
  /** @param call one that the caller must hold, to leave out the identities that cannot have been it */
  const granting = (action: string, lead: string, call?: string): string[] => {
    const inApp = identities
      .filter(({ statements }) => !call || statements.some((statement) => appliesTo(statement, call)))
      .flatMap((identity) => propsGranting(action, identity));
    const offers = offersOf(action).filter(({ entry }) => !call || offersOf(call).some((offer) => offer.entry === entry));
    return inApp.length > 0 ? [lead, ...inApp] : describeOffers(action, offers);
  };
  const volumeKey = (call?: string): string[] => [
    'Find the key: the volume\'s, the snapshot\'s or image\'s, or the account\'s default (`aws ec2 get-ebs-default-kms-key-id`).',
    ...granting(VOLUME_KEY_ACTION, 'The identity that made the call must be given that key.', call),
    KEY_POLICY,
    nextStep({ type: 'aws', action: VOLUME_KEY_ACTION }),
  ];
  switch (symptom) {
    case 'key':
    case 'volume-key':
      return {
        cause: 'kms',
        why: ['A KMS key could not be used. AWS uses a key with the rights of the caller, and says the same of a key that is disabled or gone.'],
        who: KEY_OWNERS,
        how: symptom === 'key' ? [KEY_POLICY, nextStep({ type: 'aws' })] : volumeKey(),
      };
    case 'launch-error':
      return {
        cause: 'kms',
        why: ['An instance that ends like this at launch usually has a volume whose KMS key the launcher may not use. EC2 reports no denial for that.'],
        who: KEY_OWNERS,
        how: volumeKey('ec2:RunInstances'),
      };
    case 'vanished-volume':
      return {
        cause: 'unknown',
        why: ['The log shows no denial. But EBS accepts a volume and then deletes it, just like this, if the caller may not use its KMS key.'],
        who: KEY_OWNERS,
        how: volumeKey('ec2:CreateVolume'),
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
    case 'role-arn':
      return {
        cause: 'trust',
        why: ['The pod asked STS for a role by something that is not a role\'s ARN in this partition.'],
        who: 'whoever installs the workload',
        how: ['Correct the ARN in the service account\'s eks.amazonaws.com/role-arn annotation or the operator\'s Secret, and restart the pod.'],
      };
    case 'pod-identity':
      return {
        cause: 'trust',
        why: ['EKS Pod Identity could not assume the role of the pod\'s association. The role\'s permissions were never consulted.'],
        who: 'whoever owns the role',
        how: [
          'Its trust policy must admit pods.eks.amazonaws.com for both sts:AssumeRole and sts:TagSession, and any condition must fit this cluster, '
          + 'namespace and service account. `Identity.podIdentity(cluster)` writes that. A new role takes some seconds to work.',
        ],
      };
    case 'foreign-role':
      return {
        cause: 'unknown',
        why: ['The call names a role of another account, and no policy can permit passing that.'],
        who: 'whoever configures the program that made the call',
        how: ['Check the role\'s ARN, and that the credentials are for the same account: `aws sts get-caller-identity`.'],
      };
    case 'fleet':
      return {
        cause: 'unknown',
        why: [
          'EC2 accepted the fleet, and then refused its launch, for which it checks ec2:RunInstances, ec2:CreateTags and iam:PassRole against the caller.',
          'The log cannot tell which of them failed, or on what.',
        ],
        who: POLICY_OWNER,
        how: [nextStep({ ...denial, call: 'ec2:CreateFleet' }), 'Often it is a tag that the policy demands, a node role that it does not list, or an SCP.'],
      };
    case 'image-pull':
      return {
        cause: 'unknown',
        why: ['ECR refused to serve an image. The log cannot tell whether the node\'s role, the repository\'s policy or the kubelet\'s set-up is at fault.'],
        who: 'whoever owns the node role, or the repository',
        how: [
          ...granting('ecr:BatchGetImage', 'The node\'s role must be able to pull.'),
          'A repository in another account must also admit that role. "No basic auth credentials" means that the kubelet had no token: '
          + 'check ecr:GetAuthorizationToken and its ECR credential provider.',
        ],
      };
    case 'log-bucket':
      return {
        cause: 'unknown',
        why: ['Elastic Load Balancing could not write to the bucket for access logs. It writes as itself, so the caller\'s policies play no part.'],
        who: 'whoever owns the bucket',
        how: ['The bucket must be in the load balancer\'s region, and its policy must admit ELB\'s log delivery for the configured prefix.'],
      };
    case 'queue':
      return {
        cause: 'unknown',
        why: ['SQS says the same of a queue that does not exist and of one that the caller may not use.'],
        who: 'whoever installs the workload',
        how: ['Check the queue\'s name and region.', ...granting('sqs:GetQueueUrl', 'The caller must be given that queue.')],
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
          'OpenShift simulated its calls and did not make them.',
          'An action may be missing, but the simulator also fails actions that have a condition, such as one on the region, or that an SCP limits.',
        ],
        who: 'whoever runs the installer',
        how: [
          ...denial.action ? [] : ['The warnings "Action not allowed with tested creds" in the log of the installer or the credential operator name each action.'],
          'OpenShiftInstallerRole grants what an installation calls. With such a policy, set credentialsMode in install-config.yaml, which skips the simulation.',
        ],
      };
  }
}
