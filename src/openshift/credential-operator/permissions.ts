import { Token } from 'aws-cdk-lib';
import { iam } from '../../permissions/actions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { FORMATS } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { bounded } from '../../permissions/recipes';
import { InfrastructureOptions } from '../options';

/** How much of the infrastructure ID the operator puts in the name of a user that it mints. */
const USER_PREFIX_LENGTH = 20;

/** The read-only permissions of the cloud credential operator. In manual mode it uses none of them, but the release asks for its Secret. */
export function credentialOperatorPermissions({ env, inputs }: Context, options: InfrastructureOptions): PermissionSet {
  const infrastructureId = inputs.text('infrastructureId', options.infrastructureId, FORMATS.clusterName);
  return permissionSet(env, {
    policies: {
      ReadPolicy: [bounded({
        actions: iam('GetUser', 'GetUserPolicy', 'ListAccessKeys'),
        resources: [mintedUsers(env, infrastructureId)],
        reason: 'The operator compares each user that it minted with that user\'s CredentialsRequest.',
      })],
    },
  });
}

/** The users that the operator makes in mint mode. A deploy-time ID cannot be cut, so it matches only if it needs no cutting. */
function mintedUsers(env: Environment, infrastructureId: string): string {
  return env.iam(`user/${Token.isUnresolved(infrastructureId) ? infrastructureId : infrastructureId.slice(0, USER_PREFIX_LENGTH)}-*`);
}
