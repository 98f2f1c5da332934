"""A figure beside its bar."""

from collections.abc import Iterable
from typing import NamedTuple

from . import markdown


class Check(NamedTuple):
    title: str
    figure: float
    relation: str
    limit: int

    @property
    def is_met(self) -> bool:
        excess = self.figure - self.limit
        return {"<": excess < 0, "≤": excess <= 0, "≥": excess >= 0}[self.relation]


def missed(checks: Iterable[Check]) -> list[str]:
    return [
        f"A bar is missed. {check.title}: {check.figure:,}, not {check.relation} {check.limit:,}"
        for check in checks
        if not check.is_met
    ]


def table(checks: Iterable[Check]) -> str:
    def row(check: Check) -> tuple[str, str, str]:
        figure = f"{round(check.figure, 1):,}"
        limit = f"{check.relation} {check.limit:,}" if check.limit else "0"
        return check.title, figure if check.is_met else f"**{figure}, missed**", limit

    return markdown.table(("", "Figure", "Bar"), map(row, checks))
