"""The tables of docs/assessment.md."""

from collections.abc import Iterable, Mapping

from benchmark.figures import Figures
from benchmark.markdown import table
from benchmark.tracked import fingerprint
from octacurve.rtl.profiles import PROFILES
from octacurve.rtl.regmap import PROTECTED, Command

from .outcomes import NEXT_CALL_FAILED, OUTPUT_LEFT, Effect, total

STALE = "**The Verilog has changed since this was measured.**"
_NAMES = {
    Command.EXCHANGE: "X25519",
    Command.BASE_MULTIPLY: "Base multiplication",
    Command.POINT_MULTIPLY: "Point multiplication",
}
_TITLES = {plain: f"{name}, unprotected" for plain, name in _NAMES.items()} | {
    PROTECTED[plain]: f"{name}, protected" for plain, name in _NAMES.items()
}


def title(command: Command) -> str:
    return _TITLES[command]


def sections(leakage: Figures, faults: Figures) -> dict[str, str]:
    return {
        "leakage": _dated(leakage, _leakage(leakage)),
        "faults": _dated(faults, _campaigns(faults["campaigns"])),
        "faults-by-call": _by_call(faults["campaigns"]),
        "faults-by-stratum": _by_stratum(faults["campaigns"]),
    }


def _dated(figures: Figures, text: str) -> str:
    measured = figures["verilog_sha256"]
    is_current = all(fingerprint(PROFILES[name]) == digest for name, digest in measured.items())
    return text if is_current else f"{STALE}\n\n{text}"


def _leakage(figures: Figures) -> str:
    def peak(channel: Figures) -> str:
        over = channel["cycles_over"]
        return f"**{channel['peak']}** ({over:,})" if over else f"{channel['peak']}"

    rows: list[list[object]] = []
    for experiment in figures["experiments"]:
        name = title(Command[experiment["command"]])
        name += ", constant blind" * experiment["constant_blind"]
        rows.append([f"**{name}**", experiment["traces"], "", "", "", ""])
        for stretch in experiment["stretches"]:
            sizes = stretch["cycles"], f"{stretch['threshold']:.2f}"
            peaks = peak(stretch["all"]), peak(stretch["addresses"])
            rows.append([stretch["name"], "", *sizes, *peaks])
    return table(["Stretch", "Traces", "Cycles", "Threshold", "All activity", "Addresses"], rows)


def _effects(tallies: Iterable[Mapping[str, int]]) -> list[int]:
    """The flips, and then how many had each effect."""
    summed = total(tallies)
    counts = [summed[effect.value] for effect in Effect]
    return [sum(counts), *counts]


_EFFECTS = ("Flips", *(effect.value for effect in Effect))


def _campaigns(campaigns: list[Figures]) -> str:
    names = [*_EFFECTS, OUTPUT_LEFT, NEXT_CALL_FAILED]
    heading, columns = ["Outcome"], []
    for campaign in campaigns:
        tallies = campaign["calls"].values()
        heading.append(f"`{campaign['profile']}`, {'un' * (not campaign['protected'])}protected")
        columns.append([*_effects(tallies), *(total(tallies)[name] for name in names[-2:])])
    return table(heading, zip(names, *columns, strict=True))


def _by_call(campaigns: list[Figures]) -> str:
    def row(name: str) -> list[object]:
        on, off = (
            _effects(each["calls"][name] for each in campaigns if each["protected"] is protect)
            for protect in (True, False)
        )
        wrong = off[_EFFECTS.index(Effect.WRONG_RESULT.value)]
        return [name, *on, f"{wrong:,} of {off[0]:,}"]

    heading = ["Call, protected", *_EFFECTS, "Wrong if unprotected"]
    return table(heading, map(row, campaigns[0]["calls"]))


def _by_stratum(campaigns: list[Figures]) -> str:
    rows = (
        [f"{name}, `{campaign['profile']}`", campaign["bits"][name], *_effects([tally])]
        for campaign in campaigns
        if campaign["protected"]
        for name, tally in campaign["strata"].items()
    )
    return table(["Stratum, protected", "Bits", *_EFFECTS], rows)
