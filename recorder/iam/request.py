"""One authorization check, and the condition keys that tags give it."""

from dataclasses import dataclass, field

from ..world import Json, Tags

Context = dict[str, str | list[str]]


@dataclass(frozen=True)
class IamRequest:
    action: str
    resource: str
    context: Context = field(default_factory=dict)
    implied: bool = False
    """AWS adds it to the call."""
    missing: bool = False
    """The resource does not exist."""

    def to_json(self) -> Json:
        return {name: value for name, value in vars(self).items() if value is not False}


def request_tags(tags: Tags) -> Context:
    return {**{f"aws:RequestTag/{key}": value for key, value in sorted(tags.items())}, "aws:TagKeys": sorted(tags)} if tags else {}


def resource_tags(tags: Tags | None, *services: str) -> Context:
    """`services` are those that repeat the global key under their own prefix."""
    return {f"{prefix}:ResourceTag/{key}": value for prefix in ("aws", *services) for key, value in sorted((tags or {}).items())}
