"""Scalars that come in shares, the confirmation of an exchange and the check of the constants."""

from copy import copy
from itertools import product
from random import Random

import pytest
from builds import HASH_BUILDS, SAMPLE, builds

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.commands.signing import DIGEST, Secrets
from octacurve.rtl.microcode.interpreter import Interpreter
from octacurve.sim import reference as ref
from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import (
    POINT,
    RANDOM_BLIND,
    RANDOM_SCALE,
    SCALAR,
    SCALAR_MASK,
    SIGNATURE_R,
    VERDICT_VALID,
    Outcome,
    operand_bits,
)

each_build = pytest.mark.parametrize(
    "build", builds([*SAMPLE, "turbo"], quick=["compact", "fast-mote159"])
)
ON_THE_TWIST = 2


def core_of(build):
    return Interpreter(compile_commands(build), Random(0))


def shares(build, scalar, mask):
    return {SCALAR: (scalar + mask) % 2 ** operand_bits(build.curve.field), SCALAR_MASK: mask}


def masks_and_randomness(build, rng):
    """The sum wraps or not, and the carry's cover, which is the scale's top bits, is set or not."""
    top, whole = 2**build.curve.field.bits, 2 ** operand_bits(build.curve.field)
    masks = [0, 1, top, whole // 2, whole - 1, rng.randrange(whole)]
    blinds = [1, top - 1, rng.randrange(top)]
    for turn, (mask, scale) in enumerate(product(masks, (1, build.curve.field.p - 1))):
        yield mask, {RANDOM_SCALE: scale, RANDOM_BLIND: blinds[turn % len(blinds)]}


@each_build
def test_no_mask_changes_an_exchange(build):
    rng, curve = Random(1), ref.MONTGOMERY[build.curve.name]
    for mask, random in masks_and_randomness(build, rng):
        scalar, u = curve.clamp(rng.randbytes(64)), rng.randrange(curve.p)
        operands = shares(build, scalar, mask) | random | {POINT: u}
        result = core_of(build).run(Command.PROTECTED_EXCHANGE, operands)
        assert result == (Outcome.OK, curve.ladder(scalar, u))


@pytest.mark.parametrize("build", builds(["fast", "compact-448", "fast-448"], quick=["fast"]))
def test_nor_a_multiple_of_an_edwards_point(build):
    rng, curve = Random(2), ref.EDWARDS[build.curve.name]
    for turn, (mask, random) in enumerate(masks_and_randomness(build, rng)):
        scalar = (0, 2**curve.bits - 1, random[RANDOM_BLIND] - 1, rng.getrandbits(200))[turn % 4]
        operands = shares(build, scalar, mask) | random
        multiple = ref.to_int(curve.encode(curve.multiply(scalar, curve.base)))
        result = core_of(build).run(Command.PROTECTED_BASE_MULTIPLY, operands)
        assert result == (Outcome.OK, multiple)


@each_build
@pytest.mark.parametrize("is_base", [True, False])
def test_an_exchange_is_confirmed_only_with_its_own_operands_and_result(build, is_base):
    rng, curve, core = Random(3), ref.MONTGOMERY[build.curve.name], core_of(build)
    scalar, u = curve.clamp(rng.randbytes(64)), curve.base_u if is_base else ON_THE_TWIST
    given = {POINT: u, RANDOM_SCALE: rng.randrange(curve.p), RANDOM_BLIND: rng.randrange(curve.p)}
    _, result = core.run(Command.PROTECTED_EXCHANGE, given | shares(build, scalar, 3**90))
    claim, left = given | shares(build, scalar, 5**60) | {SIGNATURE_R: result}, core.registers

    def confirm(operands):
        core.registers, core.unmet = dict(left), set()
        return core.run(Command.EXCHANGE_CONFIRM, operands)

    assert confirm(claim) == (Outcome.OK, VERDICT_VALID)
    for operand, bit in [*product(claim, (0, 63)), (SIGNATURE_R, curve.bits)]:
        assert confirm(claim | {operand: claim[operand] ^ 1 << bit})[0] == Outcome.BAD_SIGNATURE
    core.run(Command.WIPE, {})
    assert core.run(Command.EXCHANGE_CONFIRM, claim)[0] == Outcome.BAD_SIGNATURE


def test_so_is_one_whose_other_point_is_the_neutral_one():
    build, curve = Build.named("compact"), ref.MONTGOMERY["25519"]
    core = core_of(build)
    operands = {SCALAR: 5 * curve.order - 1, POINT: 9, RANDOM_SCALE: 3**99, RANDOM_BLIND: 7**80}
    assert core.run(Command.PROTECTED_EXCHANGE, operands) == (Outcome.OK, 9)
    assert core.run(Command.EXCHANGE_CONFIRM, operands | {SIGNATURE_R: 9})[0] == Outcome.OK


@each_build
def test_a_confirmation_leaves_nothing_of_its_scalar_for_another_to_ask_about(build):
    """For a slot's key, that would tell software whether it is above a number of its choice."""

    class Reader(Interpreter):
        def read(self, operand, beyond=0):
            if operand and not operand.storage.constants:
                address = self.address(operand)
                if address not in self.registers:
                    self.registers[address] = inherited[address] = 0
            return super().read(operand, beyond)

    inherited, bits = {}, build.curve.field.bits
    random = {RANDOM_SCALE: 3**90, RANDOM_BLIND: 7**50}
    for command in (each for each in build.commands if "CONFIRM" in each.name):
        Reader(compile_commands(build), Random(0)).run(command, random)
    assert len(inherited) >= 3
    for blind in range(1, 9):
        left = []
        for scalar in (0, 2**bits - 1):
            core = core_of(build)
            core.registers = dict(inherited)
            core.run(Command.EXCHANGE_CONFIRM, random | {RANDOM_BLIND: blind, SCALAR: scalar})
            left.append([core.registers[address] for address in inherited])
        assert left[0] == left[1]


class Unbounded(Interpreter):
    """A wrong constant may take a value past its limit."""

    def compute(self, step):
        try:
            return super().compute(step)
        except AssertionError:
            return 0

    def invert(self, doubled):
        return super().invert(doubled % (2 * self.element.field.p) & -2)


@pytest.mark.parametrize(
    "command", [Command.BASE_MULTIPLY, Command.EXCHANGE_CONFIRM, Command.MULTIPLY_ADD]
)
def test_no_command_succeeds_with_a_flipped_constant(command):
    sound = compile_commands(HASH_BUILDS["compact-hash"])
    singles = [at for each, at in sound.addresses.items() if len(each.constants or ()) == 1]
    operands = {SCALAR: 3**160, POINT: 9, RANDOM_SCALE: 3**99, RANDOM_BLIND: 7**80}
    core = Unbounded(sound, Random(0))
    operands[SIGNATURE_R] = core.run(Command.PROTECTED_EXCHANGE, operands)[1]
    left, core.microcode = core.registers, copy(sound)

    def outcome(constants):
        core.microcode.constants, core.registers, core.unmet = constants, dict(left), set()
        return core.run(command, operands)[0]

    assert outcome(sound.constants) == Outcome.OK
    for address, bit in product(singles, (100, 255)):
        flipped = sound.constants | {address: sound.constants[address] ^ 1 << bit}
        assert outcome(flipped) != Outcome.OK, (address, bit)


@pytest.mark.parametrize("masked", [False, True])
def test_a_protected_signature_is_right_for_any_masks(masked):
    build, curve, rng = (
        Build.named("compact", with_hash=True, masked=masked),
        ref.ED25519,
        Random(4),
    )

    def limbs(places, value):
        return {place: (value >> 256 * n) % 2**256 for n, place in enumerate(places)}

    def given(secret, value, mask):
        mask %= 2 ** max(256 * len(secret.mask) - 1, 0)
        return limbs(secret.value, value + mask) | limbs(secret.mask, mask)

    places = Secrets.of(masked=masked)
    for extreme in (0, -1, None):
        nonce, challenge, key, mask = (
            rng.getrandbits(bits) if extreme is None else extreme % 2**bits
            for bits in (512, 512, 255, 768)
        )
        operands = given(places.nonce, nonce, mask) | given(places.scalar, key, mask)
        operands |= limbs(DIGEST, challenge)
        operands |= {RANDOM_SCALE: mask % curve.p or 1, RANDOM_BLIND: mask % 2**255 or 1}
        r = ref.to_int(curve.encode(curve.multiply(nonce, curve.base)))
        s = (nonce + challenge * key) % curve.order
        assert core_of(build).run(Command.PROTECTED_SIGN_BEGIN, operands) == (Outcome.OK, r)
        assert core_of(build).run(Command.PROTECTED_SIGN_END, operands) == (Outcome.OK, s)
