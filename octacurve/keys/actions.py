"""What each key command does. Each refuses what it can before it starts the device."""

import os
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from octacurve.sim.cache import progress
from octacurve.sim.errors import UserError

from . import ssh
from .device import Device
from .files import is_stream
from .key import PrivateKey, PublicKey, check_format
from .key_reader import Found, read_key
from .names import EXCHANGING, SIGNING, SSH_NAMESPACE, Scheme, key_bytes, title
from .passphrases import ask_new_passphrase, ask_passphrase, given_passphrase
from .streams import STANDARD, Output, Streams
from .text import armoured_blocks, clean_text, decode_bare, encode_bare, wrong_size

_INVALID_SIGNATURE = 1
_TEXT_TWINS = {"raw": "hex", "der": "pem"}  # of the binary formats


def keygen(options: Namespace) -> int:
    streams = Streams(overwrite=options.overwrite)
    passphrase = given_passphrase(options, streams)
    output = streams.output(options.output)
    form = _choose_format(options.format, "pem", output)
    check_format(options.scheme, form, is_encrypted=bool(passphrase or options.encrypt))
    is_file = output.path and not is_stream(output.path)
    public_output = streams.output(f"{options.output}.pub") if is_file else None

    key = PrivateKey.generate(options.scheme)
    with _device(options, streams) as device:
        if options.encrypt and not passphrase:
            passphrase = ask_new_passphrase()
        content = key.encode(form, passphrase=passphrase)
        public = device.public_key(key)
    output.write(content, is_secret=True)
    if public_output:
        public_output.write(public.encode(form), is_secret=False)
        progress(f"Wrote the private key to {output.path}, and the public key to {output.path}.pub")
    return 0


def pubkey(options: Namespace) -> int:
    streams = Streams(overwrite=options.overwrite)
    found = _private_key(options, streams, [options.scheme] if options.scheme else None)
    key = PrivateKey(*found.material)
    output = streams.output(options.output)
    form = _choose_format(options.format, found.form, output)
    check_format(key.scheme, form)
    with _device(options, streams) as device:
        public = device.public_key(key)
    output.write(public.encode(form), is_secret=False)
    return 0


def sign(options: Namespace) -> int:
    streams = Streams(overwrite=options.overwrite)
    key = PrivateKey(*_private_key(options, streams, SIGNING).material)
    message = streams.read(options.message, "message", limit=None)
    output = streams.output(options.output)
    form = _choose_format(options.format, "raw" if options.namespace is None else "ssh", output)
    variant = _variant(options, is_ssh=form == "ssh")
    with _device(options, streams) as device:
        if form == "ssh":
            signature = device.sign_ssh(key, message, **variant)
        else:
            signature = encode_bare(device.sign(key, message, **variant), form)
    output.write(signature, is_secret=False)
    return 0


def verify(options: Namespace) -> int:
    streams = Streams(overwrite=options.overwrite)
    key = _public_key(options.public, streams, SIGNING)
    message = streams.read(options.message, "message", limit=None)
    signature = streams.read(options.signature, "signature")
    is_ssh = ssh.is_signature(signature)
    variant = _variant(options, is_ssh=is_ssh)
    if not is_ssh:
        signature = _bare_signature(signature, _shown(options.signature), key.scheme)
    with _device(options, streams) as device:
        check = device.verify_ssh if is_ssh else device.verify
        is_valid = check(key, message, signature, **variant)
    where = f" in the namespace {variant['namespace']!a}" if is_ssh else ""
    print(f"The signature is {'valid' if is_valid else 'INVALID'}{where}.")
    return 0 if is_valid else _INVALID_SIGNATURE


def derive(options: Namespace) -> int:
    streams = Streams(overwrite=options.overwrite)
    key = PrivateKey(*_private_key(options, streams, EXCHANGING).material)
    peer = _public_key(options.peer, streams, [key.scheme])
    output = streams.output(options.output)
    form = _choose_format(options.format, "raw", output)
    with _device(options, streams) as device:
        secret = device.derive(key, peer)
    output.write(encode_bare(secret, form), is_secret=True)
    return 0


def _device(options: Namespace, streams: Streams) -> Device:
    if options.trace is not None and streams.output(options.trace).path is None:
        raise UserError("--trace needs a file, not standard output")
    return Device(
        options.port,
        profile=options.profile,
        protect=options.protect,
        trace=options.trace,
        overwrite=options.overwrite,
    )


def _private_key(options: Namespace, streams: Streams, schemes: Sequence[Scheme] | None) -> Found:
    data, name = streams.read(options.key, "private key"), _shown(options.key)
    passphrase = given_passphrase(options, streams)
    found = read_key(data, name, "private", schemes, lambda: passphrase or ask_passphrase(name))
    if found.is_bare:
        scheme = found.material.scheme
        progress(f"Taking the bare bytes of {name} as an {title(scheme)} private key")
    return found


def _public_key(file: str, streams: Streams, schemes: Sequence[Scheme]) -> PublicKey:
    data = streams.read(file, "public key")
    return PublicKey(*read_key(data, _shown(file), "public", schemes).material)


def _bare_signature(data: bytes, name: str, scheme: Scheme) -> bytes:
    if blocks := armoured_blocks(clean_text(data), name):
        raise UserError(f"{name} holds no signature, but a block marked {blocks[0].label}")
    size = 2 * key_bytes(scheme)
    signature, form = decode_bare(data, name, size)
    if len(signature) != size:
        raise wrong_size(signature, form, name, f"an {title(scheme)} signature", size)
    return signature


def _variant(options: Namespace, *, is_ssh: bool) -> dict[str, Any]:
    """Return the keyword arguments of the device's call."""
    try:
        context = bytes.fromhex(options.context_hex or "") or os.fsencode(options.context or "")
    except ValueError:
        raise UserError("--context-hex must be pairs of hex digits") from None
    if not is_ssh:
        if options.namespace is not None:
            raise UserError("--namespace is only for SSH signatures")
        return {"context": context, "prehash": options.prehash}
    if context or options.prehash:
        raise UserError("an SSH signature takes a --namespace, and no context or --prehash")
    return {"namespace": SSH_NAMESPACE if options.namespace is None else options.namespace}


def _choose_format(chosen: str | None, default: str, output: Output) -> Any:
    """A terminal is never given binary."""
    form = chosen or default
    if form not in _TEXT_TWINS or not output.is_terminal:
        return form
    if chosen:
        raise UserError(
            f"a terminal cannot show {form}: use -o FILE, or --format {_TEXT_TWINS[form]}"
        )
    return _TEXT_TWINS[form]


def _shown(file: str) -> str:
    return "standard input" if file == STANDARD else file
