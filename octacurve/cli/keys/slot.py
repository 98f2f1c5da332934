"""`octacurve slot`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from octacurve.errors import UserError
from octacurve.spec.regmap import KEY_SLOTS

from ..arguments import Parser
from .arguments import add_key_command, add_passphrase

if TYPE_CHECKING:
    from .session import Session

_ACTIONS = {
    "show": "says what is there",
    "store": "puts KEY in an empty slot",
    "lock": "keeps any other key out of a full one",
    "pin": "also keeps its key from being erased",
    "seal": "keeps an empty one empty",
    "disable": "erases and seals",
    "erase": "destroys the key",
}


def add_command(parser: Parser) -> None:
    command = add_key_command(
        parser,
        "slot",
        _slot,
        "fill, lock or inspect a key slot of a board that was built with --hash",
        "octacurve slot store 0 key.pem --port /dev/ttyUSB0",
    )
    meanings = "; ".join(f"{name} {meaning}" for name, meaning in _ACTIONS.items())
    command.add_argument("action", choices=_ACTIONS, metavar="ACTION", help=meanings)
    command.add_argument(
        "number", nargs="?", type=int, metavar="N", help="the slot; without it, `show` shows all"
    )
    command.add_argument("key", nargs="?", metavar="KEY", help="a file, or -, with a private key")
    command.add_argument(
        "--scheme", choices=("ed25519", "x25519"), help="needed for raw, hex and base64 keys"
    )
    command.add_argument(
        "--guarded",
        action="store_true",
        help="with `store` and --protect: the core will use that key only with --protect",
    )
    add_passphrase(command)


def _slot(options: Namespace, session: Session) -> int:
    action, number = options.action, options.number
    if number is None and action != "show":
        raise UserError(f"`{action}` needs the slot's number")
    if (options.key is None) == (action == "store"):
        raise UserError("`store` needs a KEY, and no other action takes one")
    if options.guarded and action != "store":
        raise UserError("--guarded goes with `store`: a key is guarded as it is loaded")
    with session.board() as device:
        slots = {n: device.slot(n) for n in (range(KEY_SLOTS) if number is None else [number])}
        if action == "store":
            key, _ = session.private_key([options.scheme] if options.scheme else None)
            slots[number].store(key, guarded=options.guarded)
        elif action != "show":
            getattr(slots[number], action)()
        for each, slot in slots.items():
            print(f"slot {each}: {slot.state()}")
    return 0
