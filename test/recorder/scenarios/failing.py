"""Is refused a needed call, and makes one for which the recorder has no rule."""

from recorder.stage.network import add_volume

CONTROLLER = "sdk-client"
FIXTURE = "EbsCsiDriverRole"


def play(run):
    run.use()
    with run.step("delete"):
        calls = [["ec2", "delete_volume", {"VolumeId": add_volume(run, {"team": "a"})}], ["sns", "delete_topic", {"TopicArn": "topic"}]]
        run.drive({"calls": calls})
        run.check("the volume is deleted", not run.aws("ec2").describe_volumes()["Volumes"])
