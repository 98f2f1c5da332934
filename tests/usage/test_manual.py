"""The manual's commands run, its code compiles, its links lead somewhere, and it stays short."""

import math
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from octacurve.cli.main import run_command
from octacurve.firmware.generate.library import FIRMWARE
from octacurve.sim.cpu.cross_compile import APPS, CPUS, library_includes
from octacurve.sim.cpu.soc_model import build_demo_soc
from octacurve.spec.build import PLAIN_BUILDS
from octacurve.spec.curves import CURVES
from octacurve.tools.toolchain import run_tool, tool

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = sorted(ROOT.glob("examples/*/README.md"))
BLOCK = re.compile(r"^(<!-- not run: .+ -->\n)?```(\w*)\n((?:.*\n)*?)```$", re.MULTILINE)


def blocks(page, *languages):
    found = BLOCK.findall(page.read_text())
    return [(kind, code) for excuse, kind, code in found if kind in languages and not excuse]


def each_of(pages):
    assert pages
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def pages_with(*languages, among=PAGES):
    return each_of([page for page in among if blocks(page, *languages)])


def words(page):
    """As `wc -w` counts them."""
    return len(page.read_text().split())


@pytest.fixture
def run(tmp_path):
    """Runs a program in a new folder, which has only the examples and the user's tools."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / ".bin").mkdir()
    (tmp_path / ".bin" / "cc").symlink_to(tool("gcc"))
    path = [Path(sys.executable).parent, tool("openssl").parent, tmp_path / ".bin"]
    environment = {name: value for name, value in os.environ.items() if "MAKE" not in name}
    environment["PATH"] = os.pathsep.join([*map(str, path), os.environ["PATH"]])

    def run_in_folder(*command):
        options = {"cwd": tmp_path, "env": environment, "stdin": subprocess.DEVNULL}
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    return run_in_folder


@pytest.mark.usage
@pages_with("sh", "python")
def test_the_commands_of_a_page_run_in_order(page, run):
    for kind, code in blocks(page, "sh", "python"):
        done = run("sh", "-ec", code) if kind == "sh" else run(sys.executable, "-c", code)
        assert done.returncode == 0, code + done.stdout + done.stderr


@pages_with("console")
def test_a_transcript_shows_what_is_printed(page, run):
    for _, transcript in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", transcript, re.MULTILINE):
            printed = run("sh", "-c", command).stdout
            assert re.fullmatch(re.escape(shown).replace("…", ".*"), printed)


@pages_with("c", among=[*PAGES, *EXAMPLES])
def test_the_c_compiles(page, tmp_path):
    soc = build_demo_soc(PLAIN_BUILDS["fast"]).include_dir
    includes = [*library_includes(), APPS, FIRMWARE / "adaptors", soc]
    flags = [*CPUS["vexriscv"].clang.split(), "-std=c99", "-ffreestanding", "-Wall", "-Werror"]
    flags += ["-include", "octacurve.h", *(f"-I{folder}" for folder in includes)]
    for _, code in blocks(page, "c"):
        (tmp_path / "block.c").write_text(code)
        run_tool("clang", *flags, "-fsyntax-only", tmp_path / "block.c")


@each_of([*PAGES, *EXAMPLES, ROOT / "CHANGELOG.md"])
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", target.read_text()))
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_manual_and_the_readme_stay_short():
    written = [page for page in ROOT.glob("docs/*.md") if page.name != "registers.md"]
    assert sum(map(words, written)) <= 15_000
    assert words(ROOT / "README.md") <= 700


@pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)
def test_the_table_of_curves_has_their_parameters(curve):
    page = (ROOT / "docs" / "getting-started.md").read_text()
    row = re.search(rf"(?m)^\| `{curve.name}`.*", page)[0]
    *_, bits, prime, a, base_u = row.strip("| ").split(" | ")
    first, *rest = (2 ** int(t[2:]) if "^" in t else int(t) for t in prime.split(" \u2212 "))
    assert (first - sum(rest), int(a)) == (curve.field.p, curve.montgomery_a)
    assert (int(bits), int(base_u)) == (round(math.log2(curve.order) / 2), curve.base_u)


def test_each_command_has_an_example_and_a_place_in_the_manual(capsys):
    def help_of(*command):
        with pytest.raises(SystemExit):
            run_command([*command, "--help"])
        return capsys.readouterr().out

    commands = re.findall(r"(?m)^    (\w+)", help_of())
    assert {"demo", "generate", "sign", "doctor"} <= set(commands)
    every_flag = set()
    for command in commands:
        options, example = help_of(command).split("example:")
        assert f"octacurve {command}" in example
        assert f"`{command}`" in (ROOT / "docs" / "command-line.md").read_text()
        flags = set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", options)) - {"-h", "--help"}
        assert set(re.findall(r"(?<= )--[\w-]+", example.split("octacurve")[-1])) <= flags
        every_flag |= flags
    prose = BLOCK.sub("", "".join(page.read_text() for page in PAGES if page.stem != "performance"))
    assert set(re.findall(r"`(--[\w-]+)", prose)) <= every_flag | {"--placer"}  # nextpnr's
