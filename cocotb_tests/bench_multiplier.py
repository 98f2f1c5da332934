import random
from itertools import accumulate, product

import blocks
import cocotb
from operand_timing import operand_words
from operands import awkward, edge_values, effort, from_port, runs_of_ones, to_port
from under_test import BUILD, P

from octacurve.rtl.lib.unit import ANNOUNCE_LEAD
from octacurve.spec.multiplier_plan import SMALL_BITS

PLAN = BUILD.plan
ELEMENT, LIMIT = PLAN.element, PLAN.element.limit
IS_WIDE = BUILD.profile.is_wide
EDGES = edge_values(P, LIMIT, PLAN.step_bits if IS_WIDE else ELEMENT.word_bits)
COUNT = 120 * effort()


async def check(dut, jobs, pause=lambda: 0):
    """Run (x, y, short) jobs as closely as the contract allows, with noise on idle inputs."""
    ports = await blocks.start(dut, "multiplier")
    starts = list(accumulate((PLAN.period(short=short) + pause() for *_, short in jobs), initial=0))
    noise = {"b": PLAN.word_bits, "a": PLAN.word_bits, "mode": 2, "tag": blocks.TAG_BITS}
    inputs = [
        {name: random.getrandbits(bits) for name, bits in noise.items()} | {"start": 0}
        for _ in range(starts.pop() + PLAN.latency(short=False) + ELEMENT.words)
    ]
    due = []
    for (x, y, short), start in zip(jobs, starts, strict=True):
        inputs[start] |= {"start": 1, "mode": short}
        due.append((start + PLAN.latency(short=short), inputs[start]["tag"]))
        for port, words in (("b", to_port(x, PLAN)), ("a", to_port(y, PLAN))):
            for time, word in operand_words(PLAN, port, short=short).items():
                inputs[start + time][port] = words[word]
    seen = await blocks.play(dut, ports, inputs, ["result", "announce", "result_tag"])

    announced = [time for time, high in enumerate(seen["announce"]) if high]
    assert announced == [time - ANNOUNCE_LEAD for time, _ in due]
    for (x, y, _), (time, tag) in zip(jobs, due, strict=True):
        words = slice(time, time + ELEMENT.words)
        result = from_port(seen["result"][words], PLAN)
        assert result % P == x * y % P, f"{x:#x} * {y:#x}"
        assert result < LIMIT
        assert seen["result_tag"][time - ANNOUNCE_LEAD] == tag
        seen["result"][words] = [0] * ELEMENT.words
    assert not any(seen["result"])


@cocotb.test()
async def extremes(dut):
    top = 1 << P.bit_length()
    values = [0, 1, P - 1, P, P + 1, top - 1, top, LIMIT - 1]
    await check(dut, [(x, y, False) for x, y in product(values, values)])


@cocotb.test()
async def awkward_operands(dut):
    await check(dut, [(awkward(EDGES, LIMIT), awkward(EDGES, LIMIT), False) for _ in range(COUNT)])


@cocotb.test()
async def awkward_results(dut):
    results = EDGES + [runs_of_ones(P) for _ in range(COUNT // 2)]
    factors = [awkward(EDGES, LIMIT) % P or 1 for _ in results]
    pairs = zip(results, factors, strict=True)
    await check(dut, [(result * pow(y, -1, P) % P, y, False) for result, y in pairs])


def mixed_jobs():
    small = [0, 1, 486660, (1 << SMALL_BITS) - 1, random.getrandbits(SMALL_BITS)]
    shorts = [random.random() < 0.6 for _ in range(COUNT // 2)]
    xs = [random.choice(small) if short else awkward(EDGES, LIMIT) for short in shorts]
    return [(x, awkward(EDGES, LIMIT), short) for x, short in zip(xs, shorts, strict=True)]


@cocotb.test()
async def short_products_among_long_ones(dut):
    await check(dut, mixed_jobs())


@cocotb.test()
async def pauses_between_products(dut):
    await check(dut, mixed_jobs(), pause=lambda: random.randrange(24))
