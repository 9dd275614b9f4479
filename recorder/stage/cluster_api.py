"""Plays Cluster API's core controllers, which own each AWS object and tell it when to go on."""

import socket

from ..run import Run
from ..world import CLUSTER, REGION, Json, Tags
from .api_server import authority_data
from .kubernetes import Kubernetes, Object, read_manifests
from .network import CONTROL_PLANE_ROLE, NODE_ROLE, amazon_image

CORE = "cluster.x-k8s.io/v1beta2"
INFRASTRUCTURE = "infrastructure.cluster.x-k8s.io"
WEBHOOK_PORT = 9443
UNUSED_DEFINITIONS = ("rosa", "fargate", "clusterclass", "healthcheck", "drain")


def install(run: Run) -> Kubernetes:
    kubernetes = Kubernetes(run)
    definitions = [*run.files("config/crd/bases/cluster.x-k8s.io_*.yaml"), *run.files(f"config/crd/bases/{INFRASTRUCTURE}_aws*.yaml")]
    kubernetes.install_definitions(file for file in definitions if not any(word in file.name for word in UNUSED_DEFINITIONS))
    # The provider's defaults come from its webhooks. Cluster API's own source has a file of the same name.
    for each in read_manifests(file for file in run.files("config/webhook/manifests.yaml") if "awsclusters" in file.read_text()):
        for hook in each["webhooks"]:
            url = f"https://127.0.0.1:{WEBHOOK_PORT}{hook['clientConfig']['service']['path']}"
            hook.update(clientConfig={"url": url, "caBundle": authority_data(run)}, timeoutSeconds=30)
        kubernetes.create(each["apiVersion"], each["kind"], each["metadata"], webhooks=each["webhooks"])
    return kubernetes


def start_provider(run: Run) -> None:
    addresses = ["--health-addr=127.0.0.1:9440", "--diagnostics-address=127.0.0.1:8443", "--insecure-diagnostics"]
    run.start(f"--webhook-cert-dir={run.folder}", f"--webhook-port={WEBHOOK_PORT}", "--feature-gates=EKS=false", *addresses)
    run.until("its webhooks listen", _webhooks_listen)


class Cluster:
    def __init__(self, kubernetes: Kubernetes, namespace: str, name: str = CLUSTER, **spec: object) -> None:
        self._kubernetes, self._run, self._namespace, self._name = kubernetes, kubernetes.run, namespace, name
        kubernetes.create("v1", "Namespace", {"name": namespace})
        kubernetes.create("v1", "Secret", {"name": "bootstrap", "namespace": namespace}, stringData={"value": "#cloud-config"})
        self._core, self.aws = self._pair("Cluster", name, {}, {"region": REGION, "sshKeyName": "", **spec}, {})

    def await_ready(self) -> None:
        self._run.until(f"{self.aws} is ready", lambda: self.aws.read()["status"]["ready"])
        self._core.patch_status(initialization={"infrastructureProvisioned": True})

    def add_machine(self, name: str, control_plane: bool = False, **spec: object) -> Object:
        """Returns once the machine has joined, and its bootstrap data is deleted."""
        core = {"clusterName": self._name, "version": "v1.33.0", "bootstrap": {"dataSecretName": "bootstrap"}}
        profile, labels = (CONTROL_PLANE_ROLE, {"cluster.x-k8s.io/control-plane": ""}) if control_plane else (NODE_ROLE, {})
        instance = {"instanceType": "m5.large", "ami": {"id": amazon_image(self._run)}, "iamInstanceProfile": profile, **spec}
        owner, machine = self._pair("Machine", name, core, instance, labels)
        self._run.until(f"{machine} is ready", lambda: machine.read()["status"]["ready"])
        owner.patch_status(nodeRef={"name": name})
        self._run.until("its bootstrap secret is deleted", lambda: not machine.read()["spec"]["cloudInit"].get("secretPrefix"))
        return machine

    def _pair(self, kind: str, name: str, core: Json, aws: Json, labels: Tags) -> tuple[Object, Object]:
        metadata = {"name": name, "namespace": self._namespace, "labels": {"cluster.x-k8s.io/cluster-name": self._name, **labels}}
        reference = {"apiGroup": INFRASTRUCTURE, "kind": f"AWS{kind}", "name": name}
        owner = self._kubernetes.create(CORE, kind, metadata, spec={**core, "infrastructureRef": reference})
        owners = [{"apiVersion": CORE, "kind": kind, "name": name, "uid": owner.read()["metadata"]["uid"]}]
        return owner, self._kubernetes.create(f"{INFRASTRUCTURE}/v1beta2", f"AWS{kind}", {**metadata, "ownerReferences": owners}, spec=aws)


def _webhooks_listen() -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", WEBHOOK_PORT)) == 0
