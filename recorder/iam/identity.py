"""IAM and STS."""

from collections.abc import Iterator

from ..call import Call
from ..emulator import Account
from ..world import Json, arn, tag_map
from .request import IamRequest, request_tags, resource_tags
from .table import action_of, rule


def pass_role(role_arn: str) -> IamRequest:
    return IamRequest("iam:PassRole", role_arn, {"iam:PassedToService": "ec2.amazonaws.com"}, implied=True)


@rule("iam", "CreateInstanceProfile")
def create_profile(call: Call, _: Account) -> Iterator[IamRequest]:
    parameters = call.parameters
    resource = arn("iam", f"instance-profile{parameters.get('Path', '/')}{parameters['InstanceProfileName']}", region="")
    tags = tag_map(parameters.get("Tags"))
    yield IamRequest(action_of(call), resource, request_tags(tags))
    if tags:
        # Inferred: Karpenter's own policy works on AWS, and could not unless the new profile counts as tagged here.
        yield IamRequest("iam:TagInstanceProfile", resource, {**request_tags(tags), **resource_tags(tags)}, implied=True)


@rule("iam", "AddRoleToInstanceProfile", "DeleteInstanceProfile", "GetInstanceProfile", "RemoveRoleFromInstanceProfile", "TagInstanceProfile")
def use_profile(call: Call, account: Account) -> Iterator[IamRequest]:
    name = call.parameters["InstanceProfileName"]
    found = account.find("iam", "get_instance_profile", InstanceProfileName=name)
    profile: Json = found["InstanceProfile"] if found else {"Arn": arn("iam", f"instance-profile/{name}", region="")}
    context = {**request_tags(tag_map(call.parameters.get("Tags"))), **resource_tags(tag_map(profile.get("Tags")))}
    yield IamRequest(action_of(call), profile["Arn"], context, missing=not found)
    if call.operation == "AddRoleToInstanceProfile":
        yield pass_role(_role_arn(call, account))


@rule("iam", "ListInstanceProfiles")
def list_profiles(call: Call, _: Account) -> Iterator[IamRequest]:
    yield IamRequest(action_of(call), "*")


@rule("iam", "GetRole", "ListAttachedRolePolicies")
def read_role(call: Call, account: Account) -> Iterator[IamRequest]:
    yield IamRequest(action_of(call), _role_arn(call, account))


@rule("sts", "AssumeRole")
def assume_role(call: Call, _: Account) -> Iterator[IamRequest]:
    yield IamRequest(action_of(call), call.parameters["RoleArn"])
    if call.parameters.get("Tags"):
        yield IamRequest("sts:TagSession", call.parameters["RoleArn"], implied=True)


def _role_arn(call: Call, account: Account) -> str:
    name = call.parameters["RoleName"]
    found = account.find("iam", "get_role", RoleName=name)
    return found["Role"]["Arn"] if found else arn("iam", f"role/{name}", region="")
