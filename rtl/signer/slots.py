"""What each key slot holds, and the side port that can fill one."""

from enum import Enum
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import KEY_SLOTS, KEY_STATUS, OPERAND_WORDS, WORD_BITS

# A word passes when `valid` and `ready` are both set, and eight make a key, the lowest first.
KeyPort = wiring.Signature(
    {
        "valid": Out(1),
        "ready": In(1),
        "data": Out(WORD_BITS),
        "slot": Out(range(KEY_SLOTS)),  # counts with the first word
        "signs": Out(1),  # an Ed25519 seed, not an X25519 key; counts with the last word
        "lock": Out(1),  # counts with any word, so that an erase half-way can't undo it
        "guard": Out(1),  # the key will serve only protected commands; counts with any word
        "refused": In(1),  # the latest key is not stored: its slot was full or locked, or is erased
    }
)

SlotStatus = data.StructLayout({field.name: KEY_SLOTS for field in KEY_STATUS.fields})


class Mark(Enum):
    NOTHING = 0
    EXCHANGES = 1
    SIGNS = 2
    DERIVED = 3
    EMPTY = 4


_Request = data.StructLayout({"mark": Mark, "lock": KEY_SLOTS, "pin": KEY_SLOTS, "purge": 1})


class Slots(wiring.Component):
    """A request acts a cycle late. The port moves only while `free`, so never beside a `mark`.

    A key's first word claims its slot. A key can thus never be part software's and part the port's,
    which would let software find it a word at a time.

    The marks and the requests for them are kept twice, once inverted. If the copies differ, or
    `slot` has flipped, the slots are `damaged` until a `purge`. A lock in either copy stays.
    """

    key: In(KeyPort)
    free: In(1)
    port_slot: Out(range(KEY_SLOTS))
    port_word: Out(range(OPERAND_WORDS))
    port_writes: Out(1)
    slot: In(range(KEY_SLOTS))
    slot_flipped: In(1)
    mark: In(Mark)
    guard: In(1)  # with a mark that fills the slot
    lock: In(KEY_SLOTS)
    pin: In(KEY_SLOTS)
    purge: In(1)  # empties every slot
    status: Out(SlotStatus)
    occupied: Out(KEY_SLOTS)
    damaged: Out(1)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        status = self.status
        m.d.comb += self.occupied.eq(status.exchanges | status.signs | status.from_port)
        request = Signal(_Request)
        claimed, completed = self._take_from_port(m, request.lock)
        guarded = Signal(KEY_SLOTS)
        with m.If(self.key.guard):  # in Verilog, an `if` takes an open port for low
            m.d.comb += guarded.eq(claimed)
        port = claimed, completed, guarded
        inverse_request = Signal(_Request.size, init=-1 % 2**_Request.size)
        inverse = Signal(SlotStatus.size, init=-1 % 2**SlotStatus.size)
        twin = SlotStatus(~inverse)
        locked = status.locked | twin.locked
        asked = Cat(self.mark, self.lock, self.pin, self.purge)
        m.d.sync += [
            request.eq(asked),
            inverse_request.eq(~asked),
            status.eq(self._following(status, request, locked, port)),
            inverse.eq(~self._following(twin, _Request(~inverse_request), locked, port)),
        ]
        pairs = (status[name] != twin[name] for name in SlotStatus.members)
        differs = Signal(len(SlotStatus.members) + 1, name="differs")
        m.d.sync += [
            differs.eq(Cat(*pairs, self.slot_flipped)),
            self.damaged.eq((self.damaged | differs.any()) & ~request.purge),
        ]
        return m

    def _following(
        self, status: Any, request: Any, locked: Value, port: tuple[Value, Value, Value]
    ) -> Value:
        key, (claimed, completed, guarded) = self.key, port

        def marked(*marks: Mark) -> Value:
            return Mux(request.mark.matches(*marks), 1 << self.slot, 0)

        filled = marked(Mark.EXCHANGES, Mark.SIGNS)
        raised = {
            "exchanges": marked(Mark.EXCHANGES) | Mux(key.signs, 0, completed),
            "signs": marked(Mark.SIGNS) | Mux(key.signs, completed, 0),
            "derived": marked(Mark.DERIVED),
            "from_port": claimed,
            "pinned": request.pin & (status.exchanges | status.signs),
            "guarded": Mux(self.guard, filled, 0) | guarded,
        }
        kept = Mux(request.purge, 0, ~marked(Mark.EMPTY))
        fields = {name: (status[name] | bits) & kept for name, bits in raised.items()}
        fields["locked"] = locked | request.lock | Mux(key.lock, claimed, 0)
        return Cat(fields[name][:KEY_SLOTS] for name in SlotStatus.members)

    def _take_from_port(self, m: Module, lock: Value) -> tuple[Value, Value]:
        """Return the slot that takes a word, and the slot that this fills, as masks."""
        key, status, word = self.key, self.status, self.port_word
        passes, is_first = key.valid & self.free, Signal(init=1)
        target, claim = Signal.like(key.slot), Signal(KEY_SLOTS)
        vacant = Signal(KEY_SLOTS, init=-1 % 2**KEY_SLOTS)  # no mark comes just before `free`
        m.d.sync += vacant.eq(~self.occupied & ~status.locked & ~lock)
        owned = Mux(is_first, 1 << key.slot & vacant, claim & status.from_port)[:KEY_SLOTS]
        with m.If(passes):
            m.d.sync += [word.eq(word + 1), is_first.eq(word.all())]
            m.d.sync += [target.eq(self.port_slot), claim.eq(owned), key.refused.eq(~owned.any())]
        m.d.comb += [
            key.ready.eq(self.free),
            self.port_slot.eq(Mux(is_first, key.slot, target)),
            self.port_writes.eq(passes & owned.any()),
        ]
        return Mux(passes, owned, 0), Mux(passes & word.all(), owned, 0)
