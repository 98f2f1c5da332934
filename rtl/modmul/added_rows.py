"""The multiples of Y for a chip without LUT RAM: each is added up as it is needed."""

from functools import reduce
from operator import or_

from amaranth.hdl import Cat, Module, Mux, Value

from octacurve.spec.multiplier_plan import DIGIT_BITS, Plan

from ..lib.pipeline import Taps, register, relay
from .skewed import Skew, Skewed


class AddedRows:
    """Stands in for a `Table`, cycle for cycle, and holds only Y."""

    def __init__(self, m: Module, plan: Plan, skew: Skew, start: Taps, y: Value) -> None:
        self._m, self._plan, self._skew = m, plan, skew
        maximum, first_read = plan.element.limit - 1, min(plan.read_times)
        word_starts = [Taps(m, start[n], f"y{n}_start") for n in range(plan.element.words)]
        segments = []
        for index, span in enumerate(skew.spans(maximum)):
            due, pieces = first_read + index - 1, []
            for word, pulse in enumerate(word_starts):
                low, high = (max(end - word * plan.word_bits, 0) for end in (span.start, span.stop))
                if len(piece := y[low:high]):
                    pieces.append(relay(m, piece, pulse, due - word, plan.short_steps, f"y{word}"))
            segments.append(register(m, Cat(pieces), f"held{index}", enable=start[due]))
        self._held = {first_read: Skewed(segments, maximum)}
        for time in range(first_read, max(plan.read_times)):
            self._held[time + 1] = skew.register(self._held[time], "late")

    def row(self, row: int, digit: Value, delay: int) -> Skewed:
        """Return digit * Y, `delay` + 1 cycles after `digit`."""
        skew, name = self._skew, f"row{row}"
        y, digits = self._held[self._plan.digits_time + delay], Taps(self._m, digit, name)

        def share(*bits: int) -> Skewed:
            """Y times those bits of the digit, of which at most one is set."""
            shifts = {bit: skew.shift_left(y, bit, name) for bit in bits}
            segments = [
                reduce(or_, (Mux(digits[delay + n][b], shifts[b].segments[n], 0) for b in bits))
                for n in range(len(y.segments))
            ]
            return Skewed(segments, y.maximum << max(bits), min(bits))

        low = skew.add(share(0), share(1), f"{name}_low")
        high = share(*range(DIGIT_BITS - 1, len(digit)))  # a digit of 8 has no other bit
        return skew.register(skew.add(low, high, name, y.maximum << DIGIT_BITS), name)
