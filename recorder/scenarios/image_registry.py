"""The S3 storage of OpenShift's image registry operator, under a driver.

A task has the `action` (create or remove), the cluster's `infrastructureID`, and the `bucket` and the `keyID` if the config has them.
"""

from ..run import Run
from ..world import CLUSTER, KEY_ARN, NEIGHBOUR

CONTROLLER = "cluster-image-registry-operator"
FIXTURE = "ImageRegistryUser"


def play(run: Run) -> None:
    s3 = run.aws("s3")

    def create_and_remove(**config: str) -> None:
        task = {"infrastructureID": CLUSTER, **config}
        run.check("the storage is created", run.drive({"action": "create", **task}))
        bucket = run.check("there is a bucket", s3.list_buckets()["Buckets"])[0]["Name"]
        s3.put_object(Bucket=bucket, Key="docker/registry/v2/blob", Body=b"layer")
        run.check("the bucket is removed", run.drive({"action": "remove", "bucket": bucket, **task}) and not s3.list_buckets()["Buckets"])

    run.use()
    with run.step("new-bucket"):
        create_and_remove()
    run.use("kms", ["kms"])
    with run.step("customer-key"):
        create_and_remove(keyID=KEY_ARN)
    with run.control("other-cluster", "s3:ListBucket"):
        s3.create_bucket(Bucket=f"{NEIGHBOUR}-image-registry", CreateBucketConfiguration={"LocationConstraint": s3.meta.region_name})
        run.drive({"action": "create", "infrastructureID": NEIGHBOUR, "bucket": f"{NEIGHBOUR}-image-registry"})
