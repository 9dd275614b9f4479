"""Secrets Manager and Parameter Store."""

from collections.abc import Iterator
from dataclasses import replace

from ..call import Call
from ..emulator import Account
from ..world import ACCOUNT, arn, tag_map
from . import kms
from .request import Context, IamRequest, request_tags, resource_tags
from .table import action_of, rule

# AWS ends a secret's ARN with six random characters.
SECRET_SUFFIX = "AbCdEf"
SECRET_KEY_OPERATIONS = {"CreateSecret": ["Decrypt", "GenerateDataKey"], "GetSecretValue": ["Decrypt"], "PutSecretValue": ["GenerateDataKey"]}


@rule("secretsmanager")
def use_secret(call: Call, account: Account) -> Iterator[IamRequest]:
    creates = call.operation == "CreateSecret"
    name = call.parameters["Name" if creates else "SecretId"]
    secret = account.find("secretsmanager", "describe_secret", SecretId=name) or {}
    resource = secret.get("ARN") or (name if name.startswith("arn:") else arn(call.service, f"secret:{name}-{SECRET_SUFFIX}"))
    sent = request_tags(tag_map(call.parameters.get("Tags")))
    yield IamRequest(action_of(call), resource, {**sent, **resource_tags(tag_map(secret.get("Tags")))}, missing=not secret and not creates)
    if creates and sent:
        yield IamRequest("secretsmanager:TagResource", resource, sent, implied=True)
    key = call.parameters.get("KmsKeyId") or secret.get("KmsKeyId")
    yield from kms.through(call.service, key, *SECRET_KEY_OPERATIONS.get(call.operation, []), context={"kms:EncryptionContext:SecretARN": resource})


@rule("secretsmanager", "BatchGetSecretValue")
def read_secrets(call: Call, account: Account) -> Iterator[IamRequest]:
    """AWS leaves a refused secret out of the answer. Here the whole call is refused, so that the scenario notices."""
    yield IamRequest(action_of(call), "*")
    if "Filters" in call.parameters:
        yield IamRequest("secretsmanager:ListSecrets", "*", implied=True)
    for secret in account.client(call.service).batch_get_secret_value(**call.parameters)["SecretValues"]:
        read = replace(call, operation="GetSecretValue", parameters={"SecretId": secret["ARN"]})
        yield from (replace(request, implied=True) for request in use_secret(read, account))


@rule("ssm", "AddTagsToResource", "DeleteParameter", "GetParameter", "GetParametersByPath", "ListTagsForResource", "PutParameter", "RemoveTagsFromResource")
def use_parameter(call: Call, account: Account) -> Iterator[IamRequest]:
    name = next(call.parameters[each] for each in ("Name", "Path", "ResourceId") if each in call.parameters)
    owner = "" if name.startswith("/aws/service/") else ACCOUNT
    resource = name if name.startswith("arn:") else arn("ssm", f"parameter/{name.removeprefix('/')}", account=owner)
    sent = request_tags(tag_map(call.parameters.get("Tags")))
    yield IamRequest(action_of(call), resource, sent)
    if call.operation == "PutParameter" and sent:
        yield IamRequest("ssm:AddTagsToResource", resource, sent, implied=True)

    context: Context = {"kms:EncryptionContext:PARAMETER_ARN": resource}
    if call.operation == "PutParameter":
        yield from kms.through("ssm", call.parameters.get("KeyId"), "Encrypt", context=context)
    elif call.operation == "GetParameter" and call.parameters.get("WithDecryption"):
        for each in account.client("ssm").describe_parameters(Filters=[{"Key": "Name", "Values": [name]}])["Parameters"]:
            yield from kms.through("ssm", each.get("KeyId"), "Decrypt", context=context)
