import { render } from './objects';
import { HelmInstallerRbacProps, HelmStorageDriver } from '../../src/rbac/helm-installer-props';
import { deriveInstallerRbac } from '../../src/rbac/private/installer';
import { RbacSubject } from '../../src/rbac/rbac-subject';

export function refuse(prop: string, problem: string, fix: string): never {
  throw new Error(`${prop} ${problem}. ${fix}`);
}

/** The installer's RBAC for release `web` in `apps`. Its records are outside the cluster, so that only the objects' rules show. */
export function derive(objects: unknown[], props: Partial<HelmInstallerRbacProps> = {}) {
  return deriveInstallerRbac({
    releaseName: 'web',
    namespace: 'apps',
    helmVersion: '4.2.0',
    installer: RbacSubject.group('deployers'),
    storageDriver: HelmStorageDriver.SQL,
    ...props,
    renders: props.renders ?? [render(...objects)],
  }, refuse);
}
