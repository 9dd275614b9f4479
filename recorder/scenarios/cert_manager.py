"""cert-manager's Route 53 solver, under a driver.

A task has the `action` (present or cleanUp), the certificate's `domain`, and the solver's `hostedZoneID` and `role` if it has them.
The driver answers the solver's DNS queries: with `zone` for the SOA record, and with `cname` for the challenge's name.
"""

from ..run import Run, imported
from ..stage.dns import DOMAIN, add_zone, records_of
from ..world import NEIGHBOUR, Json, arn

CONTROLLER = "cert-manager"
FIXTURE = "CertManagerRole"
PARENT = "example.com"
CNAME_TARGET = f"challenges.{PARENT}"


def play(run: Run) -> None:
    zone = add_zone(run, PARENT)
    props: Json = {"hostedZones": [imported("hostedZone", zone)], "domainNames": [DOMAIN]}
    run.use(**props)

    def solve(record: str, **task: str) -> None:
        run.check(f"{record} is presented", run.drive({"action": "present", "zone": PARENT, **task}) and records_of(run, zone) == {(record, "TXT")})
        run.check("it is cleaned up", run.drive({"action": "cleanUp", "zone": PARENT, **task}) and not records_of(run, zone))

    with run.step("zone-by-name"):
        solve(f"_acme-challenge.{DOMAIN}", domain=DOMAIN)
    with run.step("zone-by-id"):
        solve(f"_acme-challenge.shop.eu.{DOMAIN}", domain=f"Shop.eu.{DOMAIN}", hostedZoneID=zone)

    run.use("features", cnameTargets=[CNAME_TARGET], assumableRoles=[imported("role", "dns")], **props)
    with run.step("follow-cname"):
        solve(CNAME_TARGET, domain=DOMAIN, cname=CNAME_TARGET)
    with run.step("solver-role"):
        solve(f"_acme-challenge.{DOMAIN}", domain=DOMAIN, role=arn("iam", "role/dns", region=""))

    with run.control("other-clusters-domain", "route53:ChangeResourceRecordSets"):
        run.drive({"action": "present", "zone": PARENT, "domain": f"{NEIGHBOUR}.{PARENT}"})
    with run.control("other-role", "sts:AssumeRole"):
        run.drive({"action": "present", "zone": PARENT, "domain": DOMAIN, "role": arn("iam", "role/Admin", region="")})
