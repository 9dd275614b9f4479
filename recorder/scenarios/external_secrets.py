"""The AWS provider of the External Secrets Operator, under a driver.

A task has the store's `service` and one of these, as the CRDs write it: `remoteRef`, `find` (which must find something), `push` (an item
of a PushSecret's data, with the secret's `value` beside it) or `delete` (the remote reference of such an item).
"""

from ..run import Run
from ..world import CLUSTER, KEY_ARN, Json, tag_list

CONTROLLER = "external-secrets"
FIXTURE = "ExternalSecretsRole"
SECRETS = "SecretsManager"
PARAMETERS = "ParameterStore"
TEAM = {"team": "a"}


def play(run: Run) -> None:
    secrets, ssm = run.aws("secretsmanager"), run.aws("ssm")
    secrets.create_secret(Name=f"{CLUSTER}/db", SecretString="a", Tags=tag_list(TEAM))
    ssm.put_parameter(Name=f"/{CLUSTER}/db", Value="a", Type="SecureString", Tags=tag_list(TEAM))
    run.use()

    def do(service: str, outcome: str, **task: object) -> None:
        run.check(outcome, run.drive({"service": service, **task}))

    for service, name, path in ((SECRETS, f"{CLUSTER}/db", f"{CLUSTER}/"), (PARAMETERS, f"/{CLUSTER}/db", f"/{CLUSTER}")):
        with run.step(f"read-{service}"):
            do(service, "the value is read", remoteRef={"key": name})
            do(service, "its tags are read", remoteRef={"key": name, "metadataPolicy": "Fetch"})
            do(service, "it is found by name", find={"path": path, "name": {"regexp": "db"}})
            do(service, "it is found by tag", find={"path": path, "tags": TEAM})

    run.use("push", ["push", "kms"])
    for service, name, under_key in (
        (SECRETS, f"{CLUSTER}/pushed", {"kmsKeyId": KEY_ARN}),
        (PARAMETERS, f"/{CLUSTER}/pushed", {"kmsKeyID": KEY_ARN, "secretType": "SecureString"}),
    ):
        with run.step(f"push-{service}"):
            do(service, "it is created", value="a", push=push(name, tags=TEAM, **under_key))
            do(service, "its value and tags are changed", value="b", push=push(name, tags={"cost": "b"}, **under_key))
            do(service, "it is read back", remoteRef={"key": name})
            do(service, "it is deleted", delete={"remoteKey": name})

    with run.control("other-clusters-secrets", "secretsmanager:GetSecretValue", "ssm:GetParameter"):
        secrets.create_secret(Name=f"{CLUSTER}-2/db", SecretString="a")
        run.drive({"service": SECRETS, "remoteRef": {"key": f"{CLUSTER}-2/db"}})
        run.drive({"service": PARAMETERS, "remoteRef": {"key": f"/{CLUSTER}-2/db"}})


def push(name: str, **spec: object) -> Json:
    metadata = {"apiVersion": "kubernetes.external-secrets.io/v1alpha1", "kind": "PushSecretMetadata", "spec": spec}
    return {"match": {"secretKey": "key", "remoteRef": {"remoteKey": name}}, "metadata": metadata}
