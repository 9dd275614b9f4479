class UsageError(Exception):
    """The recorder cannot run with these arguments, or on this machine."""


class RunFailed(Exception):
    """The run shows nothing, or shows that the controller does not work."""
