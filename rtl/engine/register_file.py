"""The registers and the constants, behind two read ports and a write port."""

from collections.abc import Mapping
from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from octacurve.spec.regmap import WORD_BITS

from ..lib.pipeline import Taps, register
from ..lib.ram import block_ram
from ..machine import RAM_LATENCY, Machine


class RegisterFile(wiring.Component):
    """Both ports read the same `word` of their elements. The top bit of `b_element` picks the ROM.

    `a` and `b` come RAM_LATENCY + 1 cycles after the address; `a_early` and the zero and invert
    controls come one cycle before that. A word can be read from the cycle after it is written,
    and each 32-bit lane of it has its own write enable. `a_cut` zeroes a word from bit `cut` up.

    If the machine forwards, a word can also be read in the very cycle in which `a_early` would show
    it. Bit n of `coming_word` then says that word n is written in two cycles, and `coming_element`
    follows it by one. The word then comes from `fresh_data`, and only a wide one can be inverted.
    """

    def __init__(
        self, machine: Machine, constants: Mapping[int, int], b_bits: int, cut: int = 0
    ) -> None:
        self._machine, self._constants, self._cut = machine, constants, cut
        element, word_bits = machine.element, machine.plan.word_bits
        serial = dict.fromkeys(("word", "write_word"), In(range(element.words)))
        forwarding = {
            "coming_word": In(element.words),
            "coming_element": In(machine.register_bits),
            "fresh_data": In(word_bits),
        }
        super().__init__(
            {
                "a_element": In(machine.register_bits),
                "b_element": In(b_bits),
                "a_zero": In(1),
                "b_zero": In(1),
                "b_invert": In(1),
                "a_early": Out(word_bits),
                "a": Out(word_bits),
                "b": Out(word_bits),
                "write_element": In(machine.register_bits),
                "write_lanes": In(element.word_bits // WORD_BITS),
                "write_data": In(word_bits),
            }
            | ({"a_cut": In(1)} if cut else {})
            | (forwarding if machine.forwards else {})
            | ({} if machine.is_wide else serial)
        )
        if machine.is_wide:  # Verilog has no empty ports
            self.word = self.write_word = Const(0, 0)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        element, registers = self._machine.element, self._machine.registers
        stride = 1 << ceil_log2(element.words)

        delay = self._machine.write_delay
        data = Taps(m, self.write_data, "data")[delay]
        place = Taps(m, Cat(self.write_word, self.write_element), "place")[delay]
        enables = Taps(m, self.write_lanes, "enables")[delay]

        def copy(port: str, address: Value) -> Value:
            """Any pending carries follow the integer, and each is stored with one of its lanes."""
            lanes, carries = [], []
            for lane, enable in enumerate(enables):
                own = Cat(
                    data.word_select(lane, WORD_BITS), data[element.word_bits :][lane : lane + 1]
                )
                memory = block_ram(m, f"{port}_lane{lane}", len(own), registers * stride)
                write = memory.write_port()
                m.d.comb += [write.addr.eq(place), write.data.eq(own), write.en.eq(enable)]
                word = memory.read(m, Cat(self.word, address), f"{port}_read{lane}")
                lanes.append(word[:WORD_BITS])
                carries.append(word[WORD_BITS:])
            return Cat(lanes, carries)

        contents = [0] * stride * (max(self._constants) + 1)
        for address, value in self._constants.items():
            contents[address * stride : address * stride + element.words] = element.split(value)
        rom = block_ram(m, "constants", element.word_bits, len(contents), contents)
        constant = rom.read(m, Cat(self.word, self.b_element), "constant")

        from_rom = Taps(m, self.b_element[-1], "from_rom")[RAM_LATENCY]
        a, b = copy("a", self.a_element), Mux(from_rom, constant, copy("b", self.b_element))
        inverts = self.b_invert.replicate(len(self.b))
        early, late = (0, inverts) if self._machine.is_wide else (inverts, 0)
        b ^= early
        if self._machine.forwards:
            in_step = register(m, self.coming_word.bit_select(self.word, 1), "in_step")
            a = self._forwarded(m, a, data, self.a_element, in_step, "a")
            b = self._forwarded(m, b, data, self.b_element, in_step, "b") ^ late
        m.d.comb += [
            self.a_early.eq(a),
            self.a.eq(self._condition_a(m)),
            self.b.eq(register(m, b, "b", clear=self.b_zero)),
        ]
        return m

    def _forwarded(
        self, m: Module, word: Value, late: Value, element: Value, in_step: Value, port: str
    ) -> Value:
        wanted = register(m, element, f"{port}_wanted")
        if self._machine.is_wide:
            is_written = self.write_lanes[:2].all() & (wanted == self.write_element)
            word = Mux(register(m, is_written, f"{port}_is_late"), late, word)
        is_coming = in_step & (wanted == self.coming_element)
        return Mux(register(m, is_coming, f"{port}_is_fresh"), self.fresh_data, word)

    def _condition_a(self, m: Module) -> Value:
        if not self._cut:
            return register(m, self.a_early, "a", clear=self.a_zero)
        return Cat(
            register(m, self.a_early[: self._cut], "a_low", clear=self.a_zero),
            register(m, self.a_early[self._cut :], "a_high", clear=self.a_zero | self.a_cut),
        )
