"""Reads the requests, and gives each to a free engine."""

from enum import Enum
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from octacurve.spec.build import Build
from octacurve.spec.packets import COMMAND_FIELDS, DIGEST, Malformed
from octacurve.spec.regmap import MAILBOX_OPERANDS, OPERANDS

from ..lib.pipeline import register
from .digester import CommandWord, Digester
from .ports import WORD_BYTES, Packets, Receipt, load_port
from .scanner import Scanner

_Place = data.StructLayout(
    {"operand": range(MAILBOX_OPERANDS), "is_stored": 1, "is_hashed": 1, "is_last": 1}
)


class Part(Enum):
    """What a packet's next word is."""

    TAG = 0
    COMMAND = 1
    CONTEXT = 2
    OPERAND = 3
    MESSAGE = 4
    SURPLUS = 5


def _flaw(kind: Malformed) -> int:
    return kind - min(Malformed) + 1


class Intake(wiring.Component):
    """A word is taken, looked at and used, a cycle each. Only the header steers it.

    A malformed packet gets an engine too, which runs nothing, and wipes what it was given.
    `receipt` is for `load.engine` when the load ends.
    """

    def __init__(self, build: Build) -> None:
        self._build = build
        super().__init__(
            {"requests": In(Packets), "load": Out(load_port(build)), "receipt": Out(Receipt)}
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        build, requests, load, flaw = self._build, self.requests, self.load, self.receipt.flaw
        m.submodules.scanner = scanner = Scanner(build)
        m.d.comb += [
            scanner.ready.eq(load.free),
            scanner.served.eq(load.ends),
            load.engine.eq(scanner.engine),
        ]
        self._part, self._options = part, options = Signal(Part), Signal(CommandWord)
        uses, may_use, may_end = Signal(), Signal(), Signal()
        word, keep, last = self._take(m, clear=uses)

        with m.FSM() as step:
            with m.State("seeking"):
                m.d.sync += [part.eq(Part.TAG), self.receipt.eq(0), options.eq(0)]
                with m.If(scanner.found & ~load.ends):
                    m.d.sync += requests.ready.eq(1)
                    m.next = "taking"
            with m.State("taking"), m.If(requests.valid):
                m.d.sync += requests.ready.eq(0)
                m.next = "looking"
            with m.State("looking"), m.If(may_use):
                m.d.sync += uses.eq(1)
                m.next = "using"
            with m.State("using"):
                m.d.sync += [uses.eq(0), requests.ready.eq(~last)]
                m.next = "taking"
                with m.If(last):
                    m.next = "judging"
            with m.State("judging"):
                with m.If((flaw == 0) & (part != Part.MESSAGE) & (part != Part.SURPLUS)):
                    m.d.sync += flaw.eq(_flaw(Malformed.SHORT_PACKET))
                m.next = "ending"
            with m.State("ending"), m.If(may_end):
                m.next = "seeking"
        m.d.sync += [
            load.ends.eq(step.ongoing("ending") & may_end),
            load.job.eq(Mux(flaw == 0, options.code, 0)),
        ]

        counts = Signal()  # the word, as a part of a packet that is sound so far
        m.d.sync += counts.eq(step.ongoing("looking") & may_use & keep.any() & (flaw == 0))
        place, index = self._parse(m, counts, word, keep)
        stores = counts & (part == Part.OPERAND) & place.is_stored
        m.d.sync += [
            load.writes.eq(stores),
            load.address.eq(Cat(index, place.operand)),
            load.word.eq(Mux(stores, word, 0)),
        ]
        if build.with_hash:
            ending = step.ongoing("ending")
            m.d.comb += Cat(may_use, may_end).eq(self._hash(m, counts, word, keep, place, ending))
        else:
            m.d.comb += [may_use.eq(1), may_end.eq(1)]
        return m

    def _take(self, m: Module, clear: Value) -> tuple[Value, Value, Value]:
        """Return the beat. Bytes that it does not keep are zero, and all are once it is used."""
        beat, takes = self.requests.payload, self.requests.valid & self.requests.ready
        word = Signal.like(beat.data, name="word")
        for lane, is_kept in enumerate(beat.keep):
            with m.If(clear):
                m.d.sync += word.word_select(lane, 8).eq(0)
            with m.Elif(takes & is_kept):
                m.d.sync += word.word_select(lane, 8).eq(beat.data.word_select(lane, 8))
        keep = register(m, beat.keep, "keep", enable=takes)
        return word, keep, register(m, beat.last, "last", enable=takes)

    def _parse(self, m: Module, counts: Value, word: Value, keep: Value) -> tuple[Any, Value]:
        """Return the operand that comes next, and its word."""
        build, part, options, flaw = self._build, self._part, self._options, self.receipt.flaw
        nth = Signal(range(max(len(job.operands) for job in build.jobs) + 1))
        index = Signal(exact_log2(build.operand_stride))
        place = Signal(_Place)
        with m.Switch(Cat(nth, options.code[: len(self.load.job)])):
            for job in build.jobs:
                for number, operand in enumerate(job.operands):
                    with m.Case(job << len(nth) | number):
                        m.d.sync += place.eq(self._place(operand, operand is job.operands[-1]))

        asked, code_bits = CommandWord(word), COMMAND_FIELDS[0].width
        known_bits = max(field.offset + field.width for field in COMMAND_FIELDS)
        signed = [job for job in build.jobs if job.takes_message]
        is_known = asked.code.matches(*build.jobs) & ~word[code_bits:].any()
        is_known |= asked.code.matches(*signed) & ~word[known_bits:].any()
        is_known = register(m, is_known, "is_known")
        has_context = register(m, asked.context_size.any() & bool(signed), "has_context")
        is_whole = register(m, keep.all() | (part == Part.MESSAGE), "is_whole")
        self._context_left = left = Signal.like(options.context_size)

        with m.If(counts):
            with m.Switch(part):
                with m.Case(Part.TAG):
                    m.d.sync += [self.receipt.tag.eq(word), part.eq(Part.COMMAND)]
                with m.Case(Part.COMMAND):
                    m.d.sync += [options.eq(word), nth.eq(0), index.eq(0)]
                    m.d.sync += left.eq(asked.context_size - 1)
                    m.d.sync += part.eq(Mux(has_context, Part.CONTEXT, Part.OPERAND))
                    with m.If(~is_known):
                        m.d.sync += flaw.eq(_flaw(Malformed.UNKNOWN_COMMAND))
                with m.Case(Part.CONTEXT):
                    m.d.sync += left.eq(left - WORD_BYTES)
                    with m.If(left < WORD_BYTES):
                        m.d.sync += part.eq(Part.OPERAND)
                with m.Case(Part.OPERAND):
                    m.d.sync += index.eq(index + 1)
                    with m.If(index == build.operand_words - 1):
                        m.d.sync += [index.eq(0), nth.eq(nth + 1)]
                        with m.If(place.is_last):
                            goes_on = options.code[: len(self.load.job)].matches(*signed)
                            m.d.sync += part.eq(Mux(goes_on, Part.MESSAGE, Part.SURPLUS))
            with m.If(part == Part.SURPLUS):
                m.d.sync += flaw.eq(_flaw(Malformed.LONG_PACKET))
            with m.Elif(~is_whole):
                m.d.sync += flaw.eq(_flaw(Malformed.SHORT_PACKET))
        return place, index

    @staticmethod
    def _place(operand: Any, is_last: bool) -> Any:
        return _Place.const(
            {
                "operand": OPERANDS.index(operand.register) if operand.register else 0,
                "is_stored": operand.register is not None,
                "is_hashed": operand.is_hashed,
                "is_last": is_last,
            }
        )

    def _hash(
        self, m: Module, counts: Value, word: Value, keep: Value, place: Any, ending: Value
    ) -> Value:
        """Return whether the word may be used, and whether the packet may end."""
        part, options, load, left = self._part, self._options, self.load, self._context_left
        m.submodules.digester = digester = Digester()
        due, hashing = Signal(), Signal()  # the packet needs the digester; and has it
        codes = (job for job in self._build.jobs if job.hashes)
        hashes = register(m, CommandWord(word).code.matches(*codes), "hashes")
        begins = due & digester.idle & ~hashing
        with m.If(counts & (part == Part.COMMAND)):
            m.d.sync += due.eq(hashes)
        with m.If(begins):
            m.d.sync += hashing.eq(1)

        in_context = Cat(left >= lane for lane in range(WORD_BYTES))
        is_fed = (part == Part.CONTEXT) | (part == Part.MESSAGE)
        is_fed |= (part == Part.OPERAND) & place.is_hashed
        m.d.comb += [
            digester.begins.eq(begins),
            digester.options.eq(options),
            digester.feeds.eq(counts & is_fed),
            digester.word.eq(word),
            digester.keep.eq(register(m, Mux(part == Part.CONTEXT, in_context, keep), "fed")),
            digester.ends.eq(ending & digester.hungry),
        ]
        with m.If(digester.overflowed & hashing):
            m.d.sync += self.receipt.flaw.eq(_flaw(Malformed.LONG_PACKET))
        with m.If(digester.delivers & hashing):
            low, high = map(OPERANDS.index, DIGEST)
            m.d.sync += [
                load.writes.eq(1),
                load.address.eq(Cat(digester.index[:-1], Mux(digester.index[-1], high, low))),
                load.word.eq(digester.digest),
            ]
            with m.If(digester.index.all()):
                m.d.sync += [due.eq(0), hashing.eq(0)]
        return Cat(~due | digester.hungry, ~due)
