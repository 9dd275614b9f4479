import * as s3 from 'aws-cdk-lib/aws-s3';
import { Identity, ImageRegistryRole, ImageRegistryUser } from '../../src';
import { Fixture } from '../support/fixture';
import { key, once, provider } from '../support/world';

const shared: Omit<Fixture, 'construct' | 'props'> = {
  cases: ['image-registry', 'image-registry-more'],
  features: { kms: (stack) => ({ encryptionKey: key(stack) }) },
  alternatives: { 'own-bucket': (stack) => ({ bucket: once(stack, 'Images', (id) => s3.Bucket.fromBucketName(stack, id, 'corp-images')) }) },
};

export const fixtures: Fixture[] = [
  {
    ...shared,
    construct: ImageRegistryUser,
    props: (_, infrastructureId) => ({ infrastructureId }),
    features: { ...shared.features, 'access-key': () => ({ accessKey: { serial: 1 } }) },
  },
  { ...shared, construct: ImageRegistryRole, props: (stack, infrastructureId) => ({ infrastructureId, identity: Identity.irsa(provider(stack)) }) },
];
