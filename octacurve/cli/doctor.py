"""`octacurve doctor`: what is present, what is missing, and how to get it. It installs nothing."""

import argparse
import os
import re
import shutil
import sys
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from typing import NamedTuple

from octacurve.tools.cache import cache_root, user_cache
from octacurve.tools.toolsets import LLVM, VERILATOR, YOSYS, Toolset, can_run_pinned_tools

from .arguments import Parser


class _Finding(NamedTuple):
    state: str  # "ok", "later" if it installs itself, or "missing"
    subject: str
    detail: str


def add_command(parser: Parser) -> None:
    summary = "say what is present, what is missing and how to get it"
    parser.add_command("doctor", _doctor, summary, "octacurve doctor")


def _doctor(_: argparse.Namespace) -> int:
    needs = {
        "generate, and the LiteX peripheral": [_packages(None), *_yosys_cache()],
        "The key commands, and batch on the core": [_packages("keys"), _tools(VERILATOR), _cache()],
        "demo, run, and batch on a CPU, also": [_packages("sim"), _tools(LLVM)],
        "build for an ECP5 board, also": [_packages("ecp5"), _tools(YOSYS)],
        "build for an iCE40 board, also": [_packages("ice40"), _tools(YOSYS)],
        "build for a Gowin board, also": [_packages("gowin"), _tools(YOSYS)],
        "build --load, also": [_program("openFPGALoader", "your system's package of that name")],
    }
    print(f"Octacurve {version('octacurve')}")
    for use, findings in needs.items():
        print(f"\n{use}:")
        for state, subject, detail in findings:
            print(f"  {state:<9}{subject}: {detail}")
    return 0


def _packages(extra: str | None) -> _Finding:
    present, missing = [], []
    for name in _requirements(extra):
        try:
            present.append(f"{name} {version(name)}")
        except PackageNotFoundError:
            missing.append(name)
    if not missing:
        return _Finding("ok", "Python packages", ", ".join(present))
    return _Finding("missing", ", ".join(missing), how_to_install(extra))


def how_to_install(extra: str | None) -> str:
    suffix = f"[{extra}]" if extra else ""
    return f"pip install 'SOURCE{suffix}', where SOURCE is Octacurve's wheel or checkout"


def extra_with(module: str) -> str:
    """Return the smallest extra with a package whose name holds the module's, or else `sim`."""
    top, _, _ = module.partition(".")
    for extra in ("keys", "ecp5", "ice40", "gowin"):
        if any(top in name.replace("-", "_") for name in _requirements(extra)):
            return extra
    return "sim"


def _requirements(extra: str | None) -> Iterator[str]:
    for requirement in requires("octacurve") or ():
        name, *_ = re.split(r"[^\w.-]", requirement)
        wanted_by = re.search(r"""extra == ["'](.+)["']""", requirement)
        if name != "octacurve" and (wanted_by and wanted_by[1]) == extra:
            yield name


def _tools(toolset: Toolset) -> _Finding:
    reason = toolset.unfit_on_path
    if reason is None:
        return _Finding("ok", toolset.title, f"{shutil.which(toolset.programs[0])}, from PATH")
    if toolset.is_installed:
        return _Finding("ok", toolset.title, f"the pinned build, in the cache ({reason})")
    if can_run_pinned_tools():
        detail = f"installs itself on first need, a download of {toolset.megabytes} MB ({reason})"
        return _Finding("later", toolset.title, detail)
    detail = f"{reason}; install {toolset.programs[0]} {toolset.oldest} or later"
    return _Finding("missing", toolset.title, detail)


def _cache() -> _Finding:
    root = cache_root()
    if any(character.isspace() for character in str(root)):
        fault = "has a space in it"
    elif not _is_writable(root):
        fault = "cannot be written"
    else:
        free = shutil.disk_usage(_nearest(root)).free
        return _Finding("ok", "Cache", f"{root}, {free // 10**9} GB free")
    return _Finding("missing", "Cache", f"{root} {fault}: set OCTACURVE_CACHE to another folder")


def _yosys_cache() -> Iterator[_Finding]:
    """Amaranth's Yosys runs in Wasmtime, which will not start without its own cache."""
    if sys.platform == "linux" and not _is_writable(folder := user_cache() / "wasmtime"):
        detail = f"{folder} cannot be written: set XDG_CACHE_HOME to another folder"
        yield _Finding("missing", "Cache of Amaranth's Yosys", detail)


def _is_writable(folder: Path) -> bool:
    return _nearest(folder).is_dir() and os.access(_nearest(folder), os.W_OK)


def _nearest(folder: Path) -> Path:
    return next(each for each in (folder, *folder.parents) if os.access(each, os.F_OK))


def _program(name: str, source: str) -> _Finding:
    if found := shutil.which(name):
        return _Finding("ok", name, found)
    return _Finding("missing", name, f"install {source}")
