import { EbsCsiDriverRole, Identity } from '../../src';
import { Fixture } from '../support/fixture';
import { key, provider } from '../support/world';

export const fixtures: Fixture[] = [{
  construct: EbsCsiDriverRole,
  cases: ['ebs-csi', 'ebs-csi-more'],
  props: (stack, clusterName) => ({ clusterName, identity: Identity.irsa(provider(stack)) }),
  features: {
    'kms': (stack) => ({ volumeKeys: [key(stack)] }),
    'fast-snapshot-restore': () => ({ fastSnapshotRestore: true }),
    'snapshot-lock': () => ({ snapshotLock: true }),
    'imports-by-tag': () => ({ importedSnapshotTags: [{ 'kubernetes.io/cluster/old': 'owned' }] }),
    'imports': () => ({ importedVolumeIds: ['vol-0ddddddddddddddd4'], importedSnapshotIds: ['snap-0ddddddddddddddd4'] }),
  },
}];
