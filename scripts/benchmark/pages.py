"""Keeps the marked sections of the documentation equal to the committed figures.

To publish more, save another JSON file with `figures.save`, add its tables to `sections`, and put
their markers in a page.
"""

from pathlib import Path

from assess import tables as assessment_tables
from mutate import tables as mutation_tables

from . import core_tables, hash_option, levels_tables, protection, software_tables
from .figures import ROOT, load
from .markdown import fill
from .results import Results


def pages() -> list[Path]:
    return [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]


def sections() -> dict[str, str]:
    core = Results.committed()
    return {
        **core_tables.sections(core),
        **software_tables.sections(load("software"), core),
        **protection.sections(load("protection"), core),
        **levels_tables.sections(load("levels"), core),
        **hash_option.sections(load("hash"), core),
        **assessment_tables.sections(load("leakage"), load("faults")),
        **mutation_tables.sections(),
    }


def write_pages() -> None:
    generated = sections()
    for page in pages():
        page.write_text(fill(page.read_text(), generated))
