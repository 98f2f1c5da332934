"""The hash option's registers."""

from functools import reduce
from operator import or_
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from octacurve.spec import regmap
from octacurve.spec.regmap import ADDRESS_BITS, HASH_STATE, KEY_SLOTS, WORD_BITS, Register

from ..bus.port import selects
from ..lib.pipeline import register
from .slots import SlotStatus

Options = data.FlexibleLayout(
    max(field.offset + field.width for field in regmap.KEY_OPTIONS.fields),
    {field.name: data.Field(field.width, field.offset) for field in regmap.KEY_OPTIONS.fields},
)


class Window(wiring.Component):
    """Watches the register port. A write comes out a cycle later: a strobe, `word` and `index`.

    `word` is zero at other times. A read of another register gives zero.
    """

    address: In(ADDRESS_BITS)
    write: In(1)
    write_data: In(WORD_BITS)
    read_data: Out(WORD_BITS)
    busy: In(1)
    starts: In(1)

    word: Out(WORD_BITS)
    index: Out(range(HASH_STATE.words))
    writes_message: Out(1)
    single: Out(1)
    ends: Out(1)
    writes_key: Out(1)
    writes_random: Out(1)
    writes_state: Out(1)
    writes_blocks: Out(1)
    locks: Out(KEY_SLOTS)  # this and `pins` come at once, for the slots to keep twice
    pins: Out(KEY_SLOTS)
    busy_write: Out(1)
    options: Out(Options)
    slot_flipped: Out(1)  # for one cycle
    has_options: Out(1)  # since reset, and the latest write was not ignored

    room: In(WORD_BITS)
    slots: In(SlotStatus)
    blocks: In(WORD_BITS)
    state: In(WORD_BITS)  # at `address`

    def elaborate(self, platform: Any) -> Module:
        m = Module()

        def writes(*registers: Register) -> Value:
            return self.write & Cat(selects(self.address, which) for which in registers).any()

        message = regmap.MESSAGE_WORD, regmap.MESSAGE_BYTE, regmap.MESSAGE_END
        takes_options, keeps_options = Signal(), Signal(init=1)
        writes_options = takes_options & ~keeps_options  # two, or a flip would name slot 0
        writes_name = Signal()
        only_when_idle = {
            regmap.KEY: self.writes_key,
            regmap.HASH_STATE: self.writes_state,
            regmap.HASH_BLOCKS: self.writes_blocks,
            regmap.KEY_OPTIONS: takes_options,
        }
        m.d.sync += [
            *(strobe.eq(writes(which) & ~self.busy) for which, strobe in only_when_idle.items()),
            keeps_options.eq(~writes(regmap.KEY_OPTIONS) | self.busy),
            self.busy_write.eq(writes(*only_when_idle) & self.busy),
            self.writes_message.eq(writes(*message)),
            self.single.eq(writes(regmap.MESSAGE_BYTE)),
            self.ends.eq(writes(regmap.MESSAGE_END)),
            self.writes_random.eq(writes(regmap.RANDOM_SCALE, regmap.RANDOM_BLIND)),
            writes_name.eq(writes(regmap.KEY_NAME)),
        ]
        m.d.comb += [
            self.word.eq(register(m, self.write_data, "written", clear=~self.write)),
            self.index.eq(register(m, self.address[: len(self.index)], "index")),
            Cat(self.locks, self.pins).eq(Mux(writes(regmap.KEY_LOCK), self.write_data, 0)),
        ]
        odd, slot_bits = Signal(name="odd"), slice(exact_log2(KEY_SLOTS))
        m.d.comb += self.slot_flipped.eq(odd != self.options.slot[slot_bits].xor())
        m.d.sync += odd.eq(self.options.slot[slot_bits].xor())
        with m.If(writes_options):
            m.d.sync += [self.options.eq(self.word), odd.eq(self.word[slot_bits].xor())]
        with m.If(writes(regmap.KEY_OPTIONS)):
            m.d.sync += self.has_options.eq(~self.busy)

        readable = {
            regmap.MESSAGE_ROOM: self.room,
            regmap.KEY_STATUS: self.slots.as_value(),
            regmap.KEY_NAME: self._keep_names(m, writes_name),
            regmap.HASH_TICKET: self._count_tickets(m),
            regmap.HASH_BLOCKS: Mux(self.busy, 0, self.blocks),
            regmap.HASH_STATE: Mux(self.busy, 0, self.state),
        }
        picked = (Mux(selects(self.address, which), word, 0) for which, word in readable.items())
        m.d.comb += self.read_data.eq(reduce(or_, picked))
        return m

    def _count_tickets(self, m: Module) -> Value:
        """Return the word at `address`."""
        ticket, counts = Signal(regmap.TICKET_BITS), Signal()
        m.d.sync += counts.eq(self.starts | self.writes_state | self.writes_blocks)
        with m.If(counts):
            m.d.sync += ticket.eq(ticket + 1)
        return Mux(self.address[0], ticket[WORD_BITS:], ticket[:WORD_BITS])

    def _keep_names(self, m: Module, writes: Value) -> Value:
        """Return the name at `address`."""
        names = Signal(data.ArrayLayout(WORD_BITS, KEY_SLOTS), reset_less=True)
        slot_bits = exact_log2(KEY_SLOTS)
        for slot, is_full in enumerate(self.slots.exchanges | self.slots.signs):
            with m.If(~is_full):
                m.d.sync += names[slot].eq(0)
            with m.Elif(writes & (self.index[:slot_bits] == slot)):
                m.d.sync += names[slot].eq(self.word)
        return names[self.address[:slot_bits]]
