"""The register block: what software sees, in the bus's clock domain."""

from functools import reduce
from operator import or_
from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2, exact_log2

from . import regmap
from .pipeline import register
from .regmap import (
    MAILBOX_SLOTS,
    OPERAND_SPAN,
    OPERANDS,
    WORD_BITS,
    Command,
    Outcome,
    Register,
    RegisterMap,
)

# A write shows two cycles later, so the next access must not come sooner.
RegisterPort = wiring.Signature(
    {
        "address": Out(regmap.ADDRESS_BITS),  # of a word
        "write": Out(1),
        "partial_write": Out(1),  # instead of `write`, for less than a word
        "write_data": Out(WORD_BITS),
        "read_data": In(WORD_BITS),  # follows `address` at once; a read has no side effect
    }
)


def write_strobed(port: Any, writes: Value, strobes: Value) -> list[Any]:
    """Drive a `RegisterPort`'s write. A width converter may send no strobes, which is no write."""
    return [
        port.write.eq(writes & strobes.all()),
        port.partial_write.eq(writes & strobes.any() & ~strobes.all()),
    ]


def _pack(which: Register, **values: Value | int) -> Value:
    word: Value = Const(0, WORD_BITS)
    for field in which.fields:
        word |= Value.cast(values[field.name]).shift_left(field.offset)
    return word


class RegisterBlock(wiring.Component):
    """Decodes the map of `regmap`, and takes the engine through each command.

    `run` is low while the engine is to be held in reset, and `running` is its echo. `run` stays
    low while the mailbox is erased, a cycle for each word. `entry` is steady from `run` on,
    and `outcome` is read only with `finished`, so the engine may have its own clock.
    """

    def __init__(self, digits: int, register_map: RegisterMap) -> None:
        self._digits, self._map = digits, register_map
        super().__init__(
            {
                "port": In(RegisterPort),
                "irq": Out(1),
                "run": Out(1),
                "entry": Out(range(max(register_map.commands)), init=Command.WIPE - 1),
                "running": In(1),
                "finished": In(1),
                "outcome": In(range(len(Outcome))),
                "engine_was_reset": In(1),
                "operand_address": Out(range(register_map.mailbox_words)),
                "operand": Out(WORD_BITS),
                "operand_valid": Out(1),
                "result": In(WORD_BITS),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        port = self.port
        status = {
            field.name: Signal(field.width, name=field.name) for field in regmap.STATUS.fields
        }
        busy, done = status["busy"], status["done"]
        pending, enabled = Signal(), Signal()

        def strobe(name: str, condition: Value) -> Signal:
            """Writes act a cycle late, which keeps the bus's paths short."""
            signal = Signal(name=name)
            m.d.sync += signal.eq(condition)
            return signal

        data = register(m, port.write_data[: max(self._map.commands).bit_length()], "data")
        is_known = strobe("is_known", port.write_data.matches(*self._map.commands))
        commands = strobe("commands", self._writes(regmap.COMMAND))
        aborts = strobe("aborts", self._writes(regmap.ABORT) & port.write_data[0])
        writes_operand = Cat(self._writes(operand) for operand in OPERANDS).any()
        starts = commands & is_known & ~busy

        with m.If(strobe("enables", self._writes(regmap.EV_ENABLE))):
            m.d.sync += enabled.eq(data[0])
        with m.If(strobe("acknowledges", self._writes(regmap.EV_PENDING)) & data[0]):
            m.d.sync += pending.eq(0)
        m.d.comb += self.irq.eq(pending & enabled)

        refusals = {
            "busy_write": busy & commands | strobe("drops", writes_operand & busy),
            "unknown_command": commands & ~is_known,
            "partial_write": strobe("partial", port.partial_write),
        }
        for name, refused in refusals.items():
            m.d.sync += status[name].eq((status[name] | refused) & ~(starts | aborts))

        silent = Signal(init=1)  # reset wipes too, but reports nothing
        outcome = Signal.like(self.outcome)
        # An idle engine is in reset anyway, and operands that are being written must survive.
        fault = Signal()
        stops = aborts | self.engine_was_reset & busy | fault
        erasing, ends = self._conduct(m, busy, done, starts, stops, fault, data, outcome)
        with m.If(starts | aborts):
            m.d.sync += silent.eq(0)
        with m.If(starts | stops):
            m.d.sync += [done.eq(0), pending.eq(0)]
        with m.Elif(ends & ~silent):
            m.d.sync += [done.eq(1), pending.eq(1)]
        m.d.comb += status["outcome"].eq(Mux(done, outcome, 0))

        self._fill_mailbox(m, erasing, writes_operand & ~busy)
        readable = {
            regmap.ID: Const(regmap.IDENTITY),
            regmap.VERSION: _pack(
                regmap.VERSION, major=regmap.VERSION_MAJOR, minor=regmap.VERSION_MINOR
            ),
            regmap.CAPABILITIES: _pack(
                regmap.CAPABILITIES, curve=self._map.curve.code, digits=self._digits
            ),
            regmap.STATUS: _pack(regmap.STATUS, **status),
            regmap.EV_PENDING: pending,
            regmap.EV_ENABLE: enabled,
            regmap.RESULT: Mux(done & (outcome == Outcome.OK), self.result, 0),
        }
        picked = (Mux(self._selects(which), value, 0) for which, value in readable.items())
        m.d.comb += port.read_data.eq(reduce(or_, picked))
        return m

    def _selects(self, which: Register) -> Value:
        words, address = self._map.sized(which).words, self.port.address
        shift = ceil_log2(words)
        in_span = address[shift:] == which.address >> shift
        return in_span if words == 1 << shift else in_span & address[:shift].matches(*range(words))

    def _writes(self, which: Register) -> Value:
        return self.port.write & self._selects(which)

    def _conduct(
        self,
        m: Module,
        busy: Signal,
        done: Value,
        starts: Value,
        stops: Value,
        fault: Signal,
        code: Value,
        outcome: Signal,
    ) -> tuple[Signal, Value]:
        """A command is a run and then an erasure; a stop is an erasure and then the wipe command.

        Return the eraser, which counts down while its top bit is set, and the last busy cycle.
        """
        words = self._map.mailbox_words
        erasing = Signal(range(2 * words), init=2 * words - 1)
        wipe_due, idle = Signal(init=1), Signal()
        awaiting = Signal()  # the engine's outcome; after a stop, the outcome is the stop's
        halted = ~self.run & ~erasing[-1] & ~self.running & ~self.finished
        reports = self.run & self.finished
        ends = halted & ~wipe_due & ~idle & ~awaiting
        m.d.comb += busy.eq(~idle)

        illegal = Mux(idle, self.run | erasing[-1] | wipe_due, done) | awaiting & ~self.run
        m.d.sync += fault.eq(~stops & (illegal | reports & (self.outcome == Outcome.FAULT)))

        with m.If(erasing[-1]):
            m.d.sync += erasing.eq(erasing - 1)
        with m.If(stops):
            m.d.sync += [self.run.eq(0), erasing.eq(erasing.init), wipe_due.eq(1), idle.eq(0)]
            m.d.sync += [self.entry.eq(self.entry.init), awaiting.eq(0)]
            m.d.sync += outcome.eq(Mux(fault, Outcome.FAULT, Outcome.ABORTED))
        with m.Elif(starts):
            m.d.sync += [self.run.eq(1), idle.eq(0), self.entry.eq(code - 1), awaiting.eq(1)]
            m.d.sync += outcome.eq(Outcome.FAULT)  # until the engine says otherwise
        with m.Elif(reports):
            m.d.sync += [self.run.eq(0), erasing[-1].eq(1), awaiting.eq(0)]
            with m.If(awaiting):
                m.d.sync += outcome.eq(self.outcome)
        with m.Elif(halted & wipe_due):
            m.d.sync += [self.run.eq(1), wipe_due.eq(0)]
        with m.Elif(ends):
            m.d.sync += idle.eq(1)
        return erasing, ends

    def _fill_mailbox(self, m: Module, erasing: Signal, deposits: Value) -> None:
        word = self.port.address[: exact_log2(self._map.slot_words)]
        span = self.port.address[exact_log2(OPERAND_SPAN) :]
        slot = (span - OPERANDS[0].address // OPERAND_SPAN)[: exact_log2(MAILBOX_SLOTS)]
        address = Mux(erasing[-1], erasing[:-1], Cat(word, slot))
        valid = register(m, erasing[-1] | deposits, "operand_valid")
        enable = erasing[-1] | self.port.write
        m.d.comb += [
            self.operand_address.eq(register(m, address, "operand_address", enable=enable)),
            self.operand.eq(
                register(m, self.port.write_data, "operand", enable=enable, clear=erasing[-1])
            ),
            self.operand_valid.eq(valid),
        ]
