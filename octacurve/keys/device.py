"""The device of the Python API: the simulated core, or a board."""

import os
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Self

from octacurve.errors import RequestError, UserError
from octacurve.protocol.messages import FileMessage, Message
from octacurve.protocol.requests import (
    BAD_SLOT,
    ZERO_RESULT,
    Exchange,
    Public,
    Request,
    Sign,
    Target,
    Verify,
)
from octacurve.protocol.serial_port import SerialTarget
from octacurve.sim.core.slot_target import SlotTarget
from octacurve.sim.core.target import CoreTarget
from octacurve.spec.build import PROFILES, Build
from octacurve.tools import forks
from octacurve.tools.files import check_writable, write_file

from . import ssh
from .checked import CheckedTarget
from .key import PrivateKey, PublicKey
from .key_reader import check_scheme
from .names import EXCHANGING, SCHEMES, SIGNING, SSH_NAMESPACE, FilePath, Scheme, curve_of
from .slots import Slot, SlotKey

_SSH_HASH = b"sha512"


class Device:
    """The board on the serial `port`, or else a simulation of the core, which starts on first use.

    Only a simulation has a `profile`, "fast" by default, or else `digits`; and a `trace`: a VCD
    file that `close` writes, of the core for the first curve that was used. That holds the keys, so
    its mode is 0600. `with_hash` gives a simulation the hash option, and so key slots.
    Threads may share a device, and take turns. After a fork, the child starts afresh.

    A message is bytes, or the rest of an open binary file.
    """

    def __init__(
        self,
        port: FilePath | None = None,
        *,
        profile: str | None = None,
        digits: int | None = None,
        with_hash: bool = False,
        protect: bool = False,
        trace: FilePath | None = None,
        overwrite: bool = False,
    ) -> None:
        if port is not None and (profile, digits, trace) != (None, None, None):
            raise UserError(
                "a profile, digits and a trace are for the simulated core, not for a port"
            )
        if port is not None and with_hash:
            raise UserError(
                "with_hash is for the simulated core: a board has what it was built with"
            )
        if profile is not None and profile not in PROFILES:
            raise UserError(f"the profile must be one of {', '.join(PROFILES)}")
        if trace is not None:
            check_writable(Path(trace), overwrite=overwrite)
        self._port, self._protect = port, protect
        self._build = Build.named(profile or "fast", digits=digits, with_hash=with_hash)
        self._trace = None if trace is None else Path(trace).absolute()
        self._overwrite = overwrite
        self._lock = threading.RLock()
        self._is_busy = self._is_closed = False
        self._target: Target | None = None
        self._waveform: IO[bytes] | None = None
        forks.in_each_child(self._start_afresh)

    def slot(self, number: int) -> Slot:
        return Slot(number, self._compute)

    def public_key(self, key: PrivateKey | SlotKey) -> PublicKey:
        if isinstance(key, SlotKey):
            if self.slot(key.slot).key() != key:
                raise _lost(key.slot)
            return key.public_key
        secret, curve = _secret(key, SCHEMES), curve_of(key.scheme)
        if key.scheme in SIGNING:
            return PublicKey(key.scheme, self._compute(Public(secret, curve=curve)))
        base_u = curve.base_u.to_bytes(curve.exchange_bytes, "little")
        return PublicKey(key.scheme, self._compute(Exchange(secret, base_u, curve=curve)))

    def sign(
        self,
        key: PrivateKey | SlotKey,
        message: bytes | IO[bytes],
        *,
        context: bytes = b"",
        prehash: bool = False,
        hedged: bool = False,
    ) -> bytes:
        """`prehash` selects the ph variant, of the unhashed message; else a context, Ed25519ctx.

        A `hedged` signature has the host's random bytes in its nonce, and verifies as any other.
        """
        secret, curve = _secret(key, SIGNING), curve_of(key.scheme)
        content = _message(message, rereads=not prehash)
        variant = _frozen(context), prehash, hedged
        return self._use(Sign(secret, content, *variant, curve=curve, slot=_slot_of(key)))

    def verify(
        self,
        key: PublicKey,
        message: bytes | IO[bytes],
        signature: bytes,
        *,
        context: bytes = b"",
        prehash: bool = False,
    ) -> bool:
        """Return whether the signature is valid."""
        public, curve = _public(key, SIGNING), curve_of(key.scheme)
        if len(signature) != 2 * len(public):
            return False
        claim = _message(message), _frozen(signature), _frozen(context), prehash
        return self._run(Verify(public, *claim, curve=curve)) is True

    def sign_ssh(
        self,
        key: PrivateKey | SlotKey,
        message: bytes | IO[bytes],
        *,
        namespace: str = SSH_NAMESPACE,
        hedged: bool = False,
    ) -> bytes:
        """Return what `ssh-keygen -Y sign` would write."""
        _secret(key, SIGNING)
        purpose = _ssh_namespace(key.scheme, namespace)
        signed = ssh.signed_data(_message(message), purpose, _SSH_HASH)
        signature = self.sign(key, signed, hedged=hedged)
        return ssh.SshSignature(self.public_key(key).raw, purpose, _SSH_HASH, signature).encode()

    def verify_ssh(
        self,
        key: PublicKey,
        message: bytes | IO[bytes],
        signature: bytes,
        *,
        namespace: str = SSH_NAMESPACE,
    ) -> bool:
        """Return whether `signature`, the contents of its file, is valid in this namespace."""
        expected = _public(key, SIGNING), _ssh_namespace(key.scheme, namespace)
        parsed = ssh.parse_signature(signature)
        signed = ssh.signed_data(_message(message), parsed.namespace, parsed.hash_name)
        is_valid = self.verify(key, signed, parsed.signature)
        return is_valid and (parsed.public_key, parsed.namespace) == expected

    def derive(self, key: PrivateKey | SlotKey, peer: PublicKey) -> bytes:
        """Return the shared secret. Hash it before using it as a key."""
        secret, curve = _secret(key, EXCHANGING), curve_of(key.scheme)
        try:
            return self._use(
                Exchange(secret, _public(peer, [key.scheme]), curve=curve, slot=_slot_of(key))
            )
        except RequestError as error:
            if str(error) != ZERO_RESULT:
                raise
            raise UserError("the peer's key has small order, so the secret would be zero") from None

    def close(self) -> None:
        with self._turn():
            self._is_closed = True
            target, waveform, self._target, self._waveform = (
                self._target,
                self._waveform,
                None,
                None,
            )
            with waveform or nullcontext():
                if target:
                    target.close()
                if self._trace and waveform and waveform.seek(0, os.SEEK_END):  # if anything ran
                    waveform.seek(0)
                    write_file(self._trace, waveform, is_secret=True, overwrite=self._overwrite)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _use(self, request: Sign | Exchange) -> bytes:
        try:
            return self._compute(request)
        except RequestError as error:
            if request.slot is None or str(error) != BAD_SLOT:
                raise
            raise _lost(request.slot) from None

    def _compute(self, request: Request) -> bytes:
        result = self._run(request)
        assert isinstance(result, bytes)
        return result

    def _run(self, request: Request) -> bytes | bool:
        with self._turn():
            if self._is_closed:
                raise UserError("the device is closed")
            self._target = target = self._target or CheckedTarget(self._new_target())
            try:
                return target.run(request).result
            except RequestError:
                raise
            except BaseException:
                with suppress(UserError):
                    target.close()  # after Ctrl-C, say, an answer may still be on its way
                raise

    def _new_target(self) -> Target:
        if self._port is not None:
            return SerialTarget(os.fspath(self._port), protect=self._protect)
        if self._trace:
            # It has no name, so a process that is killed leaves no key behind.
            self._waveform = tempfile.TemporaryFile()  # noqa: SIM115
        kind = SlotTarget if self._build.with_hash else CoreTarget
        return kind(self._build, self._waveform, protect=self._protect)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        forks.notice()
        with self._lock:
            if self._is_busy:
                raise UserError("the device cannot be used by a handler that interrupts its call")
            try:
                self._is_busy = True
                yield
            finally:
                self._is_busy = False

    def _start_afresh(self) -> None:
        """The simulation, the port and a trace that has begun stay the parent's."""
        self._lock, self._is_busy = threading.RLock(), False  # a thread that is gone may hold it
        if self._waveform:
            forks.drop(self._waveform)
            self._trace = None
        self._target = self._waveform = None


def _message(message: bytes | IO[bytes], *, rereads: bool = False) -> Message:
    if isinstance(message, bytes) or not hasattr(message, "readinto"):
        return _frozen(message)  # type: ignore[arg-type]
    return FileMessage(message, rereads=rereads)


def _frozen(string: bytes) -> bytes:
    """Another thread could change a bytearray between the nonce and the challenge."""
    return string if isinstance(string, bytes) else bytes(memoryview(string))


def _slot_of(key: PrivateKey | SlotKey) -> int | None:
    return key.slot if isinstance(key, SlotKey) else None


def _lost(slot: int) -> UserError:
    return UserError(f"slot {slot} no longer has that key")


def _secret(key: PrivateKey | SlotKey, schemes: Sequence[Scheme]) -> bytes:
    """Private and public keys have the same fields, so nothing else would notice a mix-up."""
    if not isinstance(key, PrivateKey | SlotKey):
        raise TypeError(f"This needs a PrivateKey, not a {type(key).__name__}.")
    check_scheme(key.scheme, schemes, "the private key")
    return key.public_key.raw if isinstance(key, SlotKey) else key.raw


def _public(key: PublicKey, schemes: Sequence[Scheme]) -> bytes:
    if not isinstance(key, PublicKey):
        raise TypeError(f"This needs a PublicKey, not a {type(key).__name__}.")
    check_scheme(key.scheme, schemes, "the public key")
    return key.raw


def _ssh_namespace(scheme: Scheme, namespace: str) -> bytes:
    if scheme != "ed25519":
        raise UserError("OpenSSH has no Ed448: an SSH signature needs an Ed25519 key")
    if not namespace:
        raise UserError("an SSH signature's namespace cannot be empty")
    return namespace.encode(errors="surrogateescape")
