"""Corrections to moto's EC2."""

from uuid import uuid4

from moto.ec2 import ec2_backends

from ..call import AwsError
from ..world import ACCOUNT, REGION, Json, specified_tags, tag_list, tag_specifications
from .account import Account
from .corrections import accept, corrects

ALL_PORTS = {"FromPort": 0, "ToPort": 65535}

accept("ec2", "DescribeInstanceStatus", "DescribeInstanceTopology", "EnableFastSnapshotRestores", "LockSnapshot")


@corrects("ec2", "RunInstances")
def run_instances(account: Account, parameters: Json) -> Json:
    """moto drops the tags for interfaces and for some volumes, which would be refused later for the lack of them."""
    ec2 = account.client("ec2")
    reservation = ec2.run_instances(**parameters)
    for instance in ec2.describe_instances(InstanceIds=[each["InstanceId"] for each in reservation["Instances"]])["Reservations"][0]["Instances"]:
        parts = {
            "network-interface": [each["NetworkInterfaceId"] for each in instance["NetworkInterfaces"]],
            "volume": [each["Ebs"]["VolumeId"] for each in instance["BlockDeviceMappings"]],
        }
        for kind, ids in parts.items():
            if ids and (tags := specified_tags(parameters, kind)):
                ec2.create_tags(Resources=ids, Tags=tag_list(tags))
    return reservation


@corrects("ec2", "CreateFleet")
def create_fleet(account: Account, parameters: Json) -> Json:
    """moto ignores the overrides. This launches one instance, by the first of them."""
    config = parameters["LaunchTemplateConfigs"][0]
    override, template_id = config["Overrides"][0], account.launch_template_id(config["LaunchTemplateSpecification"])
    template = account.launch_template(template_id)
    if template is None:
        raise AwsError("InvalidLaunchTemplateName.NotFoundException")
    launch = {**template, **override}
    [instance] = account.client("ec2").run_instances(
        MinCount=1,
        MaxCount=1,
        TagSpecifications=tag_specifications("instance", specified_tags(parameters, "instance")),
        **{name: launch[name] for name in ("IamInstanceProfile", "ImageId", "InstanceType", "SecurityGroupIds", "SubnetId") if name in launch},
    )["Instances"]
    launched = {
        "InstanceIds": [instance["InstanceId"]],
        "InstanceType": override["InstanceType"],
        "Lifecycle": parameters["TargetCapacitySpecification"]["DefaultTargetCapacityType"],
        "LaunchTemplateAndOverrides": {"LaunchTemplateSpecification": {"LaunchTemplateId": template_id}, "Overrides": override},
    }
    return {"FleetId": f"fleet-{uuid4()}", "Instances": [launched]}


@corrects("ec2", "DescribeInstances")
def describe_instances(account: Account, parameters: Json) -> Json | None:
    """moto fails on a repeated ID."""
    ids = parameters.get("InstanceIds", [])
    return account.client("ec2").describe_instances(InstanceIds=list(set(ids))) if len(set(ids)) < len(ids) else None


@corrects("ec2", "AuthorizeSecurityGroupIngress")
def authorize_ingress(account: Account, parameters: Json) -> Json:
    return account.client("ec2").authorize_security_group_ingress(**_with_ports(parameters))


@corrects("ec2", "RevokeSecurityGroupIngress")
def revoke_ingress(account: Account, parameters: Json) -> Json:
    """moto merges rules, and then does not find a part of one."""
    for permission in _with_ports(parameters)["IpPermissions"]:
        account.find("ec2", "revoke_security_group_ingress", GroupId=parameters["GroupId"], IpPermissions=[permission])
    return {"Return": True}


@corrects("ec2", "DeleteNatGateway")
def delete_nat_gateway(account: Account, parameters: Json) -> None:
    """moto leaves the gateway's address associated."""
    [gateway] = account.client("ec2").describe_nat_gateways(NatGatewayIds=[parameters["NatGatewayId"]])["NatGateways"]
    for address in ec2_backends[ACCOUNT][REGION].address_by_allocation([each["AllocationId"] for each in gateway["NatGatewayAddresses"]]):
        address.association_id = address.eni = None


@corrects("ec2", "DeleteVpcEndpoints")
def delete_vpc_endpoints(_: Account, parameters: Json) -> Json:
    """moto fails on a gateway endpoint."""
    for endpoint_id in parameters["VpcEndpointIds"]:
        del ec2_backends[ACCOUNT][REGION].vpc_end_points[endpoint_id]
    return {}


def _with_ports(parameters: Json) -> Json:
    """moto fails on a rule without ports, such as one for IP-in-IP."""
    return {**parameters, "IpPermissions": [each if each["IpProtocol"] == "-1" else {**ALL_PORTS, **each} for each in parameters["IpPermissions"]]}
