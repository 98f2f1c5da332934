"""Every command ends: its table does, the sequencer follows that, and the registers go idle."""

from unittest import mock

import pytest
from amaranth.back import verilog
from amaranth.hdl import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from builds import EVERY_BUILD, HASH_BUILDS, SAMPLE, builds
from rtl_plants import Plant, planted
from state_table import TableError, decode, explore
from symbiyosys import INDUCTION, REACHABILITY, REFUTATION, failures, with_clocks_as_enables

from octacurve.rtl import core
from octacurve.rtl.commands import compile_commands
from octacurve.rtl.microcode.hazards import FETCH_CYCLES
from octacurve.rtl.microcode.isa import Opcode
from octacurve.rtl.profiles import PROFILES
from octacurve.rtl.registers import RegisterBlock
from octacurve.rtl.regmap import WORD_BITS, Command, Outcome
from octacurve.rtl.sequencer import Sequencer

full = pytest.mark.full
COMPACT = PROFILES["compact"]
LONGEST_COMMAND = {"fast": 160_000, "compact": 550_000}  # cycles of the engine
LONGEST_COMMAND |= {"fast-448": 410_000, "compact-448": 1_600_000}
# The register block sees only the curve: the mailbox's size, and which commands there are.
REGISTER_BLOCKS = ("compact", "compact-448", "compact-mote223")
WAIT_CYCLES = {"sync": 3, "core": 20}  # of the bus, by the engine's domain


@pytest.mark.parametrize(
    "profile", builds(EVERY_BUILD | HASH_BUILDS, quick=["compact", "fast-mote159"])
)
def test_every_path_ends_and_only_verification_has_two(profile):
    microcode = compile_commands(profile)
    table = decode(microcode)
    paths = {c: explore(microcode, table, c) for c in profile.register_map.commands}
    bound = LONGEST_COMMAND.get(profile.label, LONGEST_COMMAND[profile.name])
    assert max(each.longest for each in paths.values()) <= bound
    assert {c for c in paths if Opcode.SKIP in paths[c].opcodes} == paths.keys() & {Command.VERIFY}
    assert Opcode.TEST not in paths[Command.WIPE].opcodes  # so no data can make it report a fault
    for command in paths.keys() - {Command.VERIFY}:
        assert paths[command].shortest == paths[command].longest == microcode.cycles(command)


@pytest.mark.parametrize(
    ("opcode", "change", "complaint"),
    [
        (Opcode.LOOP, {"opcode": Opcode.JUMP}, "for ever"),
        (Opcode.LOOP, {"opcode": Opcode.SKIP}, "for ever"),
        (Opcode.LOOP, {"opcode": Opcode.CALL}, "overflows"),
        (Opcode.END, {"opcode": Opcode.RETURN}, "runs empty"),
        (Opcode.END, {"cycles": 1}, "fetched"),
    ],
)
def test_a_broken_table_is_refused(opcode, change, complaint):
    microcode = compile_commands(COMPACT)
    table = [s._replace(**change) if s.opcode is opcode else s for s in decode(microcode)]
    with pytest.raises(TableError, match=complaint):
        explore(microcode, table, Command.WIPE)


def check_sequencer(folder, profile, method=INDUCTION):
    microcode = compile_commands(profile)
    layout = microcode.layout
    return failures(
        folder,
        verilog.convert(Sequencer(microcode), name="dut", emit_src=False),
        "sequencer",
        method,
        prepare="cutpoint w:port__data",
        WORD_BITS=layout.size,
        ADDRESS_BITS=(len(microcode.words()) - 1).bit_length(),
        COUNTER_BITS=microcode.counter_bits,
        STACK_DEPTH=microcode.stack_depth,
        FETCH_CYCLES=FETCH_CYCLES,
        TARGET_AT=layout["destination"].offset,
        NUMBER_AT=layout["b"].offset,
        COUNTED_AT=layout["indexed"].offset,
        WAIT_AT=layout["wait"].offset,
        **{opcode.name: opcode.value for opcode in Opcode},
    )


@full
@pytest.mark.parametrize("profile", builds([*SAMPLE, "compact-hash"]))
def test_the_sequencer_follows_any_table(tmp_path, profile):
    assert check_sequencer(tmp_path, profile) == set()


@full
@pytest.mark.parametrize(
    ("plant", "caught_by"),
    [
        (Plant("counts_up", Sequencer.elaborate, "self.counter - 1", "self.counter + 1"), "counts"),
        (Plant("never_pops", Sequencer.elaborate, "m.Elif(returns)", "m.Elif(0)"), "stack_agrees"),
        (
            Plant(
                "loops_on_a_digit",
                Sequencer.elaborate,
                '"skips", Opcode.SKIP',
                '"skips", Opcode.SKIP, Opcode.LOOP',
            ),
            "only_skip_asks",
        ),
    ],
    ids=str,
)
def test_a_broken_sequencer_is_refuted(tmp_path, plant, caught_by):
    with planted(plant):
        assert caught_by in check_sequencer(tmp_path, COMPACT, REFUTATION)


class AnyEngine(wiring.Component):
    """What the sequencer's proof leaves open is an input: when it `ends`, and its `verdict`."""

    def __init__(self, register_map):
        super().__init__(
            {
                "entry": In(range(max(register_map.commands))),
                "finished": Out(1),
                "outcome": Out(range(len(Outcome))),
                "operand_address": Out(range(register_map.mailbox_words)),
                "operand": In(WORD_BITS),
                "result_address": Out(range(register_map.slot_words)),
                "result": Out(WORD_BITS),
                "result_valid": Out(1),
            }
        )
        self.ends, self.started = Signal(name="ends"), Signal(name="started")
        self.verdict = Signal.like(self.outcome, name="verdict")
        self.taken = Signal.like(self.entry, name="taken", reset_less=True)

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.outcome.eq(self.verdict)
        m.d.sync += [self.started.eq(1), self.finished.eq(self.finished | self.started & self.ends)]
        with m.If(~self.started):
            m.d.sync += self.taken.eq(self.entry)
        return m


def widths(profile):
    register_map = profile.register_map
    return {
        "MAILBOX_BITS": (register_map.mailbox_words - 1).bit_length(),
        "CODE_BITS": max(register_map.commands).bit_length(),
    }


def check_conduct(folder, domain, method=REACHABILITY, profile=COMPACT):
    engine, top = AnyEngine(profile.register_map), core.Core(profile, domain)
    ports = [signal for *_, signal in top.signature.flatten(top)]
    ports += [engine.ends, engine.verdict, engine.started, engine.finished, engine.taken]
    with mock.patch.object(core, "Engine", return_value=engine):
        design = verilog.convert(top, name="dut", ports=ports, emit_src=False)
    return failures(
        folder,
        with_clocks_as_enables(design),
        "conduct",
        method,
        FAULT=Outcome.FAULT,
        WIPE_ENTRY=Command.WIPE - 1,
        WAIT_CYCLES=WAIT_CYCLES[domain],
        **widths(profile),
        **({"OWN_CLOCK": 1} if domain != "sync" else {}),
    )


@full
@pytest.mark.parametrize("domain", WAIT_CYCLES)
@pytest.mark.parametrize("profile", builds(REGISTER_BLOCKS))
def test_the_core_goes_idle_soon_and_only_after_its_run(tmp_path, profile, domain):
    assert check_conduct(tmp_path, domain, profile=profile) == set()


@full
@pytest.mark.parametrize(
    ("domain", "plant", "caught_by"),
    [
        (
            "sync",
            Plant("stays_busy", RegisterBlock._conduct, "m.d.sync += idle.eq(1)", "pass"),
            "waits_are_short",
        ),
        (
            "sync",
            Plant("wipes_for_ever", RegisterBlock._conduct, "wipe_due.eq(0)", "wipe_due.eq(1)"),
            "two_runs_at_most",
        ),
        (
            "core",
            Plant(
                "short_reset",
                RegisterBlock._conduct,
                "init=2 * words - 1",
                "init=words",
            ),
            "two_runs_at_most",
        ),
        (
            "sync",
            Plant("abort_skips_the_wipe", RegisterBlock._conduct, "wipe_due.eq(1), ", ""),
            "idle_only_after_the_run",
        ),
    ],
    ids=str,
)
def test_a_broken_register_block_is_refuted(tmp_path, domain, plant, caught_by):
    with planted(plant):
        assert caught_by in check_conduct(tmp_path, domain, REFUTATION)


def check_alarm(folder, profile=COMPACT):
    design = verilog.convert(
        RegisterBlock(profile.digits, profile.register_map), name="dut", emit_src=False
    )
    return failures(folder, design, "alarm", INDUCTION, FAULT=Outcome.FAULT, **widths(profile))


@pytest.mark.parametrize("profile", builds(REGISTER_BLOCKS, quick=["compact"]))
def test_the_illegal_state_check_never_fires_by_itself(tmp_path, profile):
    assert check_alarm(tmp_path, profile) == set()


@full
def test_a_false_alarm_is_refuted(tmp_path):
    with planted(
        Plant("alarmed", RegisterBlock._conduct, "awaiting & ~self.run", "~awaiting & ~self.run")
    ):
        assert "no_false_alarm" in check_alarm(tmp_path)
