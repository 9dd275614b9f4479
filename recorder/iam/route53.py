"""Route 53."""

import re
from collections.abc import Iterator

from ..call import Call
from ..emulator import Account
from .request import Context, IamRequest
from .table import action_of, rule


@rule("route53", "ChangeResourceRecordSets")
def change_records(call: Call, _: Account) -> Iterator[IamRequest]:
    action, changes = action_of(call), call.parameters["ChangeBatch"]["Changes"]
    context: Context = {
        f"{action}NormalizedRecordNames": sorted({_normalized(change["ResourceRecordSet"]["Name"]) for change in changes}),
        f"{action}RecordTypes": sorted({change["ResourceRecordSet"]["Type"] for change in changes}),
        f"{action}Actions": sorted({change["Action"] for change in changes}),
    }
    yield IamRequest(action, _arn("hostedzone", call.parameters["HostedZoneId"]), context)


@rule("route53", "GetHostedZone", "ListResourceRecordSets", "ListTagsForResource", "ListTagsForResources")
def read_zones(call: Call, _: Account) -> Iterator[IamRequest]:
    zones = [call.parameters[name] for name in ("Id", "HostedZoneId", "ResourceId") if name in call.parameters]
    return (IamRequest(action_of(call), _arn("hostedzone", zone)) for zone in [*zones, *call.parameters.get("ResourceIds", [])])


@rule("route53", "GetChange")
def read_change(call: Call, _: Account) -> Iterator[IamRequest]:
    yield IamRequest(action_of(call), _arn("change", call.parameters["Id"]))


def _arn(kind: str, resource_id: str) -> str:
    return f"arn:aws:route53:::{kind}/{resource_id.split('/')[-1]}"


def _normalized(name: str) -> str:
    """Lower case, no final dot, and an octal escape for each unusual character."""
    return re.sub(r"[^a-z0-9._\\-]", lambda match: f"\\{ord(match[0]):03o}", name.lower().removesuffix("."))
