"""|t| of all activity, cycle by cycle, with the threshold in red."""

from typing import Any

from ..report.study import Figures

_TRACE, _THRESHOLD = "#0b6bcb", "#dc2626"


def draw(figures: Figures, plot: Any) -> None:
    plot.set_size_inches(11, 1.6 * len(figures))
    rows = plot.subplots(len(figures), squeeze=False).flat
    for axes, (name, found) in zip(rows, figures.items(), strict=True):
        axes.set_yscale("symlog", linthresh=10)
        axes.set(ylabel="|t|", ylim=(0, 1000))
        axes.plot(found["t"], color=_TRACE, linewidth=0.5)
        axes.axhline(found["threshold"], color=_THRESHOLD, linewidth=0.8)
        axes.set_title(name, size=8)
