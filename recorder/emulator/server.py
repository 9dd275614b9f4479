"""Runs moto, and answers a call that the policy has let through."""

import logging
import warnings
from contextlib import closing
from http.client import HTTPConnection

from botocore.exceptions import ClientError
from moto.core.request import Request
from moto.server import ThreadedMotoServer

from ..call import AwsError, Call
from ..world import Json
from .account import MOTO_PORT, Account
from .corrections import CORRECTIONS

MOST_IOPS = 256_000


class Emulator:
    def __init__(self) -> None:
        logging.getLogger("werkzeug").setLevel(logging.CRITICAL)
        # It warns of each error code that a service's model lacks, AccessDenied included.
        warnings.filterwarnings("ignore", module="moto")
        ThreadedMotoServer("127.0.0.1", MOTO_PORT, verbose=False).start()
        self.account = Account()

    def corrected(self, call: Call) -> Json | None:
        """Our own answer, if moto's would not do."""
        if call.parameters.get("DryRun"):
            raise _dry_run(call)
        correction = CORRECTIONS.get((call.service, call.operation))
        try:
            return correction(self.account, call.parameters) if correction else None
        except ClientError as error:
            raise AwsError(error.response["Error"]["Code"], error.response["Error"].get("Message", "")) from error

    def forward(self, request: Request) -> tuple[int, dict[str, str], bytes]:
        """moto's status, headers and body."""
        target = request.raw_url.removeprefix(request.host_url.rstrip("/"))
        headers = {name: value for name, value in request.headers.items() if name.lower() not in ("expect", "host")}
        # moto tells a service by the signature. Of the host it needs only a bucket's name.
        if ".s3." in request.host:
            headers["Host"] = request.host
        with closing(HTTPConnection("127.0.0.1", MOTO_PORT)) as connection:
            connection.request(request.method, target, request.get_data(), headers)
            response = connection.getresponse()
            return response.status, dict(response.getheaders()), response.read()


def _dry_run(call: Call) -> AwsError:
    # The EBS driver learns a volume type's limit from this message.
    if call.parameters.get("Iops", 0) > MOST_IOPS:
        return AwsError("InvalidParameterValue", f"Volume iops of {call.parameters['Iops']} is too high; maximum is 80000.")
    return AwsError("DryRunOperation", "Request would have succeeded, but DryRun flag is set.", 412)
