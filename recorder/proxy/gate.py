"""Judges each call, logs it, and then refuses it or lets the emulator answer."""

import threading
import time
import traceback

from moto.core.request import Request

from ..call import AwsError
from ..emulator import Emulator
from ..iam import requests_of
from ..journal import Journal
from ..judge import Judge
from .wire import Exchange, Response

LONG_POLL_SECONDS = 1


class Gate:
    def __init__(self, emulator: Emulator, judge: Judge, journal: Journal, enforce: bool) -> None:
        # One call at a time, so that a call is judged on the tags that it then meets.
        self.lock = threading.Lock()
        self._emulator = emulator
        self._judge = judge
        self._journal = journal
        self._enforce = enforce

    def answer(self, request: Request) -> Response:
        try:
            exchange = Exchange(request)
            if exchange.call.parameters.get("WaitTimeSeconds"):
                # The emulator answers a long poll at once, because waiting there would hold the lock.
                time.sleep(LONG_POLL_SECONDS)
            with self.lock:
                return self._answer(exchange, request)
        except Exception as error:  # A call that was not judged or answered must fail the run, whatever the cause.
            self._journal.fault(f"Cannot judge or answer {request.method} {request.url}: {error}", traceback.format_exc())
            return Response(400, {}, b"")

    def _answer(self, exchange: Exchange, request: Request) -> Response:
        requests = requests_of(exchange.call, self._emulator.account)
        entry = self._journal.add(exchange.call, requests, self._judge.refused(requests))
        if entry.refusal and self._enforce:
            return exchange.refusal(f"User is not authorized to perform: {entry.refusal.action} on resource: {entry.refusal.resource}")
        response = self._emulate(exchange, request)
        self._journal.answered(entry, response.status, response.body)
        return response

    def _emulate(self, exchange: Exchange, request: Request) -> Response:
        try:
            corrected = self._emulator.corrected(exchange.call)
        except AwsError as error:
            return exchange.response(error)
        if corrected is not None:
            return exchange.response(corrected)
        response = Response(*self._emulator.forward(request))
        if response.status >= 500:
            raise NotImplementedError(f"moto fails on {exchange.call.operation}. Add a correction to recorder/emulator.")
        return response
