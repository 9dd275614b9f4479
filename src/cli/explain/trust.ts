import { catalogue, nameOf } from './catalogue';
import { Diagnosis, NamedDenial, shown, titleOf } from './diagnosis';
import { identityNamed } from './principal';
import { Principal } from '../../app-model/model';
import { podsAdmittedBy } from '../../app-model/pods';
import { listOf } from '../../private/words';

export function isAssumption(action: string): boolean {
  return /^sts:(AssumeRole\w*|TagSession|SetSourceIdentity)$|^eks-auth:/.test(action);
}

/** Explains why a role could not be assumed. */
export function notTrusted({ action, resource, principal, policyType }: NamedDenial, identities: readonly Principal[]): Diagnosis {
  const role = identityNamed(resource, identities);
  if (action === 'sts:AssumeRoleWithWebIdentity') {
    const account = /^system:serviceaccount:([^:]+):(.+)/.exec(principal ?? '')?.slice(1).join('/');
    const usual = catalogue().find(({ serviceAccounts }) => serviceAccounts.includes(account!));
    return {
      cause: 'trust',
      why: [
        `The role's trust policy does not admit the token of ${account ? `the service account ${account}` : 'the pod'}, or there is no role with that ARN.`,
        'The role\'s permissions were never consulted.',
        ...(role ? [role] : identities.filter(({ pods }) => pods.some(({ via }) => via === 'irsa'))).slice(0, 8).flatMap(describeTrust),
      ],
      who: 'whoever owns the role, or whoever installs the workload',
      how: [
        'Check the role ARN in the service account\'s annotation or the operator\'s Secret, with its path.',
        'The trust policy must name the cluster\'s OIDC provider, and test the keys ISSUER:sub (system:serviceaccount:NAMESPACE:NAME) and ISSUER:aud, '
        + 'where ISSUER is the issuer\'s host and path, with no https:// and no ARN before it.',
        `\`Identity.irsa(provider, { namespace, serviceAccountNames })\` writes that${usual ? `, and ${nameOf(usual)} knows this account` : ''}.`,
      ],
    };
  }
  if (action.startsWith('eks-auth:')) {
    return {
      cause: 'trust',
      why: ['The Pod Identity agent fetches the credentials of pods with its node\'s role, and was refused.'],
      who: 'whoever owns the node role',
      how: [`The node role needs ${action} on the cluster's ARN.`],
    };
  }
  return {
    cause: 'trust',
    why: [
      policyType === undefined || policyType === 'other'
        ? `${action} must be allowed on both sides, and the log does not say which side refused.`
        : `The role's trust policy does not admit the caller for ${action}.`,
      ...role ? describeTrust(role) : [],
    ],
    who: 'whoever owns the role',
    how: [
      `Check that the role exists, and that its trust policy names the caller for ${action}, as \`Identity.assumedBy(principal)\` does, `
      + 'with any external ID that it demands.',
      `Check that the caller has ${action} on that one role's ARN.`,
    ],
  };
}

function describeTrust(role: Principal): string[] {
  const trusted = (role.trust?.statements ?? []).filter(({ effect }) => effect === 'Allow').flatMap((statement) => {
    const accounts = podsAdmittedBy(statement).map(({ namespace, serviceAccount }) => `${namespace}/${serviceAccount}`);
    return accounts.length > 0 ? accounts : statement.principals.map(({ id }) => id);
  });
  return trusted.length > 0 ? [`${titleOf(role)} trusts ${listOf(trusted.map(shown))}.`] : [];
}
