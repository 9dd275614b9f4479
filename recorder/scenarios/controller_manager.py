"""The cloud controller manager."""

from ..run import Run, imported
from ..stage.kubernetes import Kubernetes
from ..stage.load_balancers import add_service, await_address, delete_all, ports, service_annotations
from ..stage.network import Network, instance_of
from ..world import CLUSTER, NEIGHBOUR, REGION, ZONE, Json, owned_by, tag_map

CONTROLLER = "cloud-provider-aws"
FIXTURE = "ControllerManagerRole"
UNINITIALIZED = {"key": "node.cloudprovider.kubernetes.io/uninitialized", "value": "true", "effect": "NoSchedule"}
TAGGING = ["--controllers=*,tagging", "--tags=team=a", "--resources=instance"]


def play(run: Run) -> None:
    kubernetes, network = Kubernetes(run), Network(run, owned_by(CLUSTER))
    vpc, instance = imported("vpc", network.vpc), network.add_instance()
    run.use(vpc=vpc)

    def join(joining: Json) -> None:
        node = kubernetes.add_node(joining, taints=[UNINITIALIZED])
        run.until(f"{node} is initialized", lambda: not node.read()["spec"].get("taints"))

    with run.step("nodes"):
        start(run, network)
        join(instance)
    with run.step("classic"):
        classic = await_address(add_service(kubernetes, "classic", additional_resource_tags="team=a"))
        classic.patch(metadata={"annotations": service_annotations(connection_idle_timeout="120")}, spec={"ports": ports(8080)})
        run.until_called("DeleteLoadBalancerListeners", "CreateLoadBalancerListeners", "RevokeSecurityGroupIngress")
    with run.step("nlb"):
        nlb = await_address(add_service(kubernetes, "nlb", type="nlb", additional_resource_tags="team=a"))
        nlb.patch(spec={"ports": ports(8443)})
        run.until_called("DeleteListener", "DeleteTargetGroup")
    with run.step("delete"):
        delete_all(run, classic, nlb)

    untagged = network.add_group("workers", {})
    run.use("untagged-group", vpc=vpc, securityGroups=[imported("securityGroup", untagged)])
    with run.step("untagged-node-group"):
        join(network.add_instance(group=untagged))
        service = await_address(add_service(kubernetes, "untagged"))
        run.check("the group admits the load balancer", run.aws("ec2").describe_security_groups(GroupIds=[untagged])["SecurityGroups"][0]["IpPermissions"])
        delete_all(run, service)

    run.use("tagging", vpc=vpc, tagging=True)
    with run.step("tagging"):
        start(run, network, *TAGGING)
        run.until("the instance is tagged", lambda: "team" in tag_map(instance_of(run, instance["InstanceId"])["Tags"]))
    with run.step("untagging"):
        kubernetes.all("v1", "Node", f"kubernetes.io/hostname={instance['PrivateDnsName']}")[0].delete()
        run.until("the tag is removed", lambda: "team" not in tag_map(instance_of(run, instance["InstanceId"])["Tags"]))
    with run.control("other-clusters-instance", "ec2:CreateTags"):
        kubernetes.add_node(network.add_instance(owned_by(NEIGHBOUR)))


def start(run: Run, network: Network, *flags: str) -> None:
    # Without all of these it asks the instance metadata service.
    settings = {"Region": REGION, "Zone": ZONE, "VPC": network.vpc, "SubnetID": network.private[0], "KubernetesClusterID": CLUSTER}
    (run.folder / "cloud.conf").write_text("[Global]\n" + "".join(f"{name}={value}\n" for name, value in settings.items()))
    cloud = ["--cloud-provider=aws", "--cloud-config=cloud.conf", f"--cluster-name={CLUSTER}", "--configure-cloud-routes=false"]
    run.start(*cloud, "--kubeconfig=kubeconfig", "--leader-elect=false", "--secure-port=0", "--webhook-secure-port=0", *flags)
