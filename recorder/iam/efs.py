"""Elastic File System."""

from collections.abc import Iterator

from ..call import Call
from ..emulator import Account
from ..world import arn, tag_map
from .request import IamRequest, request_tags, resource_tags
from .table import action_of, rule

EFS = "elasticfilesystem"


@rule("efs", "CreateAccessPoint")
def create_access_point(call: Call, account: Account) -> Iterator[IamRequest]:
    [file_system] = use(call, account)
    tags = request_tags(tag_map(call.parameters.get("Tags")))
    yield IamRequest(file_system.action, file_system.resource, {**file_system.context, **tags}, missing=file_system.missing)
    if tags:
        yield IamRequest(f"{EFS}:TagResource", file_system.resource, {**tags, f"{EFS}:CreateAction": call.operation}, implied=True)


@rule("efs", "DeleteAccessPoint", "DescribeAccessPoints", "DescribeFileSystems", "DescribeMountTargets")
def use(call: Call, account: Account) -> Iterator[IamRequest]:
    if point := call.parameters.get("AccessPointId"):
        resource, found = f"access-point/{point}", (account.find("efs", "describe_access_points", AccessPointId=point) or {}).get("AccessPoints")
    else:
        system = call.parameters["FileSystemId"]
        resource, found = f"file-system/{system}", (account.find("efs", "describe_file_systems", FileSystemId=system) or {}).get("FileSystems")
    yield IamRequest(action_of(call), arn(EFS, resource), resource_tags(tag_map(found and found[0].get("Tags"))), missing=not found)
