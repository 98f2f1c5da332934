"""Holds what software writes of a message until the hash can take it."""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import MESSAGE_QUEUE_WRITES, WORD_BITS

from ..lib.ram import block_ram

Entry = data.StructLayout({"word": WORD_BITS, "single": 1, "ends": 1})


class MessageQueue(wiring.Component):
    """`head` is the oldest entry once the queue has been `ready` for RAM_LATENCY cycles.

    A push without `room` is the caller's to prevent. `scrubbing` empties the queue, and zeroes
    the entry at `scrub_address`.
    """

    push: In(1)
    tail: In(Entry)
    pop: In(1)
    head: Out(Entry)
    ready: Out(1)
    room: Out(range(MESSAGE_QUEUE_WRITES + 1), init=MESSAGE_QUEUE_WRITES)
    has_room: Out(1, init=1)
    scrubbing: In(1)
    scrub_address: In(range(MESSAGE_QUEUE_WRITES))

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        entries = block_ram(m, "entries", Entry.size, MESSAGE_QUEUE_WRITES)
        write = entries.write_port()
        oldest, next_free = Signal.like(self.scrub_address), Signal.like(self.scrub_address)
        popped = Signal()  # the room follows a cycle late
        m.d.sync += popped.eq(self.pop & ~self.scrubbing)
        m.d.comb += [
            write.addr.eq(Mux(self.scrubbing, self.scrub_address, next_free)),
            write.data.eq(Mux(self.scrubbing, 0, self.tail)),
            write.en.eq(self.push | self.scrubbing),
            self.head.eq(entries.read(m, oldest, "head")),
            self.ready.eq(~self.room[-1] & ~popped),
        ]
        with m.If(self.push):
            m.d.sync += next_free.eq(next_free + 1)
        with m.If(self.pop):
            m.d.sync += oldest.eq(oldest + 1)
        with m.If(self.push != popped):
            m.d.sync += self.room.eq(self.room + Cat(1, self.push).as_signed())
            m.d.sync += self.has_room.eq(popped | (self.room != 1))
        with m.If(self.scrubbing):
            m.d.sync += [oldest.eq(0), next_free.eq(0), self.room.eq(self.room.init)]
            m.d.sync += self.has_room.eq(1)
        return m
