"""Karpenter from 0.37 on. Give its source as --source."""

from ..run import Run, imported
from ..stage.events import Queue
from ..stage.karpenter import DISCOVERY, Karpenter, offer_catalogue
from ..stage.kubernetes import Kubernetes, Object
from ..stage.network import NODE_ROLE, Network, add_node_roles, add_volume, is_terminated
from ..world import CLUSTER, KEY_ARN, Json, tag_specifications

CONTROLLER = "karpenter-provider-aws"
FIXTURE = "KarpenterIrsaRole"
IMAGE_CACHE = {"purpose": "image-cache"}


def play(run: Run) -> None:
    kubernetes = Kubernetes(run)
    kubernetes.install_definitions(run.files("pkg/apis/crds/*.yaml"))
    karpenter, network, queue = Karpenter(kubernetes), Network(run, DISCOVERY), Queue(run)
    add_node_roles(run)
    offer_catalogue(network.image)
    props: Json = {"version": run.release.removeprefix("v"), "vpc": imported("vpc", network.vpc)}
    run.use(**props)

    def remove(claim: Object, instance_id: str) -> None:
        claim.delete()
        run.check("its instance is terminated", is_terminated(run, instance_id))

    with run.step("node-class"):
        # As variables, because the flags differ between releases.
        settings = {"SYSTEM_NAMESPACE": "kube-system", "EKS_CONTROL_PLANE": "true", "LEADER_ELECT": "false", "DISABLE_LEADER_ELECTION": "true"}
        run.start(f"--cluster-name={CLUSTER}", f"--interruption-queue={CLUSTER}", environment={**settings, "DISABLE_WEBHOOK": "true"})
        default = karpenter.add_node_class("default", tags={"team": "a"})
        karpenter.await_ready(default)
    with run.step("on-demand"):
        remove(*karpenter.launch("on-demand", "default"))
    with run.step("spot-and-interruption"):
        claim, instance_id = karpenter.launch("spot", "default", "spot")
        queue.interrupt(instance_id)
        queue.await_empty()
        run.until("the node is replaced", lambda: is_terminated(run, instance_id) and not claim.read())
    with run.step("delete-node-class"):
        default.delete()
        run.check("its launch templates are gone", not run.aws("ec2").describe_launch_templates()["LaunchTemplates"])

    snapshot = run.aws("ec2").create_snapshot(VolumeId=add_volume(run, {}), TagSpecifications=tag_specifications("snapshot", IMAGE_CACHE))["SnapshotId"]
    run.use("features", ["kms", "ami-owners"], snapshotTags=[IMAGE_CACHE], **props)
    with run.step("own-profile-key-and-snapshot"):
        root = {"deviceName": "/dev/xvda", "ebs": {"volumeSize": "20Gi", "encrypted": True, "kmsKeyID": KEY_ARN}}
        devices = [root, {"deviceName": "/dev/xvdb", "ebs": {"snapshotID": snapshot}}]
        own = karpenter.add_node_class("own", instanceProfile=NODE_ROLE, blockDeviceMappings=devices, associatePublicIPAddress=False)
        karpenter.await_ready(own)
        remove(*karpenter.launch("own", "own"))
        own.delete()

    with run.control("other-role", "iam:PassRole"):
        add_node_roles(run, ["Admin"])
        karpenter.add_node_class("admin", role="Admin")
