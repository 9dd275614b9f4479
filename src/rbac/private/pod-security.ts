import { PodSecurityLevel } from '../scc-choice';
import { HARMLESS_VOLUMES, Pod, Setting } from './pods';

const BASELINE_CAPABILITIES = [
  'AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT',
];
const BASELINE_SELINUX_TYPES = ['', 'container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t'];
const CONFINED_PROFILES = ['RuntimeDefault', 'Localhost'];
const HANDLERS = [['livenessProbe'], ['readinessProbe'], ['startupProbe'], ['lifecycle', 'postStart'], ['lifecycle', 'preStop']];

/** The tightest level of the Pod Security Standards, as of Kubernetes 1.34, that admits all of the pods. */
export function podSecurityLevel(pods: readonly Pod[]): PodSecurityLevel {
  if (!pods.every(meetsBaseline)) {
    return PodSecurityLevel.PRIVILEGED;
  }
  return pods.every(meetsRestricted) ? PodSecurityLevel.RESTRICTED : PodSecurityLevel.BASELINE;
}

function meetsBaseline(pod: Pod): boolean {
  const probedHosts = pod.containers.flatMap((container) =>
    HANDLERS.flatMap((handler) => ['httpGet', 'tcpSocket'].map((action) => container.at(...handler, action, 'host'))));
  const forbidden = [
    ...['hostNetwork', 'hostPID', 'hostIPC'].map((key) => pod.spec.at(key)),
    ...pod.declared('privileged'),
    ...pod.declared('windowsOptions', 'hostProcess'),
    ...pod.declared('seLinuxOptions', 'user'),
    ...pod.declared('seLinuxOptions', 'role'),
    ...pod.volumes((type) => type === 'hostPath'),
    ...pod.hostPorts(),
    ...pod.unsafeSysctls(),
    ...probedHosts,
  ];
  return forbidden.every(({ value }) => !value)
    && allIn(pod.addedCapabilities(), BASELINE_CAPABILITIES)
    && allIn(pod.declared('seLinuxOptions', 'type'), BASELINE_SELINUX_TYPES)
    && allIn(pod.declared('procMount'), ['Default'])
    && allIn([...pod.declared('seccompProfile', 'type'), ...pod.declared('appArmorProfile', 'type')], CONFINED_PROFILES)
    && pod.annotations.entries((key) => key.startsWith('container.apparmor.security.beta.kubernetes.io/'))
      .every(({ value }) => /^(?:$|runtime\/default$|localhost\/)/.test(String(value)));
}

function meetsRestricted(pod: Pod): boolean {
  const meetsLinuxRules = allIn(pod.effective('allowPrivilegeEscalation'), [false])
    && allIn(pod.effective('seccompProfile', 'type'), CONFINED_PROFILES)
    && allIn(pod.addedCapabilities(), ['NET_BIND_SERVICE'])
    && pod.containers.every((container) => container.items('securityContext', 'capabilities', 'drop').some(({ value }) => value === 'ALL'));
  return (pod.isWindows || meetsLinuxRules)
    && pod.volumes((type) => !HARMLESS_VOLUMES.includes(type)).length === 0
    && allIn([...pod.declared('runAsNonRoot'), ...pod.effective('runAsNonRoot')], [true])
    && pod.declared('runAsUser').every(({ value }) => value !== 0);
}

function allIn(settings: readonly Setting[], allowed: readonly unknown[]): boolean {
  return settings.every(({ value }) => allowed.includes(value));
}
