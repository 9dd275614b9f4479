"""Plays a scenario, and writes the recording only if the run proves something."""

import tempfile
from pathlib import Path

from . import recording, scenarios
from .errors import RunFailed
from .options import Options
from .run import Run


def record(options: Options) -> None:
    file = scenarios.locate(options.scenario)
    scenario = scenarios.load(file)
    run = Run(options, scenario.FIXTURE, Path(tempfile.mkdtemp(prefix="recorder-")))
    print(f"Logs are in {run.folder}. calls.log has every call.")

    failures = []
    try:
        scenario.play(run)
    except RunFailed as error:
        failures.append(str(error))
    with run.paused():
        problems = [*dict.fromkeys(run.journal.faults), *run.journal.gaps(), *failures]
        entries = list(run.journal.entries)
    if not problems and not any(entry.expect == "deny" for entry in entries):
        problems.append("The scenario has no control, so it does not show that the policies were in force.")
    if problems:
        raise RunFailed("\n".join([*problems, "Nothing was recorded."]))

    name = f"{scenarios.name_of(file)}-{options.release}"
    header = {"fixture": scenario.FIXTURE, "controller": f"{scenario.CONTROLLER} {options.release}", "setups": run.setups}
    recording.write(options.out, name, header, entries)
    print(f"Recorded {len(entries)} calls in {options.out / name}.jsonl")
