"""The AWS Load Balancer Controller, without its admission webhooks. Give its source as --source."""

from ..run import Run, imported
from ..stage.kubernetes import Kubernetes, Object
from ..stage.load_balancers import add_service, await_address, delete_all, ports
from ..stage.network import Network
from ..world import CLUSTER, NEIGHBOUR, REGION, Json, owned_by, tag_list

CONTROLLER = "aws-load-balancer-controller"
FIXTURE = "LoadBalancerControllerRole"
NETWORKING = "networking.k8s.io/v1"


def play(run: Run) -> None:
    kubernetes, network = Kubernetes(run), Network(run, owned_by(CLUSTER))
    kubernetes.install_definitions(run.files("helm/aws-load-balancer-controller/crds/crds.yaml"))
    kubernetes.create(NETWORKING, "IngressClass", {"name": "alb"}, spec={"controller": "ingress.k8s.aws/alb"})
    kubernetes.add_node(network.add_instance())
    add_service(kubernetes, "web", {"type": "NodePort"})
    vpc = imported("vpc", network.vpc)
    run.use(vpc=vpc)

    with run.step("alb"):
        start(run, network)
        shop = await_address(add_ingress(kubernetes, "shop", scheme="internet-facing", tags="team=a,old=x"))
        run.until_called("RegisterTargets", "AuthorizeSecurityGroupIngress")
    with run.step("alb-change"):
        shop.patch(metadata={"annotations": annotations(tags="team=b", healthcheck_path="/health")}, spec={"rules": rules("/a", "/b")})
        run.until_called("AddTags", "RemoveTags", "ModifyTargetGroup", "CreateRule")
    with run.step("nlb"):
        nlb = await_address(add_service(kubernetes, "nlb", {"loadBalancerClass": "service.k8s.aws/nlb"}, nlb_target_type="instance"))
        nlb.patch(spec={"ports": ports(443)})
        run.until_called("RegisterTargets", "DeleteListener")
    with run.step("waf-and-shield-off"):
        bare = await_address(add_ingress(kubernetes, "bare", wafv2_acl_arn="none", waf_acl_id="none", shield_advanced_protection="false"))
        run.until_called("GetWebACLForResource")
    with run.step("delete"):
        delete_all(run, shop, nlb, bare)

    run.use("protection", vpc=vpc, shield=True, webAclNamePrefixes=["shop-"])
    with run.step("waf-and-shield-on"):
        safe = await_address(add_ingress(kubernetes, "safe", wafv2_acl_arn=add_web_acl(run, "shop-front"), shield_advanced_protection="true"))
        run.until_called("AssociateWebACL", "CreateProtection")
        safe.patch(metadata={"annotations": annotations(wafv2_acl_arn="none", shield_advanced_protection="false")})
        run.until_called("DisassociateWebACL", "DeleteProtection")
        delete_all(run, safe)

    with run.control("other-clusters-target-group", "elasticloadbalancing:RegisterTargets"):
        tags = tag_list({"elbv2.k8s.aws/cluster": NEIGHBOUR})
        [group] = run.aws("elbv2").create_target_group(Name=NEIGHBOUR, Protocol="HTTP", Port=80, VpcId=network.vpc, Tags=tags)["TargetGroups"]
        spec = {"targetGroupARN": group["TargetGroupArn"], "targetType": "instance", "serviceRef": {"name": "web", "port": 80}}
        kubernetes.create("elbv2.k8s.aws/v1beta1", "TargetGroupBinding", {"name": NEIGHBOUR, "namespace": "default"}, spec=spec)


def start(run: Run, network: Network) -> None:
    place = [f"--cluster-name={CLUSTER}", f"--aws-region={REGION}", f"--aws-vpc-id={network.vpc}"]
    servers = ["--metrics-bind-addr=127.0.0.1:8080", "--health-probe-bind-addr=127.0.0.1:8081", f"--webhook-cert-dir={run.folder}"]
    run.start(*place, *servers, "--webhook-cert-file=tls.crt", "--webhook-key-file=tls.key", "--kubeconfig=kubeconfig", "--enable-leader-election=false")


def annotations(**values: str) -> Json:
    return {f"alb.ingress.kubernetes.io/{name.replace('_', '-')}": value for name, value in values.items()}


def rules(*paths: str) -> list[Json]:
    backend = {"service": {"name": "web", "port": {"number": 80}}}
    return [{"http": {"paths": [{"path": path, "pathType": "Prefix", "backend": backend} for path in paths]}}]


def add_ingress(kubernetes: Kubernetes, name: str, **values: str) -> Object:
    metadata = {"name": name, "namespace": "default", "annotations": annotations(**values)}
    return kubernetes.create(NETWORKING, "Ingress", metadata, spec={"ingressClassName": "alb", "rules": rules("/a")})


def add_web_acl(run: Run, name: str) -> str:
    visibility = {"SampledRequestsEnabled": False, "CloudWatchMetricsEnabled": False, "MetricName": name}
    return run.aws("wafv2").create_web_acl(Name=name, Scope="REGIONAL", DefaultAction={"Allow": {}}, VisibilityConfig=visibility)["Summary"]["ARN"]
