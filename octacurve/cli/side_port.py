"""The option that feeds keys to a simulated core's side port."""

import argparse
import re
import struct
from pathlib import Path

from octacurve.errors import UserError
from octacurve.spec.regmap import KEY_SLOTS

from .arguments import Parser

_FORM = "SLOT[:SCHEME]=FILE"


def add_side_port(command: Parser) -> None:
    command.add_argument(
        "--side-port",
        action="append",
        default=[],
        metavar=_FORM,
        help="with --hash: as fuses would, fill and lock a slot with that private key at reset; a"
        " bare key needs the SCHEME ed25519 or x25519",
    )


def side_port_words(options: argparse.Namespace) -> list[str]:
    """A line for each word that passes: the slot, whether the key signs, and the word."""
    if options.side_port and not options.hash:
        raise UserError("the side port comes with the hash option: add --hash")
    lines, filled = [], set()
    for text in options.side_port:
        if not (parts := re.fullmatch(r"(?is)(\d+)(?::(ed25519|x25519))?=(.+)", text)):
            raise UserError(f"--side-port takes {_FORM}, such as 0=key.pem")
        slot = int(parts[1])
        if slot >= KEY_SLOTS or slot in filled:
            raise UserError(f"--side-port can fill each of the slots 0 to {KEY_SLOTS - 1} once")
        filled.add(slot)
        signs, raw = _read(Path(parts[3]), parts[2])
        lines += [f"{slot} {signs:d} {word}" for (word,) in struct.iter_unpack("<I", raw)]
    return lines


def _read(file: Path, scheme: str | None) -> tuple[bool, bytes]:
    # These need the `keys` extra.
    from octacurve.keys.key import PrivateKey  # noqa: PLC0415
    from octacurve.keys.key_reader import check_scheme  # noqa: PLC0415
    from octacurve.keys.slots import SLOT_SCHEMES  # noqa: PLC0415

    named = next((each for each in SLOT_SCHEMES if each == (scheme or "").lower()), None)
    key = PrivateKey.load(file, scheme=named)
    check_scheme(key.scheme, SLOT_SCHEMES, str(file))
    return key.scheme == "ed25519", key.raw
