"""The multiplier's running sum."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value

from octacurve.spec.multiplier_plan import Plan

from ..lib.pipeline import Taps, register
from .skewed import Skew, Skewed


def accumulate(
    m: Module, plan: Plan, skew: Skew, addend: Skewed, last: Taps, clear: Taps
) -> tuple[Value, Value]:
    """Build accumulator <- (accumulator << step_bits) + addend, mod 2^k.

    Return each sum's bits from 2^k up, and the *shadow*, which keeps the rest of the `last` sum.

    A segment's top bits spill into the next, so they are cleared and shadowed a cycle later. The
    end of each carry chain then feeds only plain flip-flops, which can stay in its own tiles.
    """
    k, shift = plan.element.field.bits, plan.step_bits
    *spilling, highest = map(len, skew.spans((1 << k) - 1))
    sizes = [*(size - shift for size in spilling), highest]
    lows = [  # the highest segment may hold only overflow
        Signal(size, name=f"accumulator{n}", reset_less=True) if size else Const(0, 0)
        for n, size in enumerate(sizes)
    ]
    spills = [Signal(shift, name=f"spill{n}", reset_less=True) for n in range(len(spilling))]
    shifted = [Cat(spill, low) for spill, low in zip([Const(0, shift), *spills], lows, strict=True)]
    maximum = ((plan.overflow_maximum + 1) << k) - 1
    total = skew.add(Skewed(shifted, (1 << k) - 1 << shift, shift), addend, "total", maximum)

    shadow = []
    for n, (low, segment) in enumerate(zip(lows, total.segments, strict=True)):
        if len(low):
            m.d.sync += low.eq(Mux(clear[n], 0, segment))
        shadow.append(register(m, segment[: len(low)], f"shadow{n}", enable=last[n]))
        if n < len(spills):
            top = register(m, segment[len(low) :], f"accumulator_top{n}")
            m.d.sync += spills[n].eq(Mux(clear[n + 1], 0, top))
            shadow.append(register(m, top, f"shadow_top{n}", enable=last[n + 1]))
    return Cat(total.segments)[k:], Cat(shadow)
