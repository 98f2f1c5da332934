"""Run the assessments that are named, write the pages, and fail if a bar is missed."""

import argparse
import sys

from benchmark.figures import Figures, save
from benchmark.pages import write_pages
from benchmark.tracked import fingerprint
from octacurve.rtl.curves import CURVE25519, CURVES, Curve
from octacurve.rtl.profiles import as_profile
from octacurve.rtl.regmap import PROTECTED, Command
from octacurve.sim.cache import progress
from octacurve.sim.errors import UserError

from . import bars
from .faults import Campaign, conduct
from .injector import build_injector
from .records import record_name, recorded_curves


def leakage(curve: Curve) -> Figures:
    from . import plot  # noqa: PLC0415 - these two need the `assess` extra
    from .leakage import FALSE_ALARM, Experiment, assess  # noqa: PLC0415

    fast, traces = as_profile("fast", curve.name), bars.effort(curve).traces
    verilog = {fast.label: fingerprint(fast)}
    pairs = [pair for pair in PROTECTED.items() if pair[0] in fast.register_map.commands]
    experiments = [Experiment(command, traces) for pair in pairs for command in pair]
    experiments.append(Experiment(Command.PROTECTED_EXCHANGE, traces, constant_blind=True))
    findings = {}
    for experiment in experiments:
        progress(f"{fast.label}, {experiment.command.name}: {experiment.traces} traces")
        findings[experiment] = assess(fast, experiment)
    if curve == CURVE25519:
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


def campaigns(curve: Curve) -> list[Campaign]:
    fast, flips = as_profile("fast", curve.name), bars.effort(curve).flips
    protected = Campaign(fast, protect=True, flips=flips)
    if curve != CURVE25519:
        return [protected, Campaign(fast, protect=False, flips=flips // 2)]
    return [
        protected,
        Campaign(as_profile("compact"), protect=True, flips=1_600),
        Campaign(fast, protect=False, flips=1_600),
    ]


def faults(curve: Curve) -> Figures:
    profiles = [campaign.profile for campaign in campaigns(curve)]
    verilog = {profile.label: fingerprint(profile) for profile in profiles}
    for profile in profiles:
        build_injector(profile)  # now, so that edits made meanwhile don't reach the later campaigns
    return {"verilog_sha256": verilog, "campaigns": [*map(conduct, campaigns(curve))]}


_ASSESSMENTS = {"leakage": (leakage, bars.missed_leakage), "faults": (faults, bars.missed_faults)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m assess", description=__doc__)
    parser.add_argument("names", nargs="+", choices=_ASSESSMENTS)
    parser.add_argument("--curve", choices=CURVES, help="by default, each curve that has figures")
    arguments = parser.parse_args()
    misses = []
    try:
        for name in arguments.names:
            measure, missed = _ASSESSMENTS[name]
            for curve in [CURVES[arguments.curve]] if arguments.curve else recorded_curves(name):
                figures = measure(curve)
                save(record_name(name, curve), figures)
                misses += [f"{curve.name}: {miss}" for miss in missed(figures, curve)]
    except UserError as error:
        sys.exit(f"assess: {error}")
    write_pages()
    if misses:
        sys.exit("\n".join(misses))
    print("Every bar is met: see docs/assessment.md.")


if __name__ == "__main__":
    main()
