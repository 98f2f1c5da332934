"""The flips that an attacker would choose, which a random campaign hardly ever hits."""

import re
from random import Random

import pytest
from builds import builds

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.microcode.isa import Opcode
from octacurve.sim.reference import EDWARDS, MONTGOMERY
from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import OPERANDS, POINT, SCALAR, SIGNATURE_S, WORD_BITS, Outcome
from scripts.faults.calls import EdwardsCalls, ExchangeCalls
from scripts.faults.injector import Aftermath, Flip, inject
from scripts.faults.outcomes import Effect
from scripts.probe.model import MAILBOX, SEQUENCER, Probe, build_model

each_build = pytest.mark.parametrize("build", builds(["fast", "fast-448"]))
EARLY = [2 ** (step / 3) for step in range(-48, -14)]
THROUGHOUT = [*EARLY, *(n / 24 for n in range(1, 22)), *(1 - each for each in EARLY[-9:])]


def calls(build):
    return EdwardsCalls(EDWARDS[build.curve.name], Random(0))


def effects(build, call, name, bit, moments, protect=False):
    """Flip one bit at many times, so that some fall while it waits for use."""
    names = [re.sub(r"\$\d+", "", signal.name) for signal in build_model(build).signals]
    flips = [Flip(moment, names.index(name), bit) for moment in sorted(moments)]
    return {each.effect for each in inject(build, call, flips, protect=protect)} - {Effect.NONE}


def first_bit(build, operand):
    return OPERANDS.index(operand) * build.operand_stride * WORD_BITS


def first_bit_of_the_combs_scalar(build):
    microcode = compile_commands(build)
    run = microcode.listing.walk(microcode.entries[Command.BASE_MULTIPLY], bool)
    tested = [step.a for step, _ in run if step.opcode is Opcode.TEST and step.counted][-1]
    words = 1 << (build.plan.element.words - 1).bit_length()
    return microcode.addresses[tested.storage] * words * WORD_BITS


def test_a_flip_in_the_program_is_detected_and_spoils_no_later_result():
    build = Build.named("fast")
    microcode = compile_commands(build)
    rom = [signal.name for signal in build_model(build).signals].index(f"{SEQUENCER}.rom")
    flip = Flip(0, rom, microcode.entries[Command.BASE_MULTIPLY] * microcode.layout.size + 9)
    assert inject(build, calls(build).sign(), [flip], protect=False) == [Aftermath(Effect.DETECTED)]


@each_build
@pytest.mark.parametrize("protect", [False, True])
def test_a_flipped_nonce_gives_no_signature(build, protect):
    nonce = first_bit(build, SCALAR)
    assert effects(build, calls(build).sign(), MAILBOX, nonce, EARLY, protect) == {Effect.DETECTED}


@pytest.mark.parametrize(
    "build", builds(["fast", "fast-hash", "compact", "fast-448"], quick=["fast"])
)
def test_nor_does_a_flip_in_a_digit_a_round_or_the_result(build):
    engine, sign = "core.worker.engine", calls(build).sign()
    for name, bit, moments in (
        (f"{engine}.registers.a_lane0", first_bit_of_the_combs_scalar(build), THROUGHOUT),
        (f"{engine}.selector.flag", 0, THROUGHOUT),
        (f"{engine}.selector.index", 2, THROUGHOUT),
        (f"{engine}.sequencer.counter", 1, THROUGHOUT),
        ("core.worker.result_ram", 7 * WORD_BITS + 31, [n / 2000 for n in range(1500, 2000)]),
    ):
        assert effects(build, sign, name, bit, moments) == {Effect.DETECTED}, name


@pytest.mark.full
@pytest.mark.parametrize("build", builds(["fast-hash"]))
@pytest.mark.parametrize("call", ["sign", "sign_held", "store_key", "open_key"])
@pytest.mark.parametrize("stream", [0, 1])
def test_nor_one_in_either_hash(build, call, stream):
    chains, bit = "core.signer.hasher.chains", 16 * WORD_BITS * stream
    moments = [n / 400 for n in range(400)]
    found = effects(build, getattr(calls(build), call)(), chains, bit, moments)
    assert found == (set() if stream and call == "sign_held" else {Effect.DETECTED})


@each_build
@pytest.mark.parametrize(
    ("protect", "effect"), [(False, Effect.WRONG_RESULT), (True, Effect.DETECTED)]
)
def test_a_flip_that_mends_a_bad_signature_gets_it_accepted_unless_protected(
    build, protect, effect
):
    forgery, s = calls(build).with_s(lambda s: s ^ 1), first_bit(build, SIGNATURE_S)
    assert effects(build, forgery, MAILBOX, s, EARLY, protect) == {effect}


@pytest.mark.full
@pytest.mark.parametrize("build", builds(["fast-hash"]))
@pytest.mark.parametrize("call", ["sign", "store_key", "open_key"])
@pytest.mark.parametrize(
    ("name", "bit"),
    [
        ("mover.drained", 0),
        ("mover.word", 31),
        ("hasher.chains", 25 * WORD_BITS),
        ("window.options", 17),
    ],
)
def test_a_move_cut_short_a_wrong_prefix_or_another_variant_gives_no_signature(
    build, call, name, bit
):
    moments = [n / 500 for n in range(500)]
    found = effects(build, getattr(calls(build), call)(), f"core.signer.{name}", bit, moments)
    assert found - {Effect.TIME_OUT} == {Effect.DETECTED}


@pytest.mark.full
@pytest.mark.parametrize("name", ["worker__holding", "conductor.running"])
def test_a_flip_that_stalls_a_wipe_leaves_the_core_usable(name):
    build = Build.named("fast", with_hash=True)
    signal = [each.name for each in build_model(build).signals].index(f"core.signer.{name}")
    flips = [Flip(n / 1000, signal, 0) for n in (*range(390, 410), *range(980, 1000))]
    aftermaths = inject(build, calls(build).sign(), flips, protect=True)
    assert not any(each.next_call_failed for each in aftermaths)


@pytest.mark.parametrize(
    ("name", "delay"),
    [("core.worker.life.entry", 0), (f"{SEQUENCER}.port__addr", 2)],
)
def test_a_flip_in_the_entry_runs_no_other_command(name, delay):
    """Each makes `EXCHANGE` into `POINT_MULTIPLY`, which these operands would suit."""
    probe, curve = Probe(Build.named("fast")), EDWARDS["25519"]
    probe.start(
        Command.EXCHANGE, {SCALAR: 5, POINT: int.from_bytes(curve.encode(curve.base), "little")}
    )
    probe.run(delay)
    probe.flip(name, 2 if name.endswith("entry") else 1)
    assert probe.finish() == (Outcome.FAULT, 0)


@pytest.mark.parametrize("build", builds(["fast", "compact", "turbo", "fast-hash"]))
def test_no_flip_of_the_ladders_flag_gives_a_wrong_exchange(build):
    """The flips fall in every cycle of a step, or every fifth of a long one, near the end."""
    call = ExchangeCalls(MONTGOMERY["25519"], Random(0)).exchange()
    cycles = compile_commands(build).cycles(Command.PROTECTED_EXCHANGE)
    moments = [0.8 + n / cycles for n in range(0, cycles // 500, 1 + cycles // 140_000)]
    found = effects(build, call, "core.worker.engine.selector.flag", 0, moments, protect=True)
    assert found == {Effect.DETECTED}


@pytest.mark.parametrize("build", builds(["fast"], quick=["fast"]))
def test_a_flipped_constant_gives_no_exchange(build):
    microcode = compile_commands(build)
    (address,) = (at for at, value in microcode.constants.items() if value == 1 << 254)
    call, rom = (
        ExchangeCalls(MONTGOMERY["25519"], Random(0)).exchange(),
        "core.worker.engine.registers.constants",
    )
    assert effects(build, call, rom, 256 * address + 100, [0, 0.5], protect=True) == {
        Effect.DETECTED
    }


@pytest.mark.parametrize(
    ("build", "rom", "bit"),
    [
        (Build(with_hash=True), "compressor", 60 * 33 + 5),
        (Build(with_hash=True, masked=True), "masked.compressor", 3000),
    ],
)
@pytest.mark.full
def test_a_flipped_round_constant_gives_no_signature(build, rom, bit):
    rom = f"core.signer.hasher.{rom}.round_constants"
    assert effects(build, calls(build).sign(), rom, bit, [0]) == {Effect.DETECTED}
