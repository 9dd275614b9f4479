"""A VPC that exists before the controller starts, with its nodes."""

from collections.abc import Sequence

from ..run import Run
from ..world import CLUSTER, REGION, ZONE, Json, Tags, owned_by, tag_specifications

NODE_ROLE = f"{CLUSTER}-node"
CONTROL_PLANE_ROLE = f"{CLUSTER}-control-plane"
ZONES = [f"{REGION}a", f"{REGION}b"]


class Network:
    """A public and a private subnet in each zone, and a security group. `tags` go on all of them."""

    def __init__(self, run: Run, tags: Tags) -> None:
        self._ec2 = ec2 = run.aws("ec2")
        self.vpc: str = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
        self.image = amazon_image(run)
        self.group = self.add_group("nodes", tags)
        self.public, public_table = self._subnets(0, {**tags, "kubernetes.io/role/elb": "1"} if tags else {})
        self.private, private_table = self._subnets(10, {**tags, "kubernetes.io/role/internal-elb": "1"} if tags else {})

        gateway = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
        ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=self.vpc)
        ec2.create_route(RouteTableId=public_table, DestinationCidrBlock="0.0.0.0/0", GatewayId=gateway)
        address = ec2.allocate_address()["AllocationId"]
        self.nat_gateway: str = ec2.create_nat_gateway(SubnetId=self.public[0], AllocationId=address)["NatGateway"]["NatGatewayId"]
        ec2.create_route(RouteTableId=private_table, DestinationCidrBlock="0.0.0.0/0", NatGatewayId=self.nat_gateway)

    def add_group(self, name: str, tags: Tags) -> str:
        specifications = tag_specifications("security-group", tags)
        return self._ec2.create_security_group(GroupName=name, Description=name, VpcId=self.vpc, TagSpecifications=specifications)["GroupId"]

    def add_instance(self, tags: Tags | None = None, group: str | None = None) -> Json:
        return self._ec2.run_instances(
            ImageId=self.image,
            InstanceType="m5.large",
            MinCount=1,
            MaxCount=1,
            SubnetId=self.private[0],
            SecurityGroupIds=[group or self.group],
            TagSpecifications=tag_specifications("instance", owned_by(CLUSTER) if tags is None else tags),
        )["Instances"][0]

    def _subnets(self, first_block: int, tags: Tags) -> tuple[list[str], str]:
        table = self._ec2.create_route_table(VpcId=self.vpc)["RouteTable"]["RouteTableId"]
        subnets = []
        for block, zone in enumerate(ZONES, first_block):
            place = {"VpcId": self.vpc, "CidrBlock": f"10.0.{block}.0/24", "AvailabilityZone": zone}
            subnets.append(self._ec2.create_subnet(**place, TagSpecifications=tag_specifications("subnet", tags))["Subnet"]["SubnetId"])
            self._ec2.associate_route_table(RouteTableId=table, SubnetId=subnets[-1])
        return subnets, table


def amazon_image(run: Run) -> str:
    return run.aws("ec2").describe_images(Owners=["amazon"])["Images"][0]["ImageId"]


def add_node_roles(run: Run, names: Sequence[str] = (NODE_ROLE, CONTROL_PLANE_ROLE)) -> None:
    iam = run.aws("iam")
    for name in names:
        iam.create_role(RoleName=name, AssumeRolePolicyDocument="{}")
        iam.create_instance_profile(InstanceProfileName=name)
        iam.add_role_to_instance_profile(InstanceProfileName=name, RoleName=name)


def add_volume(run: Run, tags: Tags) -> str:
    specifications = tag_specifications("volume", tags)
    return run.aws("ec2").create_volume(AvailabilityZone=ZONE, Size=10, VolumeType="gp3", TagSpecifications=specifications)["VolumeId"]


def instance_of(run: Run, instance_id: str) -> Json:
    return run.aws("ec2").describe_instances(InstanceIds=[instance_id])["Reservations"][0]["Instances"][0]


def is_terminated(run: Run, instance_id: str) -> bool:
    return instance_of(run, instance_id)["State"]["Name"] == "terminated"
