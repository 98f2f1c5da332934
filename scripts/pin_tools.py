"""Solve the conda-forge tools anew, and write their pins to octacurve/tools/pins/."""

import asyncio

import rattler

from octacurve.tools.toolsets import (
    CHANNEL,
    CHECKERS,
    LLVM,
    PLATFORM,
    STACKS,
    VERILATOR,
    YOSYS,
    Toolset,
)

SPECS = {
    VERILATOR: ["verilator ==5.052"],
    LLVM: ["clang ==22.1.0", "lld ==22.1.0", "llvm-tools ==22.1.0"],
    YOSYS: ["yosys ==0.69"],
    CHECKERS: ["iverilog ==13_0", "dtc ==1.7.2", "openssh ==10.5p1", "openssl"],
    STACKS: ["mbedtls ==3.6.3.1", "libsodium ==1.0.22"],
}
# Yosys wants Graphviz only for its `show` command, and Graphviz brings all of GTK.
UNWANTED = {"graphviz"}
OLDEST_GLIBC = "2.28"


def needed(records: list[rattler.RepoDataRecord], specs: list[str]) -> list[rattler.RepoDataRecord]:
    """Return the records that the specs reach without passing through an unwanted package."""
    unreached = {record.name.normalized: record for record in records}
    reached, pending = [], list(specs)
    while pending:
        name = pending.pop().split()[0]
        if name not in UNWANTED and (record := unreached.pop(name, None)):
            reached.append(record)
            pending += record.depends
    return reached


async def pin(toolset: Toolset, specs: list[str]) -> None:
    system = {"__unix": "0", "__linux": "4.18", "__glibc": OLDEST_GLIBC}
    records = await rattler.solve(
        [CHANNEL],
        specs,
        platforms=[rattler.Subdir(PLATFORM), rattler.Subdir("noarch")],
        # What the tools compile must run on the oldest system too.
        constraints=[f"sysroot_{PLATFORM} <={OLDEST_GLIBC}"],
        virtual_packages=[
            rattler.GenericVirtualPackage(
                rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
            )
            for name, version in system.items()
        ],
    )
    lines = sorted(
        f"{record.subdir}/{record.file_name} {record.size} {(record.sha256 or b'').hex()}\n"
        for record in needed(records, specs)
    )
    toolset.pins.write_text("# Written by scripts/pin_tools.py.\n" + "".join(lines))


if __name__ == "__main__":
    for toolset, specs in SPECS.items():
        asyncio.run(pin(toolset, specs))
