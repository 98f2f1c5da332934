"""Steps through the program ROM."""

from typing import Any

from amaranth.hdl import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from ..lib.pipeline import register
from ..lib.ram import block_ram
from ..machine import RAM_LATENCY
from ..microcode.assemble import Microcode
from ..microcode.isa import CONTROL, Opcode, has_uses_of, is_one_of
from ..microcode.signature import PAUSES, RESUMES, SIGNATURE_BITS, folded, seed_position, shifted


class Sequencer(wiring.Component):
    """Runs from `entry`, taken during reset, up to an END; then holds `finished`.

    `issue` marks the first cycle of each `instruction`, which lasts as long as its own `wait`
    says, and at least `least_cycles`. Its only other input is the NAF digit. Nothing stalls it,
    but that an inversion on a shared unit is `waiting` until the cycle after it is `granted`.
    `position` is operand A's register, then a bit in it; a counted test has the counter added.
    `astray` falls only at an END that has the instructions it expects behind it, from an entry of
    the right parity. So it also shows a `finished` that rose by itself.
    """

    def __init__(self, microcode: Microcode) -> None:
        self._microcode, machine = microcode, microcode.machine
        super().__init__(
            {
                "entry": In(range(max(microcode.entries) + 1)),
                "entry_is_odd": In(1),
                "digit_is_zero": In(1),
                "issue": Out(1),
                "instruction": Out(microcode.layout),
                "position": Out(machine.register_bits + ceil_log2(machine.element.bits)),
                "counter": Out(microcode.counter_bits),
                "finished": Out(1),
                "astray": Out(1, init=1),
            }
            | ({"waiting": Out(1), "granted": In(1)} if machine.shares_divsteps else {})
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        microcode, layout = self._microcode, self._microcode.layout
        words = microcode.words()
        address = Signal(range(len(words)), reset_less=True)
        rom = block_ram(m, "rom", layout.size, len(words), words)
        prefetches, advances = microcode.machine.is_wide, Signal(name="advances")
        fetched = layout(rom.read(m, address, "fetched", enable=advances if prefetches else 1))

        started, due = Signal(), Signal()
        wait = fetched.wait
        if microcode.machine.is_narrow:
            wait = Value.cast(Array(cycles - 1 for cycles in microcode.machine.lengths)[wait])
        timer = Signal(len(wait), init=microcode.machine.fetch_cycles)
        soon = ((timer == 1) | due & (fetched.wait == 0) & prefetches) & ~self.finished
        issues, stands = due, self.finished
        if microcode.machine.shares_divsteps:
            asks = due & is_one_of(fetched, Opcode.INVERT)
            m.d.sync += self.waiting.eq(asks | self.waiting & ~self.granted)
            issues, stands = due & ~asks | self.waiting & self.granted, stands | self.waiting
        m.d.sync += [started.eq(1), due.eq(soon), self.issue.eq(issues)]
        with m.If(~stands):
            m.d.sync += timer.eq(Mux(due, wait, timer - 1))

        current = Signal(layout, name="current")
        with m.If(due):
            m.d.sync += current.eq(fetched)
        position_bits = len(self.position)
        base = Cat(fetched.b[: position_bits - len(fetched.a)], fetched.a)
        counted = register(m, (base + self.counter)[:position_bits], "counted", enable=due)
        plain = Cat(current.b[: position_bits - len(current.a)], current.a)
        is_counted = is_one_of(fetched, Opcode.TEST) & fetched.indexed
        m.d.comb += [
            self.instruction.eq(current),
            self.position.eq(
                Mux(register(m, is_counted, "is_counted", enable=due), counted, plain)
            ),
        ]

        steers = Signal()
        m.d.sync += steers.eq(due & (fetched.opcode == CONTROL))

        def strobe(name: str, *opcodes: Opcode, when: Any = 1) -> Signal:
            """In two halves, since the ROM's output leaves time for only one LUT."""
            signal = Signal(name=name)
            is_kind = register(m, has_uses_of(fetched, *opcodes) & when, f"kind_{name}")
            m.d.comb += signal.eq(steers & is_kind)
            return signal

        calls, returns = strobe("calls", Opcode.CALL), strobe("returns", Opcode.RETURN)
        loops, skips = strobe("loops", Opcode.LOOP), strobe("skips", Opcode.SKIP)
        leaps = strobe("leaps", Opcode.JUMP, Opcode.CALL)
        counts = strobe("counts", Opcode.JUMP, Opcode.CALL, when=fetched.indexed)
        signature = self._sign(m, started, due)
        with m.If(strobe("ends", Opcode.END)):
            expected = Cat(current.a, current.b)[:SIGNATURE_BITS]
            m.d.sync += [self.finished.eq(1), self.astray.eq(signature != expected)]

        counter_runs = register(m, self.counter != 0, "counter_runs")
        with m.If(counts):
            m.d.sync += self.counter.eq(current.b)
        with m.Elif(loops):
            m.d.sync += self.counter.eq(self.counter - 1)

        # A prefetching ROM holds the next RAM_LATENCY words, and moves only when one is taken.
        following = (
            address - RAM_LATENCY if prefetches else register(m, (address + 1)[:-1], "following")
        )
        stack = [Signal.like(address, name=f"stack{n}") for n in range(microcode.stack_depth)]
        with m.If(calls):
            m.d.sync += Cat(stack).eq(Cat(following[: len(address)], *stack))
        with m.Elif(returns):
            m.d.sync += Cat(stack[:-1]).eq(Cat(stack[1:]))

        jumps = leaps | loops & counter_runs | skips & self.digit_is_zero
        if not prefetches:
            jumps &= self.issue  # which they imply; the address's enable then needs none of them
        with m.If(~started):
            m.d.sync += address.eq(self.entry)
        with m.Elif(jumps):
            m.d.sync += address.eq(Cat(current.destination, current.a))
        with m.Elif(returns | advances if prefetches else self.issue):
            m.d.sync += address.eq(Mux(returns, stack[0], address + 1 if prefetches else following))
        if prefetches:
            turns, refills = ~started | jumps | returns, Signal(name="refills")
            m.d.sync += [refills.eq(turns), advances.eq(soon | turns | refills)]
        return m

    def _sign(self, m: Module, started: Value, due: Value) -> Value:
        """Each word counts in its last cycle, so that a flip at any time in its life shows."""
        signature, shifts = Signal(SIGNATURE_BITS), Signal()
        step, layout = self.instruction, self._microcode.layout
        with m.If(self.issue):
            m.d.sync += shifts.eq(is_one_of(step, *RESUMES) | shifts & ~is_one_of(step, *PAUSES))
        with m.If(due):
            so_far = Mux(shifts, shifted(signature), signature)
            m.d.sync += signature.eq(so_far ^ folded(step.as_value(), layout))
        with m.If(~started):
            m.d.sync += signature[seed_position(layout)].eq(self.entry_is_odd)
        return signature
