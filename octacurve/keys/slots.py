"""The key slots of a device, in the Python API."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from octacurve.errors import RequestError, UserError
from octacurve.protocol.requests import (
    BAD_SLOT,
    KEY_BYTES,
    Control,
    ExchangePublic,
    Public,
    Request,
    SlotAction,
    Store,
)
from octacurve.spec.regmap import KEY_SLOTS

from .key import PrivateKey, PublicKey
from .key_reader import check_scheme
from .names import Scheme, title

SlotScheme = Literal["x25519", "ed25519"]
SLOT_SCHEMES: tuple[SlotScheme, ...] = ("x25519", "ed25519")  # in the order of octa_slot_content


class SlotState(NamedTuple):
    scheme: SlotScheme | None  # None while it is empty
    locked: bool
    pinned: bool
    from_port: bool
    guarded: bool

    def __str__(self) -> str:
        content = f"an {title(self.scheme)} key" if self.scheme else "empty"
        marks = {
            "from the side port": self.from_port,
            "locked": self.locked,
            "pinned": self.pinned,
            "guarded": self.guarded,
        }
        return ", ".join([content, *filter(marks.get, marks)])


@dataclass(frozen=True)
class SlotKey:
    """A private key that stays in its slot. It is refused once the slot has another."""

    slot: int
    public_key: PublicKey

    @property
    def scheme(self) -> Scheme:
        return self.public_key.scheme


class Slot:
    """Locking, pinning, sealing and disabling last until the core is reset."""

    def __init__(self, number: int, compute: Callable[[Request], bytes]) -> None:
        if number not in range(KEY_SLOTS):
            raise UserError(f"there is no slot {number}: they go from 0 to {KEY_SLOTS - 1}")
        self._number, self._compute = number, compute

    def state(self) -> SlotState:
        state = self._compute(Control(SlotAction.INSPECT, slot=self._number))
        content, *marks = state[: len(SlotState._fields)]
        return SlotState((None, *SLOT_SCHEMES)[content], *map(bool, marks))

    def store(self, key: PrivateKey, *, guarded: bool = False) -> SlotKey:
        """The slot must be empty and not locked, or have this very key.

        The core uses a `guarded` key only with protection.
        """
        if not isinstance(key, PrivateKey):
            raise TypeError(f"This needs a PrivateKey, not a {type(key).__name__}.")
        check_scheme(key.scheme, SLOT_SCHEMES, "a slot's key")
        self.state()  # no key is sent to a device without slots
        request = Store(key.raw, key.scheme == "ed25519", guarded, slot=self._number)
        return SlotKey(self._number, PublicKey(key.scheme, self._ask(request, "store a key in")))

    def key(self) -> SlotKey:
        """The key that it has."""
        scheme = self.state().scheme or "ed25519"
        request = (Public if scheme == "ed25519" else ExchangePublic)(
            bytes(KEY_BYTES), slot=self._number
        )
        return SlotKey(self._number, PublicKey(scheme, self._ask(request, "use")))

    def lock(self) -> None:
        """It must have a key, and then takes no other."""
        self._control(SlotAction.LOCK)

    def pin(self) -> None:
        """The same, and its key cannot be erased or disabled."""
        self._control(SlotAction.PIN)

    def seal(self) -> None:
        """It must be empty, and then stays so."""
        self._control(SlotAction.SEAL)

    def disable(self) -> None:
        """Erase and seal it."""
        self._control(SlotAction.DISABLE)

    def erase(self) -> None:
        self._control(SlotAction.ERASE)

    def _control(self, action: SlotAction) -> None:
        self._ask(Control(action, slot=self._number), action.name.lower())

    def _ask(self, request: Request, verb: str) -> bytes:
        try:
            return self._compute(request)
        except RequestError as error:
            if str(error) != BAD_SLOT:
                raise
            raise UserError(f"cannot {verb} slot {self._number} ({self.state()})") from None
