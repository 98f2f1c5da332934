"""The data of src/octa_curve_info.h for each curve, and what its EdDSA needs."""

import hashlib
from collections.abc import Iterator

from octacurve.spec.curves import CURVE448, CURVE25519, MOTE_CURVES, Curve

from .c_text import as_words, define, initialiser


def curve_info_macros() -> Iterator[str]:
    yield "\n/* The members of an octa_curve_info, but for its software */"
    yield define("curve_info_25519", _members(CURVE25519, CURVE25519.operand_bytes))
    yield define("curve_info_x448", _members(CURVE448, CURVE448.exchange_bytes))
    yield define("curve_info_ed448", _members(CURVE448, CURVE448.operand_bytes))
    motes = (f"{{{_members(c, c.exchange_bytes)}, .software = (FUNCTION)}}" for c in MOTE_CURVES)
    yield define("mote_curves(function)", initialiser(motes))

    yield "\n/* Four members of an octa_eddsa */"
    for curve in (CURVE25519, CURVE448):
        tag, is_pure = curve.domain_tag.decode(), int(curve.pure_has_domain)
        members = f'.domain = "{tag}", .domain_size = {len(tag)}U, .pure_has_domain = {is_pure}'
        block = hashlib.new(curve.hash_name).block_size
        yield define(f"ed{curve.name}_domain", f"{members}, .block_size = {block}U")

    yield "\n/* The base point's order, as a scalar */"
    for curve in (CURVE25519, CURVE448):
        order = curve.order.to_bytes(curve.operand_bytes, "little")
        yield define(f"ed{curve.name}_order_bytes", initialiser(f"{byte}U" for byte in order))

    bits = CURVE448.order.bit_length()
    gap = 2**bits - CURVE448.order
    yield "\n/* The order of Ed448's base point is 2^bits - gap. */"
    yield define("ed448_order_bits", f"{bits}U")
    yield define("ed448_order_gap", as_words(gap, -(-gap.bit_length() // 32)))


def _members(curve: Curve, size: int) -> str:
    bits = curve.field.bits
    gap, gap_at = 2**bits - 1 - curve.field.p, 0
    while gap > 0 and gap % 2**32 == 0:
        gap, gap_at = gap >> 32, gap_at + 1
    if gap >> 16 or bits % 32 not in (0, 31):
        raise ValueError(f"The parameters of {curve.name} do not fit an octa_curve_info.")
    members = {
        "curve": curve.code,
        "size": size,
        "random_size": curve.operand_bytes,
        "gap_at": gap_at,
        "cofactor": curve.cofactor,
        "gap": gap,
    }
    return ", ".join(f".{name} = {value}U" for name, value in members.items())
