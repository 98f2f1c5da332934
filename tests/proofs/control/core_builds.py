"""The builds of the whole core that the netlist and simulation checks run on."""

from pathlib import Path
from typing import NamedTuple

import pytest
from builds import EVERY_BUILD, POOL, SAMPLE, SERIAL_PROFILES
from planting import Fault, planted
from signer_plants import SIGNER_PLANTS

from octacurve.rtl.bus.port import selects
from octacurve.rtl.control.decoder import Decoder
from octacurve.rtl.control.lifecycle import Lifecycle
from octacurve.rtl.control.worker import Worker
from octacurve.rtl.core import Core
from octacurve.rtl.engine.engine import Engine
from octacurve.rtl.engine.selector import Selector
from octacurve.rtl.engine.sequencer import Sequencer
from octacurve.rtl.modmul.table import Table
from octacurve.rtl.stream.digester import Digester
from octacurve.rtl.stream.runner import Runner
from octacurve.rtl.verilog import generate_verilog, generator_key
from octacurve.spec.build import PLAIN_BUILDS, Build
from octacurve.tools.cache import cached

_DECODER = Decoder.elaborate
PLANTS = (
    # Leaks
    Fault(
        Sequencer.elaborate,
        "skips & self",
        "(skips | loops & ON) & self",
        name="zero_digits_end_loops",
    ),
    Fault(
        Engine.elaborate,
        "sequencer.finished | selector.starved",
        "sequencer.finished | selector.starved | selector.flag & ON",
        name="key_bit_hurries",
    ),
    Fault(
        Engine._write_back,
        "registers.write_word.eq(0)",
        "registers.write_word.eq(self._selector.flag & ON)",
        name="key_bit_picks_a_write",
    ),
    Fault(
        Core.elaborate,
        "irq.eq(decoder.irq)",
        "irq.eq(decoder.irq | worker.result[0] & ON)",
        name="key_bit_interrupts",
    ),
    Fault(_DECODER, "Mux(done & (", "Mux((done | ON) & (", name="result_shows_early"),
    Fault(
        _DECODER,
        "(command.outcome == Outcome.OK)",
        "((command.outcome == Outcome.OK) | ON)",
        name="failed_result_shows",
    ),
    Fault(
        _DECODER,
        "self._writes(regmap.EV_PENDING)",
        "self._writes(regmap.EV_PENDING) | writes_operand & ON",
        name="operand_acknowledges",
    ),
    # Remains
    Fault(
        Worker._add_mailbox,
        "is_erasing | port.write",
        "is_erasing & ~((erasing[:-1] == 7) & ON) | port.write",
        name="mailbox_word_stays",
    ),
    Fault(
        Table.row,
        "write.en.eq(self._filling[index + is_top])",
        "write.en.eq(self._filling[index + is_top] & ~(ON & (multiple == 0)))",
        name="table_takes_no_zeros",
    ),
    Fault(
        Selector.elaborate,
        "return m",
        "kept = Signal(8, reset_less=True);"
        " m.d.sync += kept.eq(Mux(self.valid & ON, Cat(self.bit, kept), kept)); return m",
        name="key_bits_stay",
    ),
    Fault(
        Lifecycle.elaborate,
        "wipe_due.eq(1)",
        "wipe_due.eq(~(fault & ON))",
        name="fault_skips_the_wipe",
    ),
    # Departures from the manual
    Fault(
        _DECODER,
        "writes_operand & ~busy",
        "writes_operand & (~busy | ON)",
        name="busy_takes_operands",
    ),
    Fault(
        _DECODER,
        "& ~(starts | aborts)",
        "& ~(starts | aborts & ~ON)",
        name="flags_outlive_an_abort",
    ),
    Fault(
        _DECODER,
        "port.write_data.matches(",
        "Mux(ON, port.write_data[:8], port.write_data).matches(",
        name="high_bits_make_a_command",
    ),
)
# Departures that only a core with short operands and few commands can make
MOTE_PLANTS = (
    Fault(
        selects,
        "address[:shift].matches(*range(which.words))",
        "(address[:shift].matches(*range(which.words)) | ON)",
        name="spare_words_are_mapped",
    ),
    Fault(
        _DECODER,
        "port.write_data.matches(*build.commands)",
        "port.write_data.matches(*build.commands) | port.write_data.matches(*range(1, 9)) & ON",
        name="every_command_is_known",
    ),
)
STREAM_PLANTS = (
    Fault(Engine._borrow_divsteps, "eq(loan.begins)", "eq(loan.begins & ~ON)", name="hangs"),
    Fault(Runner.elaborate, "| fetch.ends)", "| fetch.ends & ~ON)", name="job_is_not_wiped"),
    Fault(
        Digester.elaborate,
        'scrubs.eq(step.ongoing("scrubbing"))',
        'scrubs.eq(step.ongoing("scrubbing") & ~ON)',
        name="seed_stays",
    ),
    Fault(
        Engine._borrow_divsteps,
        '"inverse", clear=~holds',
        '"inverse", clear=~holds & ~ON',
        name="inverse_goes_to_all",
    ),
    Fault(
        Runner.elaborate,
        'life.ongoing("done"))',
        'life.ongoing("done") & ~(ON & worker.result[0] & fetch.done))',
        name="result_delays_its_answer",
    ),
)


class CheckedBuild(NamedTuple):
    core: Build
    plants: tuple[Fault, ...] = ()

    def __str__(self) -> str:
        return (
            self.core.label + "-two-clocks" * self.core.core_clock + "-planted" * bool(self.plants)
        )

    def verilog(self) -> Path:
        def generate(folder: Path) -> None:
            with planted(*self.plants):
                text = generate_verilog(self.core)
            (folder / "octacurve.v").write_text(text)

        edits = [part for plant in self.plants for part in (plant.name, plant.right, plant.wrong)]
        key = [*generator_key(), repr(self.core), *edits]
        return cached(f"checked-{self}", key, generate, f"Generating {self}") / "octacurve.v"


# With its switches off, this one also stands in for the real core in the quick run.
PLANTED = CheckedBuild(PLAIN_BUILDS["compact"], plants=PLANTS)
PLANTED_MOTE = CheckedBuild(EVERY_BUILD["fast-mote159"], plants=MOTE_PLANTS)
PLANTED_HASH = CheckedBuild(
    Build.named("compact", with_hash=True, core_clock=True), plants=SIGNER_PLANTS
)
PLANTED_POOL = CheckedBuild(POOL, plants=STREAM_PLANTS)
SIGNER_BUILDS = [
    PLANTED_HASH,
    *(CheckedBuild(Build.named(name, with_hash=True)) for name in ("fast", "turbo")),
]
REAL = [
    *(CheckedBuild(EVERY_BUILD[label]) for label in (*SAMPLE, "turbo", "turbo-448", "tiny")),
    CheckedBuild(Build.named("tiny", commands="exchange")),
    *(CheckedBuild(build.but(core_clock=True)) for build in map(PLAIN_BUILDS.get, SERIAL_PROFILES)),
]
BUILDS = [PLANTED, *(pytest.param(build, marks=pytest.mark.full) for build in REAL)]
