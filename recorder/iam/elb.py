"""Both APIs of Elastic Load Balancing, and what protects a load balancer."""

from collections.abc import Iterator

from ..call import Call
from ..emulator import Account
from ..world import Json, arn, tag_map
from .request import Context, IamRequest, request_tags, resource_tags
from .table import action_of, rule

ELB = "elasticloadbalancing"
# A call that names several is authorized on the most specific.
SUBJECTS = ["RuleArn", "ListenerArn", "LoadBalancerArn", "TargetGroupArn"]
CHILDREN = {"CreateListener": (":loadbalancer/", ":listener/"), "CreateRule": (":listener/", ":listener-rule/")}


@rule("elb", "CreateLoadBalancer")
def create_classic(call: Call, _: Account) -> Iterator[IamRequest]:
    return _create(call, f"loadbalancer/{call.parameters['LoadBalancerName']}")


@rule("elbv2", "CreateLoadBalancer")
def create_load_balancer(call: Call, _: Account) -> Iterator[IamRequest]:
    kind = {"network": "net", "gateway": "gwy"}.get(call.parameters.get("Type", ""), "app")
    return _create(call, f"loadbalancer/{kind}/{call.parameters['Name']}/*")


@rule("elbv2", "CreateTargetGroup")
def create_target_group(call: Call, _: Account) -> Iterator[IamRequest]:
    return _create(call, f"targetgroup/{call.parameters['Name']}/*")


@rule("elb")
def change_classic(call: Call, account: Account) -> Iterator[IamRequest]:
    for name in call.parameters.get("LoadBalancerNames") or [call.parameters["LoadBalancerName"]]:
        yield _on_existing(call, arn(ELB, f"loadbalancer/{name}"), account.find("elb", "describe_tags", LoadBalancerNames=[name]))


@rule("elbv2")
def change(call: Call, account: Account) -> Iterator[IamRequest]:
    parameters = call.parameters
    listed = [*parameters.get("ResourceArns", []), *(each["RuleArn"] for each in parameters.get("RulePriorities", []))]
    resources = listed or [parameters[name] for name in SUBJECTS if name in parameters][:1]
    for resource in resources:
        yield _on_existing(call, resource, account.find("elbv2", "describe_tags", ResourceArns=[resource]))
    if call.operation in CHILDREN:
        yield from _tag_new(call, resources[0].replace(*CHILDREN[call.operation]) + "/*")


@rule("wafv2", "AssociateWebACL", "DisassociateWebACL", "GetWebACLForResource")
def associate_web_acl(call: Call, _: Account) -> Iterator[IamRequest]:
    yield from (IamRequest(action_of(call), call.parameters[name]) for name in ("WebACLArn", "ResourceArn") if name in call.parameters)
    if call.operation == "AssociateWebACL":
        yield IamRequest(f"{ELB}:SetWebAcl", "*", implied=True)


@rule("waf-regional", "GetWebACLForResource")
def read_classic_web_acl(call: Call, _: Account) -> Iterator[IamRequest]:
    yield IamRequest(action_of(call), call.parameters["ResourceArn"])


@rule("shield", "DeleteProtection", "DescribeProtection")
def use_protection(call: Call, _: Account) -> Iterator[IamRequest]:
    yield IamRequest(action_of(call), arn("shield", f"protection/{call.parameters.get('ProtectionId', '*')}", region=""))


def _create(call: Call, resource: str) -> Iterator[IamRequest]:
    yield IamRequest(action_of(call), arn(ELB, resource), _sent_tags(call))
    yield from _tag_new(call, arn(ELB, resource))


def _tag_new(call: Call, resource: str) -> Iterator[IamRequest]:
    if tags := _sent_tags(call):
        yield IamRequest(f"{ELB}:AddTags", resource, {**tags, f"{ELB}:CreateAction": call.operation}, implied=True)


def _on_existing(call: Call, resource: str, described: Json | None) -> IamRequest:
    tags = tag_map(described["TagDescriptions"][0].get("Tags")) if described else None
    return IamRequest(action_of(call), resource, {**_sent_tags(call), **resource_tags(tags, ELB)}, missing=tags is None)


def _sent_tags(call: Call) -> Context:
    tags = tag_map(call.parameters.get("Tags"))
    return {"aws:TagKeys": sorted(call.parameters.get("TagKeys", tags))} if call.operation == "RemoveTags" else request_tags(tags)
