import { ExternalSecretsRoleProps } from './props';
import { readSecretArn, readSecretPrefix } from './secret-arns';
import { kms, secrets, ssm } from '../../permissions/actions';
import { Context } from '../../permissions/context';
import { Environment } from '../../permissions/environment';
import { Format } from '../../permissions/formats';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { bounded, regionalReads } from '../../permissions/recipes';
import { Grant, whenGiven, whenOn } from '../../permissions/statement';
import { assumeRoles } from '../common/assumable-roles';
import { useKeys } from '../common/keys';
import { placeOf } from '../common/place';
import { withoutFinalSlash } from '../common/prefixes';

const PARAMETER_PATH: Format = {
  description: 'a path below the root, such as /alpha: up to 255 letters, digits and _.- between single slashes',
  pattern: /^\/?[\w.-]+(\/[\w.-]+)*\/?$/,
  longest: 255,
};

const READ_SECRET = secrets('DescribeSecret', 'GetSecretValue');
const STORES = ['secretsmanager', 'ssm'];

/** The permissions of the External Secrets Operator for Secrets Manager and Parameter Store. */
export function externalSecretsPermissions(context: Context, props: ExternalSecretsRoleProps): PermissionSet {
  const { env, inputs } = context;
  const prefixed = inputs.list('secretPrefixes', props.secretPrefixes, (prop, prefix) => readSecretPrefix(context, prop, prefix));
  const named = inputs.list('secrets', props.secrets, (prop, secret) => readSecretArn(context, prop, secret));
  const parameters = inputs.texts('parameterPaths', props.parameterPaths, PARAMETER_PATH).flatMap((path) => parameterArns(env, path));
  const push = inputs.flag('pushSecrets', props.pushSecrets);
  if (prefixed.length + named.length + parameters.length === 0) {
    inputs.fail('secretPrefixes', 'lists nothing, and nor do secrets and parameterPaths', 'Give at least one of them.');
  }
  if (push && prefixed.length + parameters.length === 0) {
    inputs.fail('pushSecrets', 'is true, but the secrets in secrets are only ever read', 'Give secretPrefixes or parameterPaths to push to.');
  }

  const regions = [env.region, ...props.secrets?.map((secret) => placeOf(env, secret, secret.secretRef.secretId).region) ?? []];
  return permissionSet(env, {
    policies: {
      SecretPolicy: [
        ...whenOn(prefixed.length === 0 && named.length > 0 ? 'secrets' : 'secretPrefixes', prefixed.length + named.length > 0, [findSecrets(env)]),
        // A push first reads a name that may not exist, so no tag can bound the reads.
        ...whenGiven('secretPrefixes', prefixed, (resources) => [
          bounded({ actions: READ_SECRET, resources, reason: 'The operator reads the value and the tags of each secret that it syncs.' }),
        ]),
        ...whenGiven('secrets', named, (resources) => [{
          actions: READ_SECRET,
          resources,
          reason: 'The operator reads the value and the tags of these secrets.',
          wildcard: resources.some((arn) => arn.endsWith('?')) ? 'bounded' : undefined,
        }]),
      ],
      ParameterPolicy: whenGiven('parameterPaths', parameters, (resources) => readParameters(env, resources)),
      PushPolicy: whenOn('pushSecrets', push, [
        ...whenGiven('secretPrefixes', prefixed, (resources) => [pushSecrets(resources)]),
        ...whenGiven('parameterPaths', parameters, (resources) => [pushParameters(resources)]),
        ...useKeys(context, 'encryptionKeys', props.encryptionKeys, {
          actions: kms('Encrypt', 'GenerateDataKey'),
          services: STORES,
          regions,
          reason: 'A store encrypts a pushed value with the rights of the caller.',
        }),
      ]),
      AccessPolicy: [
        ...useKeys(context, 'encryptionKeys', props.encryptionKeys, {
          actions: kms('Decrypt'),
          services: STORES,
          regions,
          reason: 'A store decrypts a value with the rights of the caller.',
        }),
        ...assumeRoles(context, props.assumableRoles, 'A SecretStore that names a role reads through that role.'),
      ],
    },
    ruledOut: { 'secret-replicas': 'A push with replicationLocations is left to the user\'s own grants.' },
  });
}

/** GetParametersByPath is authorized on the path itself. It is recursive, so no parent of the path may be granted. */
function parameterArns(env: Environment, path: string): string[] {
  const arn = env.arn('ssm', `parameter/${withoutFinalSlash(path).replace(/^\//, '')}`);
  return [arn, `${arn}/*`];
}

function findSecrets(env: Environment): Grant {
  const reason = 'dataFrom.find searches for secrets. Each value in the answer also needs GetSecretValue.';
  return { ...regionalReads(env, secrets('BatchGetSecretValue', 'ListSecrets'), reason), risk: 'It can see the name and the tags of every secret in the region.' };
}

function readParameters(env: Environment, resources: readonly string[]): Grant[] {
  return [
    {
      ...regionalReads(env, ssm('DescribeParameters'), 'dataFrom.find searches for parameters by their tags.'),
      risk: 'It can see the name of every parameter in the region.',
    },
    bounded({
      actions: ssm('GetParameter', 'GetParametersByPath', 'ListTagsForResource'),
      resources,
      reason: 'The operator reads the value and the tags of each parameter that it syncs, and searches a path by name.',
    }),
  ];
}

function pushSecrets(resources: readonly string[]): Grant {
  return bounded({
    actions: secrets('CreateSecret', 'DeleteResourcePolicy', 'DeleteSecret', 'PutSecretValue', 'TagResource', 'UntagResource'),
    resources,
    reason: 'A PushSecret creates, updates and deletes a secret. Every update removes the secret\'s resource policy, even if it has none.',
    risk: 'It can overwrite or delete any secret under the prefixes, or remove its resource policy, whoever made it.',
  });
}

function pushParameters(resources: readonly string[]): Grant {
  return bounded({
    actions: ssm('AddTagsToResource', 'DeleteParameter', 'PutParameter', 'RemoveTagsFromResource'),
    resources,
    reason: 'A PushSecret creates, updates and deletes a parameter.',
    risk: 'It can overwrite or delete any parameter under the paths, whoever made it.',
  });
}
