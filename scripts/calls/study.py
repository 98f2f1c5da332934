"""The calls are the serial server's. With the hash option, it keeps its private keys in slots."""

import hashlib
import struct
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from octacurve.sim.cpu.soc_model import SocSimulation, build_demo_soc
from octacurve.sim.cpu.vexriscv import SmallVexRiscvTarget, VexRiscvTarget
from octacurve.sim.cpu.vexriscv_firmware import build_firmware
from octacurve.spec.build import Build
from octacurve.spec.sha512 import BLOCK_BYTES
from octacurve.tools.markdown import table

from ..cores.measure import MASKED, PLAIN, TINY
from ..report.sources import COMPILER, SERVER, VEXRISCV, Source, c_library, files, verilog
from ..report.study import Bar, Figures, Job, Study
from ..report.workload import MESSAGE_BYTES, OPERATIONS, cases, most_cycles

_BUILDS = (*PLAIN, *(build.but(with_hash=True) for build in PLAIN), MASKED)
_ON_SMALL_CPU = {"Software": "software", "`tiny`": "accel"}
_LEAST_GAIN = 10  # of `tiny` over software, on X25519
_FURTHER_BLOCKS = 500  # so many that the scalars' share of the difference is a few cycles
_PERIPHERAL = files("LiteX peripheral", "soc/peripheral.py", "soc/csrs.py", "rtl/bus/native.py")
_PIECES = files("pieces", "scripts/calls/pieces.c")
_MOST = {
    "compact": {"exchange": 264_600, "public": 126_000, "sign": 157_500, "verify": 367_500},
    "fast": {
        "exchange": 69_300,
        "exchange_public": 22_000,
        "public": 49_350,
        "sign": 80_850,
        "verify": 115_500,
    },
    "fast-hash": {"sign": 26_400, "verify": 87_150, "block": 315, "piece": 400, "cold": 400},
}


def _plain(build: Build) -> dict[str, int]:
    cycles = most_cycles(VexRiscvTarget(build, "accel"), cases())
    if build.with_hash:
        short, long = (_verification(build, blocks) for blocks in (0, _FURTHER_BLOCKS))
        cycles["block"] = -(-(long - short) // _FURTHER_BLOCKS)
        cycles["piece"], cycles["cold"] = _in_pieces(build)
    return cycles


def _in_pieces(build: Build) -> list[int]:
    model, source = build_demo_soc(build), Path(__file__).with_name("pieces.c")
    firmware = build_firmware([source], model.include_dir, with_hash=True)
    with closing(SocSimulation(model, firmware, 2_000_000)) as soc:
        answers = list(struct.iter_unpack("<I64s", soc.exchange(b"", 2 * 68)))
    assert {digest for _, digest in answers} == {hashlib.sha512(bytes(32_768 + 256)).digest()}
    return [cycles for cycles, _ in answers]


def _verification(build: Build, further_blocks: int) -> int:
    *_, case = cases(verifications=1, message_bytes=MESSAGE_BYTES + further_blocks * BLOCK_BYTES)
    return most_cycles(VexRiscvTarget(build, "accel"), [case])["verify"]


def _protected(build: Build) -> dict[str, int]:
    return most_cycles(VexRiscvTarget(build, "accel", protect=True), cases(verifications=1))


def _on_small_cpu(path: str) -> dict[str, int]:
    return most_cycles(SmallVexRiscvTarget(TINY, path), cases(verifications=1))


def _small(figures: Figures, key: str) -> list[int | None]:
    return [figures.get(f"small CPU, {path}", {}).get(key) for path in _ON_SMALL_CPU.values()]


def _gain(figures: Figures, key: str) -> int | None:
    software, core = _small(figures, key)
    return round(software / core) if software and core else None


def _jobs(_effort: float) -> dict[str, Job]:
    sources: list[Source] = [c_library, SERVER, _PERIPHERAL, _PIECES, *COMPILER, *VEXRISCV]
    return {
        build.label + mode: Job(partial(measure, build), [verilog(build), *sources])
        for build in _BUILDS
        for mode, measure in (("", _plain), (", protected", _protected))
    } | {
        f"small CPU, {path}": Job(
            partial(_on_small_cpu, path), [verilog(TINY), *sources], is_dear=path == "software"
        )
        for path in _ON_SMALL_CPU.values()
    }


def _bars(figures: Figures) -> Iterator[Bar]:
    for label, limits in _MOST.items():
        for key, limit in limits.items():
            yield Bar(f"{label} call cycles, {key}", figures[label][key], "<=", limit)
    protected, plain = (figures[f"fast-hash{mode}"]["exchange"] for mode in (", protected", ""))
    yield Bar("fast-hash exchange, protected against plain", round(protected / plain, 3), "<=", 3)
    yield Bar("tiny against software, exchange", _gain(figures, "exchange"), ">=", _LEAST_GAIN)


def _tables(figures: Figures) -> dict[str, str]:
    def row(title: str, key: str, mode: str = "") -> tuple[object, ...]:
        return title + mode, *(figures[build.label + mode].get(key) for build in _BUILDS)

    rows = [row(title, key) for key, title in OPERATIONS.items()]
    rows.insert(1, row("X25519 public key", "exchange_public"))
    rows.append(row("Verifying 128 more bytes", "block"))
    rows.append(row("Hashing 128 bytes, in pieces of 256", "piece"))
    rows.append(row("The same, from memory that is not in the cache", "cold"))
    rows += (row(title, key, ", protected") for key, title in OPERATIONS.items())
    small = (
        (title, *_small(figures, key), _gain(figures, key))
        for key, title in (OPERATIONS | {"exchange_public": "X25519 public key"}).items()
    )
    return {
        "calls": table(("Cycles", *(f"`{build.label}`" for build in _BUILDS)), rows),
        "small-cpu": table(("Cycles", *_ON_SMALL_CPU, "Times as fast"), small),
    }


STUDY = Study("calls", _jobs, _bars, _tables, is_published=True)
