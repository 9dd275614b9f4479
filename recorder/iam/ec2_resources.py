"""EC2's resources as IAM sees them: those that a call names, and those that it creates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..emulator import Account
from ..world import ACCOUNT, Json, Tags, arn, tag_map
from .request import Context, IamRequest, request_tags, resource_tags


@dataclass(frozen=True)
class Kind:
    name: str
    describe: str | None = None
    """None where the emulator has no such resource, which is then taken to exist without tags."""
    ids: str = ""
    in_vpc: bool = False


KIND_BY_PREFIX = {
    "ami": Kind("image", "describe_images", "ImageIds"),
    "cr": Kind("capacity-reservation"),
    "eigw": Kind("egress-only-internet-gateway", "describe_egress_only_internet_gateways", "EgressOnlyInternetGatewayIds"),
    "eipalloc": Kind("elastic-ip", "describe_addresses", "AllocationIds"),
    "eni": Kind("network-interface", "describe_network_interfaces", "NetworkInterfaceIds", in_vpc=True),
    "h": Kind("dedicated-host", "describe_hosts", "HostIds"),
    "i": Kind("instance", "describe_instances", "InstanceIds"),
    "igw": Kind("internet-gateway", "describe_internet_gateways", "InternetGatewayIds"),
    "lt": Kind("launch-template", "describe_launch_templates", "LaunchTemplateIds"),
    "nat": Kind("natgateway", "describe_nat_gateways", "NatGatewayIds"),
    "rtb": Kind("route-table", "describe_route_tables", "RouteTableIds", in_vpc=True),
    "sg": Kind("security-group", "describe_security_groups", "GroupIds", in_vpc=True),
    "snap": Kind("snapshot", "describe_snapshots", "SnapshotIds"),
    "subnet": Kind("subnet", "describe_subnets", "SubnetIds", in_vpc=True),
    "vol": Kind("volume", "describe_volumes", "VolumeIds"),
    "vpc": Kind("vpc", "describe_vpcs", "VpcIds"),
    "vpce": Kind("vpc-endpoint", "describe_vpc_endpoints", "VpcEndpointIds"),
}
RESOURCE_ID = re.compile(rf"({'|'.join(KIND_BY_PREFIX)})-[0-9a-f]{{8,17}}")
# An ID in these is data, and not a resource that the call acts on.
NOT_RESOURCES = {"ClientToken", "Description", "Filters", "IpPermissions", "LaunchTemplateData", "Tags", "TagSpecifications"}


def kind_of(resource_id: str) -> Kind:
    return KIND_BY_PREFIX[resource_id.split("-")[0]]


def ids_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        value = [member for name, member in value.items() if name not in NOT_RESOURCES]
    if isinstance(value, list):
        for member in value:
            yield from ids_in(member)
    elif isinstance(value, str) and RESOURCE_ID.fullmatch(value):
        yield value


def ec2_arn(kind: str, resource_id: str) -> str:
    return arn("ec2", f"{kind}/{resource_id}", account="" if kind in ("image", "snapshot") else ACCOUNT)


def describe(account: Account, resource_id: str) -> Json | None:
    kind = kind_of(resource_id)
    if not kind.describe:
        return {}
    answer = account.find("ec2", kind.describe, **{kind.ids: [resource_id]}) or {}
    found = next((items[0] for items in answer.values() if isinstance(items, list) and items), None)
    return found["Instances"][0] if found and kind.name == "instance" else found


def on_existing(action: str, account: Account, resource_id: str, context: Context | None = None) -> IamRequest:
    kind, found = kind_of(resource_id), describe(account, resource_id)
    keys: Context = {}
    if found:
        keys = resource_tags(tag_map(found.get("Tags") or found.get("TagSet")), "ec2")
        if kind.in_vpc:
            keys["ec2:Vpc"] = ec2_arn("vpc", found["VpcId"])
        if kind.name == "image":
            keys["ec2:Owner"] = found.get("ImageOwnerAlias") or found["OwnerId"]
    return IamRequest(action, ec2_arn(kind.name, resource_id), {**keys, **(context or {})}, missing=found is None)


def on_new(operation: str, kind: str, tags: Tags, context: Context | None = None) -> Iterator[IamRequest]:
    resource = ec2_arn(kind, "*")
    yield IamRequest(f"ec2:{operation}", resource, {**request_tags(tags), **(context or {})})
    if tags:
        yield IamRequest("ec2:CreateTags", resource, {**request_tags(tags), "ec2:CreateAction": operation}, implied=True)
