"""One call to an AWS API."""

from dataclasses import dataclass

from .world import Json


@dataclass(frozen=True)
class Call:
    service: str
    """As boto3 names it, such as elbv2."""
    operation: str
    region: str
    parameters: Json


class AwsError(Exception):
    """An error for the controller, as AWS would send it."""

    def __init__(self, code: str, message: str = "", status: int = 400) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message
        self.status = status
