"""The program ROM on integers, and the checks that its compiler makes."""

import random
from itertools import product

import curve_cases as cases
import pytest
from builds import COMMANDS, PROTECTED

from octacurve.rtl.commands.compiler import assemble, compile_commands
from octacurve.rtl.commands.inverter import Inverter
from octacurve.rtl.machine import Machine
from octacurve.rtl.microcode.assemble import Microcode
from octacurve.rtl.microcode.disassemble import disassemble
from octacurve.rtl.microcode.hazards import Hazards
from octacurve.rtl.microcode.interpreter import Interpreter
from octacurve.rtl.microcode.isa import Opcode
from octacurve.rtl.microcode.trace import Program, assign
from octacurve.sim import reference as ref
from octacurve.spec.build import PLAIN_BUILDS, PROFILES, Build
from octacurve.spec.commands import Command
from octacurve.spec.field import ElementFormat, Field
from octacurve.spec.multiplier_plan import Plan
from octacurve.spec.regmap import (
    POINT,
    RANDOM_BLIND,
    RANDOM_SCALE,
    SCALAR,
    SIGNATURE_R,
    SIGNATURE_S,
    VERDICT_VALID,
    Outcome,
)

PLAN = PLAIN_BUILDS["fast"].plan


@pytest.fixture(params=PROFILES)
def microcode(request):
    return compile_commands(PLAIN_BUILDS[request.param])


def compile_formula(formula):
    program = Program(Machine(PLAN))

    def command():
        program.finish(formula(program, program.load(SCALAR), program.load(POINT)))

    return Microcode(program, dict.fromkeys(COMMANDS, command))


def evaluate(microcode, a, b=0):
    interpreter = Interpreter(microcode, random.Random(0))
    return interpreter.run(Command.EXCHANGE, {SCALAR: a, POINT: b})[1] % ref.ED25519.p


@pytest.mark.parametrize("seed", range(8))
def test_commands_agree_with_the_reference(microcode, seed):
    rng = random.Random(seed)

    def run(command, *strings):
        registers = (SCALAR, POINT, SIGNATURE_R, SIGNATURE_S)
        operands = dict(zip(registers, map(ref.to_int, strings), strict=False))
        outcome, result = Interpreter(microcode, rng).run(command, operands)
        return outcome, ref.to_bytes(result)

    scalar, u, key = (rng.randbytes(32) for _ in range(3))
    public, signature = ref.ed25519_public(key), ref.ed25519_sign(key, b"")
    challenge = ref.to_bytes(ref.ED25519.hash_to_scalar(signature[:32] + public, b""))
    r, s = signature[:32], signature[32:]
    multiple = ref.ed25519_mul(scalar, ref.ED25519.encode(ref.ED25519.base))
    assert run(Command.EXCHANGE, scalar, u) == (Outcome.OK, ref.x25519(scalar, u))
    own = ref.x25519(scalar, ref.to_bytes(9))
    assert run(Command.EXCHANGE_PUBLIC, scalar) == (Outcome.OK, own)
    assert run(Command.BASE_MULTIPLY, scalar) == (Outcome.OK, multiple)
    assert run(Command.POINT_MULTIPLY, scalar, r) == (Outcome.OK, ref.ed25519_mul(scalar, r))
    valid = ref.to_bytes(VERDICT_VALID)
    assert run(Command.VERIFY, challenge, public, r, s) == (Outcome.OK, valid)
    outcome, verdict = run(Command.VERIFY, challenge, r, public, s)
    assert outcome == Outcome.BAD_SIGNATURE
    assert verdict != valid


def test_a_base_multiple_is_confirmed_only_with_its_own_scalar_and_result(microcode):
    core, scalar = Interpreter(microcode, random.Random(0)), 3**160
    _, point = core.run(Command.BASE_MULTIPLY, {SCALAR: scalar})
    claim = {SCALAR: scalar, SIGNATURE_R: point}
    assert core.run(Command.CONFIRM, claim) == (Outcome.OK, VERDICT_VALID)
    for operand, bit in product(claim, (0, 100, 254, 255)):
        core.unmet.clear()
        outcome, _ = core.run(Command.CONFIRM, claim | {operand: claim[operand] ^ 1 << bit})
        assert outcome == Outcome.BAD_SIGNATURE


TOP = 2**255
BLINDS = [1, 2**64 - 1, 2**64, ref.ED25519.order, ref.ED25519.p, TOP - 1]


def run_on_integers(microcode, command, scalar, point, scale=0, blind=0):
    operands = {SCALAR: scalar, POINT: point, RANDOM_SCALE: scale, RANDOM_BLIND: blind}
    return Interpreter(microcode, random.Random(0)).run(command, operands)


@pytest.mark.parametrize("command", PROTECTED)
def test_protection_changes_no_answer(microcode, command):
    """On the twist and on points of mixed order too, where a multiple of L would."""
    rng = random.Random(command)
    mixed = ref.ED25519.add(ref.ED25519.base, cases.TORSION[1])
    points = [ref.to_int(ref.ED25519.encode(point)) for point in (mixed, cases.TORSION[1])]
    if command is Command.EXCHANGE:
        points = [
            (1 + mixed[1]) * pow(1 - mixed[1], -1, ref.ED25519.p) % ref.ED25519.p,
            2,
            0,
        ]  # 2 is on the twist
    for turn, blind in enumerate([*BLINDS, rng.getrandbits(256)]):
        # One less than the share takes the other share past 2^255.
        scalar = (blind - 1, rng.getrandbits(256))[turn % 2]
        operands = scalar, points[turn % len(points)]
        scale = rng.choice([1, ref.ED25519.p + 1, rng.getrandbits(256)])
        protected = run_on_integers(microcode, PROTECTED[command], *operands, scale, blind)
        assert protected == run_on_integers(microcode, command, *operands)


@pytest.mark.parametrize("command", PROTECTED.values())
def test_zero_is_not_random(microcode, command):
    base = ref.to_int(ref.ED25519.encode(ref.ED25519.base))
    for scale, blind in ((0, 5), (ref.ED25519.p, 5), (TOP, 5), (5, 0), (5, TOP)):
        outcome, _ = run_on_integers(microcode, command, 77, base, scale, blind)
        assert outcome == Outcome.NO_RANDOMNESS


def test_wipe_zeroes_every_register(microcode):
    interpreter = Interpreter(microcode, random.Random(0))
    interpreter.run(Command.WIPE, {})
    assert [value % ref.ED25519.p for value in interpreter.registers.values()] == [0] * 64


@pytest.mark.parametrize("command", COMMANDS)
def test_only_verification_branches_on_data(microcode, command):
    places = microcode.listing.reachable([microcode.entries[command]])
    opcodes = {microcode.listing.instructions[place.address].opcode for place in places}
    assert (Opcode.SKIP in opcodes) == (command is Command.VERIFY)


@pytest.mark.parametrize("command", COMMANDS)
def test_no_two_instructions_come_too_close(microcode, command):
    hazards = Hazards(microcode.machine, lambda storage, at: microcode.addresses[storage] + at)
    rng = random.Random(0)
    recent, time = [], 0
    for step, _ in microcode.listing.walk(microcode.entries[command], lambda: rng.random() < 0.5):
        recent = [(earlier, at) for earlier, at in recent if time - at < hazards.horizon]
        for earlier, at in recent:
            assert hazards.spacing(earlier, step).allows(time - at)
        recent.append((step, time))
        time += step.cycles


def test_inversion_takes_254_squarings_and_11_multiplications():
    microcode = compile_formula(lambda program, a, _: Inverter(program)(a))
    run = microcode.listing.walk(microcode.entries[Command.EXCHANGE], bool)
    steps = [step for step, _ in run if step.opcode is Opcode.MULTIPLY]
    squarings = sum(step.a == step.b for step in steps)
    assert (squarings, len(steps) - squarings) == (254, 11)
    for value in (0, 1, 2, ref.ED25519.p - 1):
        assert evaluate(microcode, value) == pow(value, ref.ED25519.p - 2, ref.ED25519.p)


def test_a_variable_keeps_its_value_until_it_is_assigned():
    def fibonacci(program, a, b):
        with program.loop(10):
            total, old = a + b, program.copy(b)
            assign([b, a], [total, old])
        return a

    assert evaluate(compile_formula(fibonacci), 0, 1) == 55


def test_a_formula_that_needs_too_many_registers_is_refused():
    def greedy(program, a, _):
        values = [a + n for n in range(program.machine.registers + 1)]
        with program.loop(1):
            return sum(values, a)

    with pytest.raises(ValueError, match="registers"):
        compile_formula(greedy)


def test_a_program_that_is_over_its_budget_is_refused():
    with pytest.raises(ValueError, match="but the ROM 512"):
        assemble(Program(Machine(PLAN, rom_words=512)), Build())


def test_an_exchange_needs_only_half_the_registers():
    build, curve = Build.named("compact", "mote159"), ref.MONTGOMERY["mote159"]
    microcode = assemble(Program(Machine(build.plan, registers=32)), build)
    operands = {SCALAR: 3**99, POINT: 5**66}
    _, result = Interpreter(microcode, random.Random(0)).run(Command.EXCHANGE, operands)
    assert curve.to_bytes(result) == curve.exchange(*map(curve.to_bytes, operands.values()))


def test_the_disassembly_has_every_word_under_its_routine():
    microcode = compile_formula(lambda _, a, b: a * b)
    lines = [line.split() for line in disassemble(microcode)]
    assert len(lines) == len(microcode.listing.instructions) + 1
    assert lines[Command.EXCHANGE][2:] == ["JUMP", str(lines.index(["command:"]))]
    assert ["MULTIPLY", "r0,", "r0,", "r1"] in [line[2:] for line in lines]


def test_an_operand_that_has_no_wires_is_refused():
    with pytest.raises(ValueError, match="operand A must be a register"):
        compile_formula(lambda program, a, _: program.constant(5) * a).words()


@pytest.mark.parametrize(
    ("bits", "word_bits", "digits"), [(255, 32, 0), (255, 32, 6), (159, 64, 9)]
)
def test_a_multiplier_that_cannot_work_is_refused(bits, word_bits, digits):
    with pytest.raises(ValueError, match=f"{digits} digits a clock"):
        Plan(ElementFormat(Field(bits, ((19, 0),)), word_bits), digits)
