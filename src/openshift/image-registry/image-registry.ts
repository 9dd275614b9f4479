import { Construct } from 'constructs';
import { ImageRegistryOptions } from './options';
import { imageRegistryPermissions } from './permissions';
import { ComponentDefinition } from '../../identity/component';
import { ComponentRole } from '../../identity/component-role';
import { ComponentUser } from '../../identity/component-user';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';

/** Properties of `ImageRegistryUser`. */
export interface ImageRegistryUserProps extends ImageRegistryOptions, UserOptions {}

/** Properties of `ImageRegistryRole`. */
export interface ImageRegistryRoleProps extends ImageRegistryOptions, RoleOptions {
  /** Who may use the role. In STS mode, `Identity.irsa(provider)`. */
  readonly identity: Identity;
}

/** The IAM user of OpenShift's image registry and its operator. It reaches one bucket, and nothing else. */
export class ImageRegistryUser extends ComponentUser {
  constructor(scope: Construct, id: string, props: ImageRegistryUserProps) {
    super(scope, id, { construct: 'ImageRegistryUser', options: props, component: imageRegistry(props) });
  }
}

/** The IAM role of OpenShift's image registry and its operator. It reaches one bucket, and nothing else. */
export class ImageRegistryRole extends ComponentRole {
  constructor(scope: Construct, id: string, props: ImageRegistryRoleProps) {
    super(scope, id, { construct: 'ImageRegistryRole', identity: props.identity, options: props, component: imageRegistry(props) });
  }
}

function imageRegistry(options: ImageRegistryOptions): ComponentDefinition {
  return (context) => ({
    permissions: imageRegistryPermissions(context, options),
    workload: {
      namespace: 'openshift-image-registry',
      serviceAccountNames: ['cluster-image-registry-operator', 'registry'],
      audiences: ['openshift'],
    },
  });
}
