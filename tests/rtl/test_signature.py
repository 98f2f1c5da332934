"""The checksum of a command's instructions loses no error, however long the command goes on."""

from random import Random

import pytest
from builds import builds

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.microcode.isa import Opcode
from octacurve.rtl.microcode.signature import SIGNATURE_BITS, shifted, signature_of
from octacurve.spec.commands import Command


def test_a_difference_takes_every_value_but_zero_before_it_repeats():
    """The sum is linear, so the difference between two runs is itself a sum, of no words."""
    difference, seen = 1, set()
    while difference not in seen:
        seen.add(difference)
        difference = shifted(difference)
    assert seen == set(range(1, 2**SIGNATURE_BITS))


def run_of(microcode, command, digit_is_zero):
    words = dict(zip(microcode.listing.instructions, microcode.words(), strict=False))
    *run, _ = microcode.listing.walk(microcode.entries[command], digit_is_zero)
    return [(step.opcode, words[step]) for step, _ in run]


@pytest.mark.parametrize("build", builds(["fast", "tiny", "turbo", "compact-448"], quick=["fast"]))
def test_verification_has_one_sum_for_any_digits_and_it_covers_the_additions(build):
    microcode, rng = compile_commands(build), Random(0)
    runs = [run_of(microcode, Command.VERIFY, lambda: rng.random() < 0.7) for _ in range(3)]
    (expected,) = {signature_of(Command.VERIFY, run, microcode.layout) for run in runs}
    run = runs[0]
    call = next(
        n
        for n, (opcode, _) in enumerate(run)
        if run[n - 1][0] is Opcode.SKIP and opcode is Opcode.CALL
    )
    for at in (call, call + 3):
        flipped = [*run[:at], (run[at][0], run[at][1] ^ 1 << 7), *run[at + 1 :]]
        assert signature_of(Command.VERIFY, flipped, microcode.layout) != expected
