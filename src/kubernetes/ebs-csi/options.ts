import type { IKeyRef } from 'aws-cdk-lib/aws-kms';

/** What the EBS CSI driver may do, beyond managing the volumes and snapshots that it makes for one cluster. */
export interface EbsCsiFeatures {
  /**
   * The customer keys that encrypt volumes and snapshots. Include the account's default EBS key, if that is a customer key.
   *
   * @default - no use of KMS, which suffices for the AWS managed key
   */
  readonly volumeKeys?: IKeyRef[];

  /**
   * Whether a `VolumeSnapshotClass` may turn on fast snapshot restore, which is billed by the hour.
   *
   * @default false
   */
  readonly fastSnapshotRestore?: boolean;

  /**
   * Whether a `VolumeSnapshotClass` may lock snapshots. Nobody can delete one that is locked in compliance mode.
   *
   * @default false
   */
  readonly snapshotLock?: boolean;

  /**
   * Volumes made outside the cluster, for static `PersistentVolume`s. The driver can use them, but not delete them.
   *
   * @default - none
   */
  readonly importedVolumeIds?: string[];

  /**
   * Snapshots made outside the cluster, in any account. The driver can restore them, but not delete them.
   *
   * @default - none
   */
  readonly importedSnapshotIds?: string[];

  /**
   * More such snapshots, by their tags: `[{ 'kubernetes.io/cluster/old': 'owned' }]` lets it restore those of the cluster `old`.
   *
   * One must have all the tags of one entry, and the value `*` stands for any. Another account's tags are not shared with yours.
   *
   * @default - none
   */
  readonly importedSnapshotTags?: Record<string, string>[];
}
