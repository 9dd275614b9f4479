"""Does as the EBS driver does, and is then refused a call in each protocol and of each kind of rule."""

from recorder.stage.network import Network, add_node_roles, add_volume
from recorder.world import KEY_ARN, ZONE, owned_by, tag_list, tag_specifications

CONTROLLER = "sdk-client"
FIXTURE = "EbsCsiDriverRole"
OURS = {**owned_by("alpha"), "ebs.csi.aws.com/cluster": "true"}
TEAM = {"team": "a"}
REFUSED = [
    "ec2:DeleteVolume",
    "ec2:RunInstances",
    "elasticfilesystem:CreateAccessPoint",
    "elasticloadbalancing:CreateLoadBalancer",
    "route53:ChangeResourceRecordSets",
    "s3:ListBucket",
    "s3:PutObject",
    "sqs:DeleteMessage",
]


def play(run):
    def volumes():
        return [each["VolumeId"] for each in run.aws("ec2").describe_volumes()["Volumes"]]

    run.use()
    with run.step("create"):
        volume = {"AvailabilityZone": ZONE, "Size": 1, "TagSpecifications": tag_specifications("volume", OURS)}
        run.check("there are two volumes", run.drive({"calls": [["ec2", "create_volume", volume]] * 2}) and len(volumes()) == 2)
    with run.step("delete"):
        deletions = [["ec2", "delete_volume", {"VolumeId": each}] for each in volumes()]
        run.check("they are gone", not run.drive({"calls": [*deletions, deletions[0]], "tunnel": True}) and not volumes())

    foreign = add_volume(run, owned_by("beta"))
    run.use("with-a-key", ["kms"])
    with run.control("everything-else", *REFUSED):
        run.drive({"calls": [["ec2", "delete_volume", {"VolumeId": foreign}], *other_calls(run)], "tunnel": True})
        run.check("the refused call did not reach the emulator", foreign in volumes())


def other_calls(run):
    network = Network(run, {})
    add_node_roles(run)
    data = {"ImageId": network.image, "IamInstanceProfile": {"Name": "alpha-node"}, "TagSpecifications": tag_specifications("instance", TEAM)}
    run.aws("ec2").create_launch_template(LaunchTemplateName="nodes", LaunchTemplateData=data)
    file_system = run.aws("efs").create_file_system(CreationToken="a", Tags=tag_list({"owner": "b"}))["FileSystemId"]
    change = {"Action": "UPSERT", "ResourceRecordSet": {"Name": "*.Apps.example.com.", "Type": "A"}}
    listener = {"Protocol": "tcp", "LoadBalancerPort": 80, "InstancePort": 80}
    return [
        ["ec2", "run_instances", {"MinCount": 1, "MaxCount": 1, "LaunchTemplate": {"LaunchTemplateName": "nodes"}, "SubnetId": network.private[0]}],
        ["efs", "create_access_point", {"FileSystemId": file_system, "Tags": tag_list(TEAM)}],
        ["elb", "create_load_balancer", {"LoadBalancerName": "old", "Listeners": [listener]}],
        ["elbv2", "create_load_balancer", {"Name": "new", "Type": "network", "Tags": tag_list(TEAM)}],
        ["route53", "change_resource_record_sets", {"HostedZoneId": "Z1", "ChangeBatch": {"Changes": [change]}}],
        ["s3", "list_objects_v2", {"Bucket": "backups", "Prefix": "alpha/"}],
        ["s3", "put_object", {"Bucket": "backups", "Key": "alpha/a b", "Body": "secret", "Tagging": "team=a", "SSEKMSKeyId": KEY_ARN}],
        ["sqs", "delete_message", {"QueueUrl": "http://127.0.0.1/111122223333/events", "ReceiptHandle": "1"}],
    ]
