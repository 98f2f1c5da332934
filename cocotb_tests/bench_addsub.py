import random
from itertools import product

import blocks
import cocotb
from operands import awkward, edge_values, effort, join, runs_of_ones, split
from under_test import BUILD, P

from octacurve.rtl.machine import SERIAL_SUM_LATENCY as SUM_LATENCY

PLAN = BUILD.plan
ELEMENT, LIMIT = PLAN.element, PLAN.element.limit
EDGES = edge_values(P, LIMIT, ELEMENT.word_bits)
COUNT = 300 * effort()


async def check(dut, jobs, *, plain=False):
    """Run (a, b, subtract) jobs, mostly back to back, with noise on idle inputs."""
    ports = await blocks.start(dut, "addsub")
    inputs, due = [], []
    for a, b, subtract in jobs:
        mode = subtract | plain << 1
        due.append(len(inputs) + SUM_LATENCY)
        pairs = zip(split(a, ELEMENT), split(~b if subtract else b, ELEMENT), strict=True)
        words = [{"a": x, "b": y} for x, y in pairs]
        inputs.append(words[-1] | {"start": 1, "mode": mode})
        inputs.append(words[0] | {"start": 0})
        inputs += [word | {"mode": 3 - mode} for word in words[1:]]
        if random.random() < 0.2:
            inputs.append({name: random.getrandbits(ELEMENT.word_bits) for name in "ab"})
    results = (await blocks.play(dut, ports, inputs + [{}] * SUM_LATENCY, ["result"]))["result"]

    for (a, b, subtract), time in zip(jobs, due, strict=True):
        words = slice(time, time + ELEMENT.words)
        result, exact = join(results[words], ELEMENT), a - b if subtract else a + b
        if plain:
            assert result == exact % (1 << ELEMENT.bits)
        else:
            assert result % P == exact % P, f"{a:#x}, {b:#x}, subtract={subtract}"
            assert result < LIMIT
        results[words] = [0] * ELEMENT.words
    assert not any(results)


@cocotb.test()
async def extremes(dut):
    top = 1 << P.bit_length()
    values = [0, 1, P - 1, P, P + 1, top - 1, top, top + 1, LIMIT - 1]
    await check(dut, list(product(values, values, [False, True])))


@cocotb.test()
async def both_ends_of_every_estimate(dut):
    step = 1 << ELEMENT.estimate_shift
    ends = [min(v + end, LIMIT - 1) for v in range(0, LIMIT, step) for end in (0, step - 1)]
    partners = [0, step - 1, (1 << ELEMENT.top_word_shift) - 1, *ends[-3:]]
    pairs = [*product(ends, partners), *product(partners, ends)]
    await check(dut, [(a, b, subtract) for a, b in pairs for subtract in (False, True)])


@cocotb.test()
async def awkward_results(dut):
    jobs = []
    for result in EDGES + [runs_of_ones(P) for _ in range(COUNT)]:
        b = awkward(EDGES, LIMIT)
        jobs += [((result - b) % P, b, False), ((result + b) % P, b, True)]
    await check(dut, jobs)


@cocotb.test()
async def plain_integers(dut):
    whole = 1 << ELEMENT.bits
    edges = [*EDGES, whole - 1]
    jobs = [(awkward(edges, whole), awkward(edges, whole), bool(n % 2)) for n in range(COUNT)]
    await check(dut, jobs, plain=True)
