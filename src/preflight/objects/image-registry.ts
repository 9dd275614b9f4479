import { calls, undecided, whenSet } from './calls';
import { Controller, hasProp, Scene } from './controller';
import { Field, KubernetesObject } from './field';
import { NeededRequest } from '../need';

const CONFIGS = 'configs.imageregistry.operator.openshift.io';

const UNMANAGED = 'No prop lets the operator configure a bucket of yours. Set spec.storage.managementState to Unmanaged in the registry\'s Config.';

export const imageRegistry: Controller = {
  constructs: ['ImageRegistryRole', 'ImageRegistryUser'],
  readers: { [CONFIGS]: config },
};

function config(object: KubernetesObject, scene: Scene): NeededRequest[] {
  const [storage, inUse] = [object.at('spec', 'storage'), object.at('status', 'storage')];
  const s3 = storage.at('s3');
  const isElsewhere = ['pvc', 'emptyDir'].some((kind) => storage.at(kind).isSet) || !/^$|amazonaws\./.test(s3.text('regionEndpoint') ?? '');
  if (isElsewhere || object.text('spec', 'managementState') === 'Removed') {
    return [];
  }
  const name = s3.text('bucket') ?? inUse.text('s3', 'bucket');
  const isManaged = (storage.text('managementState') ?? inUse.text('managementState')) === 'Managed';
  return [
    ...name === undefined
      ? undecided('s3:ListBucket', { what: 'the registry\'s bucket', command: `kubectl get ${CONFIGS} -o json` })
      : useBucket(name, isManaged, scene),
    ...whenSet(s3.at('keyID'), () => useKey(s3, scene)),
  ];
}

function useBucket(name: string, isManaged: boolean, scene: Scene): NeededRequest[] {
  const bucket = `arn:${scene.place.partition}:s3:::${name}`;
  const configure = isManaged ? ['PutEncryptionConfiguration', 'PutBucketPublicAccessBlock', 'PutLifecycleConfiguration'] : [];
  const isOperators = name.includes('-image-registry-') && !hasProp(scene, 'bucket');
  return [
    ...calls('s3', ['ListBucket', 'GetBucketTagging', 'PutBucketTagging'], bucket),
    ...calls('s3', ['GetObject', 'PutObject', 'DeleteObject'], `${bucket}/docker/*`),
    ...calls('s3', configure, bucket, isOperators ? {} : { advice: UNMANAGED }),
  ];
}

function useKey(s3: Field, { place }: Scene): NeededRequest[] {
  const context = { 'kms:ViaService': `s3.${s3.text('region') ?? place.region}.amazonaws.com` };
  return calls('kms', ['GenerateDataKey', 'Decrypt'], { kind: 'key', name: s3.text('keyID')! }, { context });
}
