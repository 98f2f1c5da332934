"""The signer: wires the hash option's parts to each other, to the registers and to the mailbox."""

from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from octacurve.spec.build import Build
from octacurve.spec.regmap import (
    ADDRESS_BITS,
    KEY_SLOTS,
    MESSAGE_QUEUE_WRITES,
    OPERAND_WORDS,
    WORD_BITS,
    Outcome,
)

from ..control.ports import SignerPort, signer_data_port
from ..lib.pipeline import register
from ..lib.tally import tally
from ..sha512.absorber import PUBLIC, SECRET
from ..sha512.compressor import CHAIN_WORDS
from ..sha512.hasher import Hasher
from .conductor import Conductor
from .converter import Converter
from .mover import Mover
from .queue import MessageQueue
from .scripts import write_scripts
from .slots import KeyPort, Slots
from .steps import Need, When
from .store import STORE_WORDS, Place, Store, locate
from .trivium import Trivium
from .window import Window

SCRUB_CYCLES = max(STORE_WORDS, MESSAGE_QUEUE_WRITES)


class Signer(wiring.Component):
    """Runs a script for every command, and is `holding` the engine until the script releases it.

    A *scrub* follows reset, every stop and some scripts. It takes SCRUB_CYCLES, and leaves nothing
    but the slots that hold a key.
    """

    def __init__(self, build: Build) -> None:
        self._build, self._scripts = build, write_scripts(masked=build.masked)
        self._window, self._queue, self._hasher = Window(), MessageQueue(), Hasher(build.shares)
        self._conductor, self._mover = Conductor(self._scripts), Mover(build.shares)
        self._slots, self._store = Slots(), Store(build.shares)
        super().__init__(
            {
                "life": In(SignerPort),
                "worker": In(signer_data_port(build)),
                "key": In(KeyPort),
                "address": In(ADDRESS_BITS),
                "write": In(1),
                "write_data": In(WORD_BITS),
                "read_data": Out(WORD_BITS),
                "busy_write": Out(1),
                "message_refused": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        life, conductor, mover = self.life, self._conductor, self._mover
        step = conductor.step
        scrub = Signal(range(2 * SCRUB_CYCLES), init=2 * SCRUB_CYCLES - 1)
        scrubbing = scrub[-1]
        with m.If(life.stops | mover.finished & step.scrubs):
            m.d.sync += scrub.eq(scrub.init)
        with m.Elif(scrubbing):
            m.d.sync += scrub.eq(scrub - 1)
        for ram in (self._queue, self._hasher, self._store):
            m.d.comb += [ram.scrubbing.eq(scrubbing), ram.scrub_address.eq(scrub)]
        for name in ("window", "queue", "hasher", "slots", "store"):
            m.submodules[name] = getattr(self, f"_{name}")
        m.submodules.conductor = ResetInserter(scrubbing)(conductor)
        started = Signal()
        m.d.sync += started.eq(life.starts)
        m.submodules.mover = ResetInserter(scrubbing | started)(mover)

        with m.If(life.stops | mover.finished & step.releases):
            m.d.sync += self.worker.holding.eq(0)
        with m.Elif(life.starts):
            m.d.sync += self.worker.holding.eq(1)
        needs_chains = step.sources.chain | step.sinks.chain | step.ends
        m.d.comb += [
            life.active.eq(conductor.running | scrubbing),
            conductor.start.eq(life.starts),
            conductor.code.eq(life.code),
            conductor.finished.eq(mover.finished),
            conductor.gives_up.eq(step.awaits & ~life.succeeded),
            mover.step.eq(step),
            mover.live.eq(conductor.live),
            mover.allowed.eq(
                (self._hasher.settled | ~needs_chains) & ~(step.awaits & life.awaiting)
            ),
        ]

        self._wire_window(m)
        self._wire_hasher(m)
        self._wire_store(m, scrubbing)
        if self._build.masked:
            self._wire_masks(m, scrubbing)
        else:
            self._wire_worker(m, step.operand, mover.word, mover.lands & step.sinks.mailbox)
        self._tally(m, scrubbing)
        bad_message = self._take_message(m, scrubbing)
        self._judge(m, scrubbing, bad_message)
        return m

    def _wire_window(self, m: Module) -> None:
        window, options = self._window, self._window.options
        has_context = options.context_size.any()
        applies = {
            When.ALWAYS: 1,
            When.WITH_DOMAIN: has_context | options.context | options.prehash,
            When.WITH_CONTEXT: has_context,
            When.HEDGED: options.hedged,
        }
        m.d.sync += [self._conductor.applies[when.value].eq(applies[when]) for when in When]
        m.d.comb += [
            window.address.eq(self.address),
            window.write.eq(self.write),
            window.write_data.eq(self.write_data),
            window.busy.eq(self.life.busy),
            window.starts.eq(self.life.starts),
            window.slots.eq(self._slots.status),
            window.blocks.eq(self._hasher.public_blocks),
            window.state.eq(self._hasher.public_chain),
            self.read_data.eq(window.read_data),
            self.busy_write.eq(window.busy_write),
            self._mover.variant.eq(Cat(options.prehash, Const(0, 7), options.context_size)),
        ]

    def _wire_hasher(self, m: Module) -> None:
        hasher, mover, window, step = self._hasher, self._mover, self._window, self._conductor.step
        wiring.connect(m, mover.piece, hasher.piece)
        lands = mover.lands & step.sinks.chain
        m.d.comb += [
            hasher.read_address.eq(Cat(mover.read_index, step.stream)),
            mover.chain.eq(hasher.chain),
            mover.is_aligned.eq(hasher.aligned[SECRET]),
            hasher.write.eq(lands),
            hasher.write_address.eq(Cat(mover.write_index, step.stream)),
            hasher.write_data.eq(mover.word),
            hasher.restore.eq(window.writes_state),
            hasher.restore_address.eq(window.index),
            hasher.restore_data.eq(window.word),
            hasher.restart.eq(lands << step.stream),
            hasher.resume.eq(window.writes_blocks),
            hasher.public_address.eq(self.address),
        ]

    def _wire_store(self, m: Module, scrubbing: Value) -> None:
        """Scripts, the bus and the side port write in turn."""
        store, slots, mover, window = self._store, self._slots, self._mover, self._window
        step, slot = self._conductor.step, window.options.slot
        wiring.connect(m, wiring.flipped(self.key), slots.key)
        wanted = Mux(step.sources.store, step.place, Place.NONCE)  # or a key would stream out
        m.d.comb += [
            slots.slot.eq(slot),
            slots.slot_flipped.eq(window.slot_flipped),
            slots.guard.eq(window.options.guard),
            slots.lock.eq(window.locks),
            slots.pin.eq(window.pins),
            slots.purge.eq(self.life.fault),
            slots.free.eq(~self.life.active & ~window.writes_key),
            store.occupied.eq(register(m, slots.occupied, "kept")),
            store.read_address.eq(locate(wanted | mover.read_index, slot)),
            mover.store.eq(store.word),
        ]
        with m.If(mover.finished & ~scrubbing):
            m.d.comb += slots.mark.eq(step.mark)

        def write(place: Value, slot: Value, word: Value, valid: Value | int = 1) -> list[Any]:
            ports = store.write_address, store.write_data, store.write
            return [*map(Signal.eq, ports, (locate(place, slot), word, valid))]

        stores = Signal()
        m.d.sync += stores.eq(mover.takes & step.sinks.store)
        with m.If(stores):
            index = mover.write_index  # a flip must not carry a refresh into the next place
            m.d.comb += write(step.place | Cat(index[:-1], index[-1] & step.wide), slot, mover.word)
        with m.Elif(window.writes_key):
            word = window.index[: exact_log2(OPERAND_WORDS)]
            m.d.comb += write(Place.NEW_KEY | word, slot, window.word)
        with m.Elif(self.key.valid):
            place = Place.KEY | slots.port_word
            m.d.comb += write(place, slots.port_slot, self.key.data, slots.port_writes)

    def _wire_worker(self, m: Module, operand: Value, word: Value, valid: Value) -> None:
        mover = self._mover
        m.d.comb += [
            self.worker.operand_address.eq(operand * OPERAND_WORDS | mover.write_index),
            self.worker.operand.eq(word),
            self.worker.operand_valid.eq(valid),
            self.worker.result_address.eq(mover.read_index),
            mover.result.eq(self.worker.result),
        ]

    def _wire_masks(self, m: Module, scrubbing: Value) -> None:
        """The converter comes between the mover and the mailbox."""
        life, window, mover, step = self.life, self._window, self._mover, self._conductor.step
        m.submodules.trivium = trivium = Trivium()
        converter = Converter()
        m.submodules.converter = ResetInserter(scrubbing)(converter)
        is_protected = Signal()
        with m.If(life.starts):
            protected = (command for command in self._build.commands if command.is_protected)
            m.d.sync += is_protected.eq(life.code.matches(*protected))
        operand = Mux(converter.is_mask, step.mask, step.operand)
        m.d.comb += [
            trivium.runs.eq(life.active | window.writes_random),
            trivium.seed.eq(Mux(window.writes_random, window.word, 0)),
            mover.random.eq(trivium.random),
            Cat(self._hasher.random, converter.random).eq(trivium.random),
            mover.converting.eq(converter.busy),
            converter.start.eq(mover.takes & step.sinks.mailbox),
            converter.shares.eq(mover.word),
            converter.masks.eq(register(m, is_protected & step.mask.any(), "masks")),
            converter.leaves_room.eq(register(m, ~step.sources.as_value().any(), "extends")),
            converter.ends.eq(register(m, scrubbing | mover.finished & ~step.carries, "ends")),
        ]
        self._wire_worker(m, operand, converter.word, converter.is_sum | converter.is_mask)

    def _tally(self, m: Module, scrubbing: Value) -> None:
        """A hash's own first step writes the public chain, so a paused one can go on at once."""
        worker, window, hasher = self.worker, self._window, self._hasher
        key = OPERAND_WORDS, window.index[: exact_log2(OPERAND_WORDS)], window.writes_key
        word, stream = hasher.write_address[:-1], hasher.write_address[-1]
        word = Mux(hasher.restore, hasher.restore_address, word)
        chain = CHAIN_WORDS, word, hasher.restore | hasher.write & (stream == PUBLIC)
        m.d.comb += [
            worker.has_key.eq(tally(m, "key", *key, scrubbing)),
            worker.has_hash_state.eq(tally(m, "chain", *chain, scrubbing)),
            worker.has_key_options.eq(window.has_options),
        ]

    def _take_message(self, m: Module, scrubbing: Value) -> Value:
        """Return whether the message is spoilt."""
        queue, window, mover, step = self._queue, self._window, self._mover, self._conductor.step
        takers = (
            code for code, steps in self._scripts.items() if any("closes" in s for s in steps)
        )
        is_open = Signal()
        with m.If(scrubbing | mover.finished & step.closes):
            m.d.sync += is_open.eq(0)
        with m.Elif(self.life.starts):
            m.d.sync += is_open.eq(self.life.code.matches(*takers))
        has_room = is_open & queue.has_room
        m.d.comb += [
            window.room.eq(Mux(is_open, queue.room, 0)),
            queue.push.eq(window.writes_message & has_room),
            queue.tail.eq(Cat(window.word, window.single, window.ends)),
            queue.pop.eq(mover.takes & step.sources.message),
            mover.message.eq(queue.head),
            mover.message_ready.eq(queue.ready),
        ]
        m.d.comb += self.message_refused.eq(window.writes_message & ~has_room)
        overran = self.message_refused & is_open
        may_pause = step.may_pause & self._hasher.aligned[PUBLIC]
        bad_pause = mover.finished & step.sources.message & mover.paused & ~may_pause
        return overran | bad_pause | ~is_open & queue.ready | self._hasher.overflowed

    def _judge(self, m: Module, scrubbing: Value, bad_message: Value) -> None:
        conductor, mover, life = self._conductor, self._mover, self.life
        step, status, slot = conductor.step, self._slots.status, self._window.options.slot
        needed = {
            Need.UNPINNED_SLOT: ~status.pinned,
            Need.VACANT_SLOT: ~self._slots.occupied & ~status.locked,
            Need.EXCHANGE_KEY: status.exchanges & ~status.signs,
            Need.SEED: status.signs & ~status.exchanges,
            Need.DERIVED_SEED: status.signs & ~status.exchanges & status.derived,
        }
        named = Signal(KEY_SLOTS)
        m.d.sync += named.eq(Cat(slot == n for n in range(KEY_SLOTS)))
        met = {need: (named & slots).any() for need, slots in needed.items()}
        met[Need.UNGUARDED_KEY] = ~(named & status.guarded).any()
        met[Need.ALL_EQUAL] = met[Need.SAME_DIGEST] = self._compare(m)
        met[Need.WHOLE_CONTEXT] = self._count_context(m)
        m.d.sync += [conductor.met[need.value].eq(met.get(need, 1)) for need in Need]

        reasons = {
            Need.ALL_EQUAL: Outcome.MESSAGE_CHANGED,
            Need.WHOLE_CONTEXT: Outcome.BAD_MESSAGE,
            Need.UNGUARDED_KEY: Outcome.NEEDS_PROTECTION,
        }
        is_vital = register(m, step.needs == Need.SAME_DIGEST, "is_vital")
        misderived = Signal(name="misderived")
        m.d.comb += misderived.eq(conductor.unmet & is_vital)
        damaged = self._slots.damaged | conductor.astray | misderived
        corrupt = Mux(mover.lands & step.sources.store, self._store.corrupt, 0)
        if self._build.masked:  # a glitch must not join the shares' parities
            corrupt = register(m, corrupt, "corrupt")
        corrupt = corrupt.any() | self._hasher.unsound
        m.d.sync += [life.refuses.eq(0), life.refusal.eq(0), life.faulty.eq(damaged)]
        with m.If(~scrubbing & ~life.stops):
            m.d.sync += life.faulty.eq(corrupt | damaged)
            m.d.sync += life.refuses.eq(bad_message | conductor.unmet & ~is_vital)
            with m.If(bad_message):
                m.d.sync += life.refusal.eq(Outcome.BAD_MESSAGE)
            with m.Elif(conductor.unmet & ~is_vital):
                m.d.sync += life.refusal.eq(Outcome.BAD_SLOT)
                for need, reason in reasons.items():
                    with m.If(step.needs == need):
                        m.d.sync += life.refusal.eq(reason)

    def _compare(self, m: Module) -> Value:
        """Return whether a whole digest or key has been compared, and was equal."""
        mover, step = self._mover, self._conductor.step
        compares, word = mover.lands & step.sinks.zero, mover.word
        is_last = Cat(mover.write_index[:-1], mover.write_index[-1] | ~step.wide).all()
        if self._build.masked:  # no shares may meet but those of a difference
            shares = register(m, word, "compared", clear=~compares)
            word = shares[:WORD_BITS] ^ shares[WORD_BITS:]
            compares, is_last = register(m, Cat(compares, is_last), "comparing")
        same, differs = Signal(name="same"), Signal(name="differs")
        with m.If(self.life.starts):
            m.d.sync += [same.eq(0), differs.eq(0)]
        with m.Elif(compares):
            m.d.sync += differs.eq(differs | word.any())
            m.d.sync += same.eq(is_last & ~differs & ~word.any())
        return same & ~differs

    def _count_context(self, m: Module) -> Value:
        """Return whether the bytes taken so far are as many as the context has."""
        size = self._window.options.context_size
        left, counts = Signal(len(size) + 1), Signal()
        m.d.sync += counts.eq(self._queue.pop & ~self._queue.head.ends)
        with m.If(self.life.starts):
            m.d.sync += left.eq(size)
        with m.Elif(counts & ~left[-1]):
            m.d.sync += left.eq(left - Mux(self._mover.piece.single, 1, WORD_BITS // 8))
        return left == 0
