"""Corrections to moto's other services."""

from ..world import Json
from .account import Account
from .corrections import accept, answers, corrects

accept("autoscaling", "CompleteLifecycleAction", "RecordLifecycleActionHeartbeat")
accept("waf-regional", "GetWebACLForResource")
# With a subscription the load balancer controller makes the most calls.
answers("shield", "GetSubscriptionState", {"SubscriptionState": "ACTIVE"})


@corrects("iam", "ListInstanceProfiles")
def list_instance_profiles(account: Account, parameters: Json) -> Json:
    """moto ignores the path."""
    profiles = account.client("iam").list_instance_profiles()["InstanceProfiles"]
    return {"InstanceProfiles": [each for each in profiles if each["Path"].startswith(parameters.get("PathPrefix", "/"))], "IsTruncated": False}


@corrects("sqs", "ReceiveMessage")
def receive_message(account: Account, parameters: Json) -> Json:
    """The gate has done the waiting."""
    return account.client("sqs").receive_message(QueueUrl=parameters["QueueUrl"], WaitTimeSeconds=0)
