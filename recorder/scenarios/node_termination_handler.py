"""The node termination handler in queue mode."""

from uuid import uuid4

from ..run import Run, imported
from ..sandbox import PROXY_URL
from ..stage.events import Queue
from ..stage.kubernetes import Kubernetes, Object
from ..stage.network import Network
from ..world import CLUSTER, NEIGHBOUR, REGION, arn, owned_by, tag_list

CONTROLLER = "aws-node-termination-handler"
FIXTURE = "NodeTerminationHandlerRole"
HOOK = "drain"
TERMINATING = "autoscaling:EC2_INSTANCE_TERMINATING"
LAUNCHING = "autoscaling:EC2_INSTANCE_LAUNCHING"


def play(run: Run) -> None:
    kubernetes, network, queue = Kubernetes(run), Network(run, {}), Queue(run)
    for cluster in (CLUSTER, NEIGHBOUR):
        add_group(run, network, cluster)
    run.use(queue=imported("queue", arn("sqs", CLUSTER)))

    def add_node(cluster: str) -> tuple[Object, str]:
        instance = network.add_instance({**owned_by(cluster), "aws-node-termination-handler/managed": "true"})
        return kubernetes.add_node(instance), instance["InstanceId"]

    def fire_hook(cluster: str, instance_id: str, transition: str) -> None:
        hook = {"LifecycleActionToken": str(uuid4()), "AutoScalingGroupName": f"{cluster}-workers", "LifecycleHookName": HOOK}
        verb = "terminate" if transition == TERMINATING else "launch"
        queue.send("aws.autoscaling", f"EC2 Instance-{verb} Lifecycle Action", {**hook, "EC2InstanceId": instance_id, "LifecycleTransition": transition})

    with run.step("spot-interruption"):
        endpoints = [f"--aws-region={REGION}", f"--aws-endpoint={PROXY_URL}", f"--metadata-url={PROXY_URL}", f"--queue-url={queue.url}"]
        run.start(*endpoints, "--enable-sqs-termination-draining", "--node-name=handler", "--heartbeat-interval=30")
        node, instance_id = add_node(CLUSTER)
        queue.interrupt(instance_id)
        queue.await_empty()
        run.check("the node is cordoned", node.read()["spec"].get("unschedulable"))
    with run.step("launch-hook"):
        node, instance_id = add_node(CLUSTER)
        fire_hook(CLUSTER, instance_id, LAUNCHING)
        run.until_called("CompleteLifecycleAction")
        queue.await_empty()
    with run.step("termination-hook-with-heartbeat"):
        # With no kubelet, an evicted pod stays until it is deleted by force.
        spec = {"nodeName": node.read()["metadata"]["name"], "containers": [{"name": "app", "image": "app"}]}
        pod = kubernetes.create("v1", "Pod", {"name": "slow", "namespace": "default"}, spec=spec)
        fire_hook(CLUSTER, instance_id, TERMINATING)
        run.until_called("DescribeLifecycleHooks", "RecordLifecycleActionHeartbeat")
        kubernetes.send("DELETE", f"{pod.path}?gracePeriodSeconds=0")
        run.until_called("CompleteLifecycleAction")
        queue.await_empty()
    with run.control("other-clusters-hook", "autoscaling:CompleteLifecycleAction"):
        fire_hook(NEIGHBOUR, add_node(NEIGHBOUR)[1], TERMINATING)


def add_group(run: Run, network: Network, cluster: str) -> None:
    autoscaling, name = run.aws("autoscaling"), f"{cluster}-workers"
    autoscaling.create_launch_configuration(LaunchConfigurationName=name, ImageId=network.image, InstanceType="m5.large")
    size = {"MinSize": 0, "MaxSize": 2, "VPCZoneIdentifier": network.private[0]}
    autoscaling.create_auto_scaling_group(AutoScalingGroupName=name, LaunchConfigurationName=name, Tags=tag_list(owned_by(cluster)), **size)
    autoscaling.put_lifecycle_hook(AutoScalingGroupName=name, LifecycleHookName=HOOK, LifecycleTransition=TERMINATING, HeartbeatTimeout=300)
