"""Plays the sidecars of a CSI driver."""

from ..run import Run
from ..world import Json
from .rpc import Client

ADDRESS = "127.0.0.1:10000"
ENDPOINT_FLAG = f"--endpoint=tcp://{ADDRESS}"
CONTROLLER_SERVICE = "csi.v1.Controller"
CAPABILITY = {"mount": {}, "access_mode": {"mode": "SINGLE_NODE_WRITER"}}
GIB = 1 << 30


class Sidecar(Client):
    def __init__(self, run: Run) -> None:
        super().__init__(run, run.files("**/csi.proto")[:1], ADDRESS)

    def control(self, method: str, **request: object) -> Json:
        return self.call(f"{CONTROLLER_SERVICE}.{method}", **request)

    def create_volume(self, name: str, parameters: Json, **request: object) -> str:
        return self.control("CreateVolume", **claim(name, parameters), **request)["volume"]["volume_id"]


def claim(name: str, parameters: Json) -> Json:
    """The request that the provisioner makes for a claim, whose storage class has these parameters."""
    metadata = {"csi.storage.k8s.io/pvc/name": "data", "csi.storage.k8s.io/pvc/namespace": "default", "csi.storage.k8s.io/pv/name": name}
    return {"name": name, "capacity_range": {"required_bytes": 100 * GIB}, "volume_capabilities": [CAPABILITY], "parameters": {**metadata, **parameters}}
