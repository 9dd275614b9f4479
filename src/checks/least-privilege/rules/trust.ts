import { LinkedStatement } from '../../../app-model/model';
import { pinsCaller } from '../../../policy/callers';
import { acceptsAnyValue, demands, isPresenceTest, requestTagOf } from '../../../policy/conditions';
import { appliesTo, Condition, Statement } from '../../../policy/document';
import { hasWildcard } from '../../../policy/patterns';
import { hasPlaceholder, isPlaceholder } from '../../../policy/text';
import { wholeStatement } from '../../finding-id';
import { Rule } from '../../rule';

const SERVICE_ACCOUNT = 'system:serviceaccount:';
const POD_IDENTITY_PINS = ['kubernetes-namespace', 'kubernetes-service-account'];
const POD_IDENTITY_TAGS = [...POD_IDENTITY_PINS, 'eks-cluster-arn', 'eks-cluster-name', 'kubernetes-pod-name', 'kubernetes-pod-uid'];
const EKS_ISSUER = /(^|\/)oidc[.-]eks\./i;
const EKS_CLAIM = /:(amr|aud|email|oaud|sub)$/i;

/** A principal of any account: `*`, or an ARN with a wildcard for the account. */
const ANY_ACCOUNT = /^(\*$|arn:.*?:(iam|sts)::[^:]*[*?])/;

/** The name of a fault, and what is wrong. */
type Problem = [name: string, message: string];

export const unpinnedTrust = trustRule({
  name: 'UnpinnedTrust',
  summary: 'A role trusts any AWS account, any pod of a cluster or any user of a provider.',
  explanation: 'Without an exact test of who is calling, any pod of the cluster, or any user of the provider, can take the role.',
}, (statement) => [...statement.written.hasUnknownConditions ? [] : unpinnedWorkloads(statement.written), ...unpinnedAccounts(statement)]);

export const malformedTrustKey = trustRule({
  name: 'MalformedTrustKey',
  summary: 'A trust condition has a key that STS never sets.',
  explanation: 'STS never sets such a key, so the test either refuses everyone or, with …IfExists or a negation, no one.',
}, ({ written }) => written.conditions.flatMap(({ key }): Problem[] => {
  const providers = webIdentityProviders(written);
  if (providers.length > 0 && !/^(aws|sts):/i.test(key) && !providers.some((provider) => isKeyOf(provider, key))) {
    return [[key, `The condition key ${key} is not one of the provider's. Write the issuer's URL without https://, a colon, and the claim, such as sub.`]];
  }
  if (isPodIdentity(written) && isMistakenPodKey(key)) {
    return [[key, `Pod Identity does not set the condition key ${key}. Use aws:RequestTag/ followed by one of ${POD_IDENTITY_TAGS.join(', ')}.`]];
  }
  return [];
}));

function trustRule(rule: Omit<Rule, 'check'>, judge: (statement: LinkedStatement) => Problem[]): Rule {
  return {
    ...rule,
    check: (app) => app.principals.flatMap(({ trust }) => trust?.statements ?? []).filter(({ effect }) => effect === 'Allow').flatMap((statement) => (
      judge(statement).map(([name, message]) => (
        { resource: statement.policy.resource!, subject: { name, scope: wholeStatement(statement.written) }, message }
      ))
    )),
  };
}

function unpinnedWorkloads(statement: Statement): Problem[] {
  const tests = demands(statement).filter((condition) => !acceptsAnyValue(condition));
  const unpinnedTags = POD_IDENTITY_PINS
    .filter((tag) => !tests.some(({ key, values }) => requestTagOf(key)?.toLowerCase() === tag && !values.some(hasWildcard)));
  return [
    ...webIdentityProviders(statement).filter((provider) => !tests.some((test) => pinsSubject(test, provider))).map((provider): Problem => [
      provider,
      `The role trusts ${provider} without pinning the service account. Add a StringEquals condition on "ISSUER:sub" `
        + `with the value "${SERVICE_ACCOUNT}NAMESPACE:NAME", or use Identity.irsa().`,
    ]),
    ...(isPodIdentity(statement) && unpinnedTags.length > 0 ? [[
      'pods.eks.amazonaws.com',
      'The role trusts Pod Identity without pinning the service account. Add a StringEquals condition on '
        + `${unpinnedTags.map((tag) => `aws:RequestTag/${tag}`).join(' and ')}, or use Identity.podIdentity().`,
    ] as Problem] : []),
  ];
}

function unpinnedAccounts(statement: LinkedStatement): Problem[] {
  return statement.principals.some(({ type, id }) => type === 'AWS' && ANY_ACCOUNT.test(id)) && pinsCaller(statement, statement.policy.statements) === false ? [[
    '*',
    'The role trusts AWS principals in any account. Name the principal in assumedBy, or add a condition that spells out the account or '
      + 'the organization in aws:PrincipalAccount, aws:PrincipalOrgID or aws:PrincipalArn.',
  ]] : [];
}

function webIdentityProviders(statement: Statement): string[] {
  return appliesTo(statement, 'sts:AssumeRoleWithWebIdentity')
    ? statement.principals.filter(({ type, id }) => type === 'Federated' && !id.includes(':saml-provider/')).map(({ id }) => id)
    : [];
}

function isPodIdentity(statement: Statement): boolean {
  return appliesTo(statement, 'sts:AssumeRole') && statement.principals.some(({ id }) => id.toLowerCase() === 'pods.eks.amazonaws.com');
}

/** The providers that AWS knows by name, such as Cognito, serve an app's users, and are pinned to the app. */
function isBuiltIn(provider: string): boolean {
  return !provider.startsWith('arn:') && !hasPlaceholder(provider);
}

function pinsSubject(test: Condition, provider: string): boolean {
  if (isPlaceholder(test.key)) {
    return true;
  }
  const claim = isBuiltIn(provider) ? /:(sub|o?aud|app_id|id|user_id)$/i : /:sub$/i;
  return claim.test(test.key) && isKeyOf(provider, test.key) && !isPresenceTest(test)
    && test.values.every((subject) => namesOneSubject(subject, test.key));
}

function namesOneSubject(subject: string, key: string): boolean {
  if (subject.startsWith('system:') || EKS_ISSUER.test(key)) {
    return !hasWildcard(subject) && (hasPlaceholder(subject) || /^system:serviceaccount:[^:]+:[^:]+$/.test(subject));
  }
  // Other issuers' subjects may end in a wildcard once they have spelt out an owner, as in repo:org/* but not repo:org*.
  return !/^[\w-]*([:/|]+[\w.-]*)?[*?]/.test(subject);
}

function isKeyOf(provider: string, key: string): boolean {
  const prefix = /^(.+):[\w.-]+$/.exec(key)?.[1];
  if (prefix === undefined) {
    return key.endsWith('>') || /^[^:]+:[\w.-]+\/.+/.test(key);
  }
  const isMisspelt = /^(https?:|arn:|oidc-provider\/)|(IssuerUrl>|:)$/i.test(prefix)
    || (EKS_ISSUER.test(key) && (prefix.endsWith('/') || !EKS_CLAIM.test(key)));
  if (isMisspelt || (prefix === provider && !isBuiltIn(provider))) {
    return false;
  }
  const issuer = provider.replace(/^.*:oidc-provider\//, '');
  return hasPlaceholder(issuer) || hasPlaceholder(prefix) || prefix.toLowerCase() === issuer.toLowerCase();
}

function isMistakenPodKey(key: string): boolean {
  const tag = requestTagOf(key)?.toLowerCase();
  if (tag !== undefined) {
    return !hasPlaceholder(tag) && !(/^aws:/i.test(key) && POD_IDENTITY_TAGS.includes(tag));
  }
  return POD_IDENTITY_TAGS.some((known) => key.toLowerCase().endsWith(known) && !/:ResourceTag\//i.test(key));
}
