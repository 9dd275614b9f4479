"""Corrections to moto's load balancers."""

from moto.elbv2 import elbv2_backends

from ..world import ACCOUNT, REGION, Json
from .account import Account
from .corrections import accept, corrects

DEFAULT_HEALTH_CHECK = {"Target": "TCP:80", "Interval": 30, "Timeout": 5, "UnhealthyThreshold": 2, "HealthyThreshold": 10}

accept("elbv2", "DescribeCapacityReservation", "ModifyCapacityReservation", "ModifyIpPools")


@corrects("elb", "CreateLoadBalancer")
def create_classic(account: Account, parameters: Json) -> Json:
    """The controller manager panics without the health check that AWS adds."""
    answer = account.client("elb").create_load_balancer(**parameters)
    account.client("elb").configure_health_check(LoadBalancerName=parameters["LoadBalancerName"], HealthCheck=DEFAULT_HEALTH_CHECK)
    return answer


@corrects("elbv2", "CreateLoadBalancer")
def create_network(account: Account, parameters: Json) -> Json | None:
    """moto gives a network load balancer the ARN of an application load balancer, and the DNS name of a classic one."""
    if parameters.get("Type") != "network":
        return None
    elbv2, backend = account.client("elbv2"), elbv2_backends[ACCOUNT][REGION]
    wrong_arn = elbv2.create_load_balancer(**{**parameters, "Tags": []})["LoadBalancers"][0]["LoadBalancerArn"]
    balancer = backend.load_balancers.pop(wrong_arn)
    balancer.arn = wrong_arn.replace("/app/", "/net/")
    balancer.dns_name = f"{balancer.name}-1.elb.{REGION}.amazonaws.com"
    backend.load_balancers[balancer.arn] = balancer
    backend.tagging_service.tag_resource(balancer.arn, parameters.get("Tags", []))
    return elbv2.describe_load_balancers(LoadBalancerArns=[balancer.arn])


@corrects("elbv2", "DescribeTargetGroups")
def describe_target_groups(account: Account, parameters: Json) -> Json | None:
    """To moto a load balancer without target groups is an error."""
    if "LoadBalancerArn" not in parameters:
        return None
    return account.find("elbv2", "describe_target_groups", **parameters) or {"TargetGroups": []}


@corrects("elbv2", "SetRulePriorities")
def set_rule_priorities(_: Account, parameters: Json) -> Json:
    """moto refuses a swap."""
    for each in parameters["RulePriorities"]:
        elbv2_backends[ACCOUNT][REGION].describe_rules(None, [each["RuleArn"]])[0].priority = each["Priority"]
    return {}
