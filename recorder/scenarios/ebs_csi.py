"""The controller of the EBS CSI driver. Give the CSI specification as --source."""

from ..run import Run
from ..stage.csi import CAPABILITY, CONTROLLER_SERVICE, ENDPOINT_FLAG, GIB, Sidecar
from ..stage.network import Network, add_volume
from ..world import CLUSTER, KEY_ARN, NEIGHBOUR, ZONE, owned_by, tag_specifications

CONTROLLER = "aws-ebs-csi-driver"
FIXTURE = "EbsCsiDriverRole"
IN_ZONE = {"accessibility_requirements": {"preferred": [{"segments": {"topology.kubernetes.io/zone": ZONE}}]}}


def play(run: Run) -> None:
    ec2, sidecar = run.aws("ec2"), Sidecar(run)
    node = Network(run, owned_by(CLUSTER)).add_instance()["InstanceId"]
    run.use()

    def mount_and_unmount(volume_id: str) -> None:
        sidecar.control("ControllerPublishVolume", volume_id=volume_id, node_id=node, volume_capability=CAPABILITY)
        sidecar.control("ControllerUnpublishVolume", volume_id=volume_id, node_id=node)

    def restore(name: str, snapshot_id: str) -> str:
        return sidecar.create_volume(name, {}, volume_content_source={"snapshot": {"snapshot_id": snapshot_id}}, **IN_ZONE)

    with run.step("create-and-attach"):
        run.start("controller", ENDPOINT_FLAG, f"--k8s-tag-cluster-id={CLUSTER}", "--modify-volume-request-handler-timeout=100ms")
        volume = sidecar.create_volume("pvc-1", {"type": "gp3", "encrypted": "true", "tagSpecification_1": "team=a"}, **IN_ZONE)
        mount_and_unmount(volume)
    with run.step("expand-and-tag"):
        sidecar.control("ControllerExpandVolume", volume_id=volume, capacity_range={"required_bytes": 200 * GIB})
        sidecar.control("ControllerModifyVolume", volume_id=volume, mutable_parameters={"tagSpecification_1": "cost=b", "tagDeletion_1": "team"})
    with run.step("snapshot-and-restore"):
        small = sidecar.create_volume("pvc-2", {}, **IN_ZONE)
        snapshot = sidecar.control("CreateSnapshot", name="snapshot-1", source_volume_id=small)["snapshot"]["snapshot_id"]
        restored = restore("pvc-3", snapshot)
    with run.step("delete"):
        sidecar.control("DeleteSnapshot", snapshot_id=snapshot)
        for each in (volume, small, restored):
            sidecar.control("DeleteVolume", volume_id=each)
        run.check("no volume of the driver is left", not ec2.describe_volumes(Filters=[{"Name": "tag-key", "Values": ["CSIVolumeName"]}])["Volumes"])

    run.use("features", ["kms"], importedSnapshotTags=[owned_by(NEIGHBOUR)])
    with run.step("customer-key"):
        mount_and_unmount(sidecar.create_volume("pvc-4", {"encrypted": "true", "kmsKeyId": KEY_ARN}, **IN_ZONE))
    foreign = add_volume(run, {**owned_by(NEIGHBOUR), "ebs.csi.aws.com/cluster": "true"})
    with run.step("imported-snapshot"):
        restore("pvc-5", ec2.create_snapshot(VolumeId=foreign, TagSpecifications=tag_specifications("snapshot", owned_by(NEIGHBOUR)))["SnapshotId"])
    with run.control("other-clusters-volume", "ec2:DeleteVolume"):
        sidecar.attempt(f"{CONTROLLER_SERVICE}.DeleteVolume", volume_id=foreign)
