import { quote } from '../../private/prop-error';
import { HelmInstallerRbacProps, HelmStorageDriver } from '../helm-installer-props';
import { RbacSubject } from '../rbac-subject';
import { RenderedChart } from '../rendered-chart';
import type { Target } from './grants';
import { isNamespace, KindTable } from './kinds';
import { ChartObject, groupOf, isOnlyTest, isText } from './render';
import { checkFlag, checkList, checkNamespace, checkObjectName, describe, isDnsLabel, Refuse } from './validation';

const MAX_RELEASE_NAME_LENGTH = 53;

const FLAGS = ['wait', 'tests', 'forceReplace', 'serverSideApply', 'escalate', 'createNamespace'] as const;
const LISTS = ['lookups', 'customKinds', 'unnamedKinds'] as const;

/** Subjects that stand for everybody, or for every pod. */
const CROWDS = ['system:authenticated', 'system:authenticated:oauth', 'system:unauthenticated', 'system:anonymous', 'system:serviceaccounts'];

/** An object of a render, and how RBAC names it. */
export interface ReleaseObject extends ChartObject {
  readonly target: Target;
}

/** A release and the way in which Helm manages it: the props, checked and with their defaults. */
export interface Release {
  readonly namespace: string;
  readonly helm: 2 | 3 | 4;
  readonly serverSideApply: boolean;
  readonly wait: boolean;
  readonly tests: boolean;
  readonly forceReplace: boolean;
  readonly escalate: boolean;
  /** Where the release records are, unless they are outside the cluster. */
  readonly records?: Target;
  readonly lookups: readonly Target[];
  readonly kinds: KindTable;
  /** The namespaces that are objects of the chart. */
  readonly chartNamespaces: ReadonlySet<string>;
  /** For each render, the objects that Helm will create. */
  readonly revisions: readonly (readonly ReleaseObject[])[];
}

export function describeRelease(props: HelmInstallerRbacProps, refuse: Refuse): Release {
  checkObjectName(props.releaseName, 'releaseName', refuse, MAX_RELEASE_NAME_LENGTH);
  checkNamespace(props.namespace, 'namespace', refuse);
  FLAGS.forEach((prop) => checkFlag(props[prop], prop, refuse));
  LISTS.forEach((prop) => checkList(props[prop], prop, refuse));
  checkInstaller(props.installer, refuse);
  checkCustomKinds(props, refuse);

  const helm = majorVersion(props.helmVersion, refuse);
  if (props.serverSideApply && (helm < 4 || props.forceReplace)) {
    refuse('serverSideApply', `is true, but ${helm < 4 ? `Helm ${helm} has none` : 'Helm refuses it with --force-replace'}`, 'Leave it out.');
  }

  const revisions = renderedObjects(props, refuse);
  const all = props.renders.flatMap((render) => render._render.objects);
  const unnamedKinds = props.unnamedKinds ?? [];
  unnamedKinds.forEach((kind, index) => {
    if (!all.some((object) => object.kind === kind)) {
      refuse(`unnamedKinds[${index}]`, `${describe(kind)}, and the renders have no object of that kind`, 'Spell it as the render does, such as "Job".');
    }
  });

  const kinds = new KindTable(all, props.customKinds ?? []);
  const withTarget = (object: ChartObject): ReleaseObject => {
    const { group, resource, clusterScoped } = kinds.require(object, object.group, object.kind);
    const namespace = clusterScoped ? undefined : object.namespace ?? props.namespace;
    return { ...object, target: { namespace, group, resource, name: unnamedKinds.includes(object.kind) ? undefined : object.name } };
  };

  return {
    namespace: props.namespace,
    helm,
    serverSideApply: props.serverSideApply ?? (helm === 4 && !props.forceReplace),
    wait: props.wait ?? false,
    tests: props.tests ?? false,
    forceReplace: props.forceReplace ?? false,
    escalate: props.escalate ?? false,
    records: recordsTarget(props, helm, refuse),
    lookups: lookupTargets(props, kinds, refuse),
    kinds,
    chartNamespaces: new Set(all.filter((object) => isNamespace(object) && !object.hook).flatMap(({ name }) => name ?? [])),
    revisions: revisions.map((objects) => objects.map(withTarget)),
  };
}

/** For each render, its objects, without those of `helm test` unless they are asked for. */
export function renderedObjects({ renders, tests }: Pick<HelmInstallerRbacProps, 'renders' | 'tests'>, refuse: Refuse): ChartObject[][] {
  if (!Array.isArray(renders) || renders.length === 0 || !renders.every((render) => render instanceof RenderedChart)) {
    refuse('renders', 'is not a list of one or more renders', 'Pass [RenderedChart.fromFile(path)].');
  }
  return renders.map((render) => render._render.objects.filter((object) => tests || !isOnlyTest(object)));
}

function majorVersion(version: string, refuse: Refuse): Release['helm'] {
  const major = /^v?([234])(?:\.\d+){0,2}(?:[-+][\w.+-]+)?$/.exec(version)?.[1]
    ?? refuse('helmVersion', describe(version), 'Give a version of Helm 2, 3 or 4, such as "4.2.0".');
  return Number(major) as Release['helm'];
}

function checkInstaller(installer: RbacSubject, refuse: Refuse): void {
  if (!(installer instanceof RbacSubject)) {
    refuse('installer', describe(installer), 'Pass an RbacSubject, such as RbacSubject.group("deployers").');
  }
  const { kind, name, namespace } = installer._subject;
  if (kind === 'ServiceAccount') {
    checkNamespace(namespace, 'installer.namespace', refuse);
    checkObjectName(name, 'installer.name', refuse);
  } else if (!isText(name) || name !== name.trim() || /\p{Cc}/u.test(name)) {
    refuse('installer.name', describe(name), 'Give the name as the cluster knows it, with no control characters and no white space around it.');
  } else if (CROWDS.includes(name)) {
    refuse('installer.name', `${describe(name)}, which stands for everybody`, 'Name the one group, user or service account that runs Helm.');
  } else if (installer._iamRole && name.startsWith('system:')) {
    refuse('installer.name', describe(name), 'An access entry\'s group cannot start with "system:"; choose another name.');
  }
}

function checkCustomKinds({ customKinds = [] }: HelmInstallerRbacProps, refuse: Refuse): void {
  customKinds.forEach(({ group, kind, resource, clusterScoped }, index) => {
    checkFlag(clusterScoped, `customKinds[${index}].clusterScoped`, refuse);
    checkObjectName(group, `customKinds[${index}].group`, refuse);
    if (!isText(kind)) {
      refuse(`customKinds[${index}].kind`, describe(kind), 'Give the kind as the render spells it, such as "ServiceMonitor".');
    }
    if (!isDnsLabel(resource)) {
      refuse(`customKinds[${index}].resource`, describe(resource), 'Give the lower-case plural that `kubectl api-resources` shows, such as "servicemonitors".');
    }
  });
}

function recordsTarget(props: HelmInstallerRbacProps, helm: Release['helm'], refuse: Refuse): Target | undefined {
  if (props.tillerNamespace !== undefined) {
    checkNamespace(props.tillerNamespace, 'tillerNamespace', refuse);
    if (helm !== 2) {
      refuse('tillerNamespace', `is set, but Helm ${helm} has no Tiller`, 'Leave it out.');
    }
  }
  const namespace = helm === 2 ? props.tillerNamespace ?? props.installer._subject.namespace ?? 'kube-system' : props.namespace;
  switch (props.storageDriver ?? (helm === 2 ? HelmStorageDriver.CONFIG_MAP : HelmStorageDriver.SECRET)) {
    case HelmStorageDriver.SECRET: return { namespace, group: '', resource: 'secrets' };
    case HelmStorageDriver.CONFIG_MAP: return { namespace, group: '', resource: 'configmaps' };
    case HelmStorageDriver.SQL: return undefined;
    default: return refuse('storageDriver', describe(props.storageDriver), `Use one of: ${Object.values(HelmStorageDriver).join(', ')}.`);
  }
}

function lookupTargets(props: HelmInstallerRbacProps, kinds: KindTable, refuse: Refuse): Target[] {
  return (props.lookups ?? []).map(({ apiVersion, kind, namespace, allNamespaces, name }, index) => {
    const prop = `lookups[${index}]`;
    checkFlag(allNamespaces, `${prop}.allNamespaces`, refuse);
    const { group, resource, clusterScoped } = (isText(apiVersion) && kinds.find(groupOf(apiVersion), kind))
      || refuse(prop, `has the unknown kind ${quote(kind)} of ${quote(apiVersion)}`, 'Check both, or declare it as a custom kind.');
    if (name !== undefined && !isText(name)) {
      refuse(`${prop}.name`, describe(name), 'Name the object, or leave the name out to list them all.');
    }
    if (clusterScoped) {
      return { group, resource, name };
    }
    if (allNamespaces && (namespace !== undefined || name !== undefined)) {
      refuse(`${prop}.allNamespaces`, 'is true beside a namespace or a name', 'A lookup across namespaces has neither; leave one side out.');
    }
    checkNamespace(namespace ?? props.namespace, `${prop}.namespace`, refuse);
    return { namespace: allNamespaces ? undefined : namespace ?? props.namespace, group, resource, name };
  });
}
