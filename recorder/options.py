from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    """The command's arguments."""

    scenario: str
    binary: Path
    release: str
    source: list[Path]
    out: Path
    enforce: bool
