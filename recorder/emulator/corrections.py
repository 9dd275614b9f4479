"""The calls that are not left to moto."""

from collections.abc import Callable

from ..world import Json
from .account import Account

Correction = Callable[[Account, Json], Json | None]
"""Gives the answer to a call's parameters, or None to leave the call to moto after all."""

CORRECTIONS: dict[tuple[str, str], Correction] = {}


def corrects(service: str, *operations: str) -> Callable[[Correction], Correction]:
    def register(correction: Correction) -> Correction:
        CORRECTIONS.update({(service, operation): correction for operation in operations})
        return correction

    return register


def answers(service: str, operation: str, answer: Json) -> None:
    corrects(service, operation)(lambda _account, _parameters: answer)


def accept(service: str, *operations: str) -> None:
    """For operations that moto lacks, and whose effect no controller looks for."""
    for operation in operations:
        answers(service, operation, {})
