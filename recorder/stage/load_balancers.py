"""Services of the type LoadBalancer, and what the emulator holds for them."""

from ..run import Run
from ..world import Json
from .kubernetes import Kubernetes, Object


def service_annotations(**annotations: str | None) -> Json:
    return {f"service.beta.kubernetes.io/aws-load-balancer-{name.replace('_', '-')}": value for name, value in annotations.items()}


def ports(*numbers: int) -> list[Json]:
    return [{"name": f"port-{number}", "port": number} for number in numbers]


def add_service(kubernetes: Kubernetes, name: str, spec: Json | None = None, **annotations: str) -> Object:
    metadata = {"name": name, "namespace": "default", "annotations": service_annotations(**annotations)}
    return kubernetes.create("v1", "Service", metadata, spec={"type": "LoadBalancer", "ports": ports(80), **(spec or {})})


def await_address(exposed: Object) -> Object:
    exposed.kubernetes.run.until(f"{exposed} has an address", lambda: exposed.read()["status"]["loadBalancer"]["ingress"])
    return exposed


def delete_all(run: Run, *exposed: Object) -> None:
    for each in exposed:
        each.delete()
    left = [
        *run.aws("elb").describe_load_balancers()["LoadBalancerDescriptions"],
        *run.aws("elbv2").describe_load_balancers()["LoadBalancers"],
        *run.aws("elbv2").describe_target_groups()["TargetGroups"],
    ]
    run.check("no load balancer or target group is left", not left)
