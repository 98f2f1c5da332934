"""RFC 7748, RFC 8032 and the mote exchanges on Python integers, as the standard for tests.

It shares no code with the hardware. It is not constant-time: never give it a real key.
"""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple


def to_int(string: bytes) -> int:
    return int.from_bytes(string, "little")


def to_bytes(value: int, size: int = 32) -> bytes:
    return value.to_bytes(size, "little")


@dataclass(frozen=True)
class _Group:
    """A curve mod `p` with `cofactor` * `order` points."""

    p: int
    order: int
    cofactor: int

    @property
    def bits(self) -> int:
        return self.p.bit_length()

    def clamp(self, scalar: bytes) -> int:
        top = 1 << self.bits - 1
        return to_int(scalar) & (top - self.cofactor) | top


@dataclass(frozen=True)
class Montgomery(_Group):
    """The curve v^2 = u^3 + a u^2 + u, and its twist."""

    a: int
    base_u: int

    @property
    def size(self) -> int:
        """The bytes of a scalar or a u coordinate."""
        return (self.bits + 7) // 8

    def to_bytes(self, value: int) -> bytes:
        return to_bytes(value, self.size)

    def ladder(self, scalar: int, u: int) -> int:
        """Return the u coordinate of scalar * (u, v), or 0 for the point at infinity."""
        p = self.p
        low, high = (1, 0), (u, 1)  # n and n + 1 times the point, each as (X, Z)
        for bit in f"{scalar:b}":
            (x0, z0), (x1, z1) = low, high
            total = (x0 * x1 - z0 * z1) ** 2 % p, u * (x0 * z1 - z0 * x1) ** 2 % p
            x, z = high if bit == "1" else low
            double = (x * x - z * z) ** 2 % p, 4 * x * z * (x * x + self.a * x * z + z * z) % p
            low, high = (total, double) if bit == "1" else (double, total)
        x, z = low
        return x * pow(z, p - 2, p) % p

    def exchange(self, scalar: bytes, u: bytes) -> bytes:
        """Return the shared secret, which is all zero if u has small order."""
        return self.to_bytes(self.ladder(self.clamp(scalar), to_int(u) % 2**self.bits))


class Point(NamedTuple):
    x: int
    y: int


NEUTRAL = Point(0, 1)
_Projective = tuple[int, int, int]


@dataclass(frozen=True)
class Edwards(_Group, ABC):
    """The curve a x^2 + y^2 = 1 + d x^2 y^2, and EdDSA on it."""

    a: int
    d: int
    base_y: int
    block_size: ClassVar[int]  # of the hash

    @abstractmethod
    def hash(self, data: bytes) -> bytes:
        """Return 2 * `size` bytes."""

    @abstractmethod
    def domain(self, context: bytes, prehash: bool) -> bytes: ...

    def prehash(self, message: bytes) -> bytes:
        return self.hash(message)[:64]

    @property
    def size(self) -> int:
        """The bytes of a seed, a scalar or an encoded point."""
        return self.bits // 8 + 1

    @property
    def sign_bit(self) -> int:
        return 8 * self.size - 1

    @cached_property
    def base(self) -> Point:
        point = self.decode(self.to_bytes(self.base_y))
        assert point is not None
        return point

    def to_bytes(self, value: int) -> bytes:
        return to_bytes(value, self.size)

    def square_root(self, square: int) -> int | None:
        """Return the even root mod p, or None if there is none."""
        p = self.p
        if p % 4 == 3:
            candidates = [pow(square, (p + 1) // 4, p)]
        else:
            candidates = [pow(square, (p + 3) // 8, p)]
            candidates.append(candidates[0] * pow(2, (p - 1) // 4, p) % p)
        for root in candidates:
            if (root * root - square) % p == 0:
                return p - root if root % 2 else root
        return None

    def _add(self, first: _Projective, second: _Projective) -> _Projective:
        """The addition law with its denominators cleared. It is complete, so it also doubles."""
        p, (x1, y1, z1), (x2, y2, z2) = self.p, first, second
        xx, yy, zz = x1 * x2 % p, y1 * y2 % p, z1 * z2 % p
        cross = self.d * xx * yy
        under_x, under_y = (zz * zz + cross) % p, (zz * zz - cross) % p
        return (
            (x1 * y2 + y1 * x2) * zz * under_y % p,
            (yy - self.a * xx) * zz * under_x % p,
            under_x * under_y % p,
        )

    def _affine(self, point: _Projective) -> Point:
        x, y, z = point
        inverse = pow(z, -1, self.p)
        return Point(x * inverse % self.p, y * inverse % self.p)

    def add(self, first: Point, second: Point) -> Point:
        return self._affine(self._add((*first, 1), (*second, 1)))

    def negate(self, point: Point) -> Point:
        return Point(-point.x % self.p, point.y)

    def multiply(self, scalar: int, point: Point) -> Point:
        """Return scalar * point, for any integer."""
        total = (*NEUTRAL, 1)
        for bit in f"{scalar % (self.cofactor * self.order):b}":
            total = self._add(total, total)
            if bit == "1":
                total = self._add(total, (*point, 1))
        return self._affine(total)

    def has_small_order(self, point: Point) -> bool:
        return self.multiply(self.cofactor, point) == NEUTRAL

    def encode(self, point: Point) -> bytes:
        return self.to_bytes(point.y | point.x % 2 << self.sign_bit)

    def decode(self, encoding: bytes) -> Point | None:
        """Return the point, or None unless this is the canonical encoding of one."""
        sign, y = divmod(to_int(encoding), 2**self.sign_bit)
        x = self.square_root((y * y - 1) * pow(self.d * y * y - self.a, -1, self.p))
        if y >= self.p or x is None or (x == 0 and sign):
            return None
        return Point(self.p - x if sign else x, y)

    def mul(self, scalar: bytes, point: bytes) -> bytes | None:
        """Multiply by the low `bits` of a scalar that is not clamped. None for a bad encoding."""
        decoded = self.decode(point)
        if decoded is None:
            return None
        return self.encode(self.multiply(to_int(scalar) % 2**self.bits, decoded))

    def expand_seed(self, seed: bytes) -> tuple[int, bytes]:
        """Return the secret scalar, and the prefix from which nonces are derived."""
        digest = self.hash(seed)
        return self.clamp(digest[: self.size]), digest[self.size :]

    def hash_to_scalar(
        self, head: bytes, message: bytes, context: bytes = b"", prehash: bool = False
    ) -> int:
        """Return the nonce if `head` is the prefix, and the challenge if it is R followed by A."""
        body = self.prehash(message) if prehash else message
        return to_int(self.hash(self.domain(context, prehash) + head + body)) % self.order

    def public(self, seed: bytes) -> bytes:
        return self.encode(self.multiply(self.expand_seed(seed)[0], self.base))

    def sign(
        self,
        seed: bytes,
        message: bytes,
        context: bytes = b"",
        prehash: bool = False,
        hedge: bytes | None = None,
    ) -> bytes:
        """With a `hedge`, as in the CFRG's "Hedged ECDSA and EdDSA Signatures"."""
        secret, prefix = self.expand_seed(seed)
        nonce = self.hash_to_scalar(prefix, message, context, prehash)
        if hedge is not None:
            head = b"\0" + hedge + self.domain(context, prehash)
            head += bytes(-len(head) % self.block_size) + prefix.ljust(self.block_size, b"\0")
            body = self.prehash(message) if prehash else message
            nonce = to_int(self.hash(head + body)) % self.order
        r = self.encode(self.multiply(nonce, self.base))
        challenge = self.hash_to_scalar(r + self.public(seed), message, context, prehash)
        return r + self.to_bytes((nonce + challenge * secret) % self.order)

    def verify_equation(self, public: bytes, signature: bytes, challenge: int) -> bool:
        """Check S * B = R + challenge * A, with the rules of libsodium 1.0.20 for S, R and A."""
        a, r = self.decode(public), self.decode(signature[: self.size])
        s = to_int(signature[self.size :])
        if s >= self.order or a is None or r is None or any(map(self.has_small_order, (a, r))):
            return False
        return self.multiply(s, self.base) == self.add(r, self.multiply(challenge, a))

    def verify(
        self,
        public: bytes,
        message: bytes,
        signature: bytes,
        context: bytes = b"",
        prehash: bool = False,
    ) -> bool:
        challenge = self.hash_to_scalar(signature[: self.size] + public, message, context, prehash)
        return self.verify_equation(public, signature, challenge)


class _Ed25519(Edwards):
    block_size = 128

    def hash(self, data: bytes) -> bytes:
        return hashlib.sha512(data).digest()

    def domain(self, context: bytes, prehash: bool) -> bytes:
        if not (prehash or context):
            return b""
        return b"SigEd25519 no Ed25519 collisions" + bytes([prehash, len(context)]) + context


class _Ed448(Edwards):
    block_size = 136

    def hash(self, data: bytes) -> bytes:
        return hashlib.shake_256(data).digest(2 * self.size)

    def domain(self, context: bytes, prehash: bool) -> bytes:
        return b"SigEd448" + bytes([prehash, len(context)]) + context


_P25519 = 2**255 - 19
_L25519 = 2**252 + 27742317777372353535851937790883648493
CURVE25519 = Montgomery(_P25519, _L25519, 8, a=486662, base_u=9)
ED25519 = _Ed25519(
    _P25519,
    _L25519,
    8,
    a=-1,
    d=-121665 * pow(121666, -1, _P25519) % _P25519,
    base_y=4 * pow(5, -1, _P25519) % _P25519,
)

_P448 = 2**448 - 2**224 - 1
_L448 = 2**446 - 13818066809895115352007386748515426880336692474882178609894547503885
_BASE_Y_448 = int(
    "2988192100784814926760179304439306734375440401540802420959282413723"
    "31506189835876003536878655418784733982303233503462500531545062832660"
)
CURVE448 = Montgomery(_P448, _L448, 4, a=156326, base_u=5)
ED448 = _Ed448(_P448, _L448, 4, a=1, d=-39081, base_y=_BASE_Y_448)


def _mote(bits: int, c: int, a: int, base_u: int, order_excess: int) -> Montgomery:
    return Montgomery(2**bits - c, 2 ** (bits - 3) + order_excess, 8, a, base_u)


# By the names that the command line gives the curves
MONTGOMERY = {
    "25519": CURVE25519,
    "448": CURVE448,
    "mote159": _mote(159, 91, 3191566, 11, 28871386739519175317067),
    "mote191": _mote(191, 19, 2678310, 29, 7077160574018117577396068955),
    "mote223": _mote(223, 235, 1284278, 39, 211938485269073922417452702966277),
    "mote255": _mote(255, 19, 2556486, 27, 12873253339980145827476164470964271043),
}
EDWARDS: dict[str, Edwards] = {"25519": ED25519, "448": ED448}

x448 = CURVE448.exchange
ed448_public, ed448_sign, ed448_verify = ED448.public, ED448.sign, ED448.verify

x25519 = CURVE25519.exchange
ed25519_public, ed25519_sign, ed25519_verify = ED25519.public, ED25519.sign, ED25519.verify
ed25519_mul = ED25519.mul
