"""What a service asks of a customer's key in the caller's name."""

from collections.abc import Iterator

from ..world import KEY_ARN, REGION
from .request import Context, IamRequest


def through(service: str, key: str | None, *operations: str, context: Context | None = None) -> Iterator[IamRequest]:
    # The world has one customer key. An AWS managed key needs no grant on the caller's side.
    if key != KEY_ARN:
        return
    for operation in operations:
        grant: Context = {"kms:GrantIsForAWSResource": "true"} if operation == "CreateGrant" else {}
        keys = {"kms:ViaService": f"{service}.{REGION}.amazonaws.com", **grant, **(context or {})}
        yield IamRequest(f"kms:{operation}", key, keys, implied=True)
