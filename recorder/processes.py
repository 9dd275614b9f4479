"""Starts the programs of a run, each with a log file, and notices when one dies."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import sandbox
from .errors import RunFailed

Command = Sequence[str | Path]
COMMAND_SECONDS = 300


class Processes:
    def __init__(self, folder: Path, environment: dict[str, str]) -> None:
        self.environment = environment
        self._folder = folder
        self._running: dict[str, subprocess.Popen[bytes]] = {}

    def log_of(self, name: str) -> Path:
        return self._folder / f"{name}.log"

    def start(self, name: str, command: Command, environment: Mapping[str, str] | None = None) -> None:
        """Starts a server, in place of the one that has this name."""
        self.stop(name)
        self._running[name] = self._spawn(name, command, environment or {})

    def run(self, name: str, command: Command, text: str) -> bool:
        """Runs a command to its end with this input, and says whether it succeeded."""
        process = self._spawn(name, command, {})
        try:
            process.communicate(text.encode(), COMMAND_SECONDS)
        except subprocess.TimeoutExpired as timeout:
            raise RunFailed(f"{name} did not end. See {self.log_of(name)}.") from timeout
        return process.returncode == 0

    def running(self, name: str) -> bool:
        return name in self._running

    def stop(self, name: str) -> None:
        if process := self._running.pop(name, None):
            process.kill()
            process.wait()

    def require_alive(self) -> None:
        for name, process in self._running.items():
            if process.poll() is not None:
                raise RunFailed(f"{name} exited with code {process.returncode}. See {self.log_of(name)}.")

    def _spawn(self, name: str, command: Command, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
        sandbox.require_isolation()
        with self.log_of(name).open("ab") as log:
            return subprocess.Popen(
                command, env={**environment, **self.environment}, cwd=self._folder, stdin=subprocess.PIPE, stdout=log, stderr=log
            )
