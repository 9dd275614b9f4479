"""Kubernetes objects. The scenario plays whoever else would write them: users, the scheduler and the kubelet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import requests
import yaml

from ..errors import RunFailed
from ..run import Run
from ..world import REGION, Json, Tags
from . import api_server

NODE_CAPACITY = {"cpu": "2", "memory": "7Gi", "pods": "29", "ephemeral-storage": "17Gi"}


class Kubernetes:
    def __init__(self, run: Run) -> None:
        self.run = run
        api_server.start(run)
        run.until("the API server is ready", self._ready)

    def send(self, method: str, path: str, body: Json | None = None) -> Json | None:
        """None if there is no such object."""
        response = self._request(method, path, body)
        if response.status_code == 404 and method == "GET":
            return None
        if not response.ok:
            raise RunFailed(f"The API server refused {method} {path}: {response.text}")
        return response.json()

    def create(self, api_version: str, kind: str, metadata: Json, **members: object) -> "Object":
        path = collection(api_version, kind, metadata.get("namespace"))
        self.send("POST", path, {"apiVersion": api_version, "kind": kind, "metadata": metadata, **members})
        return Object(self, f"{path}/{metadata['name']}")

    def all(self, api_version: str, kind: str, selector: str) -> list["Object"]:
        path = collection(api_version, kind)
        listed = self.send("GET", f"{path}?labelSelector={selector}") or {"items": []}
        return [Object(self, f"{path}/{item['metadata']['name']}") for item in listed["items"]]

    def install_definitions(self, files: Iterable[Path]) -> None:
        """Only each CRD's stored version, because the others need a conversion webhook."""
        definitions = []
        for each in (each for each in read_manifests(files) if each["kind"] == "CustomResourceDefinition"):
            stored = [version for version in each["spec"]["versions"] if version["storage"]]
            spec = {**each["spec"], "versions": stored, "conversion": None}
            definitions.append(self.create(each["apiVersion"], each["kind"], each["metadata"], spec=spec))
        self.run.until("the CRDs are served", lambda: all(each.has_condition("Established") for each in definitions))

    def add_node(self, instance: Json, labels: Tags | None = None, taints: Sequence[Json] = ()) -> "Object":
        zone, now = instance["Placement"]["AvailabilityZone"], datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        status = {
            "capacity": NODE_CAPACITY,
            "allocatable": NODE_CAPACITY,
            "addresses": [{"type": "InternalIP", "address": instance["PrivateIpAddress"]}],
            "conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady", "lastHeartbeatTime": now, "lastTransitionTime": now}],
        }
        name = instance["PrivateDnsName"]
        metadata = {"name": name, "labels": {"kubernetes.io/hostname": name, "topology.kubernetes.io/region": REGION, **(labels or {})}}
        return self.create("v1", "Node", metadata, spec={"providerID": f"aws:///{zone}/{instance['InstanceId']}", "taints": taints}, status=status)

    def _ready(self) -> bool:
        try:
            return self._request("GET", "/readyz").ok
        except requests.ConnectionError:
            return False

    def _request(self, method: str, path: str, body: Json | None = None) -> requests.Response:
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {api_server.TOKEN}", "Content-Type": content_type}
        return requests.request(method, api_server.URL + path, json=body, headers=headers, verify=str(self.run.certificates.authority), timeout=120)


@dataclass(frozen=True)
class Object:
    kubernetes: Kubernetes
    path: str

    def __str__(self) -> str:
        return "/".join(self.path.split("/")[-2:])

    def read(self) -> Json:
        """Empty once it is gone."""
        return self.kubernetes.send("GET", self.path) or {}

    def has_condition(self, name: str) -> bool:
        return any(each["type"] == name and each["status"] == "True" for each in self.read()["status"]["conditions"] or [])

    def patch(self, **members: object) -> None:
        self.kubernetes.send("PATCH", self.path, members)

    def patch_status(self, **status: object) -> None:
        self.kubernetes.send("PATCH", f"{self.path}/status", {"status": status})

    def start_deleting(self) -> None:
        self.kubernetes.send("DELETE", self.path)

    def delete(self) -> None:
        """Waits for the controller to remove its finalizer."""
        self.start_deleting()
        self.kubernetes.run.until(f"{self} is deleted", lambda: not self.read())


def collection(api_version: str, kind: str, namespace: str | None = None) -> str:
    root = "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
    plural = kind.lower() + ("es" if kind.endswith("s") else "s")
    return f"{root}/namespaces/{namespace}/{plural}" if namespace else f"{root}/{plural}"


def read_manifests(files: Iterable[Path]) -> list[Json]:
    return [document for file in files for document in yaml.load_all(file.read_text(), yaml.CSafeLoader) if document]
