"""The outside programs that we run: each set comes whole from PATH, or else from conda-forge."""

import asyncio
import os
import platform
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from octacurve.errors import UserError

from .cache import KeyPart, cache_root, cached, is_cached

PLATFORM = "linux-64"
CHANNEL = "conda-forge"
ONLY_PINNED = "OCTACURVE_PINNED_TOOLS"  # set it to 1 to ignore the programs on PATH


@dataclass(frozen=True)
class Toolset:
    """`programs` on PATH will do if the first is of version `oldest` or later, and has `targets`.

    Without `oldest`, only the pinned build will. `scripts/pin_tools.py` writes the pins.
    """

    name: str
    title: str
    programs: tuple[str, ...]
    oldest: str | None = None
    targets: tuple[str, ...] = ()

    @property
    def pins(self) -> Path:
        """Lines of `subdir/file size sha256`."""
        return Path(__file__).with_name("pins") / f"{self.name}.txt"

    @property
    def megabytes(self) -> int:
        return sum(int(size) for _, size, _ in self._packages()) // 10**6

    @property
    def identity(self) -> KeyPart:
        """Part of the key of whatever these tools build."""
        return self.pins if self.unfit_on_path else _output(self.programs[0], "--version")

    @property
    def is_installed(self) -> bool:
        return is_cached(f"{self.name}-tools", [self.pins])

    @cached_property
    def unfit_on_path(self) -> str | None:
        """Why the programs on PATH are not used, or None if they are."""
        if self.oldest is None or os.environ.get(ONLY_PINNED, "0") not in ("", "0"):
            return f"{ONLY_PINNED} is set"
        if missing := [name for name in self.programs if not shutil.which(name)]:
            return f"PATH has no {', '.join(missing)}"
        leader = self.programs[0]
        found = re.search(r"\d+\.\d+", _output(leader, "--version"))
        if not found or _numbers(found[0]) < _numbers(self.oldest):
            return f"the {leader} on PATH is not version {self.oldest} or later"
        if self.targets and not set(self.targets) <= set(_output(leader, "-print-targets").split()):
            return f"the {leader} on PATH cannot compile for both {' and '.join(self.targets)}"
        return None

    @cached_property
    def prefix(self) -> Path:
        """The pinned build, installed into the cache on first need."""
        if not can_run_pinned_tools():
            raise UserError(
                f"{self.unfit_on_path}, and the pinned {self.title} runs only on x86-64 Linux"
            )
        return cached(
            f"{self.name}-tools",
            [self.pins],
            self._install,
            f"Installing {self.title} into {cache_root()} (a download of {self.megabytes} MB)",
        )

    def _packages(self) -> list[list[str]]:
        return [line.split() for line in self.pins.read_text().splitlines() if line[0] != "#"]

    def _install(self, prefix: Path) -> None:
        import rattler.exceptions  # noqa: PLC0415 - an optional extra, and slow to import

        channel = rattler.Channel(CHANNEL).base_url
        records = []
        for path, size, sha256 in self._packages():
            subdir, file = path.split("/")
            stem = file.removesuffix(".conda").removesuffix(".tar.bz2")
            name, version, build = stem.rsplit("-", 2)
            package = rattler.PackageRecord(
                name,
                version,
                rattler.BuildString(build),
                build_number=0,
                subdir=subdir,
                sha256=bytes.fromhex(sha256),
                size=int(size),
            )
            records.append(rattler.RepoDataRecord(package, file, channel + path, channel))
        packages = cache_root() / "packages"
        try:
            asyncio.run(rattler.install(records, prefix, packages, show_progress=False))
        except rattler.exceptions.InstallerError as error:
            cause = str(error).splitlines()[0]
            raise UserError(
                f"cannot install {self.title} ({cause}): check the network and the free disk space"
            ) from error


VERILATOR = Toolset("verilator", "Verilator with GCC", ("verilator", "g++", "make"), "5.020")
LLVM = Toolset("llvm", "LLVM", ("clang", "ld.lld", "llvm-objcopy"), "17.0", ("riscv32", "thumb"))
YOSYS = Toolset("yosys", "Yosys", ("yosys",), "0.69")
# Independent programs that the tests compare with.
CHECKERS = Toolset(
    "checkers",
    "Icarus Verilog, dtc, OpenSSL and OpenSSH",
    ("iverilog", "vvp", "dtc", "fdtget", "fdtoverlay", "openssl", "ssh-keygen"),
)
STACKS = Toolset("stacks", "Mbed TLS and libsodium", ())


def can_run_pinned_tools() -> bool:
    return (sys.platform, platform.machine()) == ("linux", "x86_64")


def _output(program: str, flag: str) -> str:
    try:
        return subprocess.run([program, flag], capture_output=True, text=True, check=False).stdout
    except OSError:  # a script whose interpreter has gone, say
        return ""


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
