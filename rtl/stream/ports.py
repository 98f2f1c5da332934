"""The streams, and what passes between their ends and the engines."""

from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from octacurve.spec.build import Build
from octacurve.spec.packets import COMMAND_FIELDS, Job, Malformed
from octacurve.spec.regmap import WORD_BITS, Outcome

WORD_BYTES = WORD_BITS // 8
Beat = data.StructLayout({"data": WORD_BITS, "keep": WORD_BYTES, "last": 1})
Packets = stream.Signature(Beat)
CommandWord = data.FlexibleLayout(
    WORD_BITS, {field.name: data.Field(field.width, field.offset) for field in COMMAND_FIELDS}
)

# What the port keeps of a request for its answer. `flaw` is 0, or from 1 up a kind of `Malformed`.
Receipt = data.StructLayout({"tag": WORD_BITS, "flaw": range(len(Malformed) + 1)})
Reply = data.StructLayout({"word": WORD_BITS, "outcome": range(Outcome.FAULT + 1)})

# Engines lie far apart, so each of these passes two registers each way.
ROUND_TRIP = 4


def engine_bits(build: Build) -> int:
    return max(ceil_log2(build.engines), 1)


def load_port(build: Build) -> wiring.Signature:
    """Fills an `engine` that is `free`. `word` is zero but for a write."""
    return wiring.Signature(
        {
            "free": In(build.engines),
            "engine": Out(engine_bits(build)),
            "writes": Out(1),
            "address": Out(range(build.mailbox_words)),
            "word": Out(WORD_BITS),
            "ends": Out(1),
            "job": Out(range(max(Job) + 1)),  # with `ends`; zero runs nothing
        }
    )


def fetch_port(build: Build) -> wiring.Signature:
    """Reads an `engine` that is `done`. `reply` is zero unless the port `reads`."""
    return wiring.Signature(
        {
            "done": In(build.engines),
            "engine": Out(engine_bits(build)),
            "reads": Out(1),
            "address": Out(range(build.operand_stride)),
            "reply": In(Reply),
            "ends": Out(1),  # the engine then wipes itself
        }
    )
