"""Confines a run: new namespaces whose only network is loopback, and an environment without the user's credentials."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

from .errors import UsageError
from .world import ACCOUNT, PROJECT, REGION

PROXY_PORT = 5000
PROXY_URL = f"http://127.0.0.1:{PROXY_PORT}"
OUTER_NETWORK = "RECORDER_OUTER_NETWORK"
DUMMY_KEYS = {"AWS_ACCESS_KEY_ID": "AKIADUMMYDUMMYDUMMY0", "AWS_SECRET_ACCESS_KEY": "dummy"}

# With a process namespace, whatever the controller starts ends with the run.
UNSHARE = ["unshare", "--map-root-user", "--net", "--mount", "--pid", "--mount-proc", "--fork", "--kill-child"]
SET_INTERFACE_FLAGS = 0x8914
INTERFACE_UP = 0x1


def entered() -> bool:
    return OUTER_NETWORK in os.environ


def rerun_inside(arguments: list[str]) -> int:
    """Runs this program again in the sandbox, and returns its exit code."""
    if not shutil.which(UNSHARE[0]) or subprocess.run([*UNSHARE, "true"], check=False).returncode != 0:
        raise UsageError("Cannot create a network namespace. Use Linux with unshare, as root or with user namespaces enabled.")
    environment = {
        OUTER_NETWORK: _network(),
        "PATH": os.environ["PATH"],
        "PYTHONPATH": str(PROJECT),
        "PYTHONUNBUFFERED": "1",
        "MOTO_ACCOUNT_ID": ACCOUNT,
        "AWS_EC2_METADATA_DISABLED": "true",
        **DUMMY_KEYS,
        **{name: os.environ[name] for name in ["CLUSTER_TOOLS", "TMPDIR"] if name in os.environ},
    }
    return subprocess.run([*UNSHARE, sys.executable, "-m", __package__, *arguments], env=environment, check=False).returncode


def require_isolation() -> None:
    interfaces = [name for _, name in socket.if_nameindex()]
    # The recorder is the first process of the namespaces that it made.
    if os.getpid() != 1 or os.environ.get(OUTER_NETWORK, _network()) == _network() or interfaces != ["lo"]:
        raise UsageError(f"Refusing to run outside a new network namespace with loopback alone. The interfaces are {', '.join(interfaces)}.")


def furnish() -> None:
    require_isolation()
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", INTERFACE_UP))
    # A network namespace does not hide the machine's Unix sockets.
    replace_with_empty(Path("/run"))


def replace_with_empty(folder: Path) -> None:
    """Gives the run its own empty folder at a fixed path. The machine's folder is not changed."""
    require_isolation()
    subprocess.run(["mount", "--no-mtab", "--types", "tmpfs", "tmpfs", folder], check=True)


def controller_environment(home: Path, authority: Path) -> dict[str, str]:
    return {
        **DUMMY_KEYS,
        "PATH": f"{home}:{os.defpath}",
        "HOME": str(home),
        "TMPDIR": "/run",
        "AWS_REGION": REGION,
        "AWS_ENDPOINT_URL": PROXY_URL,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_EC2_METADATA_SERVICE_ENDPOINT": PROXY_URL,
        # Version 1 of the Go SDK ignores AWS_ENDPOINT_URL. It asks for a tunnel to AWS, which ends in the proxy.
        "HTTPS_PROXY": PROXY_URL,
        "HTTP_PROXY": PROXY_URL,
        "NO_PROXY": "127.0.0.1",
        "AWS_CA_BUNDLE": str(authority),
    }


def _network() -> str:
    return os.readlink("/proc/self/ns/net")
