"""Stands in for a controller: makes the calls that its input lists, and succeeds if all of them do."""

import json
import os
import socket
import sys
from functools import cache

import boto3
from botocore.config import Config
from botocore.exceptions import ClientError

task = json.load(sys.stdin)
print(json.dumps({"interfaces": [name for _, name in socket.if_nameindex()], "environment": dict(os.environ)}))
# Like version 1 of the Go SDK, it can ignore AWS_ENDPOINT_URL.
config = Config(ignore_configured_endpoint_urls=task.get("tunnel", False), retries={"total_max_attempts": 1})
client = cache(lambda service: boto3.client(service, os.environ["AWS_REGION"], config=config))

errors = []
for service, method, parameters in task["calls"]:
    try:
        getattr(client(service), method)(**parameters)
    except ClientError as error:
        errors.append(f"{service} {method}: {error.response['Error']['Code']}")
sys.exit("\n".join(errors) or None)
