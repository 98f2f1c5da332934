"""AXI4-Stream's names for the two streams of packets."""

from typing import Any

from amaranth.hdl import Value
from amaranth.lib.wiring import In, Member, Out

from octacurve.spec.regmap import WORD_BITS

_FORWARD = {"data": WORD_BITS, "keep": WORD_BITS // 8, "last": 1, "valid": 1}


def stream_ports() -> dict[str, Member]:
    members: dict[str, Member] = {}
    for side, forward, back in (("s", In, Out), ("m", Out, In)):
        members |= {f"{side}_axis_t{name}": forward(width) for name, width in _FORWARD.items()}
        members[f"{side}_axis_tready"] = back(1)
    return members


def signal_behind(port: str, requests: Any, answers: Any) -> Value:
    side, name = port.split("_axis_t")
    packets = requests if side == "s" else answers
    return Value.cast(getattr(packets if name in ("valid", "ready") else packets.payload, name))
