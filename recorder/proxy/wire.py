"""Between HTTP and calls, with moto's parsers and serializers for AWS's protocols."""

import re
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

from moto.core.model import OperationModel, ServiceModel
from moto.core.parse import PROTOCOL_PARSERS
from moto.core.request import Request, determine_request_protocol
from moto.core.serialize import get_serializer_class
from moto.core.utils import get_service_model

from ..call import AwsError, Call
from ..world import Json

SIGNATURE_SCOPE = re.compile(r"Credential=[^/]+/\d+/(?P<region>[^/]+)/(?P<name>[^/]+)/")
BUCKET_HOST = re.compile(r"(?P<bucket>.+)\.s3[.-].*amazonaws\.com")
SERVICE_BY_SIGNING_NAME = {"elasticfilesystem": "efs", "elasticloadbalancing": "elbv2", "tagging": "resourcegroupstaggingapi"}
CLASSIC_ELB_VERSION = "2012-06-01"
# These share their method and path with the operation that SDKs send.
SHADOWS = {"ListDirectoryBuckets", "GetBucketLifecycle", "PutBucketLifecycle", "GetBucketNotification", "PutBucketNotification"}

service_model = cache(get_service_model)


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]
    body: bytes


class Exchange:
    """Reads the call in a signed request, and writes answers in the same protocol."""

    def __init__(self, request: Request) -> None:
        scope = SIGNATURE_SCOPE.search(request.headers.get("Authorization", ""))
        if not scope:
            raise ValueError("it is not signed")
        body = request.get_data()
        name = SERVICE_BY_SIGNING_NAME.get(scope["name"], scope["name"])
        if name == "elbv2" and request.values.get("Version") == CLASSIC_ELB_VERSION:
            name = "elb"

        service = service_model(name)
        self._protocol = determine_request_protocol(service, request)
        self._operation, labels = _route(service, request) if self._protocol.startswith("rest") else (_named(service, request), {})
        parameters = PROTOCOL_PARSERS[self._protocol](self._operation).parse(
            {
                "method": request.method,
                "values": request.args if self._protocol.startswith("rest") else request.values,
                "headers": request.headers,
                "body": body,
                "url_path": request.path,
                "url_params": labels,
            }
        )
        self.call = Call(name, self._operation.name, scope["region"], parameters)

    def response(self, result: Json | AwsError) -> Response:
        serialized = get_serializer_class(self.call.service, self._protocol)(self._operation).serialize(result)
        status = result.status if isinstance(result, AwsError) else serialized["status_code"]
        body = serialized["body"]
        return Response(status, dict(serialized["headers"]), body.encode() if isinstance(body, str) else body)

    def refusal(self, message: str) -> Response:
        code = {"ec2": "UnauthorizedOperation", "query": "AccessDenied", "rest-xml": "AccessDenied"}.get(self._protocol, "AccessDeniedException")
        return self.response(AwsError(code, message, 403))


def _named(service: ServiceModel, request: Request) -> OperationModel:
    target = request.headers.get("X-Amz-Target")
    return service.operation_model(target.split(".")[-1] if target else request.values["Action"])


def _route(service: ServiceModel, request: Request) -> tuple[OperationModel, dict[str, str]]:
    """Of the operations that fit the request, the one that demands the most of it."""
    host = BUCKET_HOST.match(request.host)
    path = f"/{host['bucket']}{request.raw_path}" if host else request.raw_path
    sent = {*request.args, *(name.lower() for name in request.headers.keys())}
    fitting = []
    for name in sorted(set(service.operation_names) - SHADOWS):
        operation = service.operation_model(name)
        match = re.fullmatch(_path_pattern(operation), path)
        if match and operation.http_trait.method == request.method and _demands(operation) <= sent:
            fitting.append((operation, {label: unquote(value) for label, value in match.groupdict().items()}))
    if not fitting:
        raise ValueError(f"no operation of {service.service_name} fits it")
    return max(fitting, key=lambda candidate: len(_demands(candidate[0])))


def _path_pattern(operation: OperationModel) -> str:
    greedy = re.sub(r"\{(\w+)\+\}", r"(?P<\1>.+)", operation.http_trait.path.rstrip("/"))
    return re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", greedy) + "/?"


def _demands(operation: OperationModel) -> set[str]:
    """The query arguments and headers without which a request is not this operation."""
    shape = operation.input_shape
    required = [shape.members[name].serialization for name in shape.required_members] if shape else []
    return {
        *operation.http_trait.query_args,
        *(member["name"] for member in required if member.get("location") == "querystring"),
        *(member["name"].lower() for member in required if member.get("location") == "header"),
    }
