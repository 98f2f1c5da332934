"""`octacurve derive`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from octacurve.keys.bare import encode_bare
from octacurve.keys.names import (
    BARE_FORMATS,
    EXCHANGING,
)

from ..arguments import Parser
from .arguments import (
    BINARY_DEFAULT,
    add_file,
    add_key_command,
    add_output,
    add_passphrase,
)

if TYPE_CHECKING:
    from .session import Session


def add_command(parser: Parser) -> None:
    command = add_key_command(
        parser,
        "derive",
        _derive,
        "compute an X25519 or X448 shared secret",
        "octacurve derive alice.pem bob.pem.pub -o secret.bin",
    )
    add_file(command, "KEY", "your private key; or slot:N")
    add_file(command, "PEER", "the other party's public key")
    add_output(command, BARE_FORMATS, BINARY_DEFAULT)
    add_passphrase(command)


def _derive(options: Namespace, session: Session) -> int:
    key, _ = session.usable_key(EXCHANGING)
    peer_file = session.streams.read(options.peer, "public key")
    peer, _ = session.public_key(peer_file, options.peer, [key.scheme])
    output, form = session.output("raw")
    with session.device() as device:
        secret = device.derive(key, peer)
    output.write(encode_bare(secret, form), is_secret=True)
    return 0
