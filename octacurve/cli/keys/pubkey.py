"""`octacurve pubkey`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from octacurve.keys.names import (
    KEY_FORMATS,
    SCHEMES,
)

from ..arguments import Parser
from .arguments import (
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
        "pubkey",
        _pubkey,
        "compute a private key's public key",
        "octacurve pubkey ~/.ssh/id_ed25519",
    )
    add_file(command, "KEY", "the private key; or slot:N")
    command.add_argument("--scheme", choices=SCHEMES, help="needed for raw, hex and base64 keys")
    add_output(command, KEY_FORMATS, "that of KEY")
    add_passphrase(command)


def _pubkey(options: Namespace, session: Session) -> int:
    from octacurve.keys.key import check_format  # noqa: PLC0415

    key, found = session.usable_key([options.scheme] if options.scheme else None)
    output, form = session.output(found.form if found else "pem")
    check_format(key.scheme, form)
    with session.device() as device:
        public = device.public_key(key)
    output.write(public.encode(form), is_secret=False)
    return 0
