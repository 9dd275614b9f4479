"""The services of which controllers make only a call or two."""

import re
from collections.abc import Iterator

from ..call import Call
from ..emulator import Account
from ..world import arn
from .request import IamRequest
from .table import action_of, rule

PARTIQL = re.compile(r'(?P<verb>INSERT|UPDATE|DELETE)(?: INTO| FROM)? "(?P<table>[^"]+)"')


@rule("acm", "DescribeCertificate")
def read_certificate(call: Call, _: Account) -> Iterator[IamRequest]:
    yield IamRequest(action_of(call), call.parameters["CertificateArn"])


@rule("eks", "DescribeCluster")
def read_cluster(call: Call, _: Account) -> Iterator[IamRequest]:
    yield IamRequest(action_of(call), arn("eks", f"cluster/{call.parameters['name']}"))


@rule("sqs", "DeleteMessage", "GetQueueAttributes", "GetQueueUrl", "ReceiveMessage")
def use_queue(call: Call, _: Account) -> Iterator[IamRequest]:
    name = call.parameters.get("QueueName") or call.parameters["QueueUrl"].split("/")[-1]
    yield IamRequest(action_of(call), arn("sqs", name))


@rule("dynamodb", "DescribeTable", "Scan")
def read_table(call: Call, _: Account) -> Iterator[IamRequest]:
    yield IamRequest(action_of(call), arn("dynamodb", f"table/{call.parameters['TableName']}"))


@rule("dynamodb", "BatchExecuteStatement")
def change_items(call: Call, _: Account) -> Iterator[IamRequest]:
    for each in call.parameters["Statements"]:
        statement = PARTIQL.match(each["Statement"])
        if not statement:
            raise LookupError(f"recorder/iam cannot read the statement {each['Statement']}")
        yield IamRequest(f"dynamodb:PartiQL{statement['verb'].title()}", arn("dynamodb", f"table/{statement['table']}"))
