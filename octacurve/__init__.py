"""A Curve25519 and Curve448 accelerator for FPGAs that uses no DSP block."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Device", "PrivateKey", "PublicKey", "SlotKey", "UserError"]

if TYPE_CHECKING:
    from octacurve.errors import UserError
    from octacurve.keys.device import Device
    from octacurve.keys.key import PrivateKey, PublicKey
    from octacurve.keys.slots import SlotKey
else:
    # Imported on first use, since most need the `keys` extra and the rest of the package does not.
    _HOMES = {
        "Device": "keys.device",
        "PrivateKey": "keys.key",
        "PublicKey": "keys.key",
        "SlotKey": "keys.slots",
        "UserError": "errors",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
