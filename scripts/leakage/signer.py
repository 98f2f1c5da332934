"""The t-test on the hash option's own work: hashing the prefix, hedged or not, and r + k·a."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.signer.store import PAGE_WORDS, STORE_WORDS, Place
from octacurve.spec import regmap
from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import OPERAND_WORDS, WORD_BITS

from ..probe.model import HOLDING, Probe
from .stretches import Role, Stretch
from .ttest import CHANNELS, Array, Finding, welch

_BITS = OPERAND_WORDS * WORD_BITS
_HEDGED = regmap.KEY_OPTIONS.field("hedged").mask


def assess_signer(build: Build, traces: int) -> list[dict[str, Any]]:
    """The signer is not masked, so each secret must show, but not in two like classes."""
    rng = random.Random(build.label)
    findings = []
    hedged = partial(_hash_the_prefix, hedged=True)
    for prepare in (_hash_the_prefix, hedged, _multiply_by_the_scalar):
        probe = Probe(build)
        name, cycles, replace_secret = prepare(probe, build, rng)
        probe.save()
        fixed = rng.getrandbits(_BITS)
        for is_control in (False, True):
            recorded: Array = np.empty((traces, len(CHANNELS), cycles), np.int16)
            classes: Array = np.array([rng.getrandbits(1) for _ in range(traces)], np.uint16)
            for trace, is_random in zip(recorded, classes, strict=True):
                probe.restore()
                replace_secret(rng.getrandbits(_BITS) if is_random or is_control else fixed)
                probe.record(cycles, *(channel.ctypes.data for channel in trace))
            title = name + ", random in both classes" * is_control
            t = welch([(recorded.reshape(traces, -1), classes)])
            finding = Finding(Stretch(cycles, None, title, Role.SETUP), traces, t)
            findings.append(finding.figures({"all": not is_control}))
    return findings


# Each starts a command, and returns a name, the cycles to record and a way to change the secret.
Scene = tuple[str, int, Callable[[int], None]]


def _hash_the_prefix(probe: Probe, _: Build, rng: random.Random, *, hedged: bool = False) -> Scene:
    """Each trace has a hedge of its own."""
    probe.write_word(regmap.KEY_OPTIONS.offset, 0)
    probe.start(Command.LOAD_SIGNING_KEY, {regmap.KEY: rng.getrandbits(_BITS)})
    probe.finish()
    probe.start(Command.KEY_PUBLIC, {})
    probe.finish()
    randomness = dict.fromkeys((regmap.RANDOM_SCALE, regmap.RANDOM_BLIND), rng.getrandbits(_BITS))
    probe.write_word(regmap.KEY_OPTIONS.offset, hedged * _HEDGED)
    probe.start(Command.PROTECTED_SIGN_BEGIN, randomness | {regmap.KEY: 0})
    probe.write_word(regmap.MESSAGE_END.offset, 0)
    probe.save()
    cycles = 0
    while probe.peek(HOLDING):
        probe.run(1)
        cycles += 1
    probe.restore()
    store = probe.find("store.words")

    def replace(place: Place, value: int) -> None:
        for index in range(OPERAND_WORDS):
            word = (value >> index * WORD_BITS) % (1 << WORD_BITS)
            probe.poke(store, word.bit_count() % 2 << WORD_BITS | word, _address(place) + index)

    def replace_prefix(prefix: int) -> None:
        replace(Place.PREFIX, prefix)
        replace(Place.NEW_KEY, rng.getrandbits(_BITS))

    return "Hashing the prefix" + ", hedged" * hedged, cycles, replace_prefix


def _address(place: Place) -> int:
    """For slot 0. The shared page follows the slots' pages."""
    return place if place < PAGE_WORDS else STORE_WORDS // 2 + place % PAGE_WORDS


def _multiply_by_the_scalar(probe: Probe, build: Build, rng: random.Random) -> Scene:
    """`SIGN_END` calls the same routine, with the scalar in the same place."""
    operands = {each: rng.getrandbits(_BITS) for each in (regmap.SCALAR, regmap.SIGNATURE_R)}
    probe.start(Command.MULTIPLY_ADD, operands | {regmap.SIGNATURE_S: 0})
    cycles = compile_commands(build).cycles(Command.MULTIPLY_ADD)
    return "r + k·a", cycles, lambda scalar: probe.replace_operand(regmap.SIGNATURE_S, scalar)
