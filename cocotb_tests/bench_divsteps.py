import random

import blocks
import cocotb
from operands import edge_values, join, runs_of_ones, split
from under_test import BUILD, P

from octacurve.rtl.lib.unit import ANNOUNCE_LEAD
from octacurve.rtl.machine import inverse_latency

ELEMENT = BUILD.plan.element
LATENCY = inverse_latency(ELEMENT)
SETTLING = 3 * ELEMENT.bits // 64


@cocotb.test()
async def inverts_up_to_the_sign_and_takes_zero_to_zero(dut):
    ports = await blocks.start(dut, "divsteps")
    values = [0, 1, P - 1, P // 2, runs_of_ones(P), *random.sample(edge_values(P, P, 64), 2)]
    for z in [*values, random.randrange(P)]:
        tag = random.getrandbits(blocks.TAG_BITS)
        inputs = [{"start": 1, "tag": tag}]
        inputs += ({"start": 0, "tag": 0, "a": word} for word in split(2 * z, ELEMENT))
        inputs += [{"a": random.getrandbits(ELEMENT.word_bits)}, *[{}] * (LATENCY + SETTLING)]
        seen = await blocks.play(dut, ports, inputs, ["result", "announce", "result_tag"])

        announced = LATENCY - ANNOUNCE_LEAD
        assert [time for time, high in enumerate(seen["announce"]) if high] == [announced]
        assert seen["result_tag"][announced] == tag
        words = slice(LATENCY, LATENCY + ELEMENT.words)
        d = join(seen["result"][words], ELEMENT)
        d -= d >> ELEMENT.bits - 1 << ELEMENT.bits
        assert abs(d) < P
        assert d * z % P in (1, P - 1) if z else d == 0
        seen["result"][words] = [0] * ELEMENT.words
        assert not any(seen["result"])
