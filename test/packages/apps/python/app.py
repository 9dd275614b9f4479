from aws_cdk import App, Stack, Validations
from aws_cdk import aws_iam as iam
from cdk_k8s_least_privilege import (
    AccessKeyOptions,
    ControllerManagerRole,
    Identity,
    ImageRegistryUser,
    KarpenterIrsaRole,
    LeastPrivilegeChecks,
    MachineApiRole,
    Permission,
    TfsecChecks,
    WorkerInstanceRole,
    WorkloadRole,
)
from cdk_nag import AwsSolutionsChecks

app = App(analytics_reporting=False)
Validations.of(app).add_plugins(TfsecChecks(app), LeastPrivilegeChecks(app), AwsSolutionsChecks(app))
stack = Stack(app, "Iam")

provider = iam.OidcProviderNative(stack, "Provider", url="https://oidc.example.com")
worker = WorkerInstanceRole(stack, "Worker")
control_plane = ControllerManagerRole(stack, "ControlPlane", cluster_name="prod-x7k2p")
ImageRegistryUser(stack, "Registry", infrastructure_id="prod-x7k2p", access_key=AccessKeyOptions(serial=1))
MachineApiRole(
    stack,
    "MachineApi",
    infrastructure_id="prod-x7k2p",
    identity=Identity.irsa(provider),
    node_roles=[worker.role, control_plane.role],
)
KarpenterIrsaRole(stack, "Karpenter", cluster_name="prod", version="1.14.1", oidc_provider=provider, node_roles=[worker.role])
WorkloadRole(
    stack,
    "Reaper",
    identity=Identity.irsa(provider),
    namespace="ops",
    service_account_names=["reaper"],
    permissions=[
        Permission.read_in_region(actions=["ec2:DescribeVolumes"], reason="Find volumes."),
        Permission.statement(
            actions=["sns:Publish"],
            resources=["arn:aws:sns:us-west-2:111122223333:alerts"],
            conditions={"Bool": {"aws:SecureTransport": ["true"]}},
            reason="Report them.",
        ),
    ],
)

app.synth()
