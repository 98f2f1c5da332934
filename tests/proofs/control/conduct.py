"""The core's control, around an engine and a hasher that may take any time."""

from unittest import mock

from amaranth.back import verilog
from amaranth.hdl import Fragment, Module, ResetInserter, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from planting import Fault, planted
from symbiyosys import REACHABILITY, failures, with_clocks_as_enables

from octacurve.rtl import core
from octacurve.rtl.control import worker
from octacurve.rtl.sha512.hasher import Hasher
from octacurve.rtl.signer import conductor, unit
from octacurve.rtl.signer.steps import Sources, Step
from octacurve.spec.commands import Command
from octacurve.spec.regmap import ENGINE_OUTCOMES, WORD_BITS, Outcome

WAIT_CYCLES = {"sync": 3, "core": 28}  # of the bus, by the engine's domain
SIGNERS_WAIT = 11  # more
_SIGNERS_DATA = "cutpoint *.queue/w:head *.store*/w:corrupt *.signer/w:met *.signer/w:damaged"
_SIGNERS_STEPS = {
    "STEP_BITS": Step.size,
    "MESSAGE_AT": Step["sources"].offset + Sources["message"].offset,
}
# The same circuit with its registers moved across the ROM, so that PDR need not learn its contents.
_RETIMED = Fault(
    conductor._fetch,
    """m.d.comb += read.addr.eq(address)
    pages = register(m, read.data.as_value(), "pages")
    page = register(m, address[_PAGE_BITS:], "page")
    return register(m, pages.word_select(page, Step.size), "current")""",
    """late = register(m, register(m, address, "fetching"), "fetched")
    m.d.comb += read.addr.eq(late)
    return read.data.as_value().word_select(late[_PAGE_BITS:], Step.size)""",
    name="retimed",
)


class AnyEngine(wiring.Component):
    """What the sequencer's proof leaves open is an input: when it `ends`, and its `verdict`."""

    def __init__(self, build):
        super().__init__(
            {
                "entry": In(range(max(build.commands) + 1)),
                "entry_is_odd": In(1),
                "finished": Out(1),
                "outcome": Out(ENGINE_OUTCOMES),
                "operand_address": Out(range(build.mailbox_words)),
                "operand": In(WORD_BITS),
                "result_address": Out(range(build.operand_stride)),
                "result": Out(WORD_BITS),
                "result_valid": Out(1),
            }
        )
        self.ends, self.started = Signal(name="ends"), Signal(name="started")
        self.verdict = Signal.like(self.outcome, name="verdict")
        self.taken = Signal.like(self.entry, name="taken", reset_less=True)

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.outcome.eq(self.verdict)
        m.d.sync += [self.started.eq(1), self.finished.eq(self.finished | self.started & self.ends)]
        with m.If(~self.started):
            m.d.sync += self.taken.eq(self.entry)
        return m


class AnyHasher(wiring.Component):
    """`whims` say when it has taken a piece, and whether and how long it then compresses."""

    def __init__(self, whims):
        real = Hasher()
        Fragment.get(real, None)  # or Amaranth warns that it is unused
        super().__init__(real.signature)
        self.whims = whims

    def elaborate(self, platform):
        m = Module()
        has_taken, fills, has_compressed, overflows, is_aligned = self.whims
        compresses, works = Signal(), Signal(name="works")
        m.d.sync += [
            self.piece.busy.eq(self.piece.start.any() | self.piece.busy & ~has_taken),
            compresses.eq(self.piece.busy & fills | compresses & ~has_compressed),
            self.overflowed.eq(self.overflowed | compresses & ~has_compressed & overflows),
            self.settled.eq(~works),
        ]
        m.d.comb += [
            works.eq(self.piece.busy | compresses),
            self.aligned.eq(is_aligned.replicate(2)),
        ]
        return ResetInserter(self.scrubbing)(m)


def widths(build):
    return {
        "MAILBOX_BITS": (build.mailbox_words - 1).bit_length(),
        "CODE_BITS": max(build.commands).bit_length(),
    }


def with_skipping(design, domain):
    """Let three counters also take longer strides. Counting every cycle is too deep for PDR."""
    kept = 3 if domain == "sync" else 31  # the erasure is a slow engine's reset too
    strides = {
        "= scrub - 1'h1": f"& ($anyseq(9) | {256 + 3})",
        "= erasing - 1'h1": f"& ($anyseq(7) | {64 + kept})",
        "= read_index + 1'h1": "| $anyseq(3)",
    }
    for step, skip in strides.items():
        assert design.count(step) == 1
        design = design.replace(step, f"{step} {skip}")
    return design


def check_conduct(folder, build, domain, method=REACHABILITY, plants=()):
    engine, top = AnyEngine(build), core.Core(build, domain)
    whims = Signal(5, name="whims")
    ports = [signal for *_, signal in top.signature.flatten(top)]
    ports += [engine.ends, engine.verdict, engine.started, engine.finished, engine.taken]
    ports += [whims] * build.with_hash
    with (
        planted(_RETIMED, *plants),
        mock.patch.object(worker, "Engine", return_value=engine),
        mock.patch.object(unit, "Hasher", side_effect=lambda _: AnyHasher(whims)),
    ):
        design = verilog.convert(top, name="dut", ports=ports, emit_src=False)
    return failures(
        folder,
        with_clocks_as_enables(with_skipping(design, domain) if build.with_hash else design),
        "conduct",
        method,
        prepare=_SIGNERS_DATA if build.with_hash else "",
        FAULT=Outcome.FAULT,
        NO_RANDOMNESS=Outcome.NO_RANDOMNESS,
        WIPE_ENTRY=Command.WIPE,
        WAIT_CYCLES=WAIT_CYCLES[domain] + SIGNERS_WAIT * build.with_hash,
        **widths(build),
        **(_SIGNERS_STEPS if build.with_hash else {}),
        **({"OWN_CLOCK": 1} if domain != "sync" else {}),
    )
