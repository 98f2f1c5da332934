"""Find the one key that is wanted in a file of any format. Errors never quote the file."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from octacurve.sim.errors import UserError
from octacurve.sim.target import KEY_BYTES

from . import containers, der, ssh
from .containers import AskPassphrase, Material
from .names import SCHEMES, BareFormat, KeyFormat, Kind, Scheme, key_bytes, title
from .text import Block, armoured_blocks, clean_text, decode_bare, from_base64, wrong_size

_SSH_LINE = re.compile(r"(?m)^([^#\n].*? )??(?:ssh|ecdsa|sk)-[\w@.-]+ (AAAA\S+)")
_SSH_EXPORT = re.compile(r"(?s)---- BEGIN SSH2 PUBLIC KEY ----(.*?)---- END")
_SSH_EXPORT_HEADER = re.compile(r"(?m)^[^:\n]*:(.*\\\n)*.*")
_WIREGUARD_LINE = re.compile(r"(?mi)^(private|public)key ?= ?([^\s#]+)")
_TELLING_WORD = re.compile(r"(?<![a-z])(private|priv|public|pub)(?:key)?(?![a-z])")


class Found(NamedTuple):
    material: Material
    form: KeyFormat
    is_bare: bool = False  # nothing in the file says what kind of key it is


class _Candidate(NamedTuple):
    kind: Kind
    form: KeyFormat
    load: Callable[[], Material]  # put off, since it may ask for a passphrase


def read_key(
    data: bytes, name: str, kind: Kind, schemes: Sequence[Scheme] | None, ask: AskPassphrase = bytes
) -> Found:
    """The key must have one of `schemes`, if any are given. Bare bytes choose by their length.

    `ask` is called only for a private key that is encrypted.
    """
    candidates = list(_keys_in_text(clean_text(data), name, ask))
    if not candidates:
        sizes = sorted(set(map(key_bytes, schemes or SCHEMES)))
        content, form = decode_bare(data, name, sizes[0])
        if len(content) in sizes:
            return Found(_bare_key(content, name, kind, schemes), form, is_bare=True)
        if not (candidate := _key_in_bytes(content, form, name, ask)):
            thing = f"an {title(*schemes)} key" if schemes else "a key"
            raise wrong_size(content, form, name, f"{thing} that is not PKCS#8 or SPKI", *sizes)
        candidates = [candidate]

    wanted = [candidate for candidate in candidates if candidate.kind == kind]
    if not wanted:
        advice = "; `octacurve pubkey` gives its public key" * (kind == "public")
        raise UserError(f"{name} holds a {candidates[0].kind} key, not a {kind} one{advice}")
    if len(wanted) > 1:
        raise UserError(f"{name} is ambiguous: it holds {len(wanted)} {kind} keys, so keep one")
    material = wanted[0].load()
    check_scheme(material.scheme, schemes or SCHEMES, name)
    return Found(material, wanted[0].form)


def check_scheme(actual: Scheme, needed: Sequence[Scheme], name: str) -> None:
    if actual not in needed:
        raise UserError(f"{name} is an {title(actual)} key, but this needs an {title(*needed)} key")


def _keys_in_text(text: str, name: str, ask: AskPassphrase) -> Iterator[_Candidate]:
    blocks = armoured_blocks(text, name)
    keys = [block for block in blocks if block.label.endswith(("PRIVATE KEY", "PUBLIC KEY"))]
    if blocks and not keys:
        raise UserError(f"{name} holds no key, but a block marked {blocks[0].label}")
    for block in keys:
        yield _key_in_block(block, name, ask)

    for prefix, blob in _SSH_LINE.findall(text):
        if prefix:
            raise UserError(
                f"{name} has names or options before its SSH key, which would not be heeded:"
                " give the key alone"
            )
        yield _ssh_public_key(blob, name)
    for body in _SSH_EXPORT.findall(text):
        yield _ssh_public_key(_SSH_EXPORT_HEADER.sub("", body), name)

    for word, value in _WIREGUARD_LINE.findall(text):
        kind: Kind = "private" if word.lower() == "private" else "public"
        yield _Candidate(kind, "base64", partial(_wireguard_key, value, name))


def _key_in_block(block: Block, name: str, ask: AskPassphrase) -> _Candidate:
    qualifier = block.label.removesuffix("PRIVATE KEY").removesuffix("PUBLIC KEY").strip()
    if qualifier in ("RSA", "DSA", "EC"):
        raise containers.foreign_key(qualifier, name)
    content = from_base64(block.body, name)
    if block.label == ssh.PRIVATE_KEY_LABEL:
        load = partial(containers.load_openssh_private, content, name, ask)
        return _Candidate("private", "openssh", load)
    if candidate := _key_in_der(content, "pem", name, ask):
        return candidate
    raise UserError(f"{name} is damaged: its {block.label} does not parse")


def _key_in_bytes(
    content: bytes, form: BareFormat, name: str, ask: AskPassphrase
) -> _Candidate | None:
    if len(content) == 2 * KEY_BYTES:
        return _Candidate("private", form, partial(_sodium_key, content, name))
    return _key_in_der(content, "der" if form == "raw" else "pem", name, ask)


def _key_in_der(data: bytes, form: KeyFormat, name: str, ask: AskPassphrase) -> _Candidate | None:
    outer = der.first_element(data)
    if not outer or outer.tag != der.SEQUENCE or data[len(outer.whole) :].strip():
        return None
    match [member.tag for member in der.members(outer)]:
        case [der.INTEGER, _, _, *_]:
            return _Candidate("private", form, partial(containers.load_pkcs8, outer, name))
        case [der.SEQUENCE, der.OCTET_STRING]:
            load = partial(containers.load_encrypted_pkcs8, outer.whole, name, ask)
            return _Candidate("private", form, load)
        case [der.SEQUENCE, der.BIT_STRING]:
            return _Candidate("public", form, partial(containers.load_spki, outer.whole, name))
    return None


def _ssh_public_key(blob: str, name: str) -> _Candidate:
    def load() -> Material:
        return Material("ed25519", ssh.parse_public_key(from_base64(blob, name), name))

    return _Candidate("public", "openssh", load)


def _wireguard_key(value: str, name: str) -> Material:
    content = from_base64(value, name)
    if len(content) != KEY_BYTES:
        raise wrong_size(content, "base64", f"the key in {name}", "a WireGuard key", KEY_BYTES)
    return Material("x25519", content)


def _sodium_key(content: bytes, name: str) -> Material:
    """libsodium and Go keep the public key after the seed."""
    key = Material("ed25519", content[:KEY_BYTES])
    containers.check_public_half(key, content[KEY_BYTES:], f"the 64-byte key in {name}")
    return key


def _bare_key(content: bytes, name: str, kind: Kind, schemes: Sequence[Scheme] | None) -> Material:
    """Bare bytes would pass for a key of any kind, so heed the only sign: the file's name."""
    words = _TELLING_WORD.findall(PurePath(name).name.lower())
    if words and not kind.startswith(words[-1]):  # the last counts, as in private.key.pub
        raise UserError(
            f"{name} is bare bytes, and its name says that they are not a {kind} key;"
            " if they are, rename it"
        )
    fitting = [scheme for scheme in schemes or SCHEMES if key_bytes(scheme) == len(content)]
    if len(fitting) > 1:
        raise UserError(
            f"{name} is ambiguous: 32 bare bytes may be an Ed25519 or an X25519 key, so name the"
            " scheme (--scheme x25519 for WireGuard)"
        )
    if not schemes:  # an X448 key and a newline are as long as an Ed448 key
        raise UserError(
            f"{name} is {len(content)} bare bytes: if they are an {title(*fitting)} key, name the"
            f" scheme (--scheme {fitting[0]})"
        )
    return Material(fitting[0], content)
