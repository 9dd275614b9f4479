"""Starts a real Kubernetes API server, with no scheduler and no controllers."""

import json
import os
from base64 import b64encode
from pathlib import Path

from ..errors import UsageError
from ..run import Run
from ..world import PROJECT

PORT = 6443
URL = f"https://127.0.0.1:{PORT}"
TOKEN = "recorder"
ETCD = "http://127.0.0.1:2379"
SERVICE_ACCOUNT = Path("/run/secrets/kubernetes.io/serviceaccount")


def start(run: Run) -> None:
    tools = Path(os.environ.get("CLUSTER_TOOLS", PROJECT / ".tools")).resolve() / "kubernetes/bin"
    if not (tools / "kube-apiserver").is_file():
        raise UsageError(f"This scenario needs an API server, and {tools} has none. Run scripts/install-cluster-tools.sh.")
    certificate, key = run.certificates.certificate, run.certificates.key
    (run.folder / "tokens.csv").write_text(f"{TOKEN},admin,admin,system:masters\n")
    run.processes.start("etcd", [tools / "etcd", "--unsafe-no-fsync", f"--listen-client-urls={ETCD}", f"--advertise-client-urls={ETCD}"])
    run.processes.start(
        "kube-apiserver",
        [
            tools / "kube-apiserver",
            f"--etcd-servers={ETCD}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={PORT}",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=172.20.0.0/16",
            f"--tls-cert-file={certificate}",
            f"--tls-private-key-file={key}",
            "--token-auth-file=tokens.csv",
            f"--service-account-issuer={URL}",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
        ],
    )
    _admit_controller(run)


def authority_data(run: Run) -> str:
    return b64encode(run.certificates.authority.read_bytes()).decode()


def _admit_controller(run: Run) -> None:
    """Some controllers read a kubeconfig, and some only what a pod is given."""
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "recorder",
        "contexts": [{"name": "recorder", "context": {"cluster": "recorder", "user": "recorder"}}],
        "clusters": [{"name": "recorder", "cluster": {"server": URL, "certificate-authority-data": authority_data(run)}}],
        "users": [{"name": "recorder", "user": {"token": TOKEN}}],
    }
    (run.folder / "kubeconfig").write_text(json.dumps(kubeconfig))
    SERVICE_ACCOUNT.mkdir(parents=True)
    (SERVICE_ACCOUNT / "token").write_text(TOKEN)
    (SERVICE_ACCOUNT / "namespace").write_text("kube-system")
    (SERVICE_ACCOUNT / "ca.crt").write_bytes(run.certificates.authority.read_bytes())
    run.processes.environment.update(KUBECONFIG="kubeconfig", KUBERNETES_SERVICE_HOST="127.0.0.1", KUBERNETES_SERVICE_PORT=str(PORT))
