"""The AWS provider, the registries and the planner of external-dns, under a driver.

The driver takes the flags of external-dns. Its task is the list of endpoints that the sources would find, and it syncs them once.
"""

from ..emulator import Account
from ..emulator.corrections import corrects
from ..run import Run, imported
from ..stage.dns import DOMAIN, add_zone, records_of
from ..world import CLUSTER, NEIGHBOUR, REGION, Json

CONTROLLER = "external-dns"
FIXTURE = "ExternalDnsRole"
PARENT = "example.com"
LOAD_BALANCER = f"shop-1.{REGION}.elb.amazonaws.com"
TABLE = "external-dns"


def play(run: Run) -> None:
    zone = add_zone(run, PARENT)
    add_zone(run, "example.org")
    props: Json = {"hostedZones": [imported("hostedZone", zone)], "domainNames": [DOMAIN]}
    run.use(**props)

    def sync(endpoints: list[Json], *flags: str, domain: str = DOMAIN) -> bool:
        from_helm_values = [f"--zone-id-filter={zone}", "--aws-zone-match-parent", f"--domain-filter={domain}"]
        return run.drive(endpoints, "--provider=aws", "--source=ingress", "--policy=sync", f"--txt-owner-id={CLUSTER}", *from_helm_values, *flags)

    def publish_change_and_withdraw(*flags: str) -> None:
        for address in ("192.0.2.1", "192.0.2.2"):
            wanted = [endpoint(f"api.{DOMAIN}", "A", address), endpoint(f"docs.{DOMAIN}", "CNAME", "docs.example.net")]
            aliases = [endpoint(name, "CNAME", LOAD_BALANCER) for name in (DOMAIN, f"*.apps.{DOMAIN}")]
            records = {(each["dnsName"], each["recordType"]) for each in wanted} | {(each["dnsName"], "A") for each in aliases}
            run.check("the records are published", sync([*wanted, *aliases], *flags) and records <= records_of(run, zone))
        run.check("the records are withdrawn", sync([], *flags) and not any(kind != "TXT" for _, kind in records_of(run, zone)))

    with run.step("txt-registry"):
        publish_change_and_withdraw()
    with run.step("zone-tags"):
        run.aws("route53").change_tags_for_resource(ResourceType="hostedzone", ResourceId=zone, AddTags=[{"Key": "team", "Value": "a"}])
        publish_change_and_withdraw("--aws-zone-tags=team=a")

    run.use("table", registryTable=imported("table", TABLE), **props)
    with run.step("dynamodb-registry"):
        corrects("dynamodb", "BatchExecuteStatement")(change_items)
        key = {"KeySchema": [{"AttributeName": "k", "KeyType": "HASH"}], "AttributeDefinitions": [{"AttributeName": "k", "AttributeType": "S"}]}
        run.aws("dynamodb").create_table(TableName=TABLE, BillingMode="PAY_PER_REQUEST", **key)
        publish_change_and_withdraw("--registry=dynamodb")

    with run.control("other-clusters-name", "route53:ChangeResourceRecordSets"):
        sync([endpoint(f"shop.{NEIGHBOUR}.{PARENT}", "A", "192.0.2.1")], domain=PARENT)


def endpoint(name: str, record_type: str, target: str) -> Json:
    return {"dnsName": name, "recordType": record_type, "targets": [target]}


def change_items(account: Account, parameters: Json) -> Json:
    """moto cannot run the registry's PartiQL statements. An item has a key, an owner and labels."""
    dynamodb = account.client("dynamodb")
    for statement in parameters["Statements"]:
        match statement["Statement"].split()[0], statement["Parameters"]:
            case "INSERT", [key, owner, labels]:
                dynamodb.put_item(TableName=TABLE, Item={"k": key, "o": owner, "l": labels})
            case "UPDATE", [labels, key]:
                dynamodb.update_item(TableName=TABLE, Key={"k": key}, AttributeUpdates={"l": {"Value": labels}})
            case "DELETE", [key, _]:
                dynamodb.delete_item(TableName=TABLE, Key={"k": key})
    return {"Responses": [{"TableName": TABLE} for _ in parameters["Statements"]]}
