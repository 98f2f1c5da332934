"""The stream port keeps AXI4-Stream's rules, and neither drops, repeats nor mixes up a request.

By ABC's reachability, on two engines whose workers are cut out, so that they may be busy, fail or
answer as they like. The source and the sink may stall and be reset at any time. That every job ends
is the watchdog's work, which `test_strangers.py` and the bench try.
"""

import re
from unittest import mock

import pytest
from amaranth.back import verilog
from amaranth.hdl import Module
from planting import Fault, planted
from symbiyosys import REACHABILITY, failures

from octacurve.rtl.control.worker import Worker
from octacurve.rtl.engine.shared_divsteps import SharedDivsteps
from octacurve.rtl.machine import Machine
from octacurve.rtl.stream.outlet import Outlet
from octacurve.rtl.stream.pool import Pool
from octacurve.rtl.stream.runner import Runner
from octacurve.rtl.verilog import generate_verilog
from octacurve.spec.build import STREAM_BUS, Build

BUILD = Build.named("compact", commands="exchange", bus=STREAM_BUS, engines=2)


def check(folder, *faults):
    def hollow(worker, platform):
        m = Module()
        for _, member, signal in worker.signature.flatten(worker):
            if member.flow.name == "Out":
                m.d.sync += signal.eq(~signal)
        return m

    with mock.patch.object(Worker, "elaborate", hollow), planted(*faults):
        design = generate_verilog(BUILD, "dut")
    return failures(folder, design, "pool", REACHABILITY, "cutpoint *.worker/t:$dff")


@pytest.mark.full
def test_the_rules_hold_for_ever(tmp_path):
    assert check(tmp_path) == set()


@pytest.mark.full
@pytest.mark.parametrize(
    ("plant", "caught_by"),
    [
        (
            Fault(Outlet.elaborate, "If(answers.valid & answers.ready)", "If(answers.valid)"),
            "holds_its_word",
        ),
        (Fault(Runner.elaborate, 'm.next = "wiping"', 'm.next = "running"'), "unasked|once"),
        (Fault(Runner.elaborate, 'm.next = "running"', 'm.next = "wiping"'), "none_is_dropped"),
        (Fault(Runner.elaborate, "m.Elif(load.ends)", "m.Elif(0)"), "dropped|one_job"),
        (Fault(Pool.elaborate, "eq(outlet.fetch.engine)", "eq(intake.load.engine)"), "tag"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_planted_fault_is_refuted(tmp_path, plant, caught_by):
    """The search stops at the first rule that it finds broken."""
    assert re.search(caught_by, " ".join(check(tmp_path, plant)))


def test_the_inverter_is_lent_to_one_engine_at_a_time(tmp_path):
    unit = SharedDivsteps(Machine.of(Build(bus=STREAM_BUS)), engines=2)
    design = verilog.convert(unit, name="dut", emit_src=False)
    assert failures(tmp_path, design, "loans", REACHABILITY) == set()
