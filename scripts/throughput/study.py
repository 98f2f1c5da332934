"""The engines are `fast`, with every command of the port and no hash option."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from octacurve.fpga.area import ECP5, SERIES_7
from octacurve.fpga.ecp5 import ROUTER
from octacurve.spec.build import STREAM_BUS, Build
from octacurve.spec.packets import Job as PortJob
from octacurve.tools.markdown import table

from ..cores.measure import area, route
from ..report.sources import files, pinned, verilog
from ..report.study import Bar, Figures, Job, Study
from .measure import BATCH, cycles, port_cycles

_ENGINES = (1, 2, 4, 8)  # the last is the most that we have routed
_ON_7_SERIES = 4  # one whole cluster
_CHIPS = {"XC7A100T": 63_400, "XC7Z020": 53_200, "XC7A200T": 134_600, "XC7K325T": 203_800}  # LUTs
_FILL = 0.7
_PORT_JOBS = {
    "X25519": (PortJob.EXCHANGE, "exchange"),
    "Verification": (PortJob.VERIFY, "verify"),
    "Verification of a short message, with `--hash`": (PortJob.VERIFY_MESSAGE, "verify"),
}


def _build(engines: int, **options: object) -> Build:
    return Build(bus=STREAM_BUS, engines=engines).but(**options)


def _seeds(engines: int) -> tuple[int, ...]:
    return (1, 2, 3) if engines == 2 else (1,)


def _jobs(_effort: float) -> dict[str, Job]:
    # Many engines take long to generate, so two of them and the code that repeats them stand in.
    design = [verilog(_build(2, family="ecp5")), files("stream port", "rtl/stream/*.py")]
    synthesised = [*design, pinned("yosys")]
    jobs = {}
    for engines in _ENGINES:
        jobs[f"{engines} cycles"] = Job(partial(cycles, _build(engines)), design)
        jobs[f"{engines} ECP5"] = Job(partial(area, _build(engines), ECP5), synthesised)
        for seed in _seeds(engines):
            routing = partial(route, _build(engines, family="ecp5"), seed)
            sources = [*synthesised, pinned(ROUTER.package)]
            jobs[f"{engines} seed {seed}"] = Job(routing, sources, is_dear=True)
    jobs["7-series"] = Job(partial(area, _build(_ON_7_SERIES), SERIES_7), synthesised)
    for job, _ in _PORT_JOBS.values():
        build = _build(2, with_hash=True) if job.hashes else _build(_ENGINES[-1])
        sources = [verilog(build)] if job.hashes else design
        jobs[f"port, {job.name}"] = Job(partial(port_cycles, build, job), sources)
    return jobs


def _mhz(figures: Figures, engines: int) -> float | None:
    routes = [figures.get(f"{engines} seed {seed}") for seed in _seeds(engines)]
    return median(each["fmax_mhz"] for each in routes if each) if all(routes) else None


def _rate(figures: Figures, engines: int, operation: str) -> int | None:
    mhz = _mhz(figures, engines)
    return round(mhz * 1e6 / figures[f"{engines} cycles"][operation]) if mhz else None


def _lut_seconds(figures: Figures, engines: int) -> float | None:
    rate = _rate(figures, engines, "exchange")
    return round(figures[f"{engines} ECP5"]["luts"] / rate, 3) if rate else None


def _gain(figures: Figures, engines: int) -> float:
    return float(round(figures["1 cycles"]["batch"] / figures[f"{engines} cycles"]["batch"], 2))


def _bars(figures: Figures) -> Iterator[Bar]:
    yield Bar("eight engines against one", _gain(figures, 8), ">=", 7.8)
    yield Bar("two engines, LUT4·s", _lut_seconds(figures, 2), "<=", 1.35)
    rates = [_rate(figures, engines, "exchange") or 0 for engines in _ENGINES]
    yield Bar("X25519 a second on an 85F", max(rates) or None, ">=", 32_000)
    yield Bar("DSPs", max(figures[f"{engines} ECP5"]["dsps"] for engines in _ENGINES), "<=", 0)


def _tables(figures: Figures) -> dict[str, str]:
    def row(n: int) -> tuple[object, ...]:
        cost, mhz, product = figures[f"{n} ECP5"], _mhz(figures, n), _lut_seconds(figures, n)
        rates = (_rate(figures, n, operation) for operation in ("exchange", "verify"))
        gain, product_text = f"{_gain(figures, n):.2f}", product and f"{product:.2f}"
        return (
            n,
            cost["luts"],
            cost["block_rams"],
            mhz and round(mhz, 1),
            *rates,
            product_text,
            gain,
        )

    heading = ("Engines", "LUT4s", "RAMs", "MHz", "X25519/s", "Verifications/s", "LUT4·s")
    limits = (
        (title, port := figures[f"port, {job.name}"], figures["1 cycles"][operation] // port)
        for title, (job, operation) in _PORT_JOBS.items()
    )
    return {
        "engines": table((*heading, f"Gain on {BATCH} exchanges"), map(row, _ENGINES)),
        "engines-7-series": _on_7_series(figures),
        "port": table(("Job", "The port's cycles", "Engines that it can feed"), limits),
    }


def _on_7_series(figures: Figures) -> str:
    luts, each = figures["7-series"]["luts"], _rate(figures, _ENGINES[-1], "exchange")

    def row(chip: str, room: int) -> tuple[object, ...]:
        clusters = int(_FILL * room / luts)
        engines = clusters * _ON_7_SERIES
        rate = each and round(each * engines // _ENGINES[-1], -3)
        return chip, engines, f"{clusters} \N{MULTIPLICATION SIGN} {luts:,}", rate

    heading = ("Chip", "Engines", "LUTs", "Estimated X25519/s")
    return table(heading, (row(*each) for each in _CHIPS.items()))


STUDY = Study("throughput", _jobs, _bars, _tables, is_published=True)
