"""Pipeline registers. None has a reset: what flows through them flushes them.

One that feeds itself, such as a carry, needs a clear, or a simulator's x would circle in it.
Clear its whole sum: on ECP5, flip-flops stay beside their carry chain only if they share a clear.
"""

from amaranth.hdl import Cat, Module, Signal, Value

from .family import family


def register(
    m: Module, value: Value, name: str, *, enable: Value | int = 1, clear: Value | int = 0
) -> Value:
    """Return `value` one cycle later. `enable` and `clear` use the flip-flop's pins, not LUTs."""
    if not len(value):
        return value  # Verilog has no empty registers
    stored = Signal(len(value), name=name, reset_less=True)
    with m.If(clear):
        m.d.sync += stored.eq(0)
    with m.Elif(enable):
        m.d.sync += stored.eq(value)
    return stored


def parity(m: Module, word: Value, name: str) -> Value:
    """Return that of `word`, a cycle later. The register is half-way through the LUTs."""
    return register(m, Cat(word[at : at + 9].xor() for at in range(0, len(word), 9)), name).xor()


class Taps:
    """A delay line that grows on demand: `taps[n]` is the source, n cycles later.

    Index it outside any `m.If`, or the new stages inherit the condition.
    """

    def __init__(self, m: Module, source: Value, name: str) -> None:
        self._m = m
        self._name = name
        self._stages = [source]

    def __getitem__(self, delay: int) -> Value:
        if delay < 0:
            raise ValueError(f"{self._name} is needed {-delay} cycles before it exists")
        while len(self._stages) <= delay:
            name = f"{self._name}_{len(self._stages)}"
            self._stages.append(register(self._m, self._stages[-1], name))
        return self._stages[delay]


def relay(m: Module, value: Value, pulse: Taps, until: int, spacing: int, name: str) -> Value:
    """Carry `value` from `pulse[0]` to `pulse[until]`, given pulses at least `spacing` apart."""
    for delay in range(0, until, spacing):
        value = register(m, value, f"{name}_{delay}", enable=pulse[delay])
    return value


def add_with_carry(a: Value, b: Value, carry: Value) -> Value:
    """Return a + b + carry, spelt so that every synthesiser makes one carry chain of it."""
    # nextpnr may route for ever if one net feeds both inputs of an iCE40's carry.
    partner = 1 if family.get() == "ice40" else carry
    return (Cat(partner, a) + Cat(carry, b))[1:]
