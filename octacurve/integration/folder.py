"""What `octacurve generate` writes."""

from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.control.crossing import crossing_constraints
from octacurve.spec import regmap
from octacurve.spec.commands import NAMES_FOR_25519, Command
from octacurve.spec.curves import CURVE25519, MOTE_CURVES
from octacurve.spec.reset_values import reset_value

from .design import Design
from .known_answers import known_answers
from .register_page import register_page

_CLOCK_MHZ = 100  # in the constraints, for the user to change

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_SUFFIXES = ("_tb.v", ".veo", ".vho", ".svd", ".dtsi", ".core", ".sdc", ".xdc", ".lpf", ".md")
_CROSSING_SUFFIXES = ("_crossing.sdc", "_crossing.xdc")


def design_files(design: Design, base_address: int) -> dict[str, str]:
    curve, with_hash = design.build.curve, design.build.with_hash
    answers, microcode = known_answers(design.build), compile_commands(design.build)
    values = {
        "design": design,
        "name": design.name,
        "version": version("octacurve"),
        "regmap": regmap,
        "command_names": NAMES_FOR_25519 if curve == CURVE25519 else {},
        "schemes": " and ".join(curve.schemes),
        "is_mote": curve in MOTE_CURVES,
        "with_hash": with_hash,
        "base_address": base_address,
        "crossing_constraints": crossing_constraints,
        "reset_value": reset_value,
        "mhz": _CLOCK_MHZ,
        "known_answers": answers,
        "longest_cycles": 2 * max(microcode.cycles(Command(each.command)) for each in answers),
    }
    return {
        f"{design.name}.v": design.verilog,
        **{
            design.name + suffix: _TEMPLATES.get_template(f"NAME{suffix}.j2").render(values)
            for suffix in _SUFFIXES + _CROSSING_SUFFIXES * design.build.core_clock
        },
        f"{design.name}_registers.md": register_page([design.build]),
    }
