"""What EventBridge puts on a queue."""

import json
from uuid import uuid4

from ..run import Run
from ..world import ACCOUNT, CLUSTER, REGION, Json


class Queue:
    def __init__(self, run: Run) -> None:
        self._run, self._sqs = run, run.aws("sqs")
        self.url: str = self._sqs.create_queue(QueueName=CLUSTER)["QueueUrl"]

    def send(self, source: str, detail_type: str, detail: Json) -> None:
        envelope = {"version": "0", "id": str(uuid4()), "account": ACCOUNT, "region": REGION, "time": "2026-01-01T00:00:00Z", "resources": []}
        self._sqs.send_message(QueueUrl=self.url, MessageBody=json.dumps({**envelope, "source": source, "detail-type": detail_type, "detail": detail}))

    def interrupt(self, instance_id: str) -> None:
        self.send("aws.ec2", "EC2 Spot Instance Interruption Warning", {"instance-id": instance_id, "instance-action": "terminate"})

    def await_empty(self) -> None:
        names = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
        self._run.until(
            "the event is deleted", lambda: set(self._sqs.get_queue_attributes(QueueUrl=self.url, AttributeNames=names)["Attributes"].values()) == {"0"}
        )
