"""The AWS DNS provider of OpenShift's ingress operator, under a driver.

A task has the provider's `action` (ensure, replace or delete), the record's `name`, its `target` and the `zoneID`.
"""

from ..run import Run, imported
from ..stage.dns import DOMAIN, add_zone, records_of
from ..stage.network import Network

CONTROLLER = "cluster-ingress-operator"
FIXTURE = "IngressRole"
WILDCARD = f"*.apps.{DOMAIN}"


def play(run: Run) -> None:
    network = Network(run, {})
    zones = {"private-zone": add_zone(run, DOMAIN, network.vpc), "public-zone": add_zone(run, "example.com")}
    target = run.aws("elbv2").create_load_balancer(Name="router", Type="network", Subnets=network.public)["LoadBalancers"][0]["DNSName"]
    run.use(hostedZones=[imported("hostedZone", zone) for zone in zones.values()])

    def drive(action: str, name: str, zone: str) -> bool:
        return run.drive({"action": action, "name": f"{name}.", "target": target, "zoneID": zone})

    for name, zone in zones.items():
        with run.step(name):
            for action in ("ensure", "replace"):
                run.check(f"{WILDCARD} is published", drive(action, WILDCARD, zone) and (WILDCARD, "A") in records_of(run, zone))
            run.check("it is withdrawn", drive("delete", WILDCARD, zone) and not records_of(run, zone))
    with run.control("api-record", "route53:ChangeResourceRecordSets"):
        drive("ensure", f"api.{DOMAIN}", zones["public-zone"])
