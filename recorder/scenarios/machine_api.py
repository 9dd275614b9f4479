"""OpenShift's machine controller for AWS. Give the source of openshift/api as --source."""

from ..run import Run
from ..sandbox import DUMMY_KEYS
from ..stage.kubernetes import Kubernetes, Object
from ..stage.network import CONTROL_PLANE_ROLE, NODE_ROLE, Network, add_node_roles, is_terminated
from ..world import CLUSTER, KEY_ARN, REGION, ZONE, owned_by, tag_list

CONTROLLER = "machine-api-provider-aws"
FIXTURE = "MachineApiRole"
NAMESPACE = "openshift-machine-api"
DEFINITIONS = ["infrastructures", "machines", "machinesets"]


def play(run: Run) -> None:
    kubernetes, network = install(run), Network(run, owned_by(CLUSTER))
    add_node_roles(run)
    run.use()

    def provision_and_delete(name: str, **provider: object) -> None:
        machine = add_machine(kubernetes, network, name, **provider)
        run.until(f"{machine} is provisioned", lambda: machine.read()["status"]["phase"] == "Provisioned")
        instance_id = machine.read()["spec"]["providerID"].split("/")[-1]
        machine.delete()
        run.check("its instance is terminated", is_terminated(run, instance_id))

    with run.step("worker"):
        run.start(f"--namespace={NAMESPACE}", "--metrics-bind-address=127.0.0.1:8081", "--health-addr=127.0.0.1:9440")
        provision_and_delete("worker")
    with run.step("control-plane"):
        balancers = [{"name": add_load_balancer(run, network), "type": "network"}]
        provision_and_delete("api", iamInstanceProfile={"id": CONTROL_PLANE_ROLE}, loadBalancers=balancers)
        run.until_called("RegisterTargets", "DeregisterTargets")
    run.use("features", ["kms", "spot"])
    with run.step("spot-with-a-key"):
        provision_and_delete("spot", spotMarketOptions={}, blockDevices=[{"ebs": {"volumeSize": 120, "encrypted": True, "kmsKey": {"arn": KEY_ARN}}}])
    with run.control("other-role", "iam:PassRole"):
        add_node_roles(run, ["Admin"])
        add_machine(kubernetes, network, "admin", iamInstanceProfile={"id": "Admin"})


def install(run: Run) -> Kubernetes:
    kubernetes = Kubernetes(run)
    kubernetes.install_definitions(run.files(f"*/v1*/zz_generated.crd-manifests/*_{name}-Default.crd.yaml")[0] for name in DEFINITIONS)
    for name in (NAMESPACE, "openshift-config-managed"):
        kubernetes.create("v1", "Namespace", {"name": name})
    infrastructure = kubernetes.create("config.openshift.io/v1", "Infrastructure", {"name": "cluster"}, spec={})
    infrastructure.patch_status(infrastructureName=CLUSTER, platformStatus={"type": "AWS", "aws": {"region": REGION}})
    keys = {name.lower(): value for name, value in DUMMY_KEYS.items()}
    kubernetes.create("v1", "Secret", {"name": "secrets", "namespace": NAMESPACE}, stringData={**keys, "userData": "{}"})
    return kubernetes


def add_machine(kubernetes: Kubernetes, network: Network, name: str, **provider: object) -> Object:
    config = {
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "AWSMachineProviderConfig",
        "ami": {"id": network.image},
        "instanceType": "m5.large",
        "credentialsSecret": {"name": "secrets"},
        "userDataSecret": {"name": "secrets"},
        "iamInstanceProfile": {"id": NODE_ROLE},
        "placement": {"region": REGION, "availabilityZone": ZONE},
        "securityGroups": [{"id": network.group}],
        "subnet": {"id": network.private[0]},
        **provider,
    }
    metadata = {"name": name, "namespace": NAMESPACE, "labels": {"machine.openshift.io/cluster-api-cluster": CLUSTER}}
    return kubernetes.create("machine.openshift.io/v1beta1", "Machine", metadata, spec={"providerSpec": {"value": config}})


def add_load_balancer(run: Run, network: Network) -> str:
    elbv2, name, tags = run.aws("elbv2"), f"{CLUSTER}-int", tag_list(owned_by(CLUSTER))
    [balancer] = elbv2.create_load_balancer(Name=name, Type="network", Subnets=network.private, Tags=tags)["LoadBalancers"]
    [group] = elbv2.create_target_group(Name=name, Protocol="TCP", Port=6443, VpcId=network.vpc, TargetType="ip", Tags=tags)["TargetGroups"]
    forward = [{"Type": "forward", "TargetGroupArn": group["TargetGroupArn"]}]
    elbv2.create_listener(LoadBalancerArn=balancer["LoadBalancerArn"], Protocol="TCP", Port=6443, DefaultActions=forward)
    return name
