"""What can be asked of a simulated device, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Protocol

from octacurve.errors import RequestError
from octacurve.spec.build import Build, BuildError
from octacurve.spec.curves import CURVE25519, Curve

from .messages import Message

KEY_BYTES = CURVE25519.operand_bytes
SIGNATURE_BYTES = 2 * KEY_BYTES
MAX_CONTEXT_BYTES = 255
HEDGE_BYTES = 32
_KEY_FIELDS = ("scalar", "u", "point", "addend", "seed", "public", "secret")

# Every target refuses with the same words.
ZERO_RESULT = "the shared secret is all zero, because u is a point of small order"
BAD_POINT = "point is not the canonical encoding of a point of the curve"
BAD_ADDEND = "point or addend is not the canonical encoding of a point of the curve"
BAD_PUBLIC = "public is not the canonical encoding of a point of prime order"
BAD_SLOT = "the slot is not as that needs it"
NEEDS_PROTECTION = "a guarded key needs protection: add --protect"
NO_SLOTS = "the core has no key slots: they come with --hash, on a chip that has room for them"


@dataclass(frozen=True)
class _Checked:
    """A request exists only with fields of the right length, so no target need check them.

    With a `slot`, the private key is there. Its field then has the public key that the slot must
    give, or zeros in a request for that.
    """

    curve: Curve = field(default=CURVE25519, kw_only=True, repr=False)
    slot: int | None = field(default=None, kw_only=True, repr=False)

    @property
    def key_bytes(self) -> int:
        """The length of a scalar, a seed or a point, and half that of a signature."""
        return self.curve.operand_bytes

    @property
    def operands(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("curve", "slot")}

    def __post_init__(self) -> None:
        lengths = dict.fromkeys(_KEY_FIELDS, self.key_bytes)
        lengths["signature"] = 2 * self.key_bytes
        for name, value in self.operands.items():
            if name in lengths and len(value) != lengths[name]:
                raise RequestError(f"{name} must be {lengths[name]} bytes, not {len(value)}")
            if name == "context" and len(value) > MAX_CONTEXT_BYTES:
                raise RequestError(
                    f"context must be at most {MAX_CONTEXT_BYTES} bytes, not {len(value)}"
                )


@dataclass(frozen=True)
class Exchange(_Checked):
    scalar: bytes = field(repr=False)
    u: bytes

    @property
    def key_bytes(self) -> int:
        return self.curve.exchange_bytes


@dataclass(frozen=True)
class ExchangePublic(_Checked):
    scalar: bytes = field(repr=False)

    @property
    def key_bytes(self) -> int:
        return self.curve.exchange_bytes


@dataclass(frozen=True)
class Public(_Checked):
    seed: bytes = field(repr=False)


@dataclass(frozen=True)
class Sign(_Checked):
    """With `prehash`, the ph variant, of the unhashed message.

    Otherwise, on 25519, a context selects Ed25519ctx. If it is `hedged`, the host's random bytes go
    into the nonce.
    """

    seed: bytes = field(repr=False)
    message: Message
    context: bytes = b""
    prehash: bool = False
    hedged: bool = False


@dataclass(frozen=True)
class Verify(_Checked):
    public: bytes
    message: Message
    signature: bytes
    context: bytes = b""
    prehash: bool = False


@dataclass(frozen=True)
class Multiply(_Checked):
    scalar: bytes = field(repr=False)
    point: bytes


@dataclass(frozen=True)
class MultiplyBase(_Checked):
    scalar: bytes = field(repr=False)


@dataclass(frozen=True)
class Add(_Checked):
    point: bytes
    addend: bytes


@dataclass(frozen=True)
class ToExchange(_Checked):
    """An Ed25519 public key to an X25519 one."""

    public: bytes


@dataclass(frozen=True)
class Store(_Checked):
    """Puts a seed, if it `signs`, or an X25519 key in the slot. The answer is its public key."""

    secret: bytes = field(repr=False)
    signs: bool
    guarded: bool = False


class SlotAction(IntEnum):
    """Each is the C library's call of that name."""

    INSPECT = 0
    LOCK = 1
    PIN = 2
    SEAL = 3
    DISABLE = 4
    ERASE = 5


@dataclass(frozen=True)
class Control(_Checked):
    """The answer is the slot's state afterwards: a byte for each member of an octa_slot_state."""

    action: SlotAction


Request = (
    Exchange
    | ExchangePublic
    | Public
    | Multiply
    | MultiplyBase
    | Add
    | ToExchange
    | Sign
    | Verify
    | Store
    | Control
)


def build_for(curve: Curve, build: Build) -> Build:
    """Return `build` for a request on `curve`."""
    try:
        return build.but(curve=curve)
    except BuildError as error:
        raise RequestError(str(error)) from None


@dataclass(frozen=True)
class Answer:
    """`result` is the verdict of a verification, and the output of anything else.

    A CPU that is emulated without a clock counts `instructions`; `cycles` are then the core's.
    """

    result: bytes | bool = field(repr=False)
    cycles: int
    instructions: int | None = None
    finished_at: int | None = None  # on a stream, the cycle in which it left the port


class Target(Protocol):
    """A simulated device. Creating one is cheap: it builds and starts at its first request."""

    @property
    def max_message_bytes(self) -> int:
        """The longest message that a caller may pass to `run`."""

    def run(self, request: Request) -> Answer:
        """Raise RequestError for a refusal above, and ToolError if the device fails."""

    def close(self) -> None:
        """End the simulation, if it has started."""


class Pipeline(Protocol):
    """A simulated device that works on several requests at a time."""

    @property
    def max_message_bytes(self) -> int: ...

    def submit(self, request: Request) -> tuple[Callable[[], bool], Callable[[], Answer]]:
        """Return a test of whether the answer is there, and a call that waits for it."""
