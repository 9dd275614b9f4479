"""Every call of a run, with what the scenario expected of it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .call import Call
from .iam import IamRequest
from .world import Json

Expectation = Literal["allow", "deny", "undecided", "gap"]


@dataclass(frozen=True)
class Step:
    name: str
    setup: str
    must_refuse: tuple[str, ...] = ()
    """The actions that a control must be refused."""


@dataclass
class Entry:
    step: Step
    call: Call
    requests: list[IamRequest]
    refused: list[IamRequest]
    succeeded: bool = False

    @property
    def refusal(self) -> IamRequest | None:
        """What AWS would surely refuse. Of a resource that is gone, it may say first that it was not found."""
        return next((request for request in self.refused if not request.missing), None)

    @property
    def expect(self) -> Expectation:
        if not self.refusal:
            return "undecided" if self.refused else "allow"
        return "deny" if self.refusal.action in self.step.must_refuse else "gap"


class Journal:
    def __init__(self, log: Path) -> None:
        self.step = Step("start", "")
        self.entries: list[Entry] = []
        self.faults: list[str] = []
        self._log = log.open("w", buffering=1)

    def add(self, call: Call, requests: list[IamRequest], refused: list[IamRequest]) -> Entry:
        entry = Entry(self.step, call, requests, refused)
        self.entries.append(entry)
        self._write({**vars(call), "expect": entry.expect, "refused": [request.to_json() for request in refused]})
        return entry

    def answered(self, entry: Entry, status: int, body: bytes) -> None:
        entry.succeeded = status < 300
        if not entry.succeeded:
            self._write({"operation": entry.call.operation, "status": status, "error": body.decode(errors="replace")})

    def fault(self, message: str, trace: str) -> None:
        self.faults.append(message)
        self._write({"fault": message, "trace": trace})

    def of_step(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.step.name == self.step.name]

    def gaps(self) -> list[str]:
        """The refusals that no control asked for, each once, with the tags that it was judged on."""
        refusals = [(entry.step.name, entry.refusal) for entry in self.entries if entry.expect == "gap" and entry.refusal]
        return list(dict.fromkeys(f"{step} was refused {each.action} on {each.resource} with {json.dumps(each.context)}" for step, each in refusals))

    def _write(self, line: Json) -> None:
        print(json.dumps({"step": self.step.name, **line}, default=lambda value: str(value)[:80]), file=self._log)
