import { ACCOUNT, decoded, denied, ec2Arn, findingIn, SAMPLES, session } from './samples';

const CALLER = session('alpha-karpenter');
const KEY = `arn:aws:kms:us-west-2:${ACCOUNT}:key/aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa`;

/** What the advice for each sample must tell a stranger. */
const ADVICE: Record<string, RegExp> = {
  'karpenter-list-instance-profiles': /KarpenterIrsaRole \(see `version`/,
  'karpenter-launch-template-tag-key': /only these tags: karpenter.sh\/discovery\/alpha/,
  'karpenter-terminate-name-tag': /aws:ResourceTag\/kubernetes.io\/cluster/,
  'karpenter-pass-custom-node-role': /`nodeRoles`/,
  'karpenter-run-instances-scp': /administrators of the AWS organization.*decode-authorization-message/,
  'karpenter-spot-service-linked-role': /create-service-linked-role --aws-service-name spot.amazonaws.com/,
  'karpenter-default-ebs-key': /get-ebs-default-kms-key-id.*`volumeKeys`/,
  'karpenter-trust-key-has-arn': /ISSUER:sub.*no ARN before it/,
  'karpenter-create-fleet-cloudtrail': /decode-authorization-message --encoded-message EXAMPLEencoded_Message-0123456789abcdefEXAMPLE /,
  'karpenter-nodeclass-auth-check': /lookup-events.*AttributeValue=RunInstances/,
  'ccm-elb-service-linked-role': /--aws-service-name elasticloadbalancing.amazonaws.com/,
  'capa-describe-account-attributes': /\(ELB\) made this call.*CreateLoadBalancer/,
  'capa-empty-access-denied': /cannot tell.*lookup-events/,
  'capa-bare-unauthorized': /cannot tell.*AttributeValue=ec2.amazonaws.com.*upgrade/,
  'clusterawsadm-boundary-required': /would change nothing.*`permissionsBoundary`/,
  'ingress-tag-lookup': /No policy of the caller allows tag:GetResources/,
  'ingress-explicit-deny': /does not name.*would change nothing/,
  'registry-s3-multipart': /S3 refused.*data events/,
  'installer-bucket-policy': /S3 refused.*lookup-events/,
  'installer-boundary-required': /`permissionsBoundary`/,
  'installer-preflight-region': /simulated.*credentialsMode/,
  'ebs-csi-kms-volume-not-found': /KMS key.*`volumeKeys`/,
  'ebs-csi-attach-node-role': /suggest ec2:AttachVolume.*EbsCsiDriverRole.*decode-authorization-message/,
  'lbc-listener-attributes': /No policy of the caller allows elasticloadbalancing:DescribeListenerAttributes/,
  'lbc-tag-on-create': /CreateTargetGroup.*carries tags/,
  'kubelet-describe-instances': /suggest ec2:DescribeInstances/,
  'helm2-tiller-default-account': /an account of its own.*Role with the verb list on configmaps/,
  'helm3-list-secrets': /kubectl auth can-i list secrets -n alpha --as system:serviceaccount:alpha:deployer/,
  'helm3-cluster-scope': /ClusterRole with the verb get on clusterroles/,
  'helm2-extra-privileges': /get on nodes; patch on nodes; create on pods\/eviction/,
  'helm3-openshift-scc': /SCC such as privileged.*SccBinding/,
};

test.each(SAMPLES)('the sample $id gets its values, advice, and no wrong cause', async ({ id, log, expect: expected, action, rootCause }) => {
  const finding = await findingIn(log);
  expect(finding).toMatchObject({ ...expected, count: 1, advice: expect.stringMatching(ADVICE[id]) });
  expect(finding.advice).not.toContain('*');
  // A log that says "with an explicit deny" proves that much, whatever stood behind it.
  expect([rootCause, 'unknown', ...log.includes('with an explicit deny') ? ['explicit-deny'] : []]).toContain(finding.cause);
  expect(rootCause === 'rbac' ? null : finding.action ?? action).toBe(action);
});

test('a group from version 1 of the load balancer controller gets a tagging command', async () => {
  const message = decoded(session('lbc'), 'ec2:CreateTags', ec2Arn('security-group/sg-1'), { [`${ACCOUNT}:ingress.k8s.aws/cluster`]: 'it\'s' });
  expect((await findingIn(JSON.stringify(message))).advice).toContain('create-tags --resources sg-1 --tags \'[{"Key":"elbv2.k8s.aws/cluster","Value":"it\'\\\'\'s"}]\'');
});

describe('what no permission can lift', () => {
  test.each([
    ['with an explicit deny in a service control policy', 'scp', 'organization'],
    ['with an explicit deny in a service control policy: arn:aws:organizations::1:policy/o-a/service_control_policy/p-b', 'scp', 'p-b)'],
    ['because no service control policy allows the ec2:RunInstances action', 'scp', 'organization'],
    ['with an explicit deny in a resource control policy', 'scp', 'resource control policy'],
    ['because no permissions boundary allows the ec2:RunInstances action', 'boundary', 'owns the boundary'],
    ['with an explicit deny in a permissions boundary', 'boundary', 'owns the boundary'],
    ['with an explicit deny in an identity-based policy', 'explicit-deny', 'own policies'],
    ['with an explicit deny in a resource-based policy', 'explicit-deny', 'owns the resource'],
    ['with an explicit deny in a VPC endpoint policy', 'explicit-deny', 'VPC endpoint'],
    ['with an explicit deny', 'explicit-deny', 'does not name'],
    ['because no session policy allows the ec2:RunInstances action', 'unknown', 'when the role was assumed'],
    ['because no VPC endpoint policy allows the ec2:RunInstances action', 'unknown', 'VPC endpoint'],
  ])('%s', async (reason, cause, words) => {
    for (const action of ['ec2:RunInstances', 'kms:Decrypt', 'sts:AssumeRole']) {
      const finding = await findingIn(denied(CALLER, action, KEY, reason));
      expect(finding).toMatchObject({ cause, advice: expect.stringContaining(words) });
      expect(finding.advice).not.toMatch(/\b(allow|grant|add)/i);
    }
  });

  test('a decoded Deny names its statement', async () => {
    const more = { explicitDeny: true, matchedStatements: { items: [{ statementId: 'RequireImdsV2', effect: 'DENY' }] } };
    expect(await findingIn(JSON.stringify(decoded(CALLER, 'ec2:RunInstances', ec2Arn('instance/*'), {}, more))))
      .toMatchObject({ cause: 'explicit-deny', advice: expect.stringContaining('RequireImdsV2') });
  });
});

describe('without an assembly', () => {
  const role = `arn:aws:iam::${ACCOUNT}:role/other`;
  test.each([
    ['a key', denied(CALLER, 'kms:CreateGrant', KEY), 'kms', /KarpenterIrsaRole \(see `volumeKeys`\)/],
    ['a key policy', denied(CALLER, 'kms:Decrypt', KEY, 'because no resource-based policy allows the kms:Decrypt action'), 'kms', /key policy does not admit/],
    ['a key that only a launch error shows', 'Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state', 'kms', /`volumeKeys`/],
    ['a read that only ELB makes', denied(CALLER, 'ec2:DescribeAccountAttributes'), 'hidden-dependency', /ELB/],
    ['a read that ELB relays', `AccessDenied: ${denied(CALLER, 'ec2:DescribeSubnets')}`, 'hidden-dependency', /ELB/],
    ['a read that the program makes', `operation error EC2: DescribeSubnets, ${denied(CALLER, 'ec2:DescribeSubnets')}`, 'missing-action', /^(?!.*ELB)/],
    ['an action that the library never needs', denied(CALLER, 'glacier:ListVaults'), 'missing-action', /add that one action/],
    ['an action that is cut short', `User: ${CALLER} is not authorized to perform: ec2:RunInst`, 'unknown', /cut short/],
    ['a role that cannot be assumed', denied(CALLER, 'sts:AssumeRole', role, ''), 'trust', /both sides/],
    ['a role that the caller\'s policies lack', denied(CALLER, 'sts:AssumeRole', role), 'unknown', /lacks sts:AssumeRole.*trust policy must admit/],
    ['an action with no resource type, but with tags', denied(CALLER, 'eks:CreateCluster'), 'unknown', /aws:RequestTag/],
    ['a missing OIDC provider', 'InvalidIdentityToken: No OpenIDConnect provider found in your account for https://a', 'trust', /OIDC provider/],
    ['a launch template', 'AccessDenied: You are not authorized to use launch template: lt-1', 'hidden-dependency', /iam:PassRole/],
    ['no credentials', 'NoCredentialProviders: no valid providers in chain', 'unknown', /no valid credentials/],
    ['an image that is not shared', 'AuthFailure: Not authorized for images: [ami-1]', 'unknown', /launch permissions/],
  ])('%s', async (_, log, cause, advice) => {
    expect(await findingIn(log)).toMatchObject({ cause, advice: expect.stringMatching(advice) });
  });

  test('a pod on its node\'s role is sent to a role of its own', async () => {
    const { advice } = await findingIn(denied(session('eksctl-a-NodeInstanceRole-ABC', 'i-0123456789abcdef0'), 'ec2:CreateVolume', ec2Arn('volume/*')));
    expect(advice).toMatch(/running on its node role.*Do not widen.*EbsCsiDriverRole \(service account kube-system\/ebs-csi-controller-sa\)/);
  });

  test.each([['alpha-worker', 'ec2:DescribeInstances'], ['alpha-master', 'ec2:CreateVolume']])('%s may call %s itself', async (name, action) => {
    expect((await findingIn(denied(session(name, 'i-0123456789abcdef0'), action))).advice).not.toContain('node role');
  });
});

describe('Kubernetes', () => {
  const scc = (reasons: string) => `Error creating: pods "web-" is forbidden: unable to validate against any security context constraint: [${reasons}]`;
  test.each([
    [
      'deployments.apps "web" is forbidden: User "jo" cannot patch resource "deployments/scale" in API group "apps" in the namespace "web"',
      { cause: 'rbac', action: 'patch', resource: 'deployments.apps/scale', principal: 'jo' }, /can-i patch deployments.apps --subresource scale -n web/,
    ],
    ['forbidden: User "system:anonymous" cannot get path "/metrics"', { cause: 'rbac', resource: '/metrics' }, /Bind nothing/],
    ['Forbidden (user=jo, verb=get, resource=nodes, subresource=proxy)', { cause: 'rbac', resource: 'nodes/proxy' }, /ClusterRole/],
    ['User "a b;$(c)" cannot list resource "pods" in API group "" at the cluster scope', { principal: 'a b;$(c)' }, /--as 'a b;\$\(c\)'/],
    [
      'roles.rbac.authorization.k8s.io "web" is forbidden: user "jo" (groups=["dev" "system:authenticated"]) is attempting to grant RBAC permissions not currently held:\n'
      + '{APIGroups:["coordination.k8s.io"], Resources:["leases"], Verbs:["create" "update"]}\n{APIGroups:[""], Resources:["pods"], Verbs:["*"]}',
      { cause: 'rbac', principal: 'jo', resource: 'roles.rbac.authorization.k8s.io' }, /create, update on leases; all on pods/,
    ],
    [
      scc('provider "anyuid": Forbidden: not usable by user or serviceaccount, provider restricted-v2: .containers[0].runAsUser: Invalid value: 999: must be in the ranges'),
      { cause: 'scc' }, /runAsUser.*Remove those settings/,
    ],
    [scc('spec.securityContext.hostNetwork: Invalid value: true: Host network is not allowed'), { cause: 'rbac' }, /such as hostnetwork-v2/],
    [scc('spec.volumes[0]: Invalid value: "hostPath": hostPath volumes are not allowed'), { cause: 'rbac' }, /such as hostmount-anyuid/],
    ['pods "web" is forbidden: violates PodSecurity "baseline:latest": privileged', { cause: 'scc' }, /level baseline/],
    ['cannot set blockOwnerDeletion if an ownerReference refers to a resource you can\'t set finalizers on', { cause: 'rbac' }, /update on the finalizers/],
    ['error: You must be logged in to the server (Unauthorized)', { cause: 'unknown' }, /access entry/],
  ])('%s', async (log, facts, advice) => {
    expect(await findingIn(log)).toMatchObject({ ...facts, advice: expect.stringMatching(advice) });
  });
});
