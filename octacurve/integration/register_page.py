"""The register reference, in Markdown, written from the register map."""

from collections.abc import Iterable, Sequence

from octacurve.rtl.curves import CURVES, Curve
from octacurve.rtl.regmap import (
    MAP_BYTES,
    REGISTERS,
    WORD_BITS,
    BitField,
    Code,
    Command,
    Register,
    RegisterMap,
)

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
read up to the bits of p; an encoded point, and the scalars of `VERIFY`, are read whole."""


def register_page(curves: Iterable[Curve] = CURVES.values()) -> str:
    maps = [RegisterMap(curve) for curve in curves]
    summary = _table(
        ("Offset", "Register", "Words", "Access"),
        (
            (f"`{each.offset:#05x}`", _link(each), _words(each, maps), each.access)
            for each in REGISTERS
        ),
    )
    by_curve = _table(
        ("Curve", "Bits of p", "Words", "Commands"),
        (
            (each.curve.name, each.curve.field.bits, each.operand_words, _commands(each))
            for each in maps
        ),
    )
    sections = [block for register in REGISTERS for block in _section(register)]
    return "\n\n".join([_INTRODUCTION, summary, _CURVES, by_curve, *sections]) + "\n"


def _link(register: Register) -> str:
    return f"[`{register.name}`](#{register.name})"


def _words(register: Register, maps: Sequence[RegisterMap]) -> str:
    first, *others = {each.sized(register).words for each in maps}
    return "[By curve](#curves)" if others else str(first)


def _commands(register_map: RegisterMap) -> str:
    commands = register_map.commands
    return "All" if commands == tuple(Command) else ", ".join(f"`{each.name}`" for each in commands)


def _section(register: Register) -> list[str]:
    blocks = [f"## `{register.name}`", register.description]
    if register.fields:
        rows = ((_bits(field), f"`{field.name}`", field.description) for field in register.fields)
        blocks.append(_table(("Bits", "Field", "Meaning"), rows))
    return blocks + [_codes(field.name, field.codes) for field in register.fields if field.codes]


def _bits(field: BitField) -> str:
    highest = field.offset + field.width - 1
    return f"{highest}:{field.offset}" if field.width > 1 else str(highest)


def _codes(field: str, codes: Iterable[Code]) -> str:
    rows = ((code.value, f"`{code.name}`", code.description) for code in codes)
    return _table((f"`{field}`", "Name", "Meaning"), rows)


def _table(heading: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> str:
    lines = [heading, ("---",) * len(heading), *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


if __name__ == "__main__":
    print(register_page(), end="")
