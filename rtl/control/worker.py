"""The engine with its mailbox and its result: all that it takes to run a command, with no bus."""

from typing import Any

from amaranth.hdl import Cat, Const, DomainRenamer, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import OPERANDS, SCALAR, WORD_BITS

from ..commands.compiler import compile_commands
from ..engine.engine import Engine
from ..engine.shared_divsteps import loan_port
from ..lib.pipeline import register
from ..lib.ram import block_ram, small_ram
from ..lib.tally import tally
from .crossing import Crossing
from .lifecycle import Lifecycle
from .ports import TALLIED_BY_SIGNER, SignerPort, command_port, operand_port, signer_data_port


class Worker(wiring.Component):
    """Its ports are in the `sync` domain, and the engine in `domain`.

    The two share only a handshake and two RAMs, so their clocks may be unrelated, as long as the
    engine's is at least a quarter as fast. A reset of `domain` alone aborts a running command.
    `result` follows `result_address` at once, and is whole only after a success. A late one
    follows it in the cycle after `result_enable`. `domain` needs a clock only on `clock_request`.
    On a stream, the result can be `frozen`, and it is the port that counts the operands' words.
    """

    def __init__(self, build: Build, domain: str) -> None:
        self._build, self._domain = build, domain
        machine = compile_commands(build).machine
        signer = {"signer": Out(SignerPort), "signer_data": Out(signer_data_port(build))}
        super().__init__(
            {
                "command": In(command_port(build)),
                "operands": In(operand_port(build)),
                "result_address": In(range(build.operand_stride)),
                "result": Out(WORD_BITS),
            }
            | (signer if build.has_signer else {})
            | ({"result_enable": In(1)} if build.has_late_result else {})
            | ({"clock_request": Out(1, init=1)} if domain != "sync" else {})
            | ({"frozen": In(1)} if build.is_stream else {})
            | ({"loan": Out(loan_port(machine.element))} if machine.shares_divsteps else {})
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        build, domain = self._build, self._domain
        m.submodules.life = life = Lifecycle(build)
        wiring.connect(m, wiring.flipped(self.command), life.command)

        crossing, run = Crossing(m, domain), life.run
        if build.has_signer:
            wiring.connect(m, life.signer, wiring.flipped(self.signer))
            run &= ~self.signer_data.holding
        if build.has_signer or crossing.has_two_clocks:
            run = register(m, run, "released")
        run, entry = crossing.command(run, life.entry)

        halted = Signal(init=1)
        engine = Engine(compile_commands(build), build)
        m.submodules.engine = DomainRenamer(domain)(ResetInserter(halted)(engine))
        m.d[domain] += halted.eq(~run)
        rests, finished, verdict = crossing.report(halted, engine.finished, engine.outcome)
        if build.has_signer and not crossing.has_two_clocks:  # the signer leaves less time for them
            report = Signal(1 + len(verdict))
            m.d.sync += report.eq(Cat(finished, verdict))
            finished, verdict = report[0], report[1:]
        m.d.comb += [
            Cat(engine.entry_is_odd, engine.entry).eq(entry),
            life.running.eq(~rests),
            life.finished.eq(finished),
            life.verdict.eq(verdict),
            life.engine_was_reset.eq(crossing.engine_was_reset()),
        ]
        if crossing.has_two_clocks:  # a halted engine drains while the mailbox is erased
            m.d.sync += self.clock_request.eq(life.run | ~rests | finished | life.erasing[-1])
        address = self._add_mailbox(m, engine, life.erasing)
        if not build.is_stream:
            m.d.comb += life.lacks_operand.eq(self._lacks_operand(m, address, life.erasing[-1]))
        if "loan" in self.signature.members:
            wiring.connect(m, engine.loan, wiring.flipped(self.loan))
        self._add_result(m, engine, crossing.ram_name("result_ram"))
        return m

    def _add_mailbox(self, m: Module, engine: Engine, erasing: Value) -> Value:
        """Return the address that is being written, a cycle behind the port's."""
        port, is_erasing = self.operands, erasing[-1]
        valid = register(m, is_erasing | port.write, "incoming_valid")
        address = Mux(is_erasing, erasing[:-1], port.address)
        address = register(m, address, "incoming_address")
        word = register(m, port.word, "incoming", clear=is_erasing)

        mailbox = block_ram(m, "mailbox_ram", WORD_BITS, self._build.mailbox_words)
        deposit = mailbox.write_port()
        m.d.comb += [deposit.addr.eq(address), deposit.data.eq(word), deposit.en.eq(valid)]
        if self._build.has_signer:
            signer = self.signer_data
            with m.If(~valid):
                m.d.comb += [
                    deposit.addr.eq(signer.operand_address),
                    deposit.data.eq(signer.operand),
                    deposit.en.eq(signer.operand_valid),
                ]
        loaded = mailbox.read(m, engine.operand_address, "loaded", self._domain)
        m.d.comb += engine.operand.eq(loaded)
        return address

    def _lacks_operand(self, m: Module, address: Value, is_erasing: Value) -> Value:
        """Return whether the command of the last cycle needs a register that is not whole."""
        build, deposited = self._build, Signal(name="deposited")
        m.d.sync += deposited.eq(self.operands.write)
        word_bits = exact_log2(build.operand_stride)
        word, index = address[:word_bits], address[word_bits:]
        lacking = []
        for which in (*OPERANDS, *TALLIED_BY_SIGNER):
            users = [command for command in build.commands if which in command.needs]
            if not users:
                continue
            if which in OPERANDS:
                write = deposited & (index == OPERANDS.index(which))
                whole = tally(m, which.name, build.needed_words, word, write, is_erasing)
            else:
                whole = getattr(self.signer_data, f"has_{which.name}")
            is_needed = Signal(name=f"needs_{which.name}")
            m.d.sync += is_needed.eq(self.command.start & self.command.code.matches(*users))
            if which is SCALAR and Command.BASE_MULTIPLY in users:
                whole |= self._is_small_multiple(m, write, is_needed, is_erasing)
            lacking.append(is_needed & ~whole)
        return Cat(lacking).any()

    def _is_small_multiple(self, m: Module, write: Value, takes: Value, erase: Value) -> Value:
        """A scalar of one word is no secret, unless it is what a reset has left of a longer one."""
        was_longer = Signal(reset_less=True)  # since a command last took the scalar
        with m.If(self.operands.upper_scalar):
            m.d.sync += was_longer.eq(1)
        with m.Elif(takes):
            m.d.sync += was_longer.eq(0)
        is_base = self.command.start & (self.command.code == Command.BASE_MULTIPLY)
        may_be_small = register(m, is_base & ~was_longer, "may_be_small")
        return may_be_small & tally(m, "small_scalar", 1, Const(0), write, erase)

    def _add_result(self, m: Module, engine: Engine, name: str) -> None:
        is_late = self._build.has_late_result
        m.submodules[name] = ram = small_ram(
            WORD_BITS, self._build.operand_stride, in_block=is_late
        )
        publish = ram.write_port(domain=self._domain)
        writes = engine.result_valid
        m.d.comb += [
            publish.addr.eq(engine.result_address),
            publish.data.eq(engine.result),
            publish.en.eq(writes & ~self.frozen if self._build.is_stream else writes),
        ]
        for reader in (self, self.signer_data) if self._build.has_signer else (self,):
            fetch = ram.read_port(domain="sync" if is_late else "comb")
            m.d.comb += [fetch.addr.eq(reader.result_address), reader.result.eq(fetch.data)]
        if is_late:
            m.d.comb += fetch.en.eq(self.result_enable)
