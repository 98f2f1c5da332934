"""Generators of each CPU's assembly. octa_assembly.h makes their text the body of a C function."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..c_text import define
from . import cortex_m3, cortex_m4, cortex_m4_448, rv32_sha512, rv32im
from .listing import WRAP, check_fold

_KERNEL_HEADER = Path(__file__).parents[2] / "src" / "software" / "octa_kernel.h"
_FUNCTIONS = {  # by CPU, and by the prefix of their macros
    ("CORTEX_M4", "asm"): (*cortex_m4.FUNCTIONS, *cortex_m4.FUNCTIONS_OF_PAIRS),
    ("CORTEX_M4", "asm_448"): cortex_m4_448.FUNCTIONS,
    ("CORTEX_M3", "asm"): cortex_m3.FUNCTIONS,
    ("RV32IM", "asm"): (*rv32im.FUNCTIONS, rv32_sha512.sha512_compress),
}


def assembly_macros() -> Iterator[str]:
    """Yield a string macro for each function, under the macro that octa_cpu.h sets for its CPU."""
    (largest,) = re.findall(
        r"#define OCTA_FIELD_MAX_FACTOR (0x[0-9A-F]+)", _KERNEL_HEADER.read_text()
    )
    for factor in (1, WRAP, int(largest, 16)):  # of a sum, a product and a scaled sum
        check_fold(factor)
    for (cpu, prefix), functions in _FUNCTIONS.items():
        yield f"\n#ifdef OCTA_CPU_{cpu}"
        for function in functions:
            text = "".join(f' \\\n    "{line}\\n"' for line in function())
            yield define(f"{prefix}_{function.__name__}", text)
        yield "#endif"
