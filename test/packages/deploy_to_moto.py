"""Deploys a template to moto on loopback, and prints each role's attached policies as JSON."""
import json
import sys

import boto3
from moto.server import ThreadedMotoServer

server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
server.start()
try:
    session = boto3.Session(aws_access_key_id="testing", aws_secret_access_key="testing", region_name="us-west-2")

    def client(service):
        return session.client(service, endpoint_url=f"http://127.0.0.1:{server.get_host_and_port()[1]}")

    # What `cdk bootstrap` would leave.
    client("ssm").put_parameter(Name="/cdk-bootstrap/hnb659fds/version", Value="30", Type="String")
    with open(sys.argv[1], encoding="utf-8") as template:
        client("cloudformation").create_stack(StackName="example", TemplateBody=template.read(), Capabilities=["CAPABILITY_NAMED_IAM"])

    iam = client("iam")

    def document(arn):
        version = iam.get_policy(PolicyArn=arn)["Policy"]["DefaultVersionId"]
        return iam.get_policy_version(PolicyArn=arn, VersionId=version)["PolicyVersion"]["Document"]

    print(json.dumps([
        {
            "trust": role["AssumeRolePolicyDocument"],
            "policies": [document(each["PolicyArn"]) for each in iam.list_attached_role_policies(RoleName=role["RoleName"])["AttachedPolicies"]],
        }
        for role in iam.list_roles()["Roles"]
    ]))
finally:
    server.stop()
