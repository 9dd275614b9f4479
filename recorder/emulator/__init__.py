"""moto on loopback, corrected where it differs from AWS in a way that stops a controller or changes a verdict."""

from . import ec2, elb, others  # noqa: F401 - each adds its corrections
from .account import Account
from .server import Emulator

__all__ = ["Account", "Emulator"]
