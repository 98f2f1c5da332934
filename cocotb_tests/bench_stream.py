"""The stream port under cocotbext-axi: random packets, stalls and resets."""

import itertools
import logging
import os
import random

import cocotb
from builds import POOL
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, with_timeout
from cocotbext.axi import AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource

from octacurve.protocol.packets import AnswerPacket, request_packet
from octacurve.sim import reference as ref
from octacurve.spec.packets import Job, Malformed
from octacurve.spec.regmap import VERDICT_VALID, Outcome

ROUNDS = int(os.environ.get("ROUNDS", "0"))
PERIOD_NS = 10


def some_job(tag):
    """Return a frame, and its answer."""
    seed, message = random.randbytes(32), random.randbytes(random.randrange(150))
    public = ref.ed25519_public(seed)
    packet, answer = request_packet(POOL, tag, Job.SEED_PUBLIC, seed), (Outcome.OK, public)
    keep = None
    match random.randrange(12):
        case 0:  # with bytes that don't count
            signature, junk = ref.ed25519_sign(seed, message), random.randbytes(5)
            claim = signature[:32], signature[32:], public
            head = request_packet(POOL, tag, Job.VERIFY_MESSAGE, *claim, message=message[:7])
            packet, keep = head + junk + message[7:], [1] * len(head) + [0] * 5
            keep += [1] * len(message[7:])
            answer = Outcome.OK, VERDICT_VALID.to_bytes(32, "little")
        case 1 | 2 | 3:
            packet, answer = packet[: random.randrange(4, 40)], (Malformed.SHORT_PACKET, bytes(32))
        case 4 | 5 | 6:
            packet, answer = packet + message + b"!", (Malformed.LONG_PACKET, bytes(32))
        case 7 | 8:
            packet, answer = packet[:7] + b"\1" + message, (Malformed.UNKNOWN_COMMAND, bytes(32))
    return AxiStreamFrame(packet, tkeep=keep), (tag, *answer)


def stall(end):
    """In bursts, some of which outlast a wipe."""
    longest = random.choice([0, 3, 40, 1500])
    bursts = ([True] * random.randint(0, longest) + [False] * 3 for _ in itertools.count())
    end.set_pause_generator(itertools.chain.from_iterable(bursts))


@cocotb.test()
async def each_request_since_the_last_reset_gets_its_one_answer(dut):
    dut.aresetn.value = 0
    Clock(dut.clk, PERIOD_NS, "ns", impl="gpi").start()
    logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
    source, sink = (
        kind(AxiStreamBus.from_prefix(dut, side), dut.clk, dut.aresetn, reset_active_level=False)
        for kind, side in ((AxiStreamSource, "s_axis"), (AxiStreamSink, "m_axis"))
    )
    for turn in range(ROUNDS):
        dut.aresetn.value = 0
        await ClockCycles(dut.clk, 1 + (turn == 0))
        source.clear()
        sink.clear()
        dut.aresetn.value = 1
        for end in (source, sink):
            stall(end)
        jobs = [some_job(random.getrandbits(32)) for _ in range(7)]
        for frame, _ in jobs:
            source.send_nowait(frame)
        due = [answer for _, answer in jobs]
        is_cut_short = turn % 2 == 0
        for _ in range(random.randrange(len(jobs)) if is_cut_short else len(jobs)):
            frame = await with_timeout(sink.recv(), 300_000 * PERIOD_NS, "ns")
            due.remove(AnswerPacket.of(bytes(frame.tdata)))
        await ClockCycles(dut.clk, random.randrange(1 << random.randrange(1, 12)) + 1)
        assert is_cut_short or (sink.empty() and not dut.m_axis_tvalid.value)
