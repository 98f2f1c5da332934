"""Answer a stream of requests, one JSON object a line, on one target."""

import io
import json
import select
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TextIO

from octacurve.errors import RequestError
from octacurve.protocol.messages import whole
from octacurve.protocol.requests import Answer, Pipeline, Request, Sign, Target, Verify
from octacurve.tools.cache import progress

from .request_json import parse_request

_ROOM_BESIDE_MESSAGE = 2**16  # characters of a line
_PROGRESS_SECONDS = 10
_PAUSE_SECONDS = 0.5  # a sender that is quiet for so long may be waiting for its answers
_MOST_HELD_BACK = 4096  # answers behind one that is not there yet


class OneAtATime:
    """A target as a `Pipeline`."""

    def __init__(self, target: Target) -> None:
        self._target, self.max_message_bytes = target, target.max_message_bytes

    def submit(self, request: Request) -> tuple[Callable[[], bool], Callable[[], Answer]]:
        return lambda: True, partial(self._target.run, request)


class _Answers:
    """Writes them in the order of their lines."""

    def __init__(self, output: TextIO) -> None:
        self.errors, self._output, self._reported_at = 0, output, time.monotonic()
        self._due: deque[tuple[int, Callable[[], bool], Callable[[], Answer]]] = deque()

    def add(self, number: int, is_there: Callable[[], bool], wait: Callable[[], Answer]) -> None:
        self._due.append((number, is_there, wait))
        while self._due and (self._due[0][1]() or len(self._due) > _MOST_HELD_BACK):
            self._write_next()

    def write_all(self) -> None:
        while self._due:
            self._write_next()

    def _write_next(self) -> None:
        number, _, wait = self._due.popleft()
        try:
            fields = _fields(wait())
        except RequestError as error:
            fields = {"error": f"line {number}: {error}"}
            self.errors += 1
        print(json.dumps(fields), file=self._output, flush=True)
        if time.monotonic() - self._reported_at > _PROGRESS_SECONDS:
            progress(f"Answered up to line {number}")
            self._reported_at = time.monotonic()


class _Watched(io.RawIOBase):
    """Calls `on_pause` before it waits long for its source."""

    def __init__(self, source: io.BufferedReader, on_pause: Callable[[], None]) -> None:
        self._source, self._on_pause = source, on_pause

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if not select.select([self._source], [], [], _PAUSE_SECONDS)[0]:
            self._on_pause()
        return self._source.raw.readinto(buffer)


def run_batch(source: io.BufferedReader, output: TextIO, target: Pipeline) -> int:
    """Write each answer as soon as it is known. Return the number of error answers."""
    answers = _Answers(output)
    longest = 2 * target.max_message_bytes + _ROOM_BESIDE_MESSAGE
    watched = io.BufferedReader(_Watched(source, answers.write_all))
    for number, line in enumerate(_lines(watched, longest), 1):
        if line == "":
            continue
        try:
            promise = target.submit(_request(line, longest, target.max_message_bytes))
        except RequestError as error:
            promise = (lambda: True), partial(_refuse, str(error))
        answers.add(number, *promise)
    answers.write_all()
    return answers.errors


def _refuse(reason: str) -> Answer:
    raise RequestError(reason)


def _request(line: str | None, longest: int, max_message_bytes: int) -> Request:
    limit = f"this target takes messages of at most {max_message_bytes:,} bytes"
    if line is None:
        raise RequestError(f"a line must have under {longest:,} characters; {limit}")
    request = parse_request(line)
    size = len(whole(request.message)) if isinstance(request, Sign | Verify) else 0
    if size > max_message_bytes:
        raise RequestError(f"message is {size:,} bytes, but {limit}")
    return request


def _fields(answer: Answer) -> dict[str, object]:
    result = answer.result
    fields: dict[str, object] = (
        {"valid": result} if isinstance(result, bool) else {"out": result.hex()}
    )
    if answer.instructions is not None:
        return fields | {"instructions": answer.instructions, "core_cycles": answer.cycles}
    finish = {} if answer.finished_at is None else {"finished_at": answer.finished_at}
    return fields | {"cycles": answer.cycles} | finish


def _lines(source: "io.BufferedReader[_Watched]", longest: int) -> Iterator[str | None]:
    """Yield each line without its ending, or None for one too long to hold in memory."""
    with io.TextIOWrapper(source, json.detect_encoding(source.peek(4)), errors="replace") as text:
        while line := text.readline(longest):
            if line.endswith("\n") or len(line) < longest:
                # Files that were joined have byte-order marks past the first line.
                yield line.removeprefix("\N{BYTE ORDER MARK}").rstrip()
            else:
                yield None
                while line and not line.endswith("\n"):
                    line = text.readline(longest)
