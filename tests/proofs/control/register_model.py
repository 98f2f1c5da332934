"""The registers as `docs/registers.md` describes them. It takes nothing from `rtl/`.

The manual does not say in which cycle a command ends. So the model keeps every state that the core
may be in, and each observation must leave at least one.
"""

import struct
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from octacurve.sim import reference as ref

ID, VERSION, CAPABILITIES, COMMAND, ABORT, STATUS, EV_PENDING, EV_ENABLE = range(0, 0x20, 4)
RESULT = range(0x40, 0x60, 4)
OPERANDS = [base + 4 * word for base in range(0x100, 0x280, 0x40) for word in range(8)]
EXCHANGE, BASE_MULTIPLY, POINT_MULTIPLY, VERIFY, WIPE = range(1, 6)
PROTECTED_EXCHANGE, PROTECTED_BASE_MULTIPLY, PROTECTED_POINT_MULTIPLY = range(6, 9)
UNPROTECTED = {
    PROTECTED_EXCHANGE: EXCHANGE,
    PROTECTED_BASE_MULTIPLY: BASE_MULTIPLY,
    PROTECTED_POINT_MULTIPLY: POINT_MULTIPLY,
}
CODES = range(1, 9)
OK, ZERO_RESULT, BAD_POINT, BAD_SIGNATURE, ABORTED, FAULT, NO_RANDOMNESS = range(7)
BUSY, DONE, BUSY_WRITE, UNKNOWN_COMMAND, PARTIAL_WRITE = (1 << bit for bit in range(5))
_NO_OPERANDS = (0,) * len(OPERANDS)


class MismatchError(Exception):
    pass


class Job(NamedTuple):
    ends: range  # the cycles in which it may
    code: int | None = None  # None for the wipe after an abort or a reset
    operands: tuple[int, ...] = _NO_OPERANDS
    reports: bool = True


class State(NamedTuple):
    job: Job | None
    operands: tuple[int, ...] = _NO_OPERANDS
    report: tuple[int, bytes] | None = None  # the outcome and the result, if done
    flags: int = 0
    pending: int = 0
    enabled: int = 0


@cache
def _report(code: int | None, words: tuple[int, ...]) -> tuple[int, bytes]:
    strings = (struct.pack("<8I", *words[at : at + 8]) for at in range(0, len(words), 8))
    scalar, point, r, s, scale, blind = strings
    zero = bytes(32)
    if code is None:
        return ABORTED, zero
    if code in UNPROTECTED:
        if not (ref.to_int(scale) % 2**255 % ref.P and ref.to_int(blind) % 2**255):
            return NO_RANDOMNESS, zero
        code = UNPROTECTED[code]
    if code == EXCHANGE:
        shared = ref.x25519(scalar, point)
        return OK if any(shared) else ZERO_RESULT, shared
    if code in (BASE_MULTIPLY, POINT_MULTIPLY):
        product = ref.ed25519_mul(scalar, point if code == POINT_MULTIPLY else ref.encode(ref.BASE))
        return (OK, product) if product else (BAD_POINT, zero)
    if code == VERIFY:
        challenge = ref.to_int(scalar)
        if challenge < ref.L and ref.verify_equation(point, r + s, challenge):
            return OK, ref.to_bytes(0x5AC3A53C)
        return BAD_SIGNATURE, zero
    return OK, zero


class RegisterModel:
    """`duration` gives the cycles that a command may take, or with None, an abort or a reset."""

    def __init__(self, digits: int, duration: Callable[[int | None], range]) -> None:
        self._constants = {ID: 0x4F435441, VERSION: 0x0001_0000, CAPABILITIES: digits << 8 | 1}
        self._duration = duration
        self._now = 0
        self.states: set[State] = set()

    def reset(self) -> None:
        self.states = {State(Job(self._ends(None), reports=False))}

    def advance(self, cycle: int) -> None:
        self._now, states = cycle, set()
        for state in self.states:
            job = state.job
            if not job or cycle < job.ends.stop:
                states.add(state)
            if job and cycle >= job.ends.start:
                report = _report(job.code, job.operands) if job.reports else None
                states.add(state._replace(job=None, report=report, pending=int(job.reports)))
        self.states = states

    def write(self, offset: int, word: int, strobes: int) -> None:
        if strobes == 0b1111:
            self.states = {self._written(state, offset, word) for state in self.states}
        elif strobes:
            self.states = {s._replace(flags=s.flags | PARTIAL_WRITE) for s in self.states}

    def expect_read(self, offset: int, word: int) -> None:
        self._expect(f"offset {offset:#x}", lambda state: self._read(state, offset), word)

    def expect_interrupt(self, level: int) -> None:
        self._expect("the interrupt", lambda state: state.pending & state.enabled, level)

    def _expect(self, what: str, predict: Callable[[State], int], seen: int) -> None:
        if not (left := {state for state in self.states if predict(state) == seen}):
            allowed = " or ".join(sorted({hex(predict(state)) for state in self.states}))
            raise MismatchError(f"in cycle {self._now}, {what} gave {seen:#x}, not {allowed}")
        self.states = left

    def _ends(self, code: int | None) -> range:
        cycles = self._duration(code)
        return range(self._now + cycles.start, self._now + cycles.stop)

    def _written(self, state: State, offset: int, word: int) -> State:
        refused = BUSY_WRITE if state.job else 0
        if offset == COMMAND:
            refused |= 0 if word in CODES else UNKNOWN_COMMAND
            if refused:
                return state._replace(flags=state.flags | refused)
            return State(Job(self._ends(word), word, state.operands), enabled=state.enabled)
        if offset == ABORT and word & 1:
            return State(Job(self._ends(None)), enabled=state.enabled)
        if offset == EV_PENDING and word & 1:
            return state._replace(pending=0)
        if offset == EV_ENABLE:
            return state._replace(enabled=word & 1)
        if offset in OPERANDS:
            if refused:
                return state._replace(flags=state.flags | refused)
            at = OPERANDS.index(offset)
            return state._replace(operands=(*state.operands[:at], word, *state.operands[at + 1 :]))
        return state

    def _read(self, state: State, offset: int) -> int:
        outcome, result = state.report or (OK, bytes(32))
        if offset in RESULT:
            return struct.unpack("<8I", result)[RESULT.index(offset)]
        status = BUSY * bool(state.job) | DONE * bool(state.report) | state.flags | outcome << 8
        live = {STATUS: status, EV_PENDING: state.pending, EV_ENABLE: state.enabled}
        return (self._constants | live).get(offset, 0)
