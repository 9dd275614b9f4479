"""EC2, apart from launches."""

from collections.abc import Iterator

from ..call import Call
from ..emulator import Account
from ..world import specified_tags, tag_map
from . import kms
from .ec2_resources import describe, ids_in, kind_of, on_existing, on_new
from .request import Context, IamRequest, request_tags
from .table import action_of, resource_types, rule

CREATES = {
    "AllocateAddress": "elastic-ip",
    "AllocateHosts": "dedicated-host",
    "CopyVolumes": "volume",
    "CreateEgressOnlyInternetGateway": "egress-only-internet-gateway",
    "CreateInternetGateway": "internet-gateway",
    "CreateLaunchTemplate": "launch-template",
    "CreateNatGateway": "natgateway",
    "CreateNetworkInterface": "network-interface",
    "CreateRouteTable": "route-table",
    "CreateSecurityGroup": "security-group",
    "CreateSnapshot": "snapshot",
    "CreateSubnet": "subnet",
    "CreateVpc": "vpc",
    "CreateVpcEndpoint": "vpc-endpoint",
}


def on_named(call: Call, account: Account, context: Context | None = None) -> Iterator[IamRequest]:
    action = action_of(call)
    for resource_id in ids_in(call.parameters):
        if kind_of(resource_id).name in (resource_types(action) or ()):
            yield on_existing(action, account, resource_id, context)


rule("ec2")(on_named)


@rule("ec2", *CREATES)
def create(call: Call, account: Account) -> Iterator[IamRequest]:
    kind = CREATES[call.operation]
    yield from on_named(call, account)
    yield from on_new(call.operation, kind, specified_tags(call.parameters, kind))


@rule("ec2", "CreateVolume")
def create_volume(call: Call, account: Account) -> Iterator[IamRequest]:
    parameters = call.parameters
    iops: Context = {"ec2:VolumeIops": str(parameters["Iops"])} if "Iops" in parameters else {}
    yield from on_named(call, account)
    yield from on_new(call.operation, "volume", specified_tags(parameters, "volume"), iops)
    yield from kms.through("ec2", parameters.get("KmsKeyId"), "DescribeKey", "GenerateDataKeyWithoutPlaintext")


@rule("ec2", "AttachVolume")
def attach_volume(call: Call, account: Account) -> Iterator[IamRequest]:
    volume = describe(account, call.parameters["VolumeId"]) or {}
    yield from on_named(call, account)
    yield from kms.through("ec2", volume.get("KmsKeyId"), "CreateGrant", "Decrypt")


@rule("ec2", "CreateTags")
def create_tags(call: Call, account: Account) -> Iterator[IamRequest]:
    return on_named(call, account, request_tags(tag_map(call.parameters["Tags"])))


@rule("ec2", "DeleteTags")
def delete_tags(call: Call, account: Account) -> Iterator[IamRequest]:
    tags = call.parameters.get("Tags", [])
    keys: Context = {"aws:TagKeys": sorted(tag_map(tags))} if tags else {}
    return on_named(call, account, {**request_tags(tag_map(tag for tag in tags if "Value" in tag)), **keys})


@rule("ec2", "AuthorizeSecurityGroupIngress", "AuthorizeSecurityGroupEgress")
def authorize(call: Call, account: Account) -> Iterator[IamRequest]:
    yield from on_named(call, account)
    if tags := specified_tags(call.parameters, "security-group-rule"):
        yield from on_new(call.operation, "security-group-rule", tags)


@rule("ec2", "ModifyInstanceAttribute")
def modify_instance(call: Call, account: Account) -> Iterator[IamRequest]:
    attribute = next(name for name in call.parameters if name not in ("DryRun", "InstanceId"))
    return on_named(call, account, {"ec2:Attribute": call.parameters.get("Attribute", attribute)})


@rule("ec2", "ModifyNetworkInterfaceAttribute")
def modify_interface(call: Call, account: Account) -> Iterator[IamRequest]:
    interface = describe(account, call.parameters["NetworkInterfaceId"]) or {}
    yield from on_named(call, account)
    if instance_id := interface.get("Attachment", {}).get("InstanceId"):
        yield on_existing(action_of(call), account, instance_id)


@rule("ec2", "DisassociateRouteTable")
def disassociate_route_table(call: Call, account: Account) -> Iterator[IamRequest]:
    for table in account.client("ec2").describe_route_tables()["RouteTables"]:
        for association in table["Associations"]:
            if association["RouteTableAssociationId"] == call.parameters["AssociationId"]:
                yield on_existing(action_of(call), account, table["RouteTableId"])
                yield on_existing(action_of(call), account, association["SubnetId"])


@rule("ec2", "CreateLaunchTemplateVersion", "DeleteLaunchTemplate", "DeleteLaunchTemplateVersions")
def change_launch_template(call: Call, account: Account) -> Iterator[IamRequest]:
    yield on_existing(action_of(call), account, account.launch_template_id(call.parameters))
