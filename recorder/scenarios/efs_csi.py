"""The controller of the EFS CSI driver. Give the CSI specification as --source."""

from pathlib import Path

from .. import sandbox
from ..run import Run, imported
from ..stage.csi import CONTROLLER_SERVICE, ENDPOINT_FLAG, Sidecar, claim
from ..stage.kubernetes import Kubernetes
from ..stage.network import Network
from ..world import CLUSTER, NEIGHBOUR, tag_list

CONTROLLER = "aws-efs-csi-driver"
FIXTURE = "EfsCsiDriverRole"
CLUSTER_TAG = "efs.csi.aws.com/cluster-name"


def play(run: Run) -> None:
    efs, sidecar = run.aws("efs"), Sidecar(run)
    ours, other = (efs.create_file_system(CreationToken=name)["FileSystemId"] for name in (CLUSTER, NEIGHBOUR))
    storage_class = {"provisioningMode": "efs-ap", "fileSystemId": ours, "directoryPerms": "700"}
    node = prepare_node(run)
    run.use(fileSystems=[imported("fileSystem", ours)])

    def start() -> None:
        run.start(ENDPOINT_FLAG, f"--tags={CLUSTER_TAG}:{CLUSTER} team:a", "--efs-utils-static-files-path=static", environment={"CSI_NODE_NAME": node})

    with run.step("create"):
        start()
        volumes = [sidecar.create_volume("pvc-1", storage_class), sidecar.create_volume("pvc-2", {**storage_class, "uid": "1", "gid": "1"})]
        run.check("there are two access points", len(efs.describe_access_points(FileSystemId=ours)["AccessPoints"]) == 2)
    with run.step("reuse-and-zone-affinity"):
        volumes.append(sidecar.create_volume("pvc-3", {**storage_class, "reuseAccessPoint": "true", "enforceZoneAffinity": "true"}))
    with run.step("delete"):
        for volume in volumes:
            sidecar.control("DeleteVolume", volume_id=volume)
        run.check("no access point is left", not efs.describe_access_points(FileSystemId=ours)["AccessPoints"])
    with run.step("delete-again"):
        sidecar.control("DeleteVolume", volume_id=volumes[0])

    with run.control("other-clusters-storage", "elasticfilesystem:CreateAccessPoint", "elasticfilesystem:DeleteAccessPoint"):
        sidecar.attempt(f"{CONTROLLER_SERVICE}.CreateVolume", **claim("pvc-4", {**storage_class, "fileSystemId": other}))
        tags = tag_list({"efs.csi.aws.com/cluster": "true", CLUSTER_TAG: NEIGHBOUR})
        foreign = efs.create_access_point(FileSystemId=ours, Tags=tags)["AccessPointId"]
        sidecar.attempt(f"{CONTROLLER_SERVICE}.DeleteVolume", volume_id=f"{ours}::{foreign}")


def prepare_node(run: Run) -> str:
    """Gives the driver what its image and its pod would, and returns the name of the node from which it learns the region."""
    instance = Network(run, {}).add_instance()
    Kubernetes(run).add_node(instance)
    (run.folder / "static").mkdir()
    watchdog = run.folder / "amazon-efs-mount-watchdog"
    watchdog.write_text("#!/bin/sh\nexec sleep infinity\n")
    watchdog.chmod(0o755)
    # It writes to /etc/amazon/efs.
    sandbox.replace_with_empty(Path("/etc"))
    return instance["PrivateDnsName"]
