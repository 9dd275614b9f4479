"""Velero's plugin for AWS. The scenario plays the Velero server, so give Velero's source as --source."""

import re
from base64 import b64encode

from ..run import Run, imported
from ..stage.network import add_volume
from ..stage.rpc import Client
from ..world import CLUSTER, KEY_ARN, NEIGHBOUR, REGION, ZONE, Json, owned_by, tag_map, tag_specifications

CONTROLLER = "velero-plugin-for-aws"
FIXTURE = "VeleroRole"
BUCKET = "backups"
ARCHIVE = f"{CLUSTER}/backups/daily/daily.tar.gz"
BACKUP_TAGS = {"velero.io/backup": "daily", "velero.io/pv": "pvc-1", "velero.io/storage-location": "default"}
MEBIBYTE = b64encode(bytes(1 << 20)).decode()


class Plugin:
    def __init__(self, run: Run) -> None:
        run.start(environment={"VELERO_PLUGIN": "hello", "AWS_CLUSTER_NAME": CLUSTER})
        socket = run.until("the plugin listens", lambda: re.findall(r"\|unix\|(.*?)\|grpc", run.output())[0])
        self.client = Client(run, run.files("pkg/plugin/proto/*.proto"), f"unix://{socket}")

    def objects(self, method: str, repeat: int = 1, /, **request: object) -> Json:
        return self.client.call(f"generated.ObjectStore.{method}", repeat, plugin="velero.io/aws", **request)

    def volumes(self, method: str, **request: object) -> Json:
        return self.client.call(f"generated.VolumeSnapshotter.{method}", plugin="velero.io/aws", **request)

    def attempt(self, method: str, **request: object) -> None:
        self.client.attempt(f"generated.{method}", plugin="velero.io/aws", **request)

    def restore(self, snapshot: str) -> str:
        return self.volumes("CreateVolumeFromSnapshot", snapshotID=snapshot, volumeType="gp3", volumeAZ=ZONE)["volumeID"]


def play(run: Run) -> None:
    ec2 = run.aws("ec2")
    run.aws("s3").create_bucket(Bucket=BUCKET, CreateBucketConfiguration={"LocationConstraint": REGION})
    props: Json = {"bucket": imported("bucket", BUCKET), "prefix": CLUSTER}
    run.use(**props)
    plugin = Plugin(run)

    with run.step("objects"):
        store_and_expire(run, plugin, {"tagging": "team=a&cost=b"})
    with run.step("snapshots"):
        plugin.volumes("Init", config={"region": REGION})
        volume = add_volume(run, {**owned_by(CLUSTER), "ebs.csi.aws.com/cluster": "true", "CSIVolumeName": "pvc-1"})
        plugin.volumes("GetVolumeInfo", volumeID=volume, volumeAZ=ZONE)
        snapshot = plugin.volumes("CreateSnapshot", volumeID=volume, volumeAZ=ZONE, tags=BACKUP_TAGS)["snapshotID"]
        plugin.restore(snapshot)
        plugin.volumes("DeleteSnapshot", snapshotID=snapshot)
        run.check("the snapshot is gone", not ec2.describe_snapshots(Filters=[{"Name": "volume-id", "Values": [volume]}])["Snapshots"])
    with run.step("snapshot-already-gone"):
        plugin.volumes("DeleteSnapshot", snapshotID=snapshot)

    key = imported("key", KEY_ARN)
    run.use("features", encryptionKey=key, volumeKeys=[key], sourceClusterNames=[NEIGHBOUR], **props)
    with run.step("objects-under-a-key"):
        store_and_expire(run, plugin, {"kmsKeyId": KEY_ARN})
    foreign_volume = add_volume(run, owned_by(NEIGHBOUR))
    foreign_tags = tag_specifications("snapshot", {**owned_by(NEIGHBOUR), **BACKUP_TAGS})
    foreign_snapshot = ec2.create_snapshot(VolumeId=foreign_volume, TagSpecifications=foreign_tags)["SnapshotId"]
    with run.step("restore-from-a-source-cluster"):
        plugin.volumes("Init", config={"region": REGION, "ebsKmsKeyId": KEY_ARN})
        [restored] = ec2.describe_volumes(VolumeIds=[plugin.restore(foreign_snapshot)])["Volumes"]
        run.check("the volume is this cluster's", owned_by(CLUSTER).items() <= tag_map(restored["Tags"]).items())

    with run.control("other-clusters-backups", "ec2:CreateSnapshot", "ec2:DeleteSnapshot", "s3:DeleteObject", "s3:ListBucket"):
        plugin.attempt("VolumeSnapshotter.CreateSnapshot", volumeID=foreign_volume, volumeAZ=ZONE, tags=BACKUP_TAGS)
        plugin.attempt("VolumeSnapshotter.DeleteSnapshot", snapshotID=foreign_snapshot)
        plugin.attempt("ObjectStore.DeleteObject", bucket=BUCKET, key=f"{CLUSTER}-2/backups/daily/daily.tar.gz")
        plugin.attempt("ObjectStore.ListObjects", bucket=BUCKET, prefix=f"{CLUSTER}-2/")


def store_and_expire(run: Run, plugin: Plugin, config: Json) -> None:
    plugin.objects("Init", config={"region": REGION, "bucket": BUCKET, **config})
    plugin.objects("ListCommonPrefixes", bucket=BUCKET, prefix=f"{CLUSTER}/", delimiter="/")
    run.check("there is no backup yet", not plugin.objects("ObjectExists", bucket=BUCKET, key=ARCHIVE))
    # Above 5 MiB the plugin uploads in parts.
    for mebibytes in (6, 1):
        plugin.objects("PutObject", mebibytes, bucket=BUCKET, key=ARCHIVE, body=MEBIBYTE)
    run.check("the backup is read back", plugin.objects("GetObject", bucket=BUCKET, key=ARCHIVE))
    for key in plugin.objects("ListObjects", bucket=BUCKET, prefix=f"{CLUSTER}/backups/daily/")["keys"]:
        plugin.objects("DeleteObject", bucket=BUCKET, key=key)
    run.check("the bucket is empty", run.aws("s3").list_objects_v2(Bucket=BUCKET)["KeyCount"] == 0)
