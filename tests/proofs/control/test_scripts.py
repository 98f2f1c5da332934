"""The signer's scripts end, and move no secret to where software can read it or steer it.

Rules are checked on every step. Each script runs the engine once, and ends unless it waits for a
message. Only a slot's commands give the engine a secret, after checking the scheme and the
guard, and they overwrite every operand that it loads but the peer's point, the randomness and a
result to confirm. Both passes of a signature hash the same things, and their comparison holds
the engine back.
"""

from functools import cache
from operator import attrgetter

import pytest

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.commands.signing import DIGEST
from octacurve.rtl.microcode.isa import Opcode
from octacurve.rtl.sha512.absorber import PUBLIC, SECRET, STREAMS
from octacurve.rtl.signer.scripts import END, ENGINE_ALONE, RELEASE, write_scripts
from octacurve.rtl.signer.steps import (
    INITIAL_VALUE,
    MESSAGE,
    RESULT,
    ZEROS,
    Need,
    Step,
    When,
    chain,
    feed_zero,
    mailbox,
    move,
    stored,
    streams,
)
from octacurve.rtl.signer.store import Place
from octacurve.spec import regmap
from octacurve.spec.build import Build
from octacurve.spec.commands import TWINS, Command
from octacurve.spec.regmap import OPERAND_WORDS, mailbox_index

PROFILE = Build.named("compact", with_hash=True)
SCRIPTS = write_scripts(masked=False)
PLAIN = {twin: plain for plain, twin in TWINS.items()}
RANDOMNESS = {regmap.RANDOM_SCALE, regmap.RANDOM_BLIND}
# The store's pages in rows of a key's length. Any other row, and the secret stream, is secret.
PUBLIC_PLACES = {("store", Place.PUBLIC_KEY), ("store", Place.COMMITMENT), ("stream", PUBLIC)}
# The commands whose result may depend on a key: what the slot must hold, and what software chooses.
KEYED = {
    Command.KEY_EXCHANGE: (Need.EXCHANGE_KEY, {regmap.POINT}),
    Command.KEY_EXCHANGE_CONFIRM: (Need.EXCHANGE_KEY, {regmap.POINT, regmap.SIGNATURE_R}),
    Command.KEY_EXCHANGE_PUBLIC: (Need.EXCHANGE_KEY, set()),
    Command.KEY_PUBLIC: (Need.SEED, set()),
    Command.SIGN_BEGIN: (Need.DERIVED_SEED, set()),
    Command.SIGN_END: (Need.DERIVED_SEED, set()),
    Command.KEY_CONFIRM: (Need.DERIVED_SEED, {regmap.SIGNATURE_R}),
    Command.SIGN_CONFIRM: (Need.DERIVED_SEED, {regmap.SIGNATURE_R, regmap.SIGNATURE_S}),
}


class ScriptError(Exception):
    pass


def require(holds, complaint):
    if not holds:
        raise ScriptError(complaint)


def places(step, ends):
    """A stream and its chain are one place. `ends` are the step's sources, or its sinks."""
    rows = range(step.place, step.place + (1 + step.wide) * OPERAND_WORDS, OPERAND_WORDS)
    found = {("store", row) for row in rows if ends.store}
    return found | {("stream", step.stream)} if ends.chain else found


def fed(step):
    return {("stream", n) for n in STREAMS if step.sinks.streams >> n & 1}


def operands(step, *, is_protected):
    firsts = [step.operand, *[step.mask] * (is_protected and step.mask > 0)]
    return {first + n for first in firsts for n in range(1 + step.wide) if step.sinks.mailbox}


@cache
def loaded_operands(build, command):
    microcode = compile_commands(build)
    run = microcode.listing.walk(microcode.entries[command], bool)
    return {step.code for step, _ in run if step.opcode is Opcode.LOAD}


def check_course(steps):
    """There is no jump, so a script ends unless it waits: for the engine, or for a message."""

    def at(field):
        return [n for n, step in enumerate(steps) if getattr(step, field)]

    require(at("ends") == [len(steps) - 1], "it runs into the next script")
    require(len(at("releases")) == 1, "the engine doesn't run once")
    (release,) = at("releases")
    require(all(n > release for n in at("awaits")), "it awaits an engine that it holds")
    messages = [n for n, step in enumerate(steps) if step.sources.message]
    require(at("closes") == messages[-1:], "its message is not closed at the end")
    for n, step in enumerate(steps):
        is_vital = step.ends or step.releases or step.awaits or step.closes or step.needs
        require(step.when == When.ALWAYS.value or not is_vital, "software can skip a vital step")
        require(n < release or not step.sinks.mailbox, "an operand comes too late")
        is_early = not at("awaits") or n <= at("awaits")[0]
        require(not (step.sources.result and is_early), "it takes a result too early")
        span = (1 + step.wide) * OPERAND_WORDS
        is_stored = step.sources.store or step.sinks.store
        require(not (is_stored and step.place % span), "a move wraps round in the store")


def check_secrecy(build, command, steps):
    need, chosen = KEYED.get(PLAIN.get(command, command), (None, set()))
    supplied, is_begun = set(), False
    for step in steps:
        secrets = places(step, step.sources) - PUBLIC_PLACES
        sinks = places(step, step.sinks) | fed(step)
        require(not (secrets and sinks & PUBLIC_PLACES), "a secret goes to a public place")
        require(not (secrets and step.sinks.mailbox and not need), "a secret goes to the engine")
        if step.sinks.chain and step.stream == SECRET:
            is_begun = step.when == When.ALWAYS.value
        uses_stream = ("stream", SECRET) in secrets | fed(step)
        require(is_begun or not uses_stream, "it goes on from an older secret hash")
        if step.when == When.ALWAYS.value:
            supplied |= operands(step, is_protected=command.is_protected)
    if need:
        needs = [need] if command.is_protected else [Need.UNGUARDED_KEY, need]
        checked = [Need(step.needs) for step in steps[: len(needs)]]
        require(checked == needs, "the slot's scheme, or its guard, is not checked")
        free = {*map(mailbox_index, chosen | (RANDOMNESS if command.is_protected else set()))}
        require(loaded_operands(build, command) - supplied <= free, "software chooses an operand")


def check_second_pass(steps, first_pass):
    """The nonce's hash is the first pass's, and all that software gives goes to both hashes."""

    def nonce_input(script):
        inputs = (step for step in script if ("stream", SECRET) in fed(step))
        how = attrgetter("when", "place", "wide", "pads", "zero_byte", "aligns")
        return [(step.sources.as_bits(), how(step)) for step in inputs]

    require(nonce_input(steps) == nonce_input(first_pass), "the passes hash different things")
    for step in steps:
        if step.sources.message or step.sources.variant:
            require(len(fed(step)) == len(STREAMS), "a byte goes to one hash alone")
    nonces = {("stream", SECRET), ("store", Place.NONCE), ("store", Place.NONCE + OPERAND_WORDS)}
    compared = [n for n, s in enumerate(steps) if s.sinks.zero and places(s, s.sources) == nonces]
    (release,) = (n for n, step in enumerate(steps) if step.releases)
    require(compared and compared[0] < release, "the nonces are not compared")
    require(steps[release].needs == Need.ALL_EQUAL.value, "the comparison doesn't hold the engine")


def check(command, script, build=PROFILE):
    steps = [*map(Step.const, script)]
    check_course(steps)
    check_secrecy(build, command, steps)
    if command.plain is Command.SIGN_END:
        first_pass = write_scripts(masked=build.masked)[Command.SIGN_BEGIN]
        check_second_pass(steps, [*map(Step.const, first_pass)])


@pytest.mark.parametrize("masked", [False, True])
def test_every_script_keeps_the_rules(masked):
    scripts = write_scripts(masked=masked)
    for command in PROFILE.commands:
        check(command, scripts.get(command, ENGINE_ALONE), PROFILE.but(masked=masked))


def inserting(step, at=-1):
    return lambda script: [*script[:at], step, *script[at:]]


def replacing(old, *new):
    def edit(script):
        at = script.index(old)
        return [*script[:at], *new, *script[at + 1 :]]

    return edit


_BOTH = move(MESSAGE, streams(PUBLIC, SECRET), when=When.WITH_CONTEXT)
_GUARDED = RELEASE | {"needs": Need.ALL_EQUAL}


@pytest.mark.parametrize(
    ("name", "edit", "complaint"),
    [
        ("KEY_PUBLIC", lambda script: script[:-1], "next script"),
        ("KEY_PUBLIC", replacing(RELEASE), "run once"),
        ("KEY_PUBLIC", inserting({"awaits": 1}, 2), "that it holds"),
        ("KEY_PUBLIC", inserting(move(RESULT, stored(Place.PUBLIC_KEY)), 2), "too early"),
        ("HASH", replacing(END, END | {"when": When.WITH_DOMAIN}), "skip"),
        ("HASH", inserting(move(MESSAGE, streams(PUBLIC))), "not closed"),
        ("HASH", inserting(move(stored(Place.PREFIX), streams(PUBLIC))), "public place"),
        ("HASH", inserting(move(stored(Place.NEW_KEY), chain(PUBLIC))), "public place"),
        ("SIGN_BEGIN", inserting(move(chain(SECRET), stored(Place.KEY))), "public place"),
        ("HASH", inserting(move(stored(Place.KEY), mailbox(regmap.SCALAR)), 0), "to the engine"),
        ("KEY_PUBLIC", replacing(move(INITIAL_VALUE, chain(SECRET))), "older secret hash"),
        (
            "KEY_EXCHANGE",
            replacing({"needs": Need.EXCHANGE_KEY}, {"needs": Need.NOTHING}),
            "scheme",
        ),
        ("SIGN_BEGIN", replacing({"needs": Need.UNGUARDED_KEY}), "guard"),
        ("SIGN_END", replacing(feed_zero() | {"when": When.HEDGED}), "different things"),
        ("SIGN_END", replacing(move(chain(PUBLIC), mailbox(DIGEST[0]))), "chooses an operand"),
        ("PROTECTED_KEY_PUBLIC", replacing(move(ZEROS, mailbox(regmap.SCALAR_MASK))), "chooses"),
        ("SIGN_END", replacing(_BOTH), "different things"),
        ("SIGN_END", replacing(_BOTH, _BOTH | streams(SECRET).as_sink), "one hash alone"),
        ("SIGN_END", lambda s: [x for x in s if "zero" not in x.get("sinks", {})], "not compared"),
        ("SIGN_END", replacing(_GUARDED, RELEASE), "hold the engine"),
    ],
)
def test_a_broken_script_is_refused(name, edit, complaint):
    command = Command[name]
    with pytest.raises(ScriptError, match=complaint):
        check(command, edit(SCRIPTS[command]))
