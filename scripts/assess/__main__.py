"""Run the assessments that are named, write the pages, and fail if a bar is missed."""

import sys

from benchmark.figures import Figures, save
from benchmark.pages import write_pages
from benchmark.tracked import fingerprint
from octacurve.rtl.profiles import PROFILES
from octacurve.rtl.regmap import PROTECTED, Command
from octacurve.sim.cache import progress
from octacurve.sim.errors import UserError

from . import bars
from .faults import Campaign, conduct
from .injector import build_injector

FAST, COMPACT = PROFILES["fast"], PROFILES["compact"]
CAMPAIGNS = (
    Campaign(FAST, protect=True, flips=bars.FLIPS),
    Campaign(COMPACT, protect=True, flips=1_600),
    Campaign(FAST, protect=False, flips=1_600),
)


def leakage() -> Figures:
    from . import plot  # noqa: PLC0415 - these two need the `assess` extra
    from .leakage import FALSE_ALARM, Experiment, assess  # noqa: PLC0415

    verilog = {FAST.name: fingerprint(FAST)}
    experiments = [
        Experiment(command, bars.TRACES) for pair in PROTECTED.items() for command in pair
    ]
    experiments.append(Experiment(Command.PROTECTED_EXCHANGE, bars.TRACES, constant_blind=True))
    findings = {}
    for experiment in experiments:
        progress(f"{experiment.command.name}: {experiment.traces} traces")
        findings[experiment] = assess(FAST, experiment)
    plot.draw(findings)
    return {
        "verilog_sha256": verilog,
        "false_alarm": FALSE_ALARM,
        "experiments": [
            {
                "command": experiment.command.name,
                "traces": experiment.traces,
                "constant_blind": experiment.constant_blind,
                "stretches": [finding.figures() for finding in found],
            }
            for experiment, found in findings.items()
        ],
    }


def faults() -> Figures:
    verilog = {name: fingerprint(profile) for name, profile in PROFILES.items()}
    for profile in PROFILES.values():
        build_injector(profile)  # now, so that edits made meanwhile don't reach the later campaigns
    return {"verilog_sha256": verilog, "campaigns": [*map(conduct, CAMPAIGNS)]}


_ASSESSMENTS = {"leakage": (leakage, bars.missed_leakage), "faults": (faults, bars.missed_faults)}


def main(names: list[str]) -> None:
    if not names or not set(names) <= set(_ASSESSMENTS):
        sys.exit(f"usage: python -m assess {' '.join(f'[{name}]' for name in _ASSESSMENTS)}")
    misses = []
    try:
        for name in names:
            measure, missed = _ASSESSMENTS[name]
            figures = measure()
            save(name, figures)
            misses += missed(figures)
    except UserError as error:
        sys.exit(f"assess: {error}")
    write_pages()
    if misses:
        sys.exit("\n".join(misses))
    print("Every bar is met: see docs/assessment.md.")


if __name__ == "__main__":
    main(sys.argv[1:])
