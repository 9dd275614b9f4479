"""EC2 Auto Scaling."""

from collections.abc import Iterator

from ..call import Call
from ..emulator import Account
from ..world import Json, arn, tag_map
from .launch import implied_launch
from .request import IamRequest, request_tags, resource_tags
from .table import action_of, rule


@rule("autoscaling")
def use_group(call: Call, account: Account) -> Iterator[IamRequest]:
    parameters = call.parameters
    name = parameters.get("AutoScalingGroupName") or parameters["Tags"][0]["ResourceId"]
    groups = account.client("autoscaling").describe_auto_scaling_groups(AutoScalingGroupNames=[name])["AutoScalingGroups"]
    group: Json = groups[0] if groups else {"AutoScalingGroupARN": arn("autoscaling", f"autoScalingGroup:*:autoScalingGroupName/{name}")}
    context = {**request_tags(tag_map(parameters.get("Tags"))), **resource_tags(tag_map(group.get("Tags")), "autoscaling")}
    yield IamRequest(action_of(call), group["AutoScalingGroupARN"], context, missing=not groups and call.operation != "CreateAutoScalingGroup")

    # Auto Scaling tries a launch template as the caller before it accepts it.
    mixed = parameters.get("MixedInstancesPolicy", {}).get("LaunchTemplate", {})
    if template := parameters.get("LaunchTemplate") or mixed.get("LaunchTemplateSpecification"):
        subnet = parameters.get("VPCZoneIdentifier", "").split(",")[0].strip()
        yield from implied_launch({"LaunchTemplate": template, "SubnetId": subnet}, account)
