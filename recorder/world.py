"""The account that test/cases/README.md describes."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent

ACCOUNT = "111122223333"
REGION = "us-west-2"
ZONE = f"{REGION}a"
CLUSTER = "alpha"
NEIGHBOUR = "beta"
KEY_ARN = f"arn:aws:kms:{REGION}:{ACCOUNT}:key/aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa"

Json = dict[str, Any]
Tags = Mapping[str, str]


def arn(service: str, resource: str, region: str = REGION, account: str = ACCOUNT) -> str:
    return f"arn:aws:{service}:{region}:{account}:{resource}"


def owned_by(cluster: str) -> dict[str, str]:
    return {f"kubernetes.io/cluster/{cluster}": "owned"}


def tag_list(tags: Tags) -> list[Json]:
    return [{"Key": key, "Value": value} for key, value in tags.items()]


def tag_map(tags: Iterable[Json] | None) -> dict[str, str]:
    return {tag["Key"]: tag.get("Value", "") for tag in tags or []}


def tag_specifications(resource_type: str, tags: Tags) -> list[Json]:
    return [{"ResourceType": resource_type, "Tags": tag_list(tags)}] if tags else []


def specified_tags(parameters: Json, resource_type: str) -> dict[str, str]:
    """The tags that an EC2 call asks for on the new resources of one type."""
    specifications = [each for each in parameters.get("TagSpecifications", []) if each["ResourceType"] == resource_type]
    return tag_map(tag for each in specifications for tag in each.get("Tags", []))
