import { calls, create, encryptVolume, everyNew, ownedBy, resourceTags, useKeyOf, whenSet } from './calls';
import { Controller, DEPLOYMENTS, Scene, settingsIn } from './controller';
import { KubernetesObject } from './field';
import { NeededRequest } from '../need';
import { ec2Arn, lastPartOf } from '../place';
import { Tags } from '../requests';

const DRIVER = 'ebs.csi.aws.com';
/** Kubernetes hands the in-tree plugin's classes to the driver. */
const PROVISIONERS = [DRIVER, 'kubernetes.io/aws-ebs'];
const DRIVER_TAGS = { [`${DRIVER}/cluster`]: 'true' };

const IMAGE = 'aws-ebs-csi-driver';
const CLUSTER_FLAG = 'k8s-tag-cluster-id';

export const ebsCsi: Controller = {
  constructs: ['EbsCsiDriverRole', 'EbsCsiOperatorRole', 'EbsCsiOperatorUser'],
  deployment: { image: IMAGE, label: IMAGE, clusterSetting: CLUSTER_FLAG },
  readers: {
    [DEPLOYMENTS]: (object, scene) => settingsIn(object, IMAGE) && createTagged(scene, 'CreateVolume', 'volume'),
    'storageclasses.storage.k8s.io': storageClass,
    'persistentvolumes': persistentVolume,
    'volumesnapshotclasses.snapshot.storage.k8s.io': snapshotClass,
    'volumesnapshotcontents.snapshot.storage.k8s.io': snapshotContent,
  },
};

function tagsOf(cluster: string): Tags {
  return { ...DRIVER_TAGS, ...ownedBy(cluster) };
}

function createTagged(scene: Scene, call: string, type: string): NeededRequest[] {
  const advice = `Run the driver with --${CLUSTER_FLAG} set to the construct's cluster name. The Helm value is \`controller.k8sTagClusterId\`, and \`helmValues\` has it.`;
  const isUntagged = scene.settings !== undefined && !scene.settings.get(CLUSTER_FLAG);
  return create(isUntagged ? { ...scene, cluster: '' } : scene, `ec2:${call}`, everyNew(scene, type), isUntagged ? () => DRIVER_TAGS : tagsOf, { advice });
}

function storageClass(object: KubernetesObject, scene: Scene): NeededRequest[] | undefined {
  const parameters = object.at('parameters');
  return !PROVISIONERS.includes(object.text('provisioner') ?? '') ? undefined : [
    ...createTagged(scene, 'CreateVolume', 'volume'),
    ...encryptVolume(scene, parameters.anyCase('kmsKeyId').text(), parameters.anyCase('encrypted').text()),
  ];
}

function persistentVolume(object: KubernetesObject, scene: Scene): NeededRequest[] | undefined {
  const spec = object.at('spec');
  const handle = spec.text('csi', 'driver') === DRIVER ? spec.text('csi', 'volumeHandle') : spec.text('awsElasticBlockStore', 'volumeID');
  if (handle === undefined) {
    return undefined;
  }
  const id = lastPartOf(handle);
  const deletes = spec.text('persistentVolumeReclaimPolicy') === 'Delete' ? ['DeleteVolume'] : [];
  return [
    ...calls('ec2', ['AttachVolume', 'DetachVolume', 'ModifyVolume', 'CreateSnapshot', ...deletes], ec2Arn(scene.place, 'volume', id)),
    ...useKeyOf(scene, id).filter(({ action }) => action === 'kms:CreateGrant'),
    ...detachFromNodes(id, scene),
  ];
}

function detachFromNodes(volumeId: string, scene: Scene): NeededRequest[] {
  const { resources } = scene.facts;
  const nodes = resources.descriptionOf(volumeId).uses?.filter((id) => resources.descriptionOf(id).tags) ?? [];
  if (nodes.length === 0) {
    scene.note('The driver can attach a volume only to a node that has the tag kubernetes.io/cluster/NAME. Only nodes in the inventories that hold a volume were checked.');
  }
  return nodes.flatMap((id) => calls('ec2', ['AttachVolume', 'DetachVolume'], ec2Arn(scene.place, 'instance', id)));
}

function snapshotClass(object: KubernetesObject, scene: Scene): NeededRequest[] | undefined {
  const parameters = object.at('parameters');
  const onNewSnapshot = (call: string): NeededRequest[] => {
    const request = { action: `ec2:${call}`, resource: everyNew(scene, 'snapshot')[0] };
    // The cluster's name may be known only at deployment. Whether the action is granted at all does not depend on it.
    const isGranted = scene.identity.statements.some(({ actions }) => actions.includes(request.action));
    return scene.cluster === undefined && isGranted ? [] : [{ ...request, context: resourceTags(tagsOf(scene.cluster ?? '')) }];
  };
  return object.text('driver') !== DRIVER ? undefined : [
    ...createTagged(scene, 'CreateSnapshot', 'snapshot'),
    ...whenSet(parameters.anyCase('fastSnapshotRestoreAvailabilityZones'), () => onNewSnapshot('EnableFastSnapshotRestores')),
    ...whenSet(parameters.anyCase('lockMode'), () => onNewSnapshot('LockSnapshot')),
  ];
}

function snapshotContent(object: KubernetesObject, scene: Scene): NeededRequest[] | undefined {
  if (object.text('spec', 'driver') !== DRIVER) {
    return undefined;
  }
  const id = object.text('spec', 'source', 'snapshotHandle') ?? object.text('status', 'snapshotHandle');
  const deletes = object.text('spec', 'deletionPolicy') === 'Delete' ? ['DeleteSnapshot'] : [];
  return id === undefined
    ? whenSet(object.at('spec', 'source', 'volumeHandle'), (volume) => calls('ec2', ['CreateSnapshot'], ec2Arn(scene.place, 'volume', volume.text()!)))
    : [...calls('ec2', ['CreateVolume', ...deletes], ec2Arn(scene.place, 'snapshot', id)), ...useKeyOf(scene, id)];
}
