"""The emulated account as its administrator sees it. Nothing done through this is judged or recorded."""

import threading
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import ClientError
from moto.ec2 import ec2_backends

from ..world import ACCOUNT, REGION, Json

MOTO_PORT = 5001
NO_SUCH_TEMPLATE = "lt-00000000000000000"
NOT_FOUND = ("NotFound", "NoSuch", "404")


class Account:
    def __init__(self) -> None:
        self._clients: dict[str, Any] = {}
        self._lock = threading.Lock()

    def client(self, service: str) -> Any:
        with self._lock:
            if service not in self._clients:
                config = Config(retries={"total_max_attempts": 1}, parameter_validation=False, read_timeout=300)
                self._clients[service] = boto3.client(service, REGION, endpoint_url=f"http://127.0.0.1:{MOTO_PORT}", config=config)
            return self._clients[service]

    def find(self, service: str, method: str, **parameters: object) -> Json | None:
        """The answer, or None if the resource does not exist."""
        try:
            return getattr(self.client(service), method)(**parameters)
        except ClientError as error:
            if any(word in error.response["Error"]["Code"] for word in NOT_FOUND):
                return None
            raise

    def launch_template(self, template_id: str) -> Json | None:
        """The data of its latest version, from inside moto, whose API drops fields that a launch is judged on."""
        template = ec2_backends[ACCOUNT][REGION].launch_templates.get(template_id)
        return template.latest_version().data if template else None

    def launch_template_id(self, reference: Json) -> str:
        if "LaunchTemplateId" in reference:
            return reference["LaunchTemplateId"]
        found = self.find("ec2", "describe_launch_templates", LaunchTemplateNames=[reference["LaunchTemplateName"]])
        return found["LaunchTemplates"][0]["LaunchTemplateId"] if found else NO_SUCH_TEMPLATE
