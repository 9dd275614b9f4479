import { podSpec } from './objects';

const seccompProfile = { type: 'RuntimeDefault' };
const hardened = { runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] }, seccompProfile };
const volume = (source: object) => ({ volumes: [{ name: 'data', ...source }] });
const hostPath = volume({ hostPath: { path: '/var' } });
const container = (rest: object) => ({ containers: [{ name: 'main', image: 'main', ...rest }] });
const OWN = 'containers[0].securityContext';

/** A pod spec, its SCC, the fields that force that, and its Pod Security level, which the cluster suite confirms on an API server. */
export const PODS: [string, object, string, string[], string][] = [
  ['no settings', podSpec(), 'restricted-v2', [], 'baseline'],
  ['a hardened pod', podSpec(hardened, volume({ emptyDir: {} })), 'restricted-v2', [], 'restricted'],
  ['NET_BIND_SERVICE', podSpec({ ...hardened, capabilities: { drop: ['ALL'], add: ['NET_BIND_SERVICE'] } }), 'restricted-v2', [], 'restricted'],
  ['a safe sysctl', podSpec(hardened, { securityContext: { sysctls: [{ name: 'net.ipv4.tcp_syncookies', value: '1' }] } }), 'restricted-v2', [], 'restricted'],
  ['a probe of another host', container({ securityContext: hardened, livenessProbe: { tcpSocket: { host: '127.0.0.1', port: 1 } } }), 'restricted-v2', [], 'privileged'],
  ['no AppArmor', podSpec({ appArmorProfile: { type: 'Unconfined' } }), 'restricted-v2', [], 'privileged'],
  ['Windows', podSpec({ runAsNonRoot: true }, { os: { name: 'windows' } }), 'restricted-v2', [], 'restricted'],
  ['a Windows host process', podSpec({ windowsOptions: { hostProcess: true } }, { os: { name: 'windows' }, hostNetwork: true }), 'restricted-v2', [], 'privileged'],
  ['a UID in a user namespace', podSpec({ ...hardened, runAsUser: 1000 }, { hostUsers: false }), 'restricted-v3', [], 'restricted'],
  ['privilege escalation', podSpec({ allowPrivilegeEscalation: true }), 'restricted', [`${OWN}.allowPrivilegeEscalation`], 'baseline'],
  ['a fixed UID', podSpec({ ...hardened, runAsUser: 1000 }), 'nonroot-v2', [`${OWN}.runAsUser`], 'restricted'],
  ['a fixed fsGroup', podSpec(hardened, { securityContext: { fsGroup: 0 } }), 'nonroot-v2', ['securityContext.fsGroup'], 'restricted'],
  ['root, overridden', podSpec({ ...hardened, runAsUser: 7 }, { securityContext: { runAsUser: 0 } }), 'nonroot-v2', [`${OWN}.runAsUser`], 'baseline'],
  ['a UID that escalates', podSpec({ runAsUser: 7, allowPrivilegeEscalation: true }), 'nonroot', [`${OWN}.allowPrivilegeEscalation`, `${OWN}.runAsUser`], 'baseline'],
  ['SETUID in a user namespace', podSpec({ capabilities: { add: ['SETUID'] } }, { hostUsers: false }), 'nested-container', [`${OWN}.capabilities.add[0]`], 'baseline'],
  ['root', podSpec(undefined, { securityContext: { runAsUser: 0 } }), 'anyuid', ['securityContext.runAsUser'], 'baseline'],
  ['a UID that may be root', podSpec({ runAsUser: 7, runAsNonRoot: false }), 'anyuid', [`${OWN}.runAsUser`, `${OWN}.runAsNonRoot`], 'baseline'],
  ['the host network', podSpec(hardened, { hostNetwork: true }), 'hostnetwork-v2', ['hostNetwork'], 'privileged'],
  ['a host port', container({ ports: [{ containerPort: 80, hostPort: 80 }] }), 'hostnetwork-v2', ['containers[0].ports[0].hostPort'], 'privileged'],
  ['the host network, escalating', podSpec({ allowPrivilegeEscalation: true }, { hostNetwork: true }), 'hostnetwork', ['hostNetwork', `${OWN}.allowPrivilegeEscalation`], 'privileged'],
  ['a host path', podSpec(undefined, hostPath), 'hostmount-anyuid', ['volumes[0].hostPath'], 'privileged'],
  ['NFS', podSpec(undefined, volume({ nfs: { server: '127.0.0.1', path: '/' } })), 'hostmount-anyuid', ['volumes[0].nfs'], 'baseline'],
  ['an SELinux type', podSpec({ seLinuxOptions: { type: 'spc_t' } }), 'hostmount-anyuid-v2', [`${OWN}.seLinuxOptions`], 'privileged'],
  ['the host\'s processes', podSpec(undefined, { hostPID: true }), 'hostaccess', ['hostPID'], 'privileged'],
  ['root with seccomp', podSpec({ runAsUser: 0, seccompProfile }), 'privileged', [`${OWN}.runAsUser`, `${OWN}.seccompProfile.type`], 'baseline'],
  ['no seccomp', podSpec({ seccompProfile: { type: 'Unconfined' } }), 'privileged', [`${OWN}.seccompProfile.type`], 'privileged'],
  ['CHOWN', podSpec({ capabilities: { add: ['CHOWN'] } }), 'privileged', [`${OWN}.capabilities.add[0]`], 'baseline'],
  ['NET_ADMIN', podSpec({ capabilities: { add: ['NET_ADMIN'] } }), 'privileged', [`${OWN}.capabilities.add[0]`], 'privileged'],
  ['an unsafe sysctl', podSpec(undefined, { securityContext: { sysctls: [{ name: 'kernel.msgmax', value: '1' }] } }), 'privileged', ['securityContext.sysctls[0]'], 'privileged'],
  [
    'a privileged init container',
    podSpec(hardened, { ...hostPath, initContainers: [{ name: 'init', image: 'init', securityContext: { privileged: true } }] }),
    'privileged', ['initContainers[0].securityContext.privileged'], 'privileged',
  ],
];
