CONTROLLER = "sdk-client"
FIXTURE = "EbsCsiDriverRole"


def play(run):
    with run.control("nothing", "ec2:DeleteVolume"):
        pass
