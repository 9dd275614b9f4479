import { ChartObject, listAt } from './render';
import { isObject } from '../../private/json';
import { valueAt } from '../../private/yaml';

/** Volume types that the restricted SCCs and the restricted Pod Security level both allow. */
export const HARMLESS_VOLUMES = ['configMap', 'csi', 'downwardAPI', 'emptyDir', 'ephemeral', 'image', 'persistentVolumeClaim', 'projected', 'secret'];

/** Sysctls that SCCs and the Pod Security Standards both count as safe. */
const SAFE_SYSCTLS = [
  'kernel.shm_rmid_forced',
  ...[
    'ip_local_port_range', 'ip_local_reserved_ports', 'ip_unprivileged_port_start', 'ping_group_range', 'tcp_fin_timeout',
    'tcp_keepalive_intvl', 'tcp_keepalive_probes', 'tcp_keepalive_time', 'tcp_rmem', 'tcp_syncookies', 'tcp_wmem',
  ].map((name) => `net.ipv4.${name}`),
];

/** Where Pods, workloads and CronJobs keep their pod. Custom workloads mostly follow the second. */
const TEMPLATE_PATHS = [[], ['spec', 'template'], ['spec', 'jobTemplate', 'spec', 'template']];

/** A place in an object, which knows its path for messages. */
export class Setting {
  constructor(public readonly value: unknown, public readonly path: string) {}

  public get isSet(): boolean {
    return this.value !== undefined;
  }

  public at(...keys: string[]): Setting {
    return new Setting(valueAt(this.value, ...keys), [this.path, ...keys].filter((part) => part !== '').join('.'));
  }

  /** The items of the list at these keys. */
  public items(...keys: string[]): Setting[] {
    const { path } = this.at(...keys);
    return listAt(this.value, ...keys).map((item, index) => new Setting(item ?? undefined, `${path}[${index}]`));
  }

  /** The entries of this mapping whose keys pass the test. */
  public entries(test: (key: string) => boolean): Setting[] {
    return Object.keys(isObject(this.value) ? this.value : {}).filter(test).map((key) => this.at(key)).filter(({ isSet }) => isSet);
  }
}

/** A pod, or a workload's template for one. */
export class Pod {
  public static of(owner: ChartObject): Pod[] {
    return TEMPLATE_PATHS
      .filter((path) => path.length > 0 || (owner.group === '' && owner.kind === 'Pod'))
      .map((path) => new Setting(owner.body, '').at(...path))
      .filter((template) => template.items('spec', 'containers').length > 0)
      .map((template) => new Pod(owner, template));
  }

  public readonly spec: Setting;
  public readonly annotations: Setting;
  public readonly containers: Setting[];
  /** The pod's security context, and then each container's. */
  public readonly contexts: Setting[];
  public readonly isWindows: boolean;

  private constructor(public readonly owner: ChartObject, template: Setting) {
    this.spec = template.at('spec');
    this.annotations = template.at('metadata', 'annotations');
    this.containers = ['containers', 'initContainers', 'ephemeralContainers'].flatMap((key) => this.spec.items(key));
    this.contexts = [this.spec, ...this.containers].map((each) => each.at('securityContext'));
    this.isWindows = this.spec.at('os', 'name').value === 'windows';
  }

  /** A security context field, wherever the pod or a container sets it. */
  public declared(...keys: string[]): Setting[] {
    return this.contexts.map((context) => context.at(...keys)).filter(({ isSet }) => isSet);
  }

  /** A security context field as each container gets it: its own, or else the pod's. */
  public effective(...keys: string[]): Setting[] {
    const [inherited, ...own] = this.contexts.map((context) => context.at(...keys));
    return own.map((setting) => setting.isSet ? setting : inherited);
  }

  public addedCapabilities(): Setting[] {
    return this.contexts.flatMap((context) => context.items('capabilities', 'add'));
  }

  public hostPorts(): Setting[] {
    return this.containers.flatMap((container) => container.items('ports')).map((port) => port.at('hostPort')).filter(({ value }) => value);
  }

  public unsafeSysctls(): Setting[] {
    return this.spec.items('securityContext', 'sysctls').filter((sysctl) => !SAFE_SYSCTLS.includes(String(sysctl.at('name').value)));
  }

  /** The source of each volume whose type passes the test. */
  public volumes(test: (type: string) => boolean): Setting[] {
    return this.spec.items('volumes').flatMap((volume) => volume.entries((key) => key !== 'name' && test(key)));
  }
}
