"""Asks judge.ts what the synthesized policies refuse."""

import json
import os
import subprocess
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from .errors import RunFailed
from .iam import IamRequest
from .world import PROJECT, Json


class Judge:
    def __init__(self, fixture: str) -> None:
        self._fixture = fixture

    @cached_property
    def _process(self) -> subprocess.Popen[str]:
        return subprocess.Popen(
            ["node", "--require", "ts-node/register/transpile-only", "recorder/judge.ts", self._fixture],
            cwd=PROJECT,
            env={**os.environ, "TS_NODE_PROJECT": "test/tsconfig.json"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def use(self, setup: Json) -> None:
        self._ask({"setup": setup})

    def refused(self, requests: Sequence[IamRequest]) -> list[IamRequest]:
        verdicts = self._ask({"requests": [request.to_json() for request in requests]})
        return [request for request, allowed in zip(requests, verdicts, strict=True) if not allowed]

    def _ask(self, question: Json) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(question), file=self._process.stdin, flush=True)
        reply = json.loads(self._process.stdout.readline() or '{"error": "it exited"}')
        if "error" in reply:
            raise RunFailed(f"The judge failed: {reply['error']}")
        return reply.get("answer")
