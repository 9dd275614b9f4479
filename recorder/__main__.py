"""The command. It checks its arguments, and then runs itself again in the sandbox."""

import os
import re
import sys
from argparse import ArgumentParser
from pathlib import Path

from . import sandbox, scenarios
from .errors import RunFailed, UsageError
from .options import Options
from .world import PROJECT


def parse(arguments: list[str]) -> Options:
    parser = ArgumentParser(prog="recorder/record", description="Records the AWS calls of a controller, with our policies enforced.")
    parser.add_argument("scenario", help=f"one of {', '.join(scenarios.names())}, or the path of a scenario's file")
    parser.add_argument("binary", type=Path, help="the controller's program")
    parser.add_argument("--release", required=True, help="the controller's version, such as v1.6.3")
    parser.add_argument("--source", type=Path, action="append", default=[], help="a folder with the release's CRDs or .proto files; may be repeated")
    parser.add_argument("--out", type=Path, default=PROJECT / "test/recordings", help="the folder for the recording (default: test/recordings)")
    parser.add_argument("--no-enforce", dest="enforce", action="store_false", help="let refused calls through, to find every refusal in one run")
    options = Options(**vars(parser.parse_args(arguments)))

    scenarios.locate(options.scenario)
    if not options.binary.is_file() or not os.access(options.binary, os.X_OK):
        raise UsageError(f"{options.binary} is not an executable file. Give the path of the controller's program.")
    if not re.fullmatch(r"\w[\w.-]*", options.release):
        raise UsageError(f"--release is {options.release!r}, which cannot be part of a file's name. Give a version such as v1.6.3.")
    for folder in [*options.source, options.out]:
        if not folder.is_dir():
            raise UsageError(f"{folder} is not a folder.")
    return options


def main(arguments: list[str]) -> int:
    try:
        options = parse(arguments)
        if not sandbox.entered():
            return sandbox.rerun_inside(arguments)
        sandbox.furnish()
        # moto reads its settings as it is imported, and only the sandbox has them.
        from .session import record

        record(options)
        return 0
    except (RunFailed, UsageError) as error:
        print(error, file=sys.stderr)
        return 1 if isinstance(error, RunFailed) else 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
