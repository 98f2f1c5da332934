"""The register reference, in Markdown, written from the register map."""

from collections.abc import Iterable, Sequence
from functools import partial

from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.curves import CURVES
from octacurve.spec.regmap import MAP_BYTES, WORD_BITS, BitField, Code, Feature, Register, Subset
from octacurve.tools.markdown import table

from .packet_page import packet_section

_INTRODUCTION = f"""\
<!-- Generated from the register map. Do not edit. -->

# Registers

The core takes {MAP_BYTES:,} bytes of address space. Offsets are in bytes, and \
are the same on every bus. Read and write whole {WORD_BITS}-bit words. An operand or a result is a \
little-endian byte string, lowest word first. Write-only registers read as zero."""

_CURVES = """\
## Curves

A core has one curve. It sets the length of the operands and of the result, and the commands that \
the core knows. Pad a shorter string with zeros. A scalar, a u coordinate or a random operand is \
read up to the bits of p; an encoded point, and the scalars of `VERIFY`, are read whole. \
For 25519, `EXCHANGE` and `PROTECTED_EXCHANGE` are also named `X25519` and `PROTECTED_X25519`.

A command ends with `MISSING_OPERAND` unless every word of each register that it *needs* has been \
written since that was last erased. Curve448's 15th word may be left out, and for a small public \
multiple, `BASE_MULTIPLY` takes the first word of `scalar` alone."""

_MARK = " †"
_OPTION = f"""\
A{_MARK} marks what only a 25519 core with the hash option has. Without the option, those \
registers and fields read as zero, and those commands are unknown."""

_DRIVING = """\
## Driving the registers yourself

The C library does all this for you. For a driver of your own, `octacurve_registers.h` has the map \
as macros.

1. Check `id`, `version` and `capabilities.curve`. Wait until `status.busy` is clear.
2. Write the operands, `scalar` first, and then `command`. If a reset or an abort has come \
between, the core finds a word missing, and ends with `MISSING_OPERAND` before it uses any.
3. Wait for `status.done`, or for the interrupt. Check `status.outcome` and the error flags.
4. Read `result`, and then `status` again, in case a reset has cut the result short.
5. **Write `abort`, and wait for `status.done` again:** until then, secrets are in the core's RAM. \
`WIPE` erases as much, but an abort leaves the outcome `ABORTED`, so a later command that is lost \
on the bus cannot look like a success. Both set `ev_pending.done`.

A `PROTECTED_` command takes fresh bytes in `random_scale` and `random_blind`. To keep the scalar \
in shares, clamp it or clear its ignored bits, draw a mask with at least one bit more than p, and \
write their sum to `scalar` and the mask to `signature_s`. The sum wraps at the mask's length, and \
a mask of zero means none. Against faults, follow `PROTECTED_EXCHANGE` with `EXCHANGE_CONFIRM` \
before the abort, and check its verdict. Compute anything else twice, and compare."""

_SIGNATURES = """\
**Accept a signature only if the outcome is `OK` and every word of `result` is the verdict's.** \
`VERIFY` takes the challenge already reduced mod L, and a signature's R is `BASE_MULTIPLY` of its \
nonce. Without the hash option, hashing and arithmetic mod L are the CPU's work.

**Use a signature or its public key only once the core has confirmed it,** since one flipped bit \
can give the key away. Before the abort, write the scalar again and the result as you read it, run \
`CONFIRM`, and check its verdict. For a slot, write `key_options` anew before each command. \
Protected ones need a second pass instead."""

_HASH_OPTION = """\
### Messages

`HASH`, `HASH_RESUME` and the `SIGN_` commands take a message after they start:

1. Write the command.
2. Write the bytes in order, in any mix of `message_word` and `message_byte`.
3. Write 0 to `message_end`, and wait for `status.done`.

The bus never waits, so the writes go to a queue, and `message_room` says how many more it can \
take. One too many ends the command with `BAD_MESSAGE`. The room is also zero once a command has \
been refused, so look at `status` while you wait for it. A message must be shorter than 2^39 bytes.

To set a hash aside, write whole 128-byte blocks, and then 1 to `message_end`. Read `hash_state` \
and `hash_blocks`, and keep any further bytes yourself. To go on, write both back and start \
`HASH_RESUME`. If `hash_ticket` has not changed since the last command, they are still there.

### Key slots

Name the slot in `key_options` first: none is named after a reset.

| To | Write | Then start |
| --- | --- | --- |
| Load a key | `key`, and perhaps `key_options.guard` | `LOAD_EXCHANGE_KEY` or `LOAD_SIGNING_KEY` |
| Lock a slot, or pin its key | Its bit in that field of `key_lock` | |
| Get an X25519 secret, or with u = 9 the public key | `point` | `KEY_EXCHANGE` |
| Get an Ed25519 public key, and let the slot sign | | `KEY_PUBLIC`, then `KEY_CONFIRM` |
| Sign | The variant in `key_options`; to hedge, `key` | `SIGN_BEGIN` for R, `SIGN_END` for S, \
then `SIGN_CONFIRM` |
| Destroy a key | | `ERASE_KEY` |

A slot serves only its own scheme, and takes a key only while it is empty and not locked. To know \
a key again, write a word of its public key to its `key_name`.

Give the signing commands the same stream: the context and an end, unless \
`key_options.context_size` is zero, and then the message and an end. For Ed25519ph the message is \
its SHA-512 digest. `SIGN_CONFIRM` takes R and the public key in front of the message. The core \
adds the rest of what RFC 8032 hashes. The last two overwrite `hash_state` and `hash_blocks`. The \
nonce stays in the core, out of reach, until the next wipe.

| After | Keys | Locks |
| --- | --- | --- |
| An abort, `WIPE`, a load, a refusal, or a reset of the engine alone in a command | Kept | Kept |
| `ERASE_KEY` | That slot's is cleared, unless it is pinned | Kept |
| A detected fault | Cleared | Kept |
| A reset | Cleared | Cleared |

Each of these clears `hash_state`, and a signature that is between its two commands."""

_table = partial(table, text=True)
_EVERY_BUILD = (*(Build(curve=curve) for curve in CURVES.values()), Build(with_hash=True))


def register_page(builds: Sequence[Build] = _EVERY_BUILD) -> str:
    with_hash = any(each.with_hash for each in builds)
    registers = max(builds, key=lambda each: len(each.commands)).registers
    summary = _table(
        ("Offset", "Register", "Words", "Access"),
        (
            (f"`{each.offset:#05x}`", _link(each), _words(each, builds), each.access)
            for each in registers
        ),
    )
    by_curve = _table(
        ("Curve", "Bits of p", "Words", "Commands"),
        (
            (each.curve.name, each.curve.field.bits, each.operand_words, _commands(each))
            for each in {each.curve: each for each in builds}.values()
        ),
    )
    sections = [block for register in registers for block in _section(register)]
    signs = any(Command.VERIFY in each.commands for each in builds)
    overview = [_INTRODUCTION, *[_OPTION] * with_hash, summary, _CURVES, by_curve]
    guide = [_DRIVING, *[_SIGNATURES] * signs, *[_HASH_OPTION] * with_hash]
    return "\n\n".join([*overview, *guide, *sections]) + "\n"


def _link(register: Register) -> str:
    return f"[`{register.name}`](#{register.name})" + _MARK * (register.feature is Feature.HASH)


def _words(register: Register, builds: Sequence[Build]) -> str:
    first, *others = {each.sized(register).words for each in builds}
    return "[By curve](#curves)" if others else str(first)


def _commands(build: Build) -> str:
    commands = build.commands
    if build.has(Feature.EDWARDS) and build.subset is Subset.ALL:
        return "All" if build.with_hash else f"Those without{_MARK}"
    return ", ".join(f"`{each.name}`" for each in commands)


def _section(register: Register) -> list[str]:
    mark = _MARK.lstrip() + " " if register.feature is Feature.HASH else ""
    blocks = [f"## `{register.name}`", mark + register.description]
    if register.fields:
        rows = (
            (
                _bits(field),
                f"`{field.name}`" + _MARK * (field.feature is Feature.HASH),
                field.description,
            )
            for field in register.fields
        )
        blocks.append(_table(("Bits", "Field", "Meaning"), rows))
    return blocks + [_codes(field.name, field.codes) for field in register.fields if field.codes]


def _bits(field: BitField) -> str:
    highest = field.offset + field.width - 1
    return f"{highest}:{field.offset}" if field.width > 1 else str(highest)


def _codes(field: str, codes: Iterable[Code]) -> str:
    rows = (
        (code.value, f"`{code.name}`" + _MARK * (code.feature is Feature.HASH), _meaning(code))
        for code in codes
    )
    return _table((f"`{field}`", "Name", "Meaning"), rows)


def _meaning(code: Code) -> str:
    needs = code.needs if isinstance(code, Command) else ()
    names = ", ".join(f"`{register.name}`" for register in needs)
    return f"{code.description} Needs {names}." if needs else code.description


def manual_page() -> str:
    return "\n".join([register_page(), packet_section(_EVERY_BUILD, "## Packets")])


if __name__ == "__main__":
    print(manual_page(), end="")
