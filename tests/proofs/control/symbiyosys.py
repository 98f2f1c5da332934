"""Checks a design against the SystemVerilog in `properties/`."""

import json
import re
from pathlib import Path

from sby_runner import run_sby

PROPERTIES = Path(__file__).with_name("properties")
INDUCTION = "mode prove\ndepth 8\n[engines]\nsmtbmc z3"
REFUTATION = "mode bmc\ndepth 300\naigsmt none\n[engines]\nabc bmc3"  # for deep faults
COVER = "mode cover\ndepth 16\n[engines]\nsmtbmc z3"
REACHABILITY = "mode prove\naigsmt none\n[engines]\nabc pdr"
# Far quicker on a large design, but a refutation always gets the first assertion's label.
JOINT_REACHABILITY = REACHABILITY.replace("pdr", "orpos; scleanup; dc2; scorr; dc2; pdr -l")
_SECONDS = 900  # of the clock on the wall, for a busy machine


def with_clocks_as_enables(design: str) -> str:
    """Step every flip-flop by the proof's own clock, but only while its clock input is high."""
    design = re.sub(r"@\(posedge (\w+), posedge (\w+)\)", r"@($global_clock) if (\1 || \2)", design)
    return re.sub(r"@\(posedge (\w+)\)", r"@($global_clock) if (\1)", design)


def failures(
    folder: Path, design: str, properties: str, method: str, prepare: str = "", **defines: int
) -> set[str]:
    """Return the labels of what was refuted; an empty set means that all is proved.

    `design` is the Verilog of module `dut`, which loses its initial values and then meets the
    Yosys command `prepare`. `properties` names a file, and the top module in it.
    """
    (folder / "dut.v").write_text(design)
    values = {name: each if isinstance(each, str) else int(each) for name, each in defines.items()}
    macros = " ".join(f"-D{name}={value}" for name, value in values.items())
    lines = [  # a table that became a ROM would hold anything in the induction step
        *("[options]", f"timeout {_SECONDS}", method, "[script]"),
        *("read_verilog -formal dut.v", "proc -norom", "setattr -unset init", prepare),
        f"read_verilog -formal -sv {macros} -I{PROPERTIES} {PROPERTIES / properties}.sv",
        *(f"hierarchy -check -top {properties}", "proc", "flatten"),
        "check -assert",  # a probe whose name is wrong has no driver
        f"prep -top {properties}",
        *("[files]", "dut.v"),
    ]
    log = run_sby(folder, lines)
    if "DONE (PASS" in log:
        return set()
    assert "DONE (FAIL" in log, log[-2000:]
    if outputs := re.findall(r"Output (\d+) .*was asserted", log):  # ABC knows only numbers
        paths = json.loads((folder / "proof/model/design_aiger.ywa").read_text())["asserts"]
        return {paths[int(output)][-1].lstrip("\\") for output in outputs}
    labels = set(re.findall(r"failed assertion \S*?(\w+) at", log))
    assert labels, log[-2000:]  # a cover that can't be reached
    return labels
