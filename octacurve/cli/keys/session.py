"""One run of a key command: its inputs and its device. It needs the `keys` extra."""

import os
import re
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from octacurve.errors import UserError
from octacurve.keys.device import Device
from octacurve.keys.key import PrivateKey, PublicKey
from octacurve.keys.key_reader import Found, check_scheme, read_key
from octacurve.keys.names import SCHEMES, SSH_NAMESPACE, Scheme, title
from octacurve.keys.slots import SlotKey
from octacurve.tools.cache import progress

from .passphrases import ask_passphrase, given_passphrase
from .streams import Output, Streams, shown

_TEXT_TWINS = {"raw": "hex", "der": "pem"}  # of the binary formats


class Session:
    """A command refuses what it can before it starts the device."""

    def __init__(self, options: Namespace, streams: Streams) -> None:
        self._options, self.streams = options, streams

    def device(self) -> Device:
        options, streams = self._options, self.streams
        if options.trace is not None and streams.output(options.trace).path is None:
            raise UserError("--trace needs a file, not standard output")
        return Device(
            options.port,
            profile=options.profile,
            digits=options.digits,
            protect=options.protect,
            trace=options.trace,
            overwrite=options.overwrite,
        )

    def usable_key(
        self, schemes: Sequence[Scheme] | None
    ) -> tuple[PrivateKey | SlotKey, Found | None]:
        """KEY is a file, or else names a slot, which has no `Found`."""
        name = self._options.key
        if not (named := re.fullmatch(r"(?i)slot:(\d+)", name)):
            return self.private_key(schemes)
        if os.path.lexists(name):
            raise UserError(f"{name} is both a slot and a file: write ./{name}, or rename the file")
        with self.board() as device:
            key = device.slot(int(named[1])).key()
        check_scheme(key.scheme, schemes or SCHEMES, f"the key in slot {key.slot}")
        return key, None

    def board(self) -> Device:
        if self._options.port is None:
            raise UserError("a slot needs --port: the simulated core forgets its keys as it ends")
        return self.device()

    def private_key(self, schemes: Sequence[Scheme] | None) -> tuple[PrivateKey, Found]:
        options, streams = self._options, self.streams
        data, name = streams.read(options.key, "private key"), shown(options.key)
        passphrase = given_passphrase(options, streams)

        def ask() -> bytes:
            return ask_passphrase(name) if passphrase is None else passphrase

        found = read_key(data, name, "private", schemes, ask)
        if found.is_bare:
            scheme = found.material.scheme
            progress(f"Taking the bare bytes of {name} as an {title(scheme)} private key")
        return PrivateKey(*found.material), found

    def variant(self, *, is_ssh: bool) -> dict[str, Any]:
        """Return the keyword arguments of the device's call."""
        options = self._options
        try:
            context = bytes.fromhex(options.context_hex or "") or os.fsencode(options.context or "")
        except ValueError:
            raise UserError("--context-hex must be pairs of hex digits") from None
        if not context and (options.context, options.context_hex) != (None, None):
            raise UserError("the context is empty: give 1 to 255 bytes, or leave the option out")
        if not is_ssh:
            if options.namespace is not None:
                raise UserError("--namespace is only for SSH signatures")
            return {"context": context, "prehash": options.prehash}
        if context or options.prehash:
            raise UserError("an SSH signature takes a --namespace, and no context or --prehash")
        return {"namespace": SSH_NAMESPACE if options.namespace is None else options.namespace}

    def public_key(
        self, data: bytes, file: str, schemes: Sequence[Scheme]
    ) -> tuple[PublicKey, Found]:
        found = read_key(data, shown(file), "public", schemes)
        return PublicKey(*found.material), found

    def output(self, default_format: str) -> tuple[Output, Any]:
        """Return it with its format. A terminal is never given binary."""
        output, chosen = self.streams.output(self._options.output), self._options.format
        form = chosen or default_format
        if form not in _TEXT_TWINS or not output.is_terminal:
            return output, form
        if chosen:
            raise UserError(
                f"a terminal cannot show {form}: use -o FILE, or --format {_TEXT_TWINS[form]}"
            )
        return output, _TEXT_TWINS[form]
