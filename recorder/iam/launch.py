"""Launching instances: directly, from a launch template, or as a fleet."""

from collections.abc import Iterator
from dataclasses import replace

from ..call import Call
from ..emulator import Account
from ..world import Json, specified_tags
from . import kms
from .ec2_resources import describe, ec2_arn, ids_in, kind_of, on_existing, on_new
from .identity import pass_role
from .request import Context, IamRequest
from .table import rule

RUN_INSTANCES = "ec2:RunInstances"
KEY_OPERATIONS = ["CreateGrant", "Decrypt", "DescribeKey", "GenerateDataKeyWithoutPlaintext", "ReEncryptFrom", "ReEncryptTo"]


@rule("ec2", "RunInstances")
def run_instances(call: Call, account: Account) -> Iterator[IamRequest]:
    return _launch(call.parameters, account)


@rule("ec2", "CreateFleet")
def create_fleet(call: Call, account: Account) -> Iterator[IamRequest]:
    parameters = call.parameters
    for kind in ("fleet", "instance", "volume"):
        yield from on_new(call.operation, kind, specified_tags(parameters, kind))

    market = {"MarketType": parameters["TargetCapacitySpecification"].get("DefaultTargetCapacityType")}
    for config in parameters["LaunchTemplateConfigs"]:
        template = config["LaunchTemplateSpecification"]
        places = {tuple((name, each[name]) for name in ("SubnetId", "ImageId") if name in each) for each in config.get("Overrides", [{}])}
        for resource_id in sorted({account.launch_template_id(template), *ids_in(config.get("Overrides"))}):
            yield on_existing("ec2:CreateFleet", account, resource_id)
        # Assumed: EC2 also checks each launch that the fleet may make, except in a dry run.
        for place in [] if parameters.get("DryRun") else sorted(places):
            tags = parameters.get("TagSpecifications", [])
            yield from implied_launch({"LaunchTemplate": template, "TagSpecifications": tags, "InstanceMarketOptions": market, **dict(place)}, account)


def implied_launch(parameters: Json, account: Account) -> Iterator[IamRequest]:
    return (replace(request, implied=True) for request in _launch(parameters, account))


def _launch(parameters: Json, account: Account) -> Iterator[IamRequest]:
    launch = _with_template(parameters, account)
    named = [each for each in sorted(set(ids_in(launch))) if kind_of(each).name != "dedicated-host"]
    by_kind = {kind_of(each).name: each for each in named}
    subnet = describe(account, by_kind["subnet"]) if "subnet" in by_kind else None
    in_vpc: Context = {"ec2:Vpc": ec2_arn("vpc", subnet["VpcId"])} if subnet else {}

    yield from (on_existing(RUN_INSTANCES, account, each) for each in named)
    for kind in ("instance", "volume"):
        yield from on_new("RunInstances", kind, specified_tags(launch, kind))
    if "network-interface" not in by_kind:
        yield from on_new("RunInstances", "network-interface", specified_tags(launch, "network-interface"), in_vpc)
    if launch.get("InstanceMarketOptions", {}).get("MarketType") == "spot":
        yield from on_new("RunInstances", "spot-instances-request", specified_tags(launch, "spot-instances-request"))
    for kind, name in (("key-pair", launch.get("KeyName")), ("placement-group", launch.get("Placement", {}).get("GroupName"))):
        if name:
            yield IamRequest(RUN_INSTANCES, ec2_arn(kind, name))
    for device in launch.get("BlockDeviceMappings", []):
        yield from kms.through("ec2", device.get("Ebs", {}).get("KmsKeyId"), *KEY_OPERATIONS)
    if profile := launch.get("IamInstanceProfile"):
        found = account.find("iam", "get_instance_profile", InstanceProfileName=profile.get("Name") or profile["Arn"].split("/")[-1])
        yield from (pass_role(role["Arn"]) for role in (found["InstanceProfile"]["Roles"] if found else []))


def _with_template(parameters: Json, account: Account) -> Json:
    if "LaunchTemplate" not in parameters:
        return parameters
    template_id = account.launch_template_id(parameters["LaunchTemplate"])
    data = account.launch_template(template_id) or {}
    tags = [*data.get("TagSpecifications", []), *parameters.get("TagSpecifications", [])]
    return {**data, **parameters, "LaunchTemplate": template_id, "TagSpecifications": tags}
