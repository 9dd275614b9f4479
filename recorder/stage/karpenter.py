"""Karpenter's objects, and the catalogue of instance types, prices and images that moto lacks or has too much of."""

import json
import re
from datetime import UTC, datetime

from ..call import AwsError
from ..emulator import Account
from ..emulator.corrections import answers, corrects
from ..world import CLUSTER, Json, arn
from . import api_server
from .kubernetes import Kubernetes, Object
from .network import NODE_ROLE, ZONES, instance_of

DISCOVERY = {"karpenter.sh/discovery": CLUSTER}
INSTANCE_TYPES = ["c5.large", "m5.large", "m5.xlarge"]
POOL_LABEL = "karpenter.sh/nodepool"


class Karpenter:
    def __init__(self, kubernetes: Kubernetes) -> None:
        self._kubernetes, self._run = kubernetes, kubernetes.run
        self._beta = self._run.release.removeprefix("v").startswith("0.")
        self._version = "v1beta1" if self._beta else "v1"

    def add_node_class(self, name: str, **spec: object) -> Object:
        defaults = {
            **({"amiFamily": "AL2023"} if self._beta else {"amiSelectorTerms": [{"alias": "al2023@latest"}]}),
            **({} if "instanceProfile" in spec else {"role": NODE_ROLE}),
            "subnetSelectorTerms": [{"tags": DISCOVERY}],
            "securityGroupSelectorTerms": [{"tags": DISCOVERY}],
        }
        return self._kubernetes.create(f"karpenter.k8s.aws/{self._version}", "EC2NodeClass", {"name": name}, spec={**defaults, **spec})

    def await_ready(self, node_class: Object) -> None:
        self._run.until(f"{node_class} is ready", lambda: node_class.has_condition("Ready"))

    def launch(self, pool: str, node_class: str, capacity_type: str = "on-demand") -> tuple[Object, str]:
        """Makes a pod wait for a node, and registers that node. Gives its claim and its instance's ID."""
        pod = self.add_waiting_pod(pool, node_class, capacity_type)
        [claim] = self._run.until("a node is claimed", lambda: self._kubernetes.all(f"karpenter.sh/{self._version}", "NodeClaim", f"{POOL_LABEL}={pool}"))
        instance_id = self._run.until("it is launched", lambda: claim.read()["status"]["providerID"]).split("/")[-1]
        pod.start_deleting()
        taints = [] if self._beta else [{"key": "karpenter.sh/unregistered", "effect": "NoExecute"}]
        self._kubernetes.add_node(instance_of(self._run, instance_id), {POOL_LABEL: pool}, taints)
        self._run.until("it is named", lambda: any(tag["Key"] == "Name" for tag in instance_of(self._run, instance_id)["Tags"]))
        return claim, instance_id

    def add_waiting_pod(self, pool: str, node_class: str, capacity_type: str = "on-demand") -> Object:
        group = {"apiVersion": "karpenter.k8s.aws/v1beta1"} if self._beta else {"group": "karpenter.k8s.aws"}
        node = {
            "nodeClassRef": {**group, "kind": "EC2NodeClass", "name": node_class},
            "requirements": [{"key": "karpenter.sh/capacity-type", "operator": "In", "values": [capacity_type]}],
        }
        spec = {"disruption": {"consolidationPolicy": "WhenEmpty", "consolidateAfter": "Never"}, "template": {"spec": node}}
        self._kubernetes.create(f"karpenter.sh/{self._version}", "NodePool", {"name": pool}, spec=spec)
        containers = [{"name": "app", "image": "app", "resources": {"requests": {"cpu": "1"}}}]
        pod = self._kubernetes.create("v1", "Pod", {"name": pool, "namespace": "default"}, spec={"nodeSelector": {POOL_LABEL: pool}, "containers": containers})
        pod.patch_status(conditions=[{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}])
        return pod


def offer_catalogue(image: str) -> None:
    network = {"serviceIpv4Cidr": "172.20.0.0/16", "ipFamily": "ipv4"}
    cluster = {"name": CLUSTER, "arn": arn("eks", f"cluster/{CLUSTER}"), "endpoint": api_server.URL, "version": "1.30", "kubernetesNetworkConfig": network}
    offers = [(kind, zone) for kind in INSTANCE_TYPES for zone in ZONES]
    spot = [{"InstanceType": kind, "AvailabilityZone": zone, "SpotPrice": "0.03", "Timestamp": datetime.now(UTC)} for kind, zone in offers]
    terms = {"OnDemand": {"term": {"priceDimensions": {"hour": {"pricePerUnit": {"USD": "0.1"}}}}}}
    prices = [json.dumps({"product": {"attributes": {"instanceType": kind}}, "terms": terms}) for kind in INSTANCE_TYPES]
    described = {"ImageId": image, "Name": "al2023", "Architecture": "x86_64", "State": "available", "CreationDate": "2026-01-01T00:00:00.000Z"}

    answers("eks", "DescribeCluster", {"cluster": cluster})
    answers("ec2", "DescribeSpotPriceHistory", {"SpotPriceHistory": spot})
    answers("ec2", "DescribeImages", {"Images": [described]})
    answers("pricing", "GetProducts", {"PriceList": prices})

    @corrects("ec2", "DescribeInstanceTypes")
    def describe_types(account: Account, _: Json) -> Json:
        return account.client("ec2").describe_instance_types(InstanceTypes=INSTANCE_TYPES)

    @corrects("ec2", "DescribeInstanceTypeOfferings")
    def describe_offerings(account: Account, parameters: Json) -> Json:
        member = "ZoneId" if parameters["LocationType"].endswith("-id") else "ZoneName"
        zones = account.client("ec2").describe_availability_zones(ZoneNames=ZONES)["AvailabilityZones"]
        return {"InstanceTypeOfferings": [{"InstanceType": kind, "Location": zone[member]} for kind in INSTANCE_TYPES for zone in zones]}

    @corrects("ssm", "GetParameter")
    def get_parameter(_: Account, parameters: Json) -> Json:
        if re.search("arm64|neuron|nvidia", parameters["Name"]):
            raise AwsError("ParameterNotFound")
        return {"Parameter": {"Name": parameters["Name"], "Type": "String", "Value": image}}
