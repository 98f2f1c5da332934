"""One key in PKCS#8, SPKI or OpenSSH's format, to and from its bytes, through `cryptography`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from cryptography.exceptions import InvalidTag, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey, Ed448PublicKey
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey, X448PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

from octacurve.sim.errors import UserError

from . import der, ssh
from .names import SCHEMES, KeyFormat, Scheme, title
from .text import armour

AskPassphrase = Callable[[], bytes]

_Private = Ed25519PrivateKey | X25519PrivateKey | Ed448PrivateKey | X448PrivateKey
_Public = Ed25519PublicKey | X25519PublicKey | Ed448PublicKey | X448PublicKey
_PRIVATE_TYPES: dict[Scheme, type[_Private]] = {
    "ed25519": Ed25519PrivateKey,
    "x25519": X25519PrivateKey,
    "ed448": Ed448PrivateKey,
    "x448": X448PrivateKey,
}
_PUBLIC_TYPES: dict[Scheme, type[_Public]] = {
    "ed25519": Ed25519PublicKey,
    "x25519": X25519PublicKey,
    "ed448": Ed448PublicKey,
    "x448": X448PublicKey,
}
_ENCODINGS = {"pem": Encoding.PEM, "der": Encoding.DER}

# RFC 5958's second version of PKCS#8 may add the public half. `ring` nests it one level deeper.
_FIRST_VERSION, _SECOND_VERSION = (der.short_element(der.INTEGER, bytes([n])) for n in (0, 1))
_PUBLIC_HALF_TAGS = (0x81, 0xA1)


class Material(NamedTuple):
    scheme: Scheme
    raw: bytes


def load_spki(content: bytes, name: str) -> Material:
    return _load(lambda: serialization.load_der_public_key(content), name)


def load_pkcs8(sequence: der.Element, name: str) -> Material:
    version, *fields = der.members(sequence)
    content, essentials = sequence.whole, b"".join(field.whole for field in fields[:2])
    if version.whole == _SECOND_VERSION and len(essentials) < 125 and fields[0].tag == der.SEQUENCE:
        # Not every release of `cryptography` reads that version, or checks its public half.
        content = der.short_element(der.SEQUENCE, _FIRST_VERSION + essentials)
    key = _load(lambda: serialization.load_der_private_key(content, None), name)
    for field in fields[2:]:
        if field.tag in _PUBLIC_HALF_TAGS:
            check_public_half(key, field.content[-len(key.raw) :], name)
    return key


def load_encrypted_pkcs8(content: bytes, name: str, ask: AskPassphrase) -> Material:
    passphrase = ask()
    return _load(lambda: serialization.load_der_private_key(content, passphrase), name, True)


def load_openssh_private(content: bytes, name: str, ask: AskPassphrase) -> Material:
    header = ssh.parse_private_key_header(content, name)
    passphrase = ask() if header.is_encrypted else None
    armoured = armour(ssh.PRIVATE_KEY_LABEL, content)
    key = _load(
        lambda: serialization.load_ssh_private_key(armoured, passphrase), name, header.is_encrypted
    )
    check_public_half(key, header.public_key, name)
    return key


def check_public_half(key: Material, public: bytes, name: str) -> None:
    private = _PRIVATE_TYPES[key.scheme].from_private_bytes(key.raw)
    if private.public_key().public_bytes_raw() != public:
        raise _mismatch(name)


def dump_private(key: Material, form: KeyFormat, passphrase: bytes | None) -> bytes:
    private = _PRIVATE_TYPES[key.scheme].from_private_bytes(key.raw)
    encryption = (
        serialization.BestAvailableEncryption(passphrase)
        if passphrase
        else serialization.NoEncryption()
    )
    if form == "openssh":
        return private.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, encryption)
    return private.private_bytes(_ENCODINGS[form], PrivateFormat.PKCS8, encryption)


def dump_public(key: Material, form: KeyFormat) -> bytes:
    public = _PUBLIC_TYPES[key.scheme].from_public_bytes(key.raw)
    if form == "openssh":
        return public.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH) + b"\n"
    return public.public_bytes(_ENCODINGS[form], PublicFormat.SubjectPublicKeyInfo)


def foreign_key(algorithm: str, name: str) -> UserError:
    return UserError(f"{name} holds a key for {algorithm}, not for {title(*SCHEMES)}")


def _load(load: Callable[[], object], name: str, is_encrypted: bool = False) -> Material:
    """The library's own errors are dropped, since nothing promises that they hold no secret."""
    try:
        key = load()
    except UnsupportedAlgorithm:
        raise UserError(f"{name} uses an algorithm or a cipher that is not supported") from None
    except (ValueError, TypeError, InvalidTag) as error:
        if re.search("ed25519 (field mismatch|public key does not match)", str(error)):
            raise _mismatch(name) from None
        if re.search("(?i)unknown key type", str(error)):
            raise foreign_key("another algorithm", name) from None
        if is_encrypted:
            raise UserError(f"the passphrase is wrong for {name}, or the key is damaged") from None
        raise UserError(f"{name} is damaged: its key does not parse") from None
    for scheme in SCHEMES:
        if isinstance(key, _PRIVATE_TYPES[scheme]):
            return Material(scheme, key.private_bytes_raw())
        if isinstance(key, _PUBLIC_TYPES[scheme]):
            return Material(scheme, key.public_bytes_raw())
    raise foreign_key(re.sub("^_|(Private|Public)Key$", "", type(key).__name__), name)


def _mismatch(name: str) -> UserError:
    return UserError(f"{name} is damaged: its public half does not belong to its private half")
