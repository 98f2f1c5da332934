"""What is mutated, and which of the project's tests each file's mutants face, in which order."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from . import c_edits, python_edits
from .mutant import Edit, Mutant, mutants_of


@dataclass(frozen=True)
class Subject:
    """A stage is a test file, then perhaps an expression for `-k`, which may ask for `full`."""

    files: str  # patterns of paths
    edits: Callable[[str], Iterable[Edit]]
    sample_size: int
    cpu_seconds: int  # for one test, with its builds
    stages: dict[str, tuple[str, ...]]  # by patterns of paths
    unaffected: tuple[str, ...] = ()  # patterns of the cache's entries

    def population(self, tree: Path) -> list[Mutant]:
        """Every mutant, in the order of sampling."""
        mutants = []
        for file in (each for pattern in self.files.split() for each in tree.glob(pattern)):
            source = file.read_text()
            mutants += mutants_of(str(file.relative_to(tree)), source, self.edits(source))
        return sorted(mutants, key=lambda mutant: mutant.rank)

    def stages_for(self, path: str) -> list[str]:
        stages = dict.fromkeys(
            stage
            for patterns, stages in self.stages.items()
            if any(fnmatch(path, f"*/{pattern}") for pattern in patterns.split())
            for stage in stages
        )
        return list(stages)


_FORMULAS = "commands/* curves.py pointmul/* inversion/*"
_CONTROL = "control/* regmap.py commands.py core.py wishbone.py port.py"
_COMPILER = "microcode/* machine.py"
_BENCHES, _BUSES = "cocotb_tests/test_benches.py", "cocotb_tests/test_buses.py"
_MICROCODE, _CORE = "tests/rtl/test_microcode.py", "tests/sim/test_core_target.py"
_HELPERS = "tests/proofs/arithmetic/test_integer_helpers.py"
_RTL_STAGES = {
    f"{_FORMULAS} {_COMPILER}": (f"{_MICROCODE} compact-0",),
    _FORMULAS: (f"{_MICROCODE} compact and not agree",),
    "integers.py": (f"{_HELPERS} is_right",),
    "montgomery.py": ("tests/rtl/test_address_masks.py",),
    "signature.py": ("tests/rtl/test_signature.py",),
    "build.py": ("tests/rtl/test_digits.py",),
    "regmap.py commands.py": ("tests/integration/test_register_page.py",),
    "sha512/* sha512.py queue.py window.py": ("tests/rtl/signer/test_sha512_engine.py",),
    "signer/* scalars.py signing.py decoder.py worker.py": ("tests/rtl/signer/test_key_slots.py",),
    "apb.py": (f"{_BUSES} apb", "tests/proofs/control/test_handshakes.py ever and apb"),
    "axi4lite.py": (f"{_BUSES} axi4",),
    "ahb_lite.py": (f"{_BUSES} ahb",),
    "avalon.py": (f"{_BUSES} avalon",),
    "narrow*.py": (f"{_CORE} tiny and full",),
    "added_rows.py *_ram.py": ("tests/fpga/test_ram_mappings.py",),
    "asic_memories.py": ("tests/integration/test_asic.py",),
    "native.py": ("tests/soc/test_peripheral.py",),
    "crossing.py synchroniser.py": (f"{_BENCHES} crossing",),
    "wide*.py terms.py": (f"{_CORE} turbo",),
    "divsteps.py": (f"{_BENCHES} divsteps",),
    "*": (f"{_CORE} known and compact",),
    _CONTROL: (f"{_BENCHES} test_core and compact", f"{_BUSES} wishbone"),
    "control/*": (
        "tests/rtl/test_missing_operands.py",
        "tests/proofs/control/test_wipe.py remains_of_a_command",
    ),
    "blinding.py": (f"{_HELPERS} is_right and full and not 448 and not mote",),
    "*.py": (f"{_CORE} known and fast",),
    "engine/* " + _COMPILER: (f"{_CORE} known and turbo",),
    _FORMULAS + " selector.py": (f"{_CORE} compact and verif",),
    _COMPILER: (f"{_MICROCODE} not agree and not answer",),
    "integers.py commands/edwards.py": ("tests/rtl/test_verification_range.py",),
    "commands/edwards.py": ("tests/rtl/test_collapsed_point.py",),
}

_C = "tests/firmware/test_c_"
_DRIVER = "accelerator.c *core* *job.* *device.*"
_SCHEMES = "*eddsa* *exchange.* ed25519* x25519.c octa_key.h discard.c"
_OTHER_CURVES = tuple(
    f"{_C}{name}.py" for name in ("answers", "arguments", "curve_protection", "wrong_curve")
)
_C_STAGES = {
    "kernel_assembly.c octa_assembly.h octa_cpu.h": (f"{_C}cpus.py known",),
    _DRIVER: (f"{_C}driver.py not disturbance",),
    "protect.c *random*": (f"{_C}protection.py", f"{_C}randomised.py not boundaries"),
    "*slot*": (f"{_C}slots.py",),
    "*core_hash* core_hold.c core_registers.c": (
        f"{_C}core_hash.py",
        f"{_C}slots.py",
        f"{_C}cpus.py hash_option",
    ),
    "keccak.c *shake256.*": (f"{_C}shake256.py",),
    "*scalar_448.*": (f"{_C}arithmetic.py ed448 and host",),
    "curve448/*software* *kernel_448.h *powers_448.h": (
        f"{_C}arithmetic.py 448",
        f"{_C}software_448.py",
    ),
    "mote/*software*": (f"{_C}mote_field.py", f"{_C}mote_software.py"),
    "curve448/* mote/*": _OTHER_CURVES,
    "*": (f"{_C}answers.py known or ready or own or pieces or overlap", f"{_C}arguments.py"),
    "*scalar.* *words.* bytes.c *field* *kernel*": (f"{_C}arithmetic.py host",),
    "*sha512*": (f"{_C}answers.py sha512", f"{_C}cpus.py sha512"),
    "base_multiply.c verify.c *point.*": (f"{_C}recoding.py",),
    "*scalar.*": (f"{_C}arithmetic.py scalar and rv32im",),
    f"*secret.* {_DRIVER}": (f"{_C}alignment.py", f"{_C}transport.py", f"{_C}error_flags.py"),
    f"{_SCHEMES} job.c": (f"{_C}started_jobs.py", f"{_C}retries.py", f"{_C}changing_inputs.py"),
    "*verify.c": (f"{_C}answers.py boundaries and verify",),
    "octa_words.h": (f"{_C}cpus.py known",),
    "*secret.* words.c bytes.c eddsa_sign.c": (f"{_C}stack.py",),
    "*.[ch]": (
        f"{_C}protection.py",
        f"{_C}randomised.py not boundaries",
        f"{_C}fallback.py",
        f"{_C}driver.py not disturbance",
    ),
    f"{_SCHEMES} {_DRIVER} protect.c sha512.c": (f"{_C}core_hash.py", f"{_C}slots.py"),
    f"{_SCHEMES} {_DRIVER} protect.c random* *words.* software/*": _OTHER_CURVES,
    "software/*": (f"{_C}software_448.py",),
    "shake256.c software_448.c mote/software.c": (
        f"{_C}stack.py other_curves and full and cortex-m4-clang-Os",
    ),
}

SUBJECTS = {
    "rtl": Subject("rtl/**/*.py octacurve/spec/*.py", python_edits.edits, 70, 90, _RTL_STAGES),
    "c": Subject(
        "firmware/src/**/*.[ch]", c_edits.edits, 120, 12, _C_STAGES, ("core-*", "generated-*")
    ),
}
