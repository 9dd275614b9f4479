import { Construct } from 'constructs';
import { ImageRegistryOptions } from './options';
import { imageRegistryPermissions } from './permissions';
import { Identity } from '../../identity/identity';
import { RoleOptions, UserOptions } from '../../identity/options';
import { because } from '../left-out';
import { bind, OperatorDefinition, OperatorRole, OperatorUser } from '../operator';

const IMAGE_REGISTRY: OperatorDefinition<ImageRegistryOptions> = {
  secret: { namespace: 'openshift-image-registry', name: 'installer-cloud-credentials' },
  serviceAccountNames: ['cluster-image-registry-operator', 'registry'],
  permissions: imageRegistryPermissions,
  leftOut: {
    ...because(
      'Neither the operator nor the registry makes this call.',
      ['s3:GetBucketLocation', 's3:GetBucketPublicAccessBlock', 's3:GetEncryptionConfiguration', 's3:GetLifecycleConfiguration'],
    ),
    ...because(
      'With `bucket`, the operator does not manage the bucket.',
      ['s3:CreateBucket', 's3:DeleteBucket', 's3:PutBucketPublicAccessBlock', 's3:PutEncryptionConfiguration', 's3:PutLifecycleConfiguration'],
    ),
  },
};

/** Properties of `ImageRegistryUser`. */
export interface ImageRegistryUserProps extends ImageRegistryOptions, UserOptions {}

/** Properties of `ImageRegistryRole`. */
export interface ImageRegistryRoleProps extends ImageRegistryOptions, RoleOptions {
  /** Who may use the role. In STS mode, `Identity.irsa(provider)`. */
  readonly identity: Identity;
}

/** The IAM user of OpenShift's image registry and its operator. It reaches one bucket, and nothing else. */
export class ImageRegistryUser extends OperatorUser {
  constructor(scope: Construct, id: string, props: ImageRegistryUserProps) {
    super(scope, id, bind('ImageRegistryUser', IMAGE_REGISTRY, props));
  }
}

/** The IAM role of OpenShift's image registry and its operator. It reaches one bucket, and nothing else. */
export class ImageRegistryRole extends OperatorRole {
  constructor(scope: Construct, id: string, props: ImageRegistryRoleProps) {
    super(scope, id, bind('ImageRegistryRole', IMAGE_REGISTRY, props));
  }
}
