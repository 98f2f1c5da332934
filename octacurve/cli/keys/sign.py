"""`octacurve sign`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from octacurve.keys.bare import encode_bare
from octacurve.keys.files import reading
from octacurve.keys.names import (
    BARE_FORMATS,
    SIGNING,
)

from ..arguments import Parser
from .arguments import (
    BINARY_DEFAULT,
    add_file,
    add_key_command,
    add_output,
    add_passphrase,
    add_variants,
)

if TYPE_CHECKING:
    from .session import Session


def add_command(parser: Parser) -> None:
    command = add_key_command(
        parser,
        "sign",
        _sign,
        "sign a file with Ed25519 or Ed448",
        "octacurve sign key.pem image.bin -o image.sig",
    )
    add_file(command, "KEY", "the private key; or slot:N")
    add_file(command, "MESSAGE", "the bytes to sign")
    add_output(command, [*BARE_FORMATS, "ssh"], BINARY_DEFAULT)
    add_variants(command)
    command.add_argument(
        "--hedged",
        action="store_true",
        help="mix fresh random bytes into the nonce; the signature verifies as any other",
    )
    add_passphrase(command)


def _sign(options: Namespace, session: Session) -> int:
    from . import swaps  # noqa: PLC0415

    key, found = session.usable_key(SIGNING)
    message = session.streams.message(options.message)
    if found and found.is_bare:
        with reading("message"):
            swaps.check_order(options.key, options.message, message.peek())
    output, form = session.output("raw" if options.namespace is None else "ssh")
    variant = session.variant(is_ssh=form == "ssh") | {"hedged": options.hedged}
    with session.device() as device:
        if form == "ssh":
            signature = device.sign_ssh(key, message, **variant)
        else:
            signature = encode_bare(device.sign(key, message, **variant), form)
    output.write(signature, is_secret=False)
    return 0
