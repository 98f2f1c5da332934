"""The software path's entry for each mote curve."""

from collections.abc import Iterator, Sequence

from octacurve.spec.curves import Curve

from .c_text import as_words, define, initialiser

FOLD_BITS = 14  # the primes are 2^k - c, where c + 2 has at most this many bits
_COFACTOR = 8  # clamping clears three bits


def mote_parameter_macros(curves: Sequence[Curve]) -> Iterator[str]:
    entries = [_entry(curve) for curve in curves]
    yield ""
    yield define("mote_most_words", f"{max(map(_words, curves))}U")
    yield define("mote_fold_bits", f"{FOLD_BITS}U")
    yield "/* For each curve: its code, its base point, {words, c}, a24 and its twist-safe order */"
    yield define("mote_parameters", initialiser(entries))


def _words(curve: Curve) -> int:
    return (curve.field.bits + 1) // 32


def _entry(curve: Curve) -> str:
    """Refuse a curve that would break a bound of src/mote/software_field.c."""
    words, fold = _words(curve), curve.field.c
    needs = {
        "a prime of 32 n - 1 bits, with n at least 2": curve.field.bits % 32 == 31 and words >= 2,
        f"a prime 2^k - c with c + 2 under 2^{FOLD_BITS}": fold + 2 < 1 << FOLD_BITS,
        "(2 a24 + 1) c under 2^32": (2 * curve.a24 + 1) * fold < 1 << 32,
        f"a cofactor that divides {_COFACTOR}": _COFACTOR % curve.cofactor == 0,
    }
    for need, is_met in needs.items():
        if not is_met:
            raise ValueError(f"The software path cannot serve {curve.name}: it needs {need}.")
    order = as_words(curve.twist_safe_order, 2 * words)
    return f"{{{curve.code}U, {curve.base_u}U, {{{words}U, {fold}U}}, {curve.a24}U, {order}}}"
