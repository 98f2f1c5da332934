"""The registers as `docs/registers.md` describes them. It takes nothing from `rtl/`.

The manual does not say in which cycle a command ends. So the model keeps every state that the core
may be in, and each observation must leave at least one.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from octacurve.sim import reference as ref

ID, VERSION, CAPABILITIES, COMMAND, ABORT, STATUS, EV_PENDING, EV_ENABLE = range(0, 0x20, 4)
RESULT, SCALAR, OPERANDS_END, OPERAND_SPAN = 0x40, 0x100, 0x280, 0x40
CURVE_CODES = {"25519": 1, "448": 2, "mote159": 3, "mote191": 4, "mote223": 5, "mote255": 6}
EXCHANGE, BASE_MULTIPLY, POINT_MULTIPLY, VERIFY, WIPE = range(1, 6)
PROTECTED_EXCHANGE, PROTECTED_BASE_MULTIPLY, PROTECTED_POINT_MULTIPLY = range(6, 9)
EXCHANGE_PUBLIC, PROTECTED_EXCHANGE_PUBLIC = 23, 24
CONFIRM, EXCHANGE_CONFIRM = 27, 30
UNPROTECTED = {
    PROTECTED_EXCHANGE_PUBLIC: EXCHANGE_PUBLIC,
    PROTECTED_EXCHANGE: EXCHANGE,
    PROTECTED_BASE_MULTIPLY: BASE_MULTIPLY,
    PROTECTED_POINT_MULTIPLY: POINT_MULTIPLY,
}
RANDOMISED = (*UNPROTECTED, EXCHANGE_CONFIRM)
OK, ZERO_RESULT, BAD_POINT, BAD_SIGNATURE, ABORTED, FAULT, NO_RANDOMNESS = range(7)
MISSING_OPERAND = 10
BUSY, DONE, BUSY_WRITE, UNKNOWN_COMMAND, PARTIAL_WRITE = (1 << bit for bit in range(5))
_WORD = 0xFFFF_FFFF
_REFUSAL_CYCLES = 2


class MismatchError(Exception):
    pass


class Layout:
    """What differs from curve to curve. `result`, `scalar` and `operands` are offsets of words."""

    def __init__(self, curve: str, *, only_exchanges: bool = False) -> None:
        self.curve = curve
        self.capabilities = only_exchanges << 20 | CURVE_CODES[curve]
        self.size = 4 * (ref.MONTGOMERY[curve].bits // 32 + 1)
        self.result = range(RESULT, RESULT + self.size, 4)
        self.scalar = range(SCALAR, SCALAR + self.size, 4)
        slots = range(0, OPERANDS_END - SCALAR, OPERAND_SPAN)
        self.operands = [slot + offset for slot in slots for offset in self.scalar]
        self.signs = curve in ref.EDWARDS and not only_exchanges
        codes = (*range(1, 9), CONFIRM) if self.signs else (EXCHANGE, WIPE, PROTECTED_EXCHANGE)
        self.codes = (*codes, EXCHANGE_PUBLIC, PROTECTED_EXCHANGE_PUBLIC, EXCHANGE_CONFIRM)

    def needs(self, code: int) -> set[int]:
        """The offsets that must have been written."""
        slots = [] if code == WIPE else [0, 4, 5] if code in RANDOMISED else [0]
        return {slot * OPERAND_SPAN + offset for slot in slots for offset in self.scalar[:14]}


class Job(NamedTuple):
    ends: range  # the cycles in which it may
    code: int | None = None  # None for the wipe after an abort or a reset
    operands: int = 0
    reports: bool = True
    stop: int = ABORTED  # the outcome of such a wipe


class State(NamedTuple):
    job: Job | None
    operands: int = 0  # all their words, end to end
    report: tuple[int, int] | None = None  # the outcome and the result, if done
    flags: int = 0
    pending: int = 0
    enabled: int = 0
    written: frozenset[int] = frozenset()
    long_scalar: bool = False  # was sent since a command last took one; a reset keeps this


def _split(layout: Layout, operands: int) -> list[int]:
    bits = 8 * layout.size
    return [operands >> n * bits & (1 << bits) - 1 for n in range(6)]


def _starves(layout: Layout, code: int, operands: int) -> bool:
    curve = ref.MONTGOMERY[layout.curve]
    *_, scale, blind = (value % (1 << curve.bits) for value in _split(layout, operands))
    return code in RANDOMISED and not (scale % curve.p and blind)


@cache
def _report(layout: Layout, code: int, operands: int) -> tuple[int, int]:
    scalar, point, r, s, *_ = _split(layout, operands)
    curve = ref.MONTGOMERY[layout.curve]
    top = 1 << curve.bits
    if code in UNPROTECTED:
        code, scalar = UNPROTECTED[code], scalar - s  # less its mask
    if code == WIPE:
        return OK, 0
    if code == CONFIRM:  # of a core that has been wiped
        return (BAD_SIGNATURE, 0) if scalar or r else (OK, 0x5AC3A53C)
    if code == EXCHANGE_PUBLIC:
        code, point = EXCHANGE, curve.base_u
    if code == EXCHANGE:
        shared = ref.to_int(curve.exchange(*(curve.to_bytes(n % top) for n in (scalar, point))))
        return OK if shared else ZERO_RESULT, shared
    edwards = ref.EDWARDS[layout.curve]
    if code == VERIFY:
        return (OK, 0x5AC3A53C) if _is_valid(edwards, scalar, point, r, s) else (BAD_SIGNATURE, 0)
    if code == BASE_MULTIPLY:
        point = ref.to_int(edwards.encode(edwards.base))
    if point >> 8 * edwards.size:
        return BAD_POINT, 0
    product = edwards.mul(edwards.to_bytes(scalar % top), edwards.to_bytes(point))
    return (OK, ref.to_int(product)) if product else (BAD_POINT, 0)


def _is_valid(edwards: ref.Edwards, challenge: int, public: int, r: int, s: int) -> bool:
    if challenge >= edwards.order or max(public, r, s) >> 8 * edwards.size:
        return False
    signature = edwards.to_bytes(r) + edwards.to_bytes(s)
    return edwards.verify_equation(edwards.to_bytes(public), signature, challenge)


class RegisterModel:
    """`duration` gives the cycles that a command may take, or with None, an abort or a reset."""

    def __init__(
        self, layout: Layout, digits: int, duration: Callable[[int | None], range]
    ) -> None:
        capabilities = digits << 8 | layout.capabilities
        self._constants = {ID: 0x4F435441, VERSION: 0x0001_0003, CAPABILITIES: capabilities}
        self._layout, self._duration = layout, duration
        self._now = 0
        self.states: set[State] = set()

    def reset(self) -> None:
        kept = {state.long_scalar for state in self.states} or {False, True}
        wipe = Job(self._ends(None), reports=False)
        self.states = {State(wipe, long_scalar=each) for each in kept}

    def advance(self, cycle: int) -> None:
        self._now, states = cycle, set()
        for state in self.states:
            job = state.job
            if not job or cycle < job.ends.stop:
                states.add(state)
            if job and cycle >= job.ends.start:
                ended = _report(self._layout, job.code, job.operands) if job.code else (job.stop, 0)
                report = ended if job.reports else None
                states.add(state._replace(job=None, report=report, pending=int(job.reports)))
        self.states = states

    def write(self, offset: int, word: int, strobes: int) -> None:
        if strobes == 0b1111:
            refusals = self._being_refused() if offset == ABORT and word & 1 else ()
            self.states = {self._written(state, offset, word) for state in self.states}
            self.states |= {
                state._replace(job=state.job._replace(stop=stop))
                for state in self.states
                for stop in refusals
            }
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

    def _being_refused(self) -> set[int]:
        """An abort that comes straight after a command may meet its refusal, which then stands."""
        recent = self._ends(None).start - _REFUSAL_CYCLES
        return {s.job.stop for s in self.states if s.job and s.job.ends.start >= recent}

    def _ends(self, code: int | None) -> range:
        cycles = self._duration(code)
        return range(self._now + cycles.start, self._now + cycles.stop)

    def _written(self, state: State, offset: int, word: int) -> State:
        refused = BUSY_WRITE if state.job else 0
        if offset == COMMAND:
            refused |= 0 if word in self._layout.codes else UNKNOWN_COMMAND
            if refused:
                return state._replace(flags=state.flags | refused)
            long_scalar = state.long_scalar and word == WIPE
            return State(self._job(state, word), enabled=state.enabled, long_scalar=long_scalar)
        if offset == ABORT and word & 1:
            wipe = Job(self._ends(None))
            return State(wipe, enabled=state.enabled, long_scalar=state.long_scalar)
        if offset == EV_PENDING and word & 1:
            return state._replace(pending=0)
        if offset == EV_ENABLE:
            return state._replace(enabled=word & 1)
        if offset in self._layout.scalar[1:]:
            state = state._replace(long_scalar=True)
        if offset in self._layout.operands:
            if refused:
                return state._replace(flags=state.flags | refused)
            at = 32 * self._layout.operands.index(offset)
            operands = state.operands & ~(_WORD << at) | word << at
            return state._replace(operands=operands, written=state.written | {offset})
        return state

    def _job(self, state: State, code: int) -> Job:
        wipe, whole = self._ends(None), self._ends(code)
        is_small = code == BASE_MULTIPLY and SCALAR in state.written and not state.long_scalar
        if not (is_small or self._layout.needs(code) <= state.written):
            return Job(wipe, stop=MISSING_OPERAND)
        if _starves(self._layout, code, state.operands):
            return Job(range(wipe.start, (wipe.stop + whole.stop) // 2), stop=NO_RANDOMNESS)
        return Job(whole, code, state.operands)

    def _read(self, state: State, offset: int) -> int:
        outcome, result = state.report or (OK, 0)
        if offset in self._layout.result:
            return result >> 8 * (offset - RESULT) & _WORD
        status = BUSY * bool(state.job) | DONE * bool(state.report) | state.flags | outcome << 8
        live = {STATUS: status, EV_PENDING: state.pending, EV_ENABLE: state.enabled}
        return (self._constants | live).get(offset, 0)
