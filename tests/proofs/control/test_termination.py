"""Every command ends: its table does, the sequencer follows that, and the registers go idle.

1. Every state of address, stack and counter in the program ROM is explored, with each branch on
   data taken both ways. Only verification has more than one path.
2. By induction, the sequencer follows any program to the cycle, and only a SKIP looks at data.
3. By reachability, with ABC's PDR, the core goes idle in bounded time, and only after the engine
   has run the command from start to end; or after an abort, a reset or a fault, the wipe. A busy
   core is running its engine, erasing the mailbox, or waiting a few cycles between the two. Unless
   a new abort or reset comes, the engine runs at most twice.
4. By induction, the check for illegal states never fires without a fault.

The proofs assume one reset, no initial values and no faults. With two clocks, edges come in any
order as long as the engine's is a quarter as fast; skew between the bits of a crossing is not
modelled. The engine is replaced by one that may end at any time with any outcome, except that a
wipe, which tests no data, reports no fault and no lack of randomness.

With the hash option, the core may also wait for software's message. That proof is of `compact` with
one clock. The hasher may take any time, the queue's words and whether a step's need is met are
free, and the key store's parity is assumed right. To keep it shallow, three counters may take
longer strides, and the step's register is moved across its ROM.
"""

import pytest
from amaranth.back import verilog
from builds import EVERY_BUILD, HASH_BUILDS, SAMPLE, builds
from conduct import WAIT_CYCLES, check_conduct, widths
from planting import Fault, planted
from program_paths import TableError, decode, explore
from symbiyosys import INDUCTION, JOINT_REACHABILITY, REFUTATION, failures

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.control.lifecycle import Lifecycle
from octacurve.rtl.engine.sequencer import Sequencer
from octacurve.rtl.microcode.isa import Opcode
from octacurve.rtl.signer.conductor import Conductor
from octacurve.rtl.signer.mover import Mover
from octacurve.rtl.signer.unit import Signer
from octacurve.spec.build import PLAIN_BUILDS
from octacurve.spec.commands import Command
from octacurve.spec.regmap import Outcome

full = pytest.mark.full
COMPACT = PLAIN_BUILDS["compact"]
LONGEST_COMMAND = {"fast": 160_000, "compact": 550_000, "turbo": 60_000}  # cycles of the engine
LONGEST_COMMAND |= {"fast-448": 410_000, "compact-448": 1_600_000, "turbo-448": 180_000}
LONGEST_COMMAND |= {"tiny": 2_200_000, "tiny-448": 12_200_000}
# The control sees only the curve: the mailbox's size, and which commands there are.
CONTROLS = ("compact", "compact-448", "compact-mote223")


@pytest.mark.parametrize(
    "build", builds(EVERY_BUILD | HASH_BUILDS, quick=["compact", "fast-mote159"])
)
def test_every_path_ends_and_only_verification_has_two(build):
    microcode = compile_commands(build)
    table = decode(microcode)
    paths = {c: explore(microcode, table, c) for c in build.commands}
    bound = LONGEST_COMMAND.get(build.label, LONGEST_COMMAND[build.profile.name])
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


def check_sequencer(folder, build, method=INDUCTION):
    microcode = compile_commands(build)
    layout, waits = microcode.layout, microcode.machine.lengths
    waits = [length - 1 for length in waits[: 1 << layout["wait"].width]]
    timer_bits = max(waits).bit_length()
    table = sum(wait << n * timer_bits for n, wait in enumerate(waits))
    return failures(
        folder,
        verilog.convert(Sequencer(microcode), name="dut", emit_src=False),
        "sequencer",
        method,
        prepare="cutpoint w:port__data",
        WORD_BITS=layout.size,
        ENTRY_BITS=max(build.entries).bit_length(),
        ADDRESS_BITS=(len(microcode.words()) - 1).bit_length(),
        COUNTER_BITS=microcode.counter_bits,
        STACK_DEPTH=microcode.stack_depth,
        FETCH_CYCLES=microcode.machine.fetch_cycles,
        **({"PREFETCHES": 1} if microcode.machine.is_wide else {}),
        TIMER_BITS=timer_bits,
        **({"WAITS": f"{len(waits) * timer_bits}'d{table}"} if microcode.machine.is_narrow else {}),
        TARGET_AT=layout["destination"].offset,
        NUMBER_AT=layout["b"].offset,
        COUNTED_AT=layout["indexed"].offset,
        WAIT_AT=layout["wait"].offset,
        USES_AT=layout["a_use"].offset,
        **{o.name: o.code | o.uses[0].value << 4 | o.uses[1].value << 6 for o in Opcode if o.uses},
    )


@full
@pytest.mark.parametrize("build", builds([*SAMPLE, "compact-hash", "turbo", "tiny"]))
def test_the_sequencer_follows_any_table(tmp_path, build):
    assert check_sequencer(tmp_path, build) == set()


@full
@pytest.mark.parametrize(
    ("plant", "caught_by"),
    [
        (
            Fault(Sequencer.elaborate, "self.counter - 1", "self.counter + 1", name="counts_up"),
            "counts",
        ),
        (
            Fault(Sequencer.elaborate, "m.Elif(returns)", "m.Elif(0)", name="never_pops"),
            "stack_agrees",
        ),
        (
            Fault(
                Sequencer.elaborate,
                '"skips", Opcode.SKIP',
                '"skips", Opcode.SKIP, Opcode.LOOP',
                name="loops_on_a_digit",
            ),
            "only_skip_asks",
        ),
    ],
    ids=str,
)
def test_a_broken_sequencer_is_refuted(tmp_path, plant, caught_by):
    with planted(plant):
        assert caught_by in check_sequencer(tmp_path, COMPACT, REFUTATION)


@full
@pytest.mark.parametrize("domain", WAIT_CYCLES)
@pytest.mark.parametrize("build", builds(CONTROLS))
def test_the_core_goes_idle_soon_and_only_after_its_run(tmp_path, build, domain):
    assert check_conduct(tmp_path, build, domain) == set()


@full
@pytest.mark.parametrize(
    ("domain", "plant", "caught_by"),
    [
        (
            "sync",
            Fault(Lifecycle.elaborate, "m.d.sync += idle.eq(1)", "pass", name="stays_busy"),
            "waits_are_short",
        ),
        (
            "sync",
            Fault(Lifecycle.elaborate, "wipe_due.eq(0)", "wipe_due.eq(1)", name="wipes_for_ever"),
            "two_runs_at_most",
        ),
        (
            "core",
            Fault(
                Lifecycle.__init__,
                "init=2 * words - 1",
                "init=words",
                name="short_reset",
            ),
            "waits_are_short",
        ),
        (
            "sync",
            Fault(Lifecycle.elaborate, "wipe_due.eq(1), ", "", name="abort_skips_the_wipe"),
            "idle_only_after_the_run",
        ),
    ],
    ids=str,
)
def test_a_broken_control_is_refuted(tmp_path, domain, plant, caught_by):
    assert caught_by in check_conduct(tmp_path, COMPACT, domain, REFUTATION, [plant])


@full
def test_so_does_the_core_with_the_hash_option_and_it_raises_no_false_alarm(tmp_path):
    assert check_conduct(tmp_path, HASH_BUILDS["compact-hash"], "sync", JOINT_REACHABILITY) == set()


@full
@pytest.mark.parametrize(
    ("plant", "caught_by"),
    [
        (
            Fault(Conductor.elaborate, "self.running.eq(0)", "[]", name="script_never_ends"),
            "waits_are_short",
        ),
        (
            Fault(
                Signer.elaborate, "mover.finished & step.releases", "0", name="engine_stays_held"
            ),
            "waits_are_short",
        ),
        (
            Fault(Conductor.elaborate, "(address + 1)[:-1]", "address", name="step_repeats"),
            "no_step_repeats",
        ),
        (
            Fault(Mover.elaborate, "is_last | step.pads", "0", name="move_never_ends"),
            "no_word_repeats",
        ),
        (
            Fault(Conductor.elaborate, "following.xor()", "0", name="wrong_parity"),
            "no_false_alarm",
        ),
    ],
    ids=str,
)
def test_a_broken_signer_is_refuted(tmp_path, plant, caught_by):
    build = HASH_BUILDS["compact-hash"]
    assert caught_by in check_conduct(tmp_path, build, "sync", REFUTATION, [plant])


def check_alarm(folder, build=COMPACT):
    design = verilog.convert(Lifecycle(build), name="dut", emit_src=False)
    return failures(folder, design, "alarm", INDUCTION, FAULT=Outcome.FAULT, **widths(build))


@pytest.mark.parametrize("build", builds(CONTROLS, quick=["compact"]))
def test_the_illegal_state_check_never_fires_by_itself(tmp_path, build):
    assert check_alarm(tmp_path, build) == set()


@full
def test_a_false_alarm_is_refuted(tmp_path):
    with planted(
        Fault(Lifecycle.elaborate, "awaiting & ~self.run", "~awaiting & ~self.run", name="alarmed")
    ):
        assert "no_false_alarm" in check_alarm(tmp_path)
