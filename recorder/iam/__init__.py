"""From a call to the IAM requests that AWS authorizes for it.

Written from AWS's action data. It shares nothing with src/preflight, which is tested against the recordings.
"""

from . import autoscaling, ec2, efs, elb, identity, launch, others, route53, s3, secrets  # noqa: F401 - each adds its rules
from .request import IamRequest
from .table import requests_of

__all__ = ["IamRequest", "requests_of"]
