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
from .known_answers import known_answers, known_packets
from .packet_page import packet_section
from .register_page import register_page

_CLOCK_MHZ = 100  # in the constraints, for the user to change

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_SUFFIXES = (".veo", ".vho", ".core", ".sdc", ".xdc", ".lpf", ".md")
_REGISTER_SUFFIXES = ("_tb.v", ".svd", ".dtsi")
_CROSSING_SUFFIXES = ("_crossing.sdc", "_crossing.xdc")


def design_files(design: Design, base_address: int) -> dict[str, str]:
    build, name = design.build, design.name
    values = {
        "design": design,
        "name": name,
        "version": version("octacurve"),
        "regmap": regmap,
        "command_names": NAMES_FOR_25519 if build.curve == CURVE25519 else {},
        "schemes": " and ".join(build.curve.schemes),
        "is_mote": build.curve in MOTE_CURVES,
        "with_hash": build.has_signer,
        "slots": "masked key slots" if build.masked else "key slots",
        "base_address": base_address,
        "crossing_constraints": crossing_constraints,
        "reset_value": reset_value,
        "mhz": _CLOCK_MHZ,
    }

    def render(template: str, **more: object) -> str:
        return _TEMPLATES.get_template(f"{template}.j2").render(values | more)

    files = {f"{name}.v": design.verilog} | {name + s: render(f"NAME{s}") for s in _SUFFIXES}
    cycles = compile_commands(build).cycles
    if build.is_stream:
        longest = 2 * sum(map(cycles, build.entries))
        bench = render("stream_tb.v", packets=known_packets(build), longest_cycles=longest)
        page = packet_section([build], "# Packets")
        return files | {f"{name}_tb.v": bench, f"{name}_packets.md": page}
    answers = known_answers(build)
    longest = 2 * max(cycles(Command(each.command)) for each in answers)
    for suffix in _REGISTER_SUFFIXES + _CROSSING_SUFFIXES * build.core_clock:
        files[name + suffix] = render(
            f"NAME{suffix}", known_answers=answers, longest_cycles=longest
        )
    return files | {f"{name}_registers.md": register_page([build])}
