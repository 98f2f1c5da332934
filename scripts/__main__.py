"""Run studies, print their tables, and fail if a bar is missed.

A published study measures what is stale, and writes docs/figures/ and the manual's tables.
Any other measures everything, and writes under build/.
"""

import argparse
import os
import sys
from importlib import import_module

from octacurve.errors import UserError
from octacurve.tools.toolsets import ONLY_PINNED

from .report.study import Study

_STUDIES = (
    "cores",
    "throughput",
    "calls",
    "software",
    "curves",
    "leakage",
    "faults",
    "mutants",
    "fuzz",
)


def _arguments() -> argparse.Namespace:
    summaries = (f"  {name:10} {import_module(f'scripts.{name}').__doc__}" for name in _STUDIES)
    parser = argparse.ArgumentParser(
        "python -m scripts",
        description=__doc__,
        epilog="\n".join(["studies:", *summaries]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("studies", nargs="+", choices=_STUDIES, metavar="STUDY")
    parser.add_argument("--anew", action="store_true", help="also measure what is not stale")
    parser.add_argument(
        "--effort",
        type=float,
        default=1,
        help="scales traces, flips, mutants and seconds; 0 is the least that works;"
        " under 1, nothing is routed, and stale clock rates are left off the pages",
    )
    parser.add_argument(
        "--only", default="*", metavar="PATTERN", help="these jobs of a study that is not published"
    )
    parser.add_argument("--jobs", type=int, default=2, help="how many run at once (default: 2)")
    return parser.parse_args()


def main() -> None:
    arguments = _arguments()
    os.environ[ONLY_PINNED] = "1"  # the figures name the pinned versions
    misses = []
    for name in arguments.studies:
        study: Study = import_module(f"scripts.{name}.study").STUDY
        records = study.measure(
            arguments.effort, anew=arguments.anew, only=arguments.only, workers=arguments.jobs
        )
        figures = study.write(records)
        print(*study.tables(figures).values(), f"The figures are in {study.file}.", sep="\n\n")
        misses += [f"Missed: {bar}" for bar in study.bars(figures) if bar.is_missed]
    if misses:
        sys.exit("\n".join(misses))
    print("No bar is missed.")


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(f"scripts: {error}")
