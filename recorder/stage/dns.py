"""Hosted zones."""

from ..run import Run
from ..world import CLUSTER, REGION

DOMAIN = f"{CLUSTER}.example.com"


def add_zone(run: Run, name: str, vpc: str | None = None) -> str:
    """With a VPC the zone is private."""
    private = {"VPC": {"VPCRegion": REGION, "VPCId": vpc}, "HostedZoneConfig": {"PrivateZone": True}} if vpc else {}
    return run.aws("route53").create_hosted_zone(Name=name, CallerReference=f"{name} {vpc}", **private)["HostedZone"]["Id"].split("/")[-1]


def records_of(run: Run, zone: str) -> set[tuple[str, str]]:
    """The name and the type of each record, apart from the zone's own."""
    records = run.aws("route53").list_resource_record_sets(HostedZoneId=zone)["ResourceRecordSets"]
    return {(each["Name"].lower().replace("\\052", "*").removesuffix("."), each["Type"]) for each in records if each["Type"] not in ("NS", "SOA")}
