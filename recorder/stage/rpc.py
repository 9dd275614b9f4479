"""A gRPC client made from a release's .proto files."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory
from grpc_tools import protoc

from ..errors import RunFailed, UsageError
from ..run import PATIENCE_SECONDS, Run
from ..world import Json


class Client:
    def __init__(self, run: Run, protos: Sequence[Path], address: str) -> None:
        self._run = run
        self._channel = grpc.insecure_channel(address, options=[("grpc.max_reconnect_backoff_ms", 1000)])
        self._pool = descriptor_pool.DescriptorPool()
        compiled = run.folder / "protos.bin"
        includes = [f"-I{protos[0].parent}", f"-I{files('grpc_tools') / '_proto'}"]
        if protoc.main(["protoc", *includes, "--include_imports", f"--descriptor_set_out={compiled}", *map(str, protos)]) != 0:
            raise UsageError(f"Cannot compile {protos[0]}.")
        for file in descriptor_pb2.FileDescriptorSet.FromString(compiled.read_bytes()).file:
            self._pool.Add(file)

    def call(self, method: str, repeat: int = 1, /, **request: object) -> Json:
        """`method` is a full name, such as csi.v1.Controller.CreateVolume. Its success is an outcome. A stream may `repeat` the request."""
        try:
            response = self._send(method, [request] * repeat)
        except grpc.RpcError as error:
            raise RunFailed(f"{method} failed: {error.details()}") from error
        self._run.check(f"{method} succeeds", True)
        return response

    def attempt(self, method: str, **request: object) -> None:
        """For a control."""
        try:
            self._send(method, [request])
        except grpc.RpcError as error:
            print(f"  {method} fails with {error.code().name}")

    def _send(self, method: str, requests: list[Json]) -> Json:
        descriptor = self._pool.FindMethodByName(method)
        request_type, response_type = map(message_factory.GetMessageClass, (descriptor.input_type, descriptor.output_type))
        # On the wire a single message is a stream of one.
        stream = self._channel.stream_stream(
            f"/{descriptor.containing_service.full_name}/{descriptor.name}", request_type.SerializeToString, response_type.FromString
        )
        messages = [json_format.ParseDict(request, request_type()) for request in requests]
        responses = list(stream(iter(messages), timeout=PATIENCE_SECONDS, wait_for_ready=True))
        return json_format.MessageToDict(responses[0], preserving_proto_field_name=True)
