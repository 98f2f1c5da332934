"""The sequencer and the datapath that it drives."""

from collections.abc import Callable
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from octacurve.spec.build import Build
from octacurve.spec.multiplier_plan import Plan
from octacurve.spec.regmap import ENGINE_OUTCOMES, WORD_BITS, Outcome

from ..lib.pipeline import Taps, register
from ..lib.unit import ANNOUNCE_LEAD
from ..machine import INDEX_BITS, PLANE
from ..microcode.assemble import Microcode
from ..microcode.isa import CONTROL, CUT, PRODUCTS, SUMS, Opcode, Use, is_one_of, previewing
from .divsteps import Divsteps
from .register_file import RegisterFile
from .selector import Selector
from .sequencer import Sequencer
from .shared_divsteps import loan_port
from .units import Results, addsub_of, multiplier_of

BIT_SELECT = exact_log2(WORD_BITS)
Kept = Callable[[int], Value]  # a value of an instruction, by the instruction's cycle


class Engine(wiring.Component):
    """Runs the command at `entry` when its reset ends; then holds `finished` and `outcome`.

    It reads 32-bit operand words from the mailbox, which must answer in two cycles, and writes
    32-bit result words, which are zero if the command failed. `issue[n]` below is the nth cycle
    of an instruction, as the `Machine` counts them.
    """

    def __init__(self, microcode: Microcode, build: Build) -> None:
        self._machine = machine = microcode.machine
        self._element = element = machine.element
        self._sequencer = Sequencer(microcode)
        self._cut_word, self._cut_bit = divmod(microcode.cut, element.word_bits)
        self._registers = RegisterFile(
            machine, microcode.constants, microcode.b_bits, self._cut_bit
        )
        self._selector, self._operands = Selector(), build.mailbox_operands
        super().__init__(
            {
                "entry": In(range(max(microcode.entries) + 1)),
                "entry_is_odd": In(1),
                "finished": Out(1),
                "outcome": Out(ENGINE_OUTCOMES),
                "operand_address": Out(range(build.mailbox_words)),
                "operand": In(WORD_BITS),
                "result_address": Out(range(build.operand_stride)),
                "result": Out(WORD_BITS),
                "result_valid": Out(1),
            }
            | ({"loan": Out(loan_port(element))} if machine.shares_divsteps else {})
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.sequencer = sequencer = self._sequencer
        m.submodules.registers = registers = self._registers
        m.submodules.selector = selector = self._selector
        machine, step = self._machine, sequencer.instruction
        self._history = Taps(m, step.as_value(), "step")

        self._issue = issue = Taps(m, sequencer.issue, "issue")
        sums, loads, stores, tests = (
            self._pulses(m, *opcodes)
            for opcodes in (SUMS, [Opcode.LOAD], [Opcode.STORE], [Opcode.TEST])
        )
        by_counter = Mux(sums[1] & self._step(1).indexed, sequencer.counter[:INDEX_BITS], 0)
        destination = self._kept(m, self._step(1).destination | by_counter, 1, "destination")
        self._address_operands(m)
        results = self._run_units(m, destination, sums)
        self._write_back(m, results, destination, loads, stores)

        position = sequencer.position[: exact_log2(self._element.word_bits)]
        if not machine.is_wide:  # it is needed after the instruction has gone
            position = register(m, position, "position", enable=issue[machine.least_cycles - 1])
        positions = Taps(m, position, "position")

        def position_at(cycle: int) -> Value:
            return positions[cycle * machine.is_wide]

        integer = registers.a[: self._element.word_bits]
        lane = integer.word_select(position_at(machine.operands_ready)[BIT_SELECT:], WORD_BITS)
        lane = register(m, lane, "lane") if machine.is_wide else lane
        position = position_at(machine.store_write)
        byte = register(m, lane.word_select(position[3:BIT_SELECT], 8), "tested_byte")
        bit = byte.bit_select(position_at(machine.store_write + 1)[:3], 1)
        m.d.comb += [
            selector.valid.eq(tests[machine.bit_tested]),
            selector.test.eq(register(m, destination(machine.bit_tested - 1), "test")),
            selector.bit.eq(register(m, bit, "tested_bit")),
            sequencer.digit_is_zero.eq(selector.digit_is_zero),
            self.result.eq(lane),
            self.result_address.eq(Cat(position[BIT_SELECT:], registers.write_word)),
            sequencer.entry.eq(self.entry),
            sequencer.entry_is_odd.eq(self.entry_is_odd),
            self.finished.eq(sequencer.finished | selector.starved),  # before the scalar loop
        ]
        with m.If(selector.starved):
            m.d.comb += self.outcome.eq(Outcome.NO_RANDOMNESS)
        with m.Elif(sequencer.astray):
            m.d.comb += self.outcome.eq(Outcome.FAULT)
        with m.Elif(selector.failed):
            m.d.comb += self.outcome.eq(step.destination)
        with m.Elif(~selector.passed):
            m.d.comb += self.outcome.eq(Outcome.FAULT)
        return m

    def _pulses(self, m: Module, *opcodes: Opcode) -> Taps:
        """Tap n marks the nth cycle of those instructions."""
        is_issued = self._sequencer.issue & is_one_of(self._sequencer.instruction, *opcodes)
        return Taps(m, is_issued, opcodes[0].name.lower())

    def _step(self, cycle: int) -> Any:
        """The instruction that is in that cycle, up to its fourth."""
        layout = self._sequencer.instruction.shape()
        return layout(self._history[cycle * self._machine.is_wide])

    def _kept(self, m: Module, value: Value, since: int, name: str) -> Kept:
        """Keep `value` from that cycle of an instruction, for one of the next four."""
        taps = Taps(m, register(m, value, name, enable=self._issue[since]), name)
        return lambda cycle: taps[(cycle - since - 1) * self._machine.is_wide]

    def _run_units(self, m: Module, destination: Kept, sums: Taps) -> Results:
        machine, registers = self._machine, self._registers
        m.submodules.multiplier = multiplier = multiplier_of(machine)
        m.submodules.addsub = adder = addsub_of(machine)
        ready = machine.operands_ready
        plain = self._kept(m, self._step(ready - 1).opcode[1], ready - 1, "plain")(ready)
        m.d.comb += [
            multiplier.start.eq(self._pulses(m, *PRODUCTS)[machine.product_start]),
            multiplier.mode.eq(self._step(machine.product_start).opcode),
            multiplier.tag.eq(destination(machine.product_start)),
            multiplier.a.eq(registers.a_early if isinstance(machine.plan, Plan) else registers.a),
            multiplier.b.eq(registers.b),
            adder.start.eq(sums[ready]),
            adder.mode.eq(Cat(self._condition_operands(m, sums), plain)),
            adder.tag.eq(destination(ready)),
            adder.a.eq(registers.a),
            adder.b.eq(registers.b),
        ]
        if not machine.forwards:
            return Results.merged(adder, multiplier)
        invert = self._borrow_divsteps if machine.shares_divsteps else self._run_divsteps
        inverters = [invert(m, destination)] if machine.has_divsteps else []
        # A forwarded word has time for only one LUT, and so can come from only two registers.
        if machine.is_wide:
            fresh = Results.merged(adder, multiplier)
            late = (Results.merged(each).delayed(m) for each in inverters)
            results = Results.merged(fresh, adder.plain, *late)
        else:
            slow = Results.merged(adder, *inverters).delayed(m)
            results = fresh = Results.merged(slow, multiplier)
        m.d.comb += registers.fresh_data.eq(fresh.result)
        return results

    def _run_divsteps(self, m: Module, destination: Kept) -> Divsteps:
        machine = self._machine
        m.submodules.divsteps = divsteps = Divsteps(self._element, machine.register_bits)
        m.d.comb += [
            divsteps.start.eq(self._pulses(m, Opcode.INVERT)[machine.inverse_start]),
            divsteps.tag.eq(destination(machine.inverse_start)),
            divsteps.a.eq(self._registers.a),
        ]
        return divsteps

    def _borrow_divsteps(self, m: Module, destination: Kept) -> Results:
        """A reset ends the loan, so that a late inverse cannot reach the next job."""
        loan, sequencer, start = self.loan, self._sequencer, self._machine.inverse_start
        holds, announce = Signal(name="holds"), Signal(name="inverse_announced")
        m.d.sync += [
            holds.eq(loan.lasts & (holds | sequencer.waiting & loan.begins)),
            announce.eq(loan.announce & holds),
        ]
        m.d.comb += [
            loan.asks.eq(sequencer.waiting),
            sequencer.granted.eq(loan.begins),
            loan.a.eq(register(m, self._registers.a, "lent", clear=~holds)),
        ]
        starts = self._pulses(m, Opcode.INVERT)[start]
        tag = register(m, destination(start), "inverse_tag", enable=starts)
        return Results(announce, tag, register(m, loan.result, "inverse", clear=~holds))

    def _address_operands(self, m: Module) -> None:
        registers, selector, step = self._registers, self._selector, self._step(0)
        issue, position = self._issue[0], self._sequencer.position

        def swap(use: Any) -> Value:
            return Mux(selector.flag & (use == Use.SWAPPED), PLANE, 0)

        index = Mux(is_one_of(step, *PRODUCTS) & step.indexed, selector.index, 0)
        with m.If(issue):
            m.d.sync += [
                registers.a_element.eq(position[-self._machine.register_bits :] ^ swap(step.a_use)),
                registers.b_element.eq(step.b ^ swap(step.b_use) | index),
            ]
        if not self._machine.is_wide:
            self._count_words(m)

        lanes = slice(BIT_SELECT, exact_log2(self._element.word_bits))
        lane = register(m, step.b[lanes], "operand_lane", enable=issue)
        # Other instructions read the empty last operand, or the key would stream out of the RAM.
        is_load = register(m, is_one_of(step, Opcode.LOAD), "is_load", enable=issue)
        index = Mux(is_load, registers.a_element[: exact_log2(self._operands)], self._operands - 1)
        m.d.comb += self.operand_address.eq(Cat(lane, registers.word, index))

    def _count_words(self, m: Module) -> None:
        """A preview is of the top word, a test names its word, and the rest start at word 0."""
        word, step, top = self._registers.word, self._step(0), self._element.words - 1
        tested = self._sequencer.position[exact_log2(self._element.word_bits) :]
        previews = previewing(self._machine)
        is_previewing = register(m, self._issue[0] & is_one_of(step, *previews), "previewing")
        with m.If(is_previewing):  # first, so that it is the flip-flops' clear
            m.d.sync += word.eq(0)
        with m.Elif(self._issue[0]):
            m.d.sync += word.eq(
                Mux(is_one_of(step, *previews), top, 0)
                | Mux(is_one_of(step, Opcode.TEST), tested, 0)
            )
        with m.Elif(word != top):
            m.d.sync += word.eq(word + 1)
        with m.Elif(self._machine.is_narrow):  # its multiplier reads the words round and round
            m.d.sync += word.eq(0)

    def _condition_operands(self, m: Module, sums: Taps) -> Value:
        """Zero or invert the operands as they leave the RAM. Return whether B is inverted."""
        registers, flag = self._registers, self._selector.flag
        deciding = self._machine.operands_ready - 2
        step = self._step(deciding)
        withheld = is_one_of(step, Opcode.STORE) & ~self._selector.passed
        unwanted = (step.a_use == Use.MASKED) | (step.opcode == CONTROL)
        b_zero = (step.b_use == Use.MASKED) & ~flag
        minus = step.opcode[0] ^ ((step.b_use == Use.SIGNED) & ~flag)
        b_invert = sums[deciding] & minus & ~b_zero
        with m.If(self._issue[deciding]):
            m.d.sync += [
                registers.a_zero.eq(unwanted | withheld),
                registers.b_zero.eq(b_zero),
                registers.b_invert.eq(b_invert),
            ]
        if self._cut_bit:
            cuts = Taps(m, sums[deciding] & (step.a_use == CUT), "cuts")
            previews = not self._machine.is_wide
            m.d.comb += registers.a_cut.eq(cuts[1 + previews + self._cut_word])
            if previews:  # so words follow, which are above the cut
                with m.If(registers.a_cut):
                    m.d.sync += registers.a_zero.eq(1)
        return register(m, registers.b_invert, "subtract")

    def _write_back(
        self, m: Module, results: Results, destination: Kept, loads: Taps, stores: Taps
    ) -> None:
        machine, registers, words = self._machine, self._registers, self._element.words
        announced = Taps(m, results.announce, "announced")
        coming = register(m, results.result_tag, "coming", enable=announced[0])
        if machine.forwards:
            m.d.comb += [
                registers.coming_word.eq(Cat(announced[word] for word in range(words))),
                registers.coming_element.eq(coming),
            ]

        lanes, whole = len(registers.write_lanes), announced[ANNOUNCE_LEAD - 1]
        load, store = loads[machine.load_write - 1], stores[machine.store_write - 1]
        load_lane = Taps(m, self.operand_address[: exact_log2(lanes)], "load_lane")[machine.is_wide]
        loading = Signal()
        with m.If(whole | load | store):
            m.d.sync += [
                registers.write_element.eq(Mux(whole, coming, destination(machine.load_write - 1))),
                registers.write_lanes.eq(
                    Cat(whole | load & (load_lane == n) for n in range(lanes))
                ),
                loading.eq(load),
                self.result_valid.eq(store),
            ]
        with m.Elif(registers.write_word == words - 1):
            m.d.sync += Cat(registers.write_lanes, loading, self.result_valid).eq(0)
        if not machine.is_wide:
            with m.If(whole | load | store):
                m.d.sync += registers.write_word.eq(0)
            with m.Elif(registers.write_word != words - 1):
                m.d.sync += registers.write_word.eq(registers.write_word + 1)
        loaded = Mux(loading, self.operand.replicate(lanes), 0)
        m.d.comb += registers.write_data.eq(results.result | loaded)
