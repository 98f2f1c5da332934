"""The calls that the fault campaign makes, with the reference's answers."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from octacurve.sim import reference as ref

_MESSAGE_SIZE = 32


class Call(NamedTuple):
    function: str  # as injector.cpp names it
    inputs: tuple[bytes, ...]
    output: bytes | None  # None for a signature that must be refused


class ExchangeCalls:
    def __init__(self, curve: ref.Montgomery, rng: Random) -> None:
        self._curve, self._rng = curve, rng

    def exchange(self) -> Call:
        inputs = self._rng.randbytes(self._curve.size), self._rng.randbytes(self._curve.size)
        return Call("exchange", inputs, self._curve.exchange(*inputs))

    def public_key(self) -> Call:
        curve = self._curve
        secret = self._rng.randbytes(curve.size)
        public = curve.exchange(secret, curve.to_bytes(curve.base_u))
        return Call("exchange_public", (secret,), public)


class EdwardsCalls:
    def __init__(self, curve: ref.Edwards, rng: Random) -> None:
        self._curve, self._rng = curve, rng

    def sign(self) -> Call:
        inputs = self._secret(), self._message()
        return Call("sign", inputs, self._curve.sign(*inputs))

    def sign_held(self) -> Call:
        """With a key that the CPU holds, on a core that has slots."""
        return self.sign()._replace(function="sign_held")

    def load_key(self) -> Call:
        seed = self._secret()
        return Call("load_key", (seed,), self._curve.public(seed))

    def store_key(self) -> Call:
        """The output is a signature by that slot, which shows all that the core has derived."""
        return self.sign()._replace(function="store_and_sign")

    def open_key(self) -> Call:
        return self.sign()._replace(function="open_and_sign")

    def multiply(self) -> Call:
        """The library has this call for Ed25519 alone."""
        inputs = self._secret(), self._curve.public(self._secret())
        return Call("multiply", inputs, self._curve.mul(*inputs))

    def good_signature(self) -> Call:
        return self._verify(*self._signed())

    def wrong_message(self) -> Call:
        public, _, signature = self._signed()
        return self._verify(public, self._message(), signature)

    def with_s(self, change: Callable[[int], int]) -> Call:
        public, message, signature = self._signed()
        r, s = signature[: self._curve.size], ref.to_int(signature[self._curve.size :])
        return self._verify(public, message, r + self._curve.to_bytes(change(s)))

    def s_one_bit_off(self) -> Call:
        bits = self._curve.order.bit_length() - 1
        return self.with_s(lambda s: s ^ 1 << self._rng.randrange(bits))

    def s_plus_l(self) -> Call:
        return self.with_s(lambda s: s + self._curve.order)

    def small_order_key(self) -> Call:
        """With the neutral point as the key, R = S * B satisfies the equation for any message."""
        curve = self._curve
        s = self._rng.randrange(curve.order)
        signature = curve.encode(curve.multiply(s, curve.base)) + curve.to_bytes(s)
        return self._verify(curve.encode(ref.NEUTRAL), self._message(), signature)

    def _secret(self) -> bytes:
        return self._rng.randbytes(self._curve.size)

    def _message(self) -> bytes:
        return self._rng.randbytes(_MESSAGE_SIZE)

    def _signed(self) -> tuple[bytes, bytes, bytes]:
        seed, message = self._secret(), self._message()
        return self._curve.public(seed), message, self._curve.sign(seed, message)

    def _verify(self, public: bytes, message: bytes, signature: bytes) -> Call:
        is_valid = self._curve.verify(public, message, signature)
        return Call("verify", (public, message, signature), b"" if is_valid else None)
