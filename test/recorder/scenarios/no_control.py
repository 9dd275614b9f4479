CONTROLLER = "sdk-client"
FIXTURE = "EbsCsiDriverRole"


def play(run):
    with run.step("nothing"):
        run.check("all is well", True)
