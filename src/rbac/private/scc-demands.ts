import type { IdRule, Scc } from './default-sccs';
import { HARMLESS_VOLUMES, Pod, Setting } from './pods';
import { label } from './render';

/** One field of a pod that some SCCs refuse. */
export interface Demand {
  /** The object and the field's path, and never its value. */
  readonly field: string;
  readonly isMetBy: (scc: Scc) => boolean;
}

const SECCOMP_ANNOTATION = /^(?:seccomp\.security\.alpha\.kubernetes\.io\/pod$|container\.seccomp\.security\.alpha\.kubernetes\.io\/)/;
const DEFAULT_SECCOMP: unknown[] = ['RuntimeDefault', 'runtime/default', 'docker/default'];

/** What a pod asks of an SCC, after the admission code in openshift/apiserver-library-go. That fills in whatever a pod leaves unset. */
export function demandsOf(pod: Pod): Demand[] {
  if (pod.isWindows) {
    return [];
  }
  const demand = (settings: Setting[], test: (scc: Scc, value: unknown) => boolean | undefined): Demand[] => settings
    .filter(({ isSet }) => isSet)
    .map(({ path, value }) => ({ field: `${label(pod.owner)}: ${path}`, isMetBy: (scc) => test(scc, value) ?? false }));
  const enabled = (...settings: Setting[]): Setting[] => settings.filter(({ value }) => value === true);

  return [
    ...demand(enabled(...pod.declared('privileged')), (scc) => scc.privileged),
    ...demand(pod.unsafeSysctls(), (scc) => scc.privileged),
    ...demand(pod.volumes((type) => ![...HARMLESS_VOLUMES, 'hostPath', 'nfs'].includes(type)), (scc) => scc.privileged),
    ...demand(pod.volumes((type) => type === 'hostPath'), (scc) => scc.hostPath),
    ...demand(pod.volumes((type) => type === 'nfs'), (scc) => scc.nfs),
    ...demand(enabled(pod.spec.at('hostPID'), pod.spec.at('hostIPC')), (scc) => scc.hostPidAndIpc),
    ...demand([...enabled(pod.spec.at('hostNetwork')), ...pod.hostPorts()], (scc) => scc.hostNetwork),
    ...demand(pod.addedCapabilities(), (scc, name) => scc.capabilities === 'any' || scc.capabilities.includes(String(name))),
    ...demand(enabled(...pod.declared('allowPrivilegeEscalation')), (scc) => scc.privilegeEscalation),
    ...demand(pod.effective('runAsUser'), (scc, id) => allowsId(scc.user, id)),
    ...demand(pod.effective('runAsNonRoot'), (scc, nonRoot) => nonRoot === true || scc.user !== 'non-root'),
    ...demand([pod.spec.at('securityContext', 'fsGroup')], (scc, id) => allowsId(scc.fsGroup, id)),
    ...demand(pod.spec.items('securityContext', 'supplementalGroups'), (scc, id) => allowsId(scc.supplementalGroups, id)),
    // Even empty options must carry the namespace's own level, which is not known offline.
    ...demand(pod.declared('seLinuxOptions'), (scc) => scc.anySeLinux),
    ...demand(
      [...pod.declared('seccompProfile', 'type'), ...pod.annotations.entries((key) => SECCOMP_ANNOTATION.test(key))],
      (scc, profile) => scc.seccomp === 'any' || (scc.seccomp === 'runtime-default' && DEFAULT_SECCOMP.includes(profile)),
    ),
  ];
}

function allowsId(rule: IdRule, id: unknown): boolean {
  if (typeof rule === 'object') {
    return Number(id) >= rule.min && Number(id) <= rule.max;
  }
  return rule === 'any' || (rule === 'non-root' && Number(id) !== 0);
}
