"""Turn a line of JSON into a request. Errors name fields and positions, and never show a value."""

import json
import re
from dataclasses import MISSING, fields
from typing import Any

from octacurve.errors import RequestError
from octacurve.spec.curves import CURVE448, CURVE25519, CURVES, Curve

from .requests import (
    Add,
    Exchange,
    ExchangePublic,
    Multiply,
    MultiplyBase,
    Public,
    Request,
    Sign,
    ToExchange,
    Verify,
)

_EDDSA: dict[str, type[Request]] = {"public": Public, "sign": Sign, "verify": Verify}
OPERATIONS: dict[str, tuple[type[Request], Curve]] = {
    **{curve.schemes[0].lower(): (Exchange, curve) for curve in CURVES.values()},
    **{f"x{curve.name}_public": (ExchangePublic, curve) for curve in (CURVE25519, CURVE448)},
    "ed25519_mul": (Multiply, CURVE25519),
    "ed25519_base": (MultiplyBase, CURVE25519),
    "ed25519_add": (Add, CURVE25519),
    "ed25519_to_x25519": (ToExchange, CURVE25519),
    **{
        f"ed{curve.name}_{name}": (kind, curve)
        for curve in (CURVE25519, CURVE448)
        for name, kind in _EDDSA.items()
    },
}

_MOST_COMMAS = 100


def parse_request(line: str) -> Request:
    members = _parse_object(line)
    op = members.pop("op", None)
    if not isinstance(op, str) or op not in OPERATIONS:
        problem = "op is missing" if op is None else f"unknown op{_shown(op)}"
        raise RequestError(f"{problem}; the ops are {', '.join(OPERATIONS)}")

    kind, curve = OPERATIONS[op]
    known = {field.name: field for field in fields(kind) if not field.kw_only}
    for name in members:
        if name not in known:
            raise RequestError(f"unknown field{_shown(name)}; {op} takes {', '.join(known)}")
    for name, field in known.items():
        if name not in members and field.default is MISSING:
            raise RequestError(f"{op} needs the field {name}")
    values: dict[str, Any] = {
        name: _parse_flag(name, value) if known[name].type is bool else _parse_hex(name, value)
        for name, value in members.items()
    }
    return kind(**values, curve=curve)


def _parse_object(line: str) -> dict[str, object]:
    if line.count(",") > _MOST_COMMAS:  # a line of empty lists would take 25 times its size
        raise RequestError("the line has too many values to be a request")
    try:
        # No field is a number, and `float` has no limit on digits to trip over.
        parsed = json.loads(line, object_pairs_hook=_without_repeats, parse_int=float)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise RequestError(
            f"not valid JSON ({cause[0].lower()}{cause[1:]} at column {error.colno});"
            " each line must be one whole object"
        ) from None
    except RecursionError:
        raise RequestError("the JSON is nested too deeply to be a request") from None
    if not isinstance(parsed, dict):
        raise RequestError("a request must be a JSON object, one to a line")
    return parsed


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members: dict[str, object] = {}
    for name, value in pairs:
        if name in members:
            raise RequestError(f"the field{_shown(name)} is given twice")
        members[name] = value
    return members


def _parse_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise RequestError(f"{name} must be true or false, without quotes")
    return value


def _parse_hex(name: str, value: object) -> bytes:
    if not isinstance(value, str):
        raise RequestError(f"{name} must be a string of hex digits")
    if value.startswith(("0x", "0X")):
        raise RequestError(f"{name} is a string of bytes, not a number: write it without 0x")
    if stray := re.search(r"[^0-9a-fA-F]", value):
        raise RequestError(f"character {stray.start() + 1} of {name} is not a hex digit")
    if len(value) % 2:
        raise RequestError(f"{name} has an odd number of hex digits ({len(value)})")
    return bytes.fromhex(value)


def _shown(name: object) -> str:
    """Quote a name after a space, unless it is long enough to be a key in the wrong place."""
    return f" '{name}'" if isinstance(name, str) and re.fullmatch(r"[ -~]{0,20}", name) else ""
