"""The builds of the core, as parameters of a test."""

import pytest

from octacurve.spec.build import PROFILES, STREAM_BUS, Build, every_curve_and_profile
from octacurve.spec.commands import Command
from octacurve.spec.regmap import REGISTERS, Feature

EVERY_BUILD = {build.label: build for build in every_curve_and_profile()}
SERIAL_PROFILES = ["fast", "compact"]  # those that `--digits` runs between
HASH_BUILDS = {build.label: build for build in (Build.named(p, with_hash=True) for p in PROFILES)}
MASKED_BUILDS = {f"{label}-masked": each.but(masked=True) for label, each in HASH_BUILDS.items()}
COMMANDS, PROTECTED = Build().commands, Build().twins  # without the hash option
HASH_COMMANDS = [command for command in Command if command not in COMMANDS]
HASH_REGISTERS = [register for register in REGISTERS if register.feature is Feature.HASH]
POOL = Build(with_hash=True, bus=STREAM_BUS, engines=2)
# For checks that are too dear for every build. Of these mote cores, one has registers that are
# longer than its operands, and the other a number of words that is no power of two.
SAMPLE = ("fast", "compact", "fast-448", "compact-448", "fast-mote159", "compact-mote223")


def builds(labels=EVERY_BUILD, *, quick=()):
    """Only those in `quick` run in `make test`."""
    known = EVERY_BUILD | HASH_BUILDS | MASKED_BUILDS
    return [
        pytest.param(known[label], id=label, marks=[pytest.mark.full] * (label not in quick))
        for label in labels
    ]
