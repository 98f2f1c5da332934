"""Says what each word of a request is."""

from enum import Enum
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.build import Build
from octacurve.spec.packets import COMMAND_FIELDS, Job, Malformed
from octacurve.spec.regmap import MAILBOX_OPERANDS, OPERANDS, WORD_BITS

from ..lib.pipeline import register
from .ports import WORD_BYTES, CommandWord, Receipt

_CODE_BITS = max(Job).bit_length()
_Place = data.StructLayout(
    {"operand": range(MAILBOX_OPERANDS), "is_stored": 1, "is_hashed": 1, "is_last": 1}
)


class Part(Enum):
    TAG = 0
    COMMAND = 1
    CONTEXT = 2
    OPERAND = 3
    MESSAGE = 4
    SURPLUS = 5


class Parser(wiring.Component):
    """`word` and `keep` come a cycle before they are `used`, and two cycles pass before the next.

    The outputs are of that word. Only a command word steers them, and a flaw ends the parsing.
    """

    def __init__(self, build: Build) -> None:
        self._build = build
        super().__init__(
            {
                "restarts": In(1),
                "word": In(WORD_BITS),
                "keep": In(WORD_BYTES),
                "used": In(1),
                "ends": In(1),
                "overflowed": In(1),
                "receipt": Out(Receipt),
                "command": Out(CommandWord),
                "stores": Out(1),
                "address": Out(range(build.mailbox_words)),
                "begins_hash": Out(1),
                "hashes": Out(1),
                "hashed_bytes": Out(WORD_BYTES),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        build, word, asked = self._build, self.word, CommandWord(self.word)
        part = Signal(Part)
        counts = Signal()
        nth = Signal(range(max(len(job.operands) for job in build.jobs) + 1))  # operand
        index = Signal(range(build.operand_stride))  # its word
        left = Signal.like(asked.context_size)  # bytes of the context, less one
        place = self._place(m, nth)

        signed = [job for job in build.jobs if job.takes_message]
        is_known = register(m, self._is_known(signed), "is_known")
        has_context = register(m, asked.context_size.any() & bool(signed), "has_context")
        hashes = register(m, asked.code.matches(*(j for j in build.jobs if j.hashes)), "hashes")
        is_whole = register(m, self.keep.all() | (part == Part.MESSAGE), "is_whole")
        in_context = Cat(1, (left >= lane for lane in range(1, WORD_BYTES)))
        is_sound = self.receipt.flaw == 0
        is_operand = counts & (part == Part.OPERAND)
        m.d.sync += self.hashed_bytes.eq(Mux(part == Part.CONTEXT, in_context, self.keep))
        m.d.comb += [
            counts.eq(self.used & register(m, self.keep.any() & is_sound, "is_due")),
            self.stores.eq(is_operand & place.is_stored),
            self.address.eq(Cat(index, place.operand)),
            self.begins_hash.eq(counts & (part == Part.COMMAND) & hashes),
            self.hashes.eq(
                is_operand & place.is_hashed
                | counts & ((part == Part.CONTEXT) | (part == Part.MESSAGE))
            ),
        ]

        with m.If(counts), m.Switch(part):
            with m.Case(Part.TAG):
                m.d.sync += [self.receipt.tag.eq(word), part.eq(Part.COMMAND)]
            with m.Case(Part.COMMAND):
                m.d.sync += [self.command.eq(word), left.eq(asked.context_size - 1)]
                m.d.sync += part.eq(Mux(has_context, Part.CONTEXT, Part.OPERAND))
                with m.If(~is_known):
                    self._refuse(m, Malformed.UNKNOWN_COMMAND)
            with m.Case(Part.CONTEXT):
                m.d.sync += left.eq(left - WORD_BYTES)
                with m.If(left < WORD_BYTES):
                    m.d.sync += part.eq(Part.OPERAND)
            with m.Case(Part.OPERAND):
                m.d.sync += index.eq(index + 1)
                with m.If(index == build.operand_words - 1):
                    m.d.sync += [index.eq(0), nth.eq(nth + 1)]
                    with m.If(place.is_last):
                        goes_on = self.command.code[:_CODE_BITS].matches(*signed)
                        m.d.sync += part.eq(Mux(goes_on, Part.MESSAGE, Part.SURPLUS))

        is_complete = (part == Part.MESSAGE) | (part == Part.SURPLUS)
        with m.If(counts & (part == Part.SURPLUS) | self.overflowed):
            self._refuse(m, Malformed.LONG_PACKET)
        with m.Elif(counts & ~is_whole | self.ends & is_sound & ~is_complete):
            self._refuse(m, Malformed.SHORT_PACKET)
        with m.If(self.restarts):
            m.d.sync += [each.eq(0) for each in (self.receipt, self.command, nth, index)]
            m.d.sync += part.eq(Part.TAG)
        return m

    def _refuse(self, m: Module, kind: Malformed) -> None:
        m.d.sync += self.receipt.flaw.eq(kind - min(Malformed) + 1)

    def _is_known(self, signed: list[Job]) -> Value:
        code, ends = CommandWord(self.word).code, [f.offset + f.width for f in COMMAND_FIELDS]
        is_plain = code.matches(*self._build.jobs) & ~self.word[min(ends) :].any()
        return is_plain | code.matches(*signed) & ~self.word[max(ends) :].any()

    def _place(self, m: Module, nth: Value) -> Any:
        place = Signal(_Place)
        with m.Switch(Cat(nth, self.command.code[:_CODE_BITS])):
            for job in self._build.jobs:
                for number, operand in enumerate(job.operands):
                    fields = {
                        "operand": OPERANDS.index(operand.register) if operand.register else 0,
                        "is_stored": operand.register is not None,
                        "is_hashed": operand.is_hashed,
                        "is_last": operand is job.operands[-1],
                    }
                    with m.Case(job << len(nth) | number):
                        m.d.sync += place.eq(_Place.const(fields))
        return place
