import { ArnPrincipal, IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { contextOf } from '../identity/component';
import { useVolumeKeys } from '../permissions/recipes';

/** The key's side of what `volumeKeys` grants: across accounts, both the role's policy and the key's must allow a call. */
export function volumeKeyPolicyStatements(scope: Construct, role: IRole): PolicyStatement[] {
  // In a key policy, `*` is the key itself.
  return useVolumeKeys(contextOf(scope).env, ['*']).map(({ actions, resources, conditions }) =>
    new PolicyStatement({ principals: [new ArnPrincipal(role.roleArn)], actions: [...actions], resources: [...resources], conditions }));
}
