import { Diagnosis, shown } from './diagnosis';
import { shellWord } from '../../private/shell';
import { listOf } from '../../private/words';
import { DEFAULT_SCCS, Scc } from '../../rbac/private/default-sccs';
import { KubernetesDenial } from '../log/denial';

const ADMINISTRATOR = 'an administrator of the cluster';
const DERIVE = 'For a Helm release, `cdk-k8s-least-privilege rbac` and the construct HelmInstallerRbac derive all the rules from the chart.';
const CHOOSE = '`cdk-k8s-least-privilege rbac --scc` picks the tightest SCC from the chart\'s render, and the construct SccBinding binds it.';

const CREATE_NAMESPACE = [
  'If the caller is Helm, drop --create-namespace: with it, Helm writes the namespace even if that exists. Have an administrator create one that does not.',
  'Only a chart that has a Namespace among its own objects needs this right, and `cdk-k8s-least-privilege rbac` then derives it by name.',
  'Any other caller needs a role with this verb on namespaces, which also lets it change their Pod Security level.',
];

/** The fields by which a pod reaches its host, with what an SCC must admit for each. No change of IDs gets round these. */
const HOST_ACCESS: Record<string, keyof Scc | undefined> = {
  privileged: 'privileged',
  hostPath: 'hostPath',
  hostNetwork: 'hostNetwork',
  hostPort: 'hostNetwork',
  hostPID: 'hostPidAndIpc',
  hostIPC: 'hostPidAndIpc',
};

/** Explains a refusal by an API server. */
export function fromKubernetes(denial: KubernetesDenial): Diagnosis {
  const diagnosis = byType(denial);
  return !denial.missingRoles ? diagnosis : {
    ...diagnosis,
    why: [...diagnosis.why, `A binding of the caller names ${listOf(denial.missingRoles.map(shown))}, and there is no such role.`],
    how: ['First create that role, or correct the binding: a Role must be in its binding\'s namespace.', ...diagnosis.how],
  };
}

function byType(denial: KubernetesDenial): Diagnosis {
  const { principal = 'The caller', details = [] } = denial;
  switch (denial.type) {
    case 'verb':
      return verbIsMissing(denial);
    case 'escalation':
      return {
        cause: 'rbac',
        why: [
          `${principal} tried to create or bind a role with rules that it does not hold itself, which Kubernetes refuses as escalation.`,
          ...details.length > 0 ? [`It lacks: ${details.slice(0, 10).join('; ')}${details.length > 10 ? `; and ${details.length - 10} more` : ''}.`] : [],
        ],
        who: ADMINISTRATOR,
        how: [...ownAccount(principal), 'Give the installer those rules, or have an administrator install the chart\'s roles.', DERIVE],
      };
    case 'finalizers':
      return {
        cause: 'rbac',
        why: ['Setting blockOwnerDeletion takes the right to update the owner\'s finalizers. OpenShift enforces that.'],
        who: ADMINISTRATOR,
        how: ['Add the verb update on the finalizers subresource of the owner\'s type to the controller\'s role.'],
      };
    case 'scc':
      return notAdmitted(details);
    case 'pod-security':
      return {
        cause: 'scc',
        why: [`The pod does not meet the Pod Security level ${details[0]}, which its namespace enforces. This is admission, and not RBAC.`],
        who: 'whoever owns the pod\'s spec',
        how: ['Change the fields that the message lists. If the pod needs them, run it in a namespace of its own with a pod-security.kubernetes.io/enforce label that fits.'],
      };
    case 'pod-security-policy':
      return {
        cause: 'scc',
        why: [`No PodSecurityPolicy that the pod's service account may use admits ${settings(details)}.`],
        who: `whoever owns the pod's spec, or ${ADMINISTRATOR}`,
        how: ['Remove those settings, or give a service account that only this workload has the verb use on one policy that admits them.'],
      };
    case 'release-name':
      return {
        cause: 'unknown',
        why: ['Helm 2 says this when Tiller cannot list its ConfigMaps, most often for lack of RBAC. The log cannot tell whether that is so here.'],
        who: ADMINISTRATOR,
        how: ['Run `helm list`, which shows the error behind it, and explain that.', DERIVE],
      };
    case 'unauthenticated':
      return {
        cause: 'unknown',
        why: ['The API server did not accept the caller\'s credentials, so RBAC was never consulted.'],
        who: ADMINISTRATOR,
        how: ['Log in again. On EKS, check that the IAM principal that `aws sts get-caller-identity` shows has an access entry.'],
      };
  }
}

function verbIsMissing({ action, resource, principal, namespace }: KubernetesDenial): Diagnosis {
  if (action === undefined || resource === undefined || principal === undefined) {
    return {
      cause: 'rbac',
      why: [`The API server did not let the caller ${action ?? 'use'} ${resource ?? 'a resource'}, and the log does not tell all that it was asked.`],
      who: ADMINISTRATOR,
      how: ['As the caller, `kubectl auth whoami` shows who it is, and `kubectl auth can-i --list` what it may do. Bind a role with what is missing.', DERIVE],
    };
  }
  const where = namespace === undefined ? 'at the cluster scope' : `in the namespace ${namespace}`;
  const why = [`No role that is bound to ${principal} lets it ${action} ${resource} ${where}.`];
  if (principal === 'system:anonymous' || principal.startsWith('system:node:')) {
    const whose = principal === 'system:anonymous' ? 'no credentials' : 'a node\'s credentials';
    return { cause: 'rbac', why, who: 'whoever configures the caller', how: [`The call came with ${whose}. Bind nothing to that user: fix the caller's identity.`] };
  }
  if (resource === 'namespaces' && ['create', 'patch'].includes(action)) {
    return { cause: 'rbac', why, who: `whoever runs Helm, or ${ADMINISTRATOR}`, how: CREATE_NAMESPACE };
  }
  const [type, subresource] = resource.split('/');
  const check = ['kubectl auth can-i', shellWord(action), shellWord(type || resource), ...type && subresource ? ['--subresource', shellWord(subresource)] : [],
    ...namespace === undefined ? ['-A'] : ['-n', shellWord(namespace)], '--as', shellWord(principal)].join(' ');
  return {
    cause: 'rbac',
    why,
    who: namespace === undefined ? ADMINISTRATOR : `an administrator of the namespace ${namespace}`,
    how: [
      ...ownAccount(principal),
      `Bind a ${namespace === undefined ? 'ClusterRole' : 'Role'} with the verb ${action} on ${resource} to the caller.`,
      ...action === 'list' && ['secrets', 'configmaps'].includes(resource) ? ['If the caller is Helm or Tiller, this is where it keeps its releases.'] : [],
      DERIVE,
      `To check: \`${check}\``,
    ],
  };
}

function settings(fields: readonly string[]): string {
  return fields.length > 0 ? `what it sets for ${listOf(fields, 'and', 8)}` : 'it';
}

function ownAccount(principal: string): string[] {
  return /^system:serviceaccount:[^:]+:default$/.test(principal)
    ? ['Every pod that names no service account shares this one, so first give the workload an account of its own.']
    : [];
}

/** A pod that must reach its host lacks the RBAC to use a wider SCC. Any other pod can be made to fit the one that it has. */
function notAdmitted(fields: readonly string[]): Diagnosis {
  const why = [`No security context constraint (SCC) that the pod's service account may use admits ${settings(fields)}.`];
  const needs = fields.flatMap((field) => (Object.hasOwn(HOST_ACCESS, field) ? HOST_ACCESS[field]! : []));
  if (needs.length === 0) {
    return {
      cause: 'scc',
      why,
      who: `whoever owns the pod's spec, or ${ADMINISTRATOR}`,
      how: [
        'Remove those settings if the image can do without them: OpenShift assigns user and group IDs itself.',
        'Otherwise let a service account that only this workload has use one more SCC.',
        CHOOSE,
      ],
    };
  }
  const scc = DEFAULT_SCCS.find((each) => needs.every((need) => each[need])
    && (!fields.includes('runAsUser') || each.user === 'any') && (!fields.includes('capabilities') || each.capabilities === 'any'));
  return {
    cause: 'rbac',
    why: [...why, `That takes an SCC such as ${scc?.name}, and no role gives the account the verb use on it.`],
    who: ADMINISTRATOR,
    how: ['If the pod really needs its host, give it a service account of its own, and bind that SCC to that account alone.', CHOOSE],
  };
}
