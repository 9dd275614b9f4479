import type { HelmInstallerRbacProps } from '../helm-installer-props';
import type { RbacRisk } from '../rbac-risk';
import { admissionGrants } from './admission-grants';
import { minimize, toRules } from './grants';
import { helmGrants } from './helm-grants';
import { isNamespace } from './kinds';
import { boundRole, Manifest } from './manifests';
import { describeRelease, Release } from './release';
import { objectError } from './render';
import { findRisks } from './risks';
import { roleGrants } from './role-grants';
import type { Refuse } from './validation';
import { renderWarnings, unknownRoles, Warning } from './warnings';
import { groupBy } from '../../private/maps';

/** Namespaces that come with a cluster, or that it reserves. */
const SYSTEM_NAMESPACE = /^(?:default$|openshift$|kube-|openshift-)/;

export interface InstallerRbac {
  readonly manifests: Manifest[];
  readonly risks: RbacRisk[];
  readonly warnings: Warning[];
}

/** Derives the installer's RBAC. It does not load aws-cdk-lib, so that the command starts quickly. */
export function deriveInstallerRbac(props: HelmInstallerRbacProps, refuse: Refuse): InstallerRbac {
  const release = describeRelease(props, refuse);
  const grants = minimize([...helmGrants(release), ...roleGrants(release), ...admissionGrants(release)]);
  // Neither part can hold a colon, so no two releases share a name.
  const name = `helm-installer:${props.namespace}:${props.releaseName}`;
  const roles = groupBy(grants, ({ namespace }) => [namespace])
    .flatMap((scope) => boundRole({ name, namespace: scope[0].namespace }, toRules(scope), props.installer._subject));

  const used = new Set(grants.map(({ namespace }) => namespace));
  checkHookNamespaces(release, used);
  return {
    manifests: [...namespaces(props, release, used, refuse), ...roles],
    risks: findRisks(grants),
    warnings: [...renderWarnings(props.renders, props.namespace), ...unknownRoles(grants, release.revisions.flat())],
  };
}

function checkHookNamespaces({ revisions }: Release, used: ReadonlySet<string | undefined>): void {
  const hook = revisions.flat().find((object) => isNamespace(object) && object.hook && object.name !== undefined && used.has(object.name));
  if (hook) {
    throw objectError(hook, 'is a hook, so Helm creates it anew, without the Role that the installer needs there. '
      + 'Turn it off in the chart\'s values and create the namespace first, or remove its helm.sh/hook annotation.');
  }
}

/** A Role cannot be created before its namespace, so this also makes those that the chart would, marked for Helm to adopt. */
function namespaces(props: HelmInstallerRbacProps, release: Release, used: ReadonlySet<string | undefined>, refuse: Refuse): Manifest[] {
  const createOwn = props.createNamespace ?? !SYSTEM_NAMESPACE.test(props.namespace);
  if (!createOwn && props.namespaceLabels !== undefined) {
    refuse('namespaceLabels', 'is set, but the namespace is not created here', 'Label it where it is created, or set createNamespace to true.');
  }
  const others = [...release.chartNamespaces].filter((name) => name !== props.namespace && used.has(name) && !SYSTEM_NAMESPACE.test(name)).sort();

  return (createOwn ? [props.namespace, ...others] : others).map((name) => {
    const adopted = release.chartNamespaces.has(name);
    const labels = { ...name === props.namespace && props.namespaceLabels, ...adopted && { 'app.kubernetes.io/managed-by': 'Helm' } };
    const annotations = { 'meta.helm.sh/release-name': props.releaseName, 'meta.helm.sh/release-namespace': props.namespace };
    return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, ...Object.keys(labels).length > 0 && { labels }, ...adopted && { annotations } } };
  });
}
