import type { RbacSubject } from './rbac-subject';
import type { RenderedChart } from './rendered-chart';

/** Where Helm keeps its release records: the value of `HELM_DRIVER`, or of Tiller's `--storage`. */
export enum HelmStorageDriver {
  /** In Secrets. The installer can then read every Secret in the namespace. */
  SECRET = 'secret',

  /** In ConfigMaps. They hold the release's values and manifests, secret ones included. */
  CONFIG_MAP = 'configmap',

  /** In a database, which needs no RBAC. */
  SQL = 'sql',
}

/** A kind that is neither built into Kubernetes nor defined by the chart. `kubectl api-resources` shows its fields. */
export interface CustomKind {
  /** The API group, without a version: `monitoring.coreos.com`. */
  readonly group: string;

  /** The kind: `ServiceMonitor`. */
  readonly kind: string;

  /** The resource's plural name: `servicemonitors`. */
  readonly resource: string;

  /**
   * Whether its objects live outside namespaces.
   *
   * @default false
   */
  readonly clusterScoped?: boolean;
}

/** A call of `lookup` in a template, which no render shows. */
export interface HelmLookup {
  /** The call's first argument: `v1`, `apps/v1`. */
  readonly apiVersion: string;

  /** The call's second argument: `Secret`. */
  readonly kind: string;

  /**
   * The namespace to read in. It is ignored for a cluster-scoped kind.
   *
   * @default - the release's namespace
   */
  readonly namespace?: string;

  /**
   * Whether the call lists the kind in every namespace, as it does when its third argument is empty.
   *
   * @default false
   */
  readonly allNamespaces?: boolean;

  /**
   * The object to read.
   *
   * @default - the call lists every object of the kind
   */
  readonly name?: string;
}

/** Properties for `HelmInstallerRbac`. */
export interface HelmInstallerRbacProps {
  /** The release's name, as given to `helm template` and `helm install`. */
  readonly releaseName: string;

  /** The release's namespace, as given to `--namespace`. */
  readonly namespace: string;

  /** The version of Helm that installs the release, such as `4.2.0`. Helm 2, 3 and 4 need different verbs. */
  readonly helmVersion: string;

  /**
   * The chart, rendered with the release's name, namespace and values.
   *
   * For an upgrade give the old render and the new one, and any other that you may roll back to.
   * Without the old one, Helm leaves removed objects behind and still reports success.
   */
  readonly renders: RenderedChart[];

  /** Who runs Helm. For Helm 2, Tiller's service account. */
  readonly installer: RbacSubject;

  /**
   * Whether Helm runs with `--wait`, or with `--atomic` or `--rollback-on-failure`, which imply it.
   *
   * @default false
   */
  readonly wait?: boolean;

  /**
   * Whether the installer may run `helm test`. It then holds the rules of the tests' roles too.
   *
   * @default false
   */
  readonly tests?: boolean;

  /**
   * Whether Helm runs with `--force` (in Helm 4, `--force-replace`), which replaces objects instead of patching them.
   *
   * @default false
   */
  readonly forceReplace?: boolean;

  /**
   * Whether Helm 4 uses server-side apply, with which even `create` can be limited by name.
   *
   * Set it to false for `--server-side=false`, and for a release that Helm 3 installed.
   *
   * @default - true for Helm 4, unless `forceReplace` is set; earlier versions have no server-side apply
   */
  readonly serverSideApply?: boolean;

  /**
   * Where Helm keeps its release records.
   *
   * @default - Secrets, or ConfigMaps for Helm 2
   */
  readonly storageDriver?: HelmStorageDriver;

  /**
   * The namespace in which Tiller keeps its release records. For Helm 2 only.
   *
   * @default - the namespace of the installer's service account, or `kube-system` for another kind of installer
   */
  readonly tillerNamespace?: string;

  /**
   * The reads that the chart's `lookup` calls make.
   *
   * @default - none
   */
  readonly lookups?: HelmLookup[];

  /**
   * The kinds in the renders that another chart or operator defines.
   *
   * @default - such a kind is an error
   */
  readonly customKinds?: CustomKind[];

  /**
   * Kinds whose objects get a new name in each revision, such as a `Job` with a random suffix. Their rules are not limited by name.
   *
   * @default - every object keeps the name that it has in a render
   */
  readonly unnamedKinds?: string[];

  /**
   * Whether the installer gets `escalate` and `bind` on the chart's roles, instead of holding their rules.
   *
   * It can then write any rule into those roles. For a ClusterRole, that amounts to cluster-admin.
   * A chart that has a ClusterRole with an `aggregationRule` cannot be installed without it.
   *
   * @default false
   */
  readonly escalate?: boolean;

  /**
   * Whether the manifests include the release's Namespace.
   *
   * With `applyTo`, the namespace must not exist yet, and removing this construct deletes it with all that it holds.
   *
   * @default - true, except for `default`, `openshift` and names that start with `kube-` or `openshift-`
   */
  readonly createNamespace?: boolean;

  /**
   * Labels for the release's Namespace, such as those from `SccSelection.podSecurityLabels`.
   *
   * @default - none
   */
  readonly namespaceLabels?: Record<string, string>;
}
