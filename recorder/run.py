"""What a scenario works with: the controller, the account, and steps that each end in an outcome."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from . import sandbox
from .certificates import Certificates
from .emulator import Emulator
from .errors import RunFailed, UsageError
from .journal import Journal, Step
from .judge import Judge
from .options import Options
from .processes import Processes
from .proxy.gate import Gate
from .proxy.server import Server
from .world import Json

T = TypeVar("T")

CONTROLLER = "controller"
PATIENCE_SECONDS = 240
# A controller retries a refused call, but the run has failed by then.
PATIENCE_AFTER_REFUSAL_SECONDS = 20
POLL_SECONDS = 0.5


def imported(kind: str, resource_id: str) -> Json:
    """A prop's value that stands for a resource. test/support/setup.ts has the kinds."""
    return {"import": kind, "id": resource_id}


class Run:
    def __init__(self, options: Options, fixture: str, folder: Path) -> None:
        self.release = options.release
        self.folder = folder
        self.certificates = Certificates(folder)
        self.processes = Processes(folder, sandbox.controller_environment(folder, self.certificates.authority))
        self.journal = Journal(folder / "calls.log")
        self.setups: dict[str, Json] = {}
        self._options = options
        self._setup = ""
        self._outcomes = 0
        self._judge = Judge(fixture)
        self._emulator = Emulator()
        self._gate = Gate(self._emulator, self._judge, self.journal, options.enforce)
        Server(self._gate.answer, self.certificates).start()

    def aws(self, service: str) -> Any:
        """An administrator's client, whose calls are neither judged nor recorded."""
        return self._emulator.account.client(service)

    def files(self, pattern: str) -> list[Path]:
        found = sorted(file.resolve() for folder in self._options.source for file in folder.glob(pattern))
        if not found:
            raise UsageError(f"This scenario needs {pattern}. Give the folder that has it as --source.")
        return found

    def paused(self) -> AbstractContextManager[object]:
        return self._gate.lock

    def use(self, setup: str = "default", needs: Sequence[str] = (), **props: object) -> None:
        """Enforces the policies of the fixture's construct with these props, from the next step on."""
        self._setup = setup
        self.setups[setup] = {"needs": list(needs), "props": props}
        with self.paused():
            self._judge.use(self.setups[setup])
            self.journal.step = Step(self.journal.step.name, setup)

    def start(self, *arguments: str, environment: Mapping[str, str] | None = None) -> None:
        """Starts the controller, or restarts it."""
        self.processes.start(CONTROLLER, [self._options.binary.resolve(), *arguments], environment)

    def drive(self, task: object, *arguments: str) -> bool:
        """Runs a driver once, with its task as JSON on standard input, and says whether it succeeded."""
        return self.processes.run(CONTROLLER, [self._options.binary.resolve(), *arguments], json.dumps(task))

    def output(self) -> str:
        return self.processes.log_of(CONTROLLER).read_text(errors="replace")

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Something that must work. Its body must state an outcome, because a controller that has crashed is refused nothing."""
        self._begin(Step(name, self._setup))
        before = self._outcomes
        yield
        if self._outcomes == before:
            raise RunFailed(f"{name} states no outcome.")

    @contextmanager
    def control(self, name: str, *actions: str) -> Iterator[None]:
        """Something that must be refused these actions. The controller is then stopped, or its retries would spoil the next step."""
        self._begin(Step(f"control:{name}", self._setup, actions))
        yield
        self.until(f"{' and '.join(actions)} is refused", lambda: set(actions) <= self._refused_in_step())
        self.processes.stop(CONTROLLER)

    def check(self, outcome: str, value: T | None) -> T:
        if not value:
            raise RunFailed(f"{self.journal.step.name} did not reach its outcome: {outcome}.")
        self._outcomes += 1
        print(f"  {outcome}")
        return value

    def until(self, outcome: str, probe: Callable[[], T | None]) -> T:
        """Waits for the probe to give a value. It may look up what is not there yet."""
        start = time.monotonic()
        while time.monotonic() - start < self._patience():
            with suppress(LookupError):
                if value := probe():
                    return self.check(outcome, value)
            self.processes.require_alive()
            time.sleep(POLL_SECONDS)
        return self.check(outcome, None)

    def until_called(self, *operations: str) -> None:
        """For an outcome that leaves no trace in the emulator."""
        self.until(f"it has called {', '.join(operations)}", lambda: set(operations) <= self._succeeded_in_step())

    def _begin(self, step: Step) -> None:
        print(step.name)
        self.journal.step = step

    def _patience(self) -> float:
        if not self.processes.running(CONTROLLER) and self.journal.step.must_refuse:
            return POLL_SECONDS
        spoilt = self.journal.faults or (self._options.enforce and self.journal.gaps())
        return PATIENCE_AFTER_REFUSAL_SECONDS if spoilt else PATIENCE_SECONDS

    def _refused_in_step(self) -> set[str]:
        return {entry.refusal.action for entry in self.journal.of_step() if entry.refusal}

    def _succeeded_in_step(self) -> set[str]:
        return {entry.call.operation for entry in self.journal.of_step() if entry.succeeded}
