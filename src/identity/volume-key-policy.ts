import { ArnPrincipal, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { contextOf } from './component';
import { IComponentRole, IComponentUser } from './interfaces';
import { useVolumeKeys } from '../permissions/recipes';

/** The key's side of what `volumeKeys` grants: across accounts, both the holder's policy and the key's must allow a call. */
export function volumeKeyPolicyStatements(holder: IComponentRole | IComponentUser): PolicyStatement[] {
  const principals = [new ArnPrincipal('role' in holder ? holder.role.roleArn : holder.user.userArn)];
  // In a key policy, `*` is the key itself.
  return useVolumeKeys(contextOf(holder).env, ['*']).map(({ actions, resources, conditions }) =>
    new PolicyStatement({ principals, actions: [...actions], resources: [...resources], conditions }));
}
