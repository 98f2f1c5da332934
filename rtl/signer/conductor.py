"""Steps through the scripts."""

from collections.abc import Mapping
from typing import Any

from amaranth.hdl import Cat, Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from octacurve.spec.commands import Command
from octacurve.spec.regmap import Code

from ..lib.pipeline import register
from .scripts import ENGINE_ALONE, Script
from .steps import Fields, Need, Step, When

FETCH_CYCLES = 2
_PAGE_BITS = 4  # a LUT's worth of address


def _lay_out(scripts: Mapping[Code, Script]) -> tuple[list[Fields], dict[Code, int]]:
    """Return all steps, and where each script begins. A script may be the end of another."""
    steps, entries = list(ENGINE_ALONE), {}
    for command, script in scripts.items():
        copies = (at for at in range(len(steps)) if steps[at : at + len(script)] == script)
        entries[command] = next(copies, len(steps))
        if entries[command] == len(steps):
            steps += script
    return steps, entries


def _encode(address: int, step: Fields) -> int:
    word = int(Step.const(step).as_bits())
    return int(
        Step.const(step | {"parity": (word.bit_count() + address.bit_count()) % 2}).as_bits()
    )


def _fetch(m: Module, words: list[int], address: Value) -> Value:
    """Read every page, and then pick one. A block RAM's output would be too slow."""
    size = 1 << _PAGE_BITS
    row = data.ArrayLayout(Step.size, -(-len(words) // size))
    rows = [words[offset::size] for offset in range(size)]
    m.submodules.steps = rom = Memory(
        shape=row, depth=size, init=rows, attrs={"rom_style": "logic"}
    )
    read = rom.read_port(domain="comb")
    m.d.comb += read.addr.eq(address)
    pages = register(m, read.data.as_value(), "pages")
    page = register(m, address[_PAGE_BITS:], "page")
    return register(m, pages.word_select(page, Step.size), "current")


class Conductor(wiring.Component):
    """`step` is steady from a cycle before `live` until `finished`, which ends it.

    A step is passed over unless its `when` `applies`. If its need is not `met`, the script goes no
    further, and `unmet` stays set. So does `astray`, after a flip in the step or its address.
    """

    start: In(1)
    code: In(range(max(Command) + 1))
    running: Out(1)
    step: Out(Step)
    live: Out(1)
    finished: In(1)
    gives_up: In(1)  # with `finished`: end the script here
    applies: In(data.ArrayLayout(1, len(When)))
    met: In(data.ArrayLayout(1, len(Need)))
    unmet: Out(1)
    astray: Out(1)

    def __init__(self, scripts: Mapping[Code, Script]) -> None:
        self._scripts = scripts
        super().__init__()

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        steps, entries = _lay_out(self._scripts)
        words = [_encode(*numbered) for numbered in enumerate(steps)]
        address = Signal(range(len(words)), name="address")
        m.d.comb += self.step.eq(_fetch(m, words, address))

        odd = Signal()  # the address's parity: after a flip, the ROM gives a step that fits it

        def go_to(target: int) -> list[Any]:
            return [address.eq(target), odd.eq(target.bit_count() % 2)]

        following = (address + 1)[:-1]
        following = register(m, Cat(following, following.xor()), "following")
        step, fetching, checking = self.step, Signal(FETCH_CYCLES), Signal()
        applies = self.applies[step.when]
        met = self.met[step.needs]
        onward = checking & ~applies | self.finished & ~step.ends & ~self.gives_up
        m.d.sync += Cat(fetching, checking).eq(Cat(self.start | onward, fetching))
        with m.If(self.start):
            m.d.sync += [self.running.eq(1), *go_to(0)]
            with m.Switch(self.code):
                for command, entry in entries.items():
                    with m.Case(command):
                        m.d.sync += go_to(entry)
        with m.Elif(onward):
            m.d.sync += Cat(address, odd).eq(following)
        with m.Elif(self.finished):
            m.d.sync += self.running.eq(0)

        with m.If(checking & applies):
            m.d.sync += [self.live.eq(met), self.unmet.eq(~met)]
        with m.Elif(self.finished):
            m.d.sync += self.live.eq(0)
        flipped = Cat(step, odd).xor() | Cat(address, odd).xor()
        with m.If((checking | self.live) & (flipped | ~self.running)):
            m.d.sync += self.astray.eq(1)
        return m
