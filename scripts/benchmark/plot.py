"""The plot of area against time."""

from pathlib import Path
from typing import Any, NamedTuple

from .figures import ROOT
from .results import Results
from .rivals import RIVALS

FILE = ROOT / "docs" / "figures" / "area-time.svg"
_OURS, _THEIRS = "#0b6bcb", "#6b7280"


class Mark(NamedTuple):
    label: str
    microseconds: int
    luts: int


def description(results: Results) -> str:
    """The plot in words. The file carries it, so a test can tell that the plot is current."""
    marks = [*_ours(results), *_theirs()]
    return "; ".join(f"{label}: {time} us, {luts} LUT4s" for label, time, luts in marks)


def draw(results: Results, file: Path = FILE) -> None:
    from matplotlib import figure  # noqa: PLC0415 - needs the `bench` extra

    plot = figure.Figure(figsize=(7.5, 4.6), layout="constrained")
    axes = plot.add_subplot(xscale="log", yscale="log")
    for marks, shape, colour, legend in (
        (_ours(results), "o-", _OURS, "Octacurve: X25519, Ed25519 and a bus"),
        (_theirs(), "s", _THEIRS, "Other open cores: X25519 alone"),
    ):
        _, times, areas = zip(*marks, strict=True)
        axes.plot(times, areas, shape, color=colour, label=legend)
        for label, time, luts in marks:
            axes.annotate(label, (time, luts), (7, 4), textcoords="offset points", color=colour)

    axes.set(xlabel="Time for X25519, µs", ylabel="LUT4s", title="ECP5, speed grade 6")
    axes.margins(0.12)
    axes.set_xlim(right=axes.get_xlim()[1] * 1.6)  # room for the labels
    style(axes, axes.xaxis, axes.yaxis)
    axes.legend(loc="upper left", frameon=False)
    save(plot, file, description(results))


def style(axes: Any, *logarithmic: Any) -> None:
    from matplotlib import ticker  # noqa: PLC0415

    for axis in logarithmic:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 3, 5)))
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_formatter(ticker.NullFormatter())
    axes.grid(color="#e5e7eb")
    axes.spines[["top", "right"]].set_visible(False)


def save(plot: Any, file: Path, words: str) -> None:
    """The same figures give the same file."""
    from matplotlib import rc_context  # noqa: PLC0415

    with rc_context({"svg.hashsalt": "octacurve", "svg.fonttype": "none"}):
        plot.savefig(file, metadata={"Date": None, "Description": words})


def _ours(results: Results) -> list[Mark]:
    return [
        Mark(
            point.name or f"{point.digits} digits", round(point.microseconds()), point.area["luts"]
        )
        for point in results.sweep()
    ]


def _theirs() -> list[Mark]:
    return [Mark(rival.name, round(rival.microseconds), rival.luts) for rival in RIVALS]
