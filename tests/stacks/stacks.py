"""The crypto stacks, from their packages, and programs that use them on the simulated core."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from octacurve.firmware.generate.library import FIRMWARE, library_sources
from octacurve.sim.core.lending import VARIABLE, lent_core
from octacurve.sim.cpu.cross_compile import library_includes
from octacurve.spec.build import Build
from octacurve.tools.cache import cached
from octacurve.tools.toolchain import run_program
from octacurve.tools.toolsets import STACKS

HERE, ADAPTORS = Path(__file__).parent, FIRMWARE / "adaptors"
WITH_HASH = Build.named("fast", with_hash=True)
AILMENTS = ("dead", "busy", "hung", "faulty")
_PACKAGES = ("libwolfssl-dev", "libsodium-dev", "libsodium23")


def system(name):
    """Debian's libraries need Debian's compiler."""
    program = shutil.which(name)
    assert program, f"{name} is missing: see docs/contributing.md"
    return program


@cache
def debian():
    """The `usr` of the packages, which are unpacked without root."""

    def unpack(folder):
        (folder / "lists" / "partial").mkdir(parents=True)
        apt = [system("apt-get"), f"-oDir::State::lists={folder}/lists", f"-oDir::Cache={folder}"]
        run_program(*apt, "update")
        run_program(*apt, "download", *_PACKAGES, cwd=folder)
        for package in folder.glob("*.deb"):
            run_program(system("dpkg"), "--extract", package, folder)
        shutil.rmtree(folder / "lists")

    key = [*_PACKAGES, Path("/etc/os-release").read_text()]
    return cached("debian-stacks", key, unpack, "Installing wolfSSL and libsodium") / "usr"


def debian_library(name):
    (found,) = debian().glob(f"lib/*/{name}")
    return found


def shared(library):
    return [library, f"-Wl,-rpath,{library.parent}"]


def includes():
    ours = [*library_includes(), ADAPTORS, *filter(Path.is_dir, sorted(ADAPTORS.iterdir()))]
    theirs = [STACKS.prefix / "include", debian() / "include"]
    return [*(f"-I{each}" for each in ours), *(f"-isystem{each}" for each in theirs)]


@cache
def _library():
    def build(folder):
        sources = [*library_sources(software=False), ADAPTORS / "simulator/octacurve_simulator.c"]
        run_program(system("cc"), "-O1", *includes(), "-r", *sources, "-o", folder / "library.o")

    key = [*library_includes(), FIRMWARE / "src", ADAPTORS]
    return cached("stacks-library", key, build, "Compiling the library") / "library.o"


def link(folder, cases, *others):
    """There is no software path in it, so only the core or the stack can have done the work."""
    flags = ["-O1", "-Wall", "-Wextra", "-Werror", "-fsanitize=address,undefined"]
    sources = [HERE / cases, HERE / "rig.c", _library(), *others]
    run_program(system("cc"), *flags, *includes(), *sources, "-lm", "-o", folder / "program")
    return folder / "program"


def beside_core(command, build=WITH_HASH, side_port=(), **options):
    """Return what a command that must succeed printed."""
    with lent_core(build, side_port) as core:
        environment = os.environ | {VARIABLE: str(core), "UBSAN_OPTIONS": "halt_on_error=1"}
        done = subprocess.run(
            command, env=environment, pass_fds=[core], capture_output=True, check=False, **options
        )
    assert done.returncode == 0, (done.stdout + done.stderr).decode()[-6000:]
    return done.stdout.decode()
