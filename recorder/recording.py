"""Writes a run in the format of test/recordings/README.md."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from .journal import Entry
from .world import Json

# Random IDs and hashes. Calls that differ only in these are repeats.
GENERATED = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{8,}")
LONGEST_TEXT = 300
LONGEST_LIST = 20


def write(folder: Path, name: str, header: Json, entries: Iterable[Entry]) -> None:
    (folder / f"{name}.json").write_text(json.dumps(header, indent=2) + "\n")
    (folder / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in _fold(entries)))


def _fold(entries: Iterable[Entry]) -> Iterable[Json]:
    lines: dict[tuple[str, ...], Json] = {}
    for entry in entries:
        requests = [request.to_json() for request in entry.requests]
        key = (entry.step.setup, entry.expect, entry.call.service, entry.call.operation, GENERATED.sub("", json.dumps(requests, sort_keys=True)))
        first = {"scenario": entry.step.name, "setup": entry.step.setup, "expect": entry.expect, "count": 0, **vars(entry.call)}
        lines.setdefault(key, {**first, "parameters": _shortened(entry.call.parameters), "requests": requests})["count"] += 1
    return lines.values()


def _shortened(value: object) -> object:
    """As JSON, without bodies, user data and the tails of long lists."""
    if isinstance(value, dict):
        return {name: _shortened(member) for name, member in value.items() if member not in ({}, [])}
    if isinstance(value, list):
        return [_shortened(member) for member in value[:LONGEST_LIST]]
    if isinstance(value, bytes) or (isinstance(value, str) and len(value) > LONGEST_TEXT):
        return f"({len(value)} bytes)"
    return value if isinstance(value, str | int | float | None) else str(value)
