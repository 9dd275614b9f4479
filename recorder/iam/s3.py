"""S3, where many operations are authorized under another name."""

from collections.abc import Iterator

from ..call import Call
from ..emulator import Account
from . import kms
from .request import Context, IamRequest
from .table import rule

ACTION_BY_OPERATION = {
    "CompleteMultipartUpload": "PutObject",
    "CreateMultipartUpload": "PutObject",
    "DeleteBucketLifecycle": "PutLifecycleConfiguration",
    "DeleteObjects": "DeleteObject",
    "GetBucketEncryption": "GetEncryptionConfiguration",
    "GetBucketLifecycleConfiguration": "GetLifecycleConfiguration",
    "GetPublicAccessBlock": "GetBucketPublicAccessBlock",
    "HeadBucket": "ListBucket",
    "HeadObject": "GetObject",
    "ListMultipartUploads": "ListBucketMultipartUploads",
    "ListObjects": "ListBucket",
    "ListObjectsV2": "ListBucket",
    "ListObjectVersions": "ListBucketVersions",
    "ListParts": "ListMultipartUploadParts",
    "PutBucketEncryption": "PutEncryptionConfiguration",
    "PutBucketLifecycleConfiguration": "PutLifecycleConfiguration",
    "PutPublicAccessBlock": "PutBucketPublicAccessBlock",
    "UploadPart": "PutObject",
}
ACTION_BY_PARAMETER = {
    ("CreateBucket", "ObjectOwnership"): "PutBucketOwnershipControls",
    ("CreateMultipartUpload", "Tagging"): "PutObjectTagging",
    ("PutObject", "ACL"): "PutObjectAcl",
    ("PutObject", "Tagging"): "PutObjectTagging",
}
KEY_OPERATIONS = {"PutObject": ["GenerateDataKey"], "CreateMultipartUpload": ["Decrypt", "GenerateDataKey"], "GetObject": ["Decrypt"]}


@rule("s3")
def use_bucket(call: Call, account: Account) -> Iterator[IamRequest]:
    parameters = call.parameters
    bucket = f"arn:aws:s3:::{parameters['Bucket']}"
    objects = parameters["Delete"]["Objects"] if "Delete" in parameters else [parameters]
    listing: Context = {f"s3:{name.lower()}": parameters[name] for name in ("Prefix", "Delimiter") if name in parameters}
    for resource in (f"{bucket}/{each['Key']}" if "Key" in each else bucket for each in objects):
        yield IamRequest(f"s3:{ACTION_BY_OPERATION.get(call.operation, call.operation)}", resource, listing)
        for (operation, parameter), action in ACTION_BY_PARAMETER.items():
            if operation == call.operation and parameters.get(parameter):
                yield IamRequest(f"s3:{action}", resource, implied=True)
        if call.operation in KEY_OPERATIONS:
            yield from kms.through("s3", _key(call, account), *KEY_OPERATIONS[call.operation], context={"kms:EncryptionContext:aws:s3:arn": resource})
    if parameters.get("CreateBucketConfiguration", {}).get("Tags"):
        yield IamRequest("s3:TagResource", bucket, implied=True)


def _key(call: Call, account: Account) -> str | None:
    source = call.parameters
    if call.operation == "GetObject":
        source = account.find("s3", "head_object", Bucket=source["Bucket"], Key=source["Key"]) or {}
    return source.get("SSEKMSKeyId")
