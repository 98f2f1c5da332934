"""The register map, decoded: what software sees of a worker."""

from functools import reduce
from operator import or_
from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from octacurve.spec import regmap
from octacurve.spec.build import Build
from octacurve.spec.regmap import (
    MAILBOX_OPERANDS,
    OPERAND_SPAN,
    OPERANDS,
    WORD_BITS,
    Outcome,
    Register,
)
from octacurve.spec.reset_values import reset_value

from ..bus.port import RegisterPort, selects
from ..lib.pipeline import register
from .ports import command_port, operand_port


class Decoder(wiring.Component):
    """`result` is the word at the port's address. The hash option decodes its own registers, and
    gives what they read and refuse to the `signer_` inputs."""

    def __init__(self, build: Build) -> None:
        self._build = build
        signer = {
            "signer_read_data": In(WORD_BITS),
            "signer_busy_write": In(1),
            "signer_message_refused": In(1),
        }
        super().__init__(
            {
                "port": In(RegisterPort),
                "irq": Out(1),
                "command": Out(command_port(build)),
                "operands": Out(operand_port(build)),
                "result": In(WORD_BITS),
            }
            | (signer if build.with_hash else {})
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        build, port, command = self._build, self.port, self.command
        busy, done = command.busy, command.done

        def strobe(name: str, condition: Value) -> Signal:
            """Writes act a cycle late, which keeps the bus's paths short."""
            signal = Signal(name=name)
            m.d.sync += signal.eq(condition)
            return signal

        data = register(m, port.write_data[: len(command.code)], "data")
        m.d.comb += command.is_odd.eq(register(m, port.write_data[: len(data)].xor(), "is_odd"))
        is_known = strobe("is_known", port.write_data.matches(*build.commands))
        commands = strobe("commands", self._writes(regmap.COMMAND))
        aborts = strobe("aborts", self._writes(regmap.ABORT) & port.write_data[0])
        starts = commands & is_known & ~busy
        m.d.comb += [command.start.eq(starts), command.code.eq(data), command.abort.eq(aborts)]

        writes_operand = Cat(self._writes(operand) for operand in OPERANDS).any()
        span = port.address[exact_log2(OPERAND_SPAN) :]
        index = (span - OPERANDS[0].address // OPERAND_SPAN)[: exact_log2(MAILBOX_OPERANDS)]
        word = port.address[: exact_log2(build.operand_stride)]
        m.d.comb += [
            self.operands.address.eq(Cat(word, index)),
            self.operands.word.eq(port.write_data),
            self.operands.write.eq(writes_operand & ~busy),
            self.operands.upper_scalar.eq(
                strobe("upper", self._writes(regmap.SCALAR) & word.any())
            ),
        ]

        pending, enabled = Signal(name="pending"), Signal(name="enabled")
        with m.If(strobe("enables", self._writes(regmap.EV_ENABLE))):
            m.d.sync += enabled.eq(data[0])
        with m.If(strobe("acknowledges", self._writes(regmap.EV_PENDING)) & data[0]):
            m.d.sync += pending.eq(0)
        with m.If(starts | command.stops):
            m.d.sync += pending.eq(0)
        with m.Elif(command.completes):
            m.d.sync += pending.eq(1)
        m.d.comb += self.irq.eq(pending & enabled)

        refusals = {
            "busy_write": busy & commands | strobe("drops", writes_operand & busy),
            "unknown_command": commands & ~is_known,
            "partial_write": strobe("partial", port.partial_write),
        }
        if build.with_hash:
            refusals["busy_write"] |= self.signer_busy_write
            refusals["message_refused"] = self.signer_message_refused
        status = {"busy": busy, "done": done, "outcome": Mux(done, command.outcome, 0)}
        for name, refused in refusals.items():
            status[name] = flag = Signal(name=name)
            m.d.sync += flag.eq((flag | refused) & ~(starts | aborts))

        fixed = regmap.ID, regmap.VERSION, regmap.CAPABILITIES
        readable = {which: Const(reset_value(build, build.sized(which))) for which in fixed} | {
            regmap.STATUS: self._pack(regmap.STATUS, status),
            regmap.EV_PENDING: pending,
            regmap.EV_ENABLE: enabled,
            regmap.RESULT: Mux(done & (command.outcome == Outcome.OK), self.result, 0),
        }
        picked = [Mux(self._selects(which), value, 0) for which, value in readable.items()]
        if build.with_hash:
            picked.append(self.signer_read_data)
        m.d.comb += port.read_data.eq(reduce(or_, picked))
        return m

    def _selects(self, which: Register) -> Value:
        return selects(self.port.address, self._build.sized(which))

    def _writes(self, which: Register) -> Value:
        return self.port.write & self._selects(which)

    def _pack(self, which: Register, values: dict[str, Value]) -> Value:
        fields = self._build.sized(which).fields
        return reduce(or_, (values[field.name].shift_left(field.offset) for field in fields))
