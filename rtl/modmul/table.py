"""The table of multiples of Y."""

from amaranth.hdl import Cat, Module, Signal, Value
from amaranth.lib.memory import Memory

from octacurve.spec.multiplier_plan import DIGIT_BITS, RADIX, Plan

from ..lib.pipeline import Taps, register
from ..machine import TABLE_BANKS
from .skewed import Skew, Skewed


class Table:
    """Fills one bank with the unreduced multiples of Y while the other serves a product.

    Each row has its own copy in LUT RAM. The top row's digit can be 8, so its copy keeps 8 * Y in
    entry 0, and a zero digit clears the row's register instead.
    """

    def __init__(self, m: Module, plan: Plan, skew: Skew, start: Taps, y: Value) -> None:
        self._m, self._plan, self._skew = m, plan, skew

        entry = Signal(DIGIT_BITS)
        bank = Signal()
        filling = Signal()
        with m.If(start[0]):
            m.d.sync += [filling.eq(1), bank.eq(~bank)]
        with m.If(filling):
            m.d.sync += entry.eq(entry + 1)
            with m.If(entry == RADIX - 1):
                m.d.sync += filling.eq(0)
        self._filling = Taps(m, filling, "filling")
        self._fill_address = Taps(m, Cat(entry, bank), "fill_address")

        y_maximum = plan.element.limit - 1
        words = Cat(register(m, y, f"y{n}", enable=start[n]) for n in range(plan.element.words))
        held = Skewed([words[span.start : span.stop] for span in skew.spans(y_maximum)], y_maximum)
        resting = Taps(m, ~filling, "resting")
        self._multiple = skew.recurrence(
            lambda multiple: skew.add(multiple, held, "multiple", RADIX * y_maximum, resting),
            RADIX * y_maximum,
            clear=resting,
            name="multiple",
        )
        self._bank = register(m, bank, "read_bank", enable=start[plan.digits_time - 1])

    def row(self, row: int, digit: Value, delay: int) -> Skewed:
        """Return digit * Y, `delay` + 1 cycles after `digit`."""
        m, name = self._m, f"row{row}"
        is_top = row == self._plan.digits - 1
        address = Taps(m, Cat(digit[:DIGIT_BITS], self._bank), f"{name}_address")
        is_zero = Taps(m, digit == 0, f"{name}_is_zero")

        segments: list[Value] = []
        for index, multiple in enumerate(self._multiple.segments):
            memory = Memory(shape=len(multiple), depth=TABLE_BANKS * RADIX, init=[])
            m.submodules[f"{name}_segment{index}"] = memory
            write, read = memory.write_port(), memory.read_port(domain="comb")
            m.d.comb += [
                write.addr.eq(self._fill_address[index]),
                write.data.eq(multiple),
                write.en.eq(self._filling[index + is_top]),
                read.addr.eq(address[delay + index]),
            ]
            clear = is_zero[delay + index] if is_top else 0
            segments.append(register(m, read.data, f"{name}_{index}", clear=clear))
        return Skewed(segments, self._multiple.maximum)
