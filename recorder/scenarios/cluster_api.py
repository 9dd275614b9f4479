"""Cluster API provider AWS. Give its source and Cluster API's as --source."""

from ..run import Run, imported
from ..stage.cluster_api import Cluster, install, start_provider
from ..stage.kubernetes import Kubernetes
from ..stage.network import Network, add_node_roles
from ..world import NEIGHBOUR, Json, tag_map

CONTROLLER = "cluster-api-provider-aws"
FIXTURE = "ClusterApiControllerRole"
NLB = {"loadBalancerType": "nlb"}
ONE_ZONE = {"vpc": {"availabilityZoneUsageLimit": 1}}


def play(run: Run) -> None:
    kubernetes = install(run)
    add_node_roles(run)
    run.use()
    start_provider(run)
    managed_vpc(run, kubernetes)
    own_vpc(run, kubernetes, "own-vpc", name_gateway=False)
    own_vpc(run, kubernetes, "named-nat-gateway", name_gateway=True)

    run.use()
    with run.control("other-cluster", "ec2:CreateVpc"):
        Cluster(kubernetes, "neighbour", NEIGHBOUR, network=ONE_ZONE)


def managed_vpc(run: Run, kubernetes: Kubernetes) -> None:
    with run.step("managed-vpc-create"):
        cluster = Cluster(kubernetes, "managed", network=ONE_ZONE, controlPlaneLoadBalancer=NLB, additionalTags={"team": "a", "old": "x"})
        cluster.await_ready()
        vpc = {"Name": "vpc-id", "Values": [cluster.aws.read()["spec"]["network"]["vpc"]["id"]]}
    with run.step("managed-vpc-machines"):
        machines = [cluster.add_machine("api", control_plane=True), cluster.add_machine("worker", nonRootVolumes=[{"deviceName": "/dev/sdb", "size": 20}])]
    with run.step("managed-vpc-tags"):
        cluster.aws.patch(spec={"additionalTags": {"team": "b", "old": None}})
        run.until("the VPC has the new tag", lambda: run.aws("ec2").describe_vpcs(Filters=[vpc, {"Name": "tag:team", "Values": ["b"]}])["Vpcs"])
    with run.step("managed-vpc-delete"):
        for each in [*machines, cluster.aws]:
            each.delete()
        run.check("the VPC is gone", not run.aws("ec2").describe_vpcs(Filters=[vpc])["Vpcs"])


def own_vpc(run: Run, kubernetes: Kubernetes, setup: str, name_gateway: bool) -> None:
    network = Network(run, {})
    props: Json = {"natGateways": [imported("natGateway", network.nat_gateway)]} if name_gateway else {}
    run.use(setup, vpc=imported("vpc", network.vpc), **props)

    with run.step(f"{setup}-create"):
        places = {"vpc": {"id": network.vpc}, "subnets": [{"id": each} for each in [*network.public, *network.private]]}
        cluster = Cluster(kubernetes, setup, network=places, controlPlaneLoadBalancer=NLB, additionalTags={"team": "a"})
        cluster.await_ready()
        [gateway] = run.aws("ec2").describe_nat_gateways(NatGatewayIds=[network.nat_gateway])["NatGateways"]
        run.check("the NAT gateway is tagged", "team" in tag_map(gateway.get("Tags")))
    with run.step(f"{setup}-machine"):
        machine = cluster.add_machine("api", control_plane=True)
    with run.step(f"{setup}-delete"):
        machine.delete()
        cluster.aws.delete()
        run.check("the load balancer is gone", not run.aws("elbv2").describe_load_balancers()["LoadBalancers"])
