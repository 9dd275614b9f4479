import { PodSecurityLevel, SccChoice } from '../scc-choice';
import type { SccSelectionProps } from '../scc-selection';
import { DEFAULT_SCCS, Scc } from './default-sccs';
import { podSecurityLevel } from './pod-security';
import { Pod, Setting } from './pods';
import { renderedObjects } from './release';
import { label, objectError } from './render';
import { Demand, demandsOf } from './scc-demands';
import { checkFlag, checkNamespace, isDnsSubdomain, Refuse } from './validation';
import { groupBy } from '../../private/maps';

/** Picks an SCC for each service account that runs pods. Pods that require an SCC by name get a choice of their own. */
export function chooseSccs(props: SccSelectionProps, refuse: Refuse): SccChoice[] {
  checkNamespace(props.namespace, 'namespace', refuse);
  checkFlag(props.tests, 'tests', refuse);
  checkFlag(props.openShift, 'openShift', refuse);
  const pods = renderedObjects(props, refuse).flat().flatMap(Pod.of).map((pod) => ({
    pod,
    namespace: pod.owner.namespace ?? props.namespace,
    serviceAccountName: nameAt(pod, pod.spec.at('serviceAccountName')) ?? nameAt(pod, pod.spec.at('serviceAccount')) ?? 'default',
    required: nameAt(pod, requiredScc(pod)),
  }));

  return groupBy(pods, ({ namespace, serviceAccountName, required }) => [namespace, serviceAccountName, required]).map((same) => {
    const { pod: first, namespace, serviceAccountName, required } = same[0];
    const group = same.map(({ pod }) => pod);
    const choice = required === undefined ? tightestScc(group) : { scc: required, forcedBy: [`${label(first.owner)}: ${requiredScc(first).path}`] };
    return { namespace, serviceAccountName, ...choice, podSecurityLevel: podSecurityLevel(group) };
  });
}

/** The label holds for a whole namespace, so its loosest account decides. */
export function podSecurityLabels(choices: readonly SccChoice[], namespace: string): Record<string, string> {
  const levels = choices.filter((choice) => choice.namespace === namespace).map((choice) => choice.podSecurityLevel);
  const loosest = [PodSecurityLevel.PRIVILEGED, PodSecurityLevel.BASELINE].find((level) => levels.includes(level));
  return { 'pod-security.kubernetes.io/enforce': loosest ?? PodSecurityLevel.RESTRICTED };
}

function tightestScc(pods: readonly Pod[]): Pick<SccChoice, 'scc' | 'forcedBy'> {
  const admits = (scc: Scc, pod: Pod): boolean => appliesTo(scc, pod) && demandsOf(pod).every((demand) => demand.isMetBy(scc));
  // A binding adds to the SCCs that everyone has, so it need not admit the pods that those do.
  const refused = pods.filter((pod) => !DEFAULT_SCCS.some((scc) => scc.heldByAll && admits(scc, pod)));
  const deciding = refused.length > 0 ? refused : pods.filter((pod) => !admits(DEFAULT_SCCS[0], pod));

  const candidates = DEFAULT_SCCS.filter((scc) => deciding.every((pod) => appliesTo(scc, pod)));
  const index = candidates.findIndex((scc) => deciding.every((pod) => admits(scc, pod)));
  return { scc: candidates[index].name, forcedBy: fewestDemandsAgainst(candidates.slice(0, index), refused.flatMap(demandsOf)) };
}

/** Takes the demand that rules out the most SCCs, until none is left. */
function fewestDemandsAgainst(sccs: readonly Scc[], demands: readonly Demand[]): string[] {
  const [best] = demands
    .map((demand) => ({ demand, left: sccs.filter(demand.isMetBy) }))
    .filter(({ left }) => left.length < sccs.length)
    .sort((a, b) => a.left.length - b.left.length);
  return best ? [best.demand.field, ...fewestDemandsAgainst(best.left, demands)] : [];
}

function appliesTo(scc: Scc, pod: Pod): boolean {
  return !scc.needsUserNamespace || pod.spec.at('hostUsers').value === false;
}

function requiredScc(pod: Pod): Setting {
  return pod.annotations.at('openshift.io/required-scc');
}

function nameAt(pod: Pod, { value, path }: Setting): string | undefined {
  if (value === undefined || value === '') {
    return undefined;
  }
  if (!isDnsSubdomain(value)) {
    throw objectError(pod.owner, `has a ${path} that is not a valid name. Check the chart's values.`);
  }
  return value;
}
