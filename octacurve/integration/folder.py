"""What `octacurve generate` writes."""

from importlib.metadata import distributions, version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from octacurve import firmware
from octacurve.rtl import regmap
from octacurve.rtl.curves import MOTE_CURVES

from .design import Design
from .known_answers import known_answers
from .manifest import manifest_names
from .register_page import register_page

_CLOCK_MHZ = 100  # in the constraints, for the user to change

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_SUFFIXES = ("_tb.v", ".veo", ".vho", ".svd", ".core", ".sdc", ".xdc", ".lpf", ".md")


def shared_files(folder: Path, design: Design) -> dict[str, str]:
    """Return the text of each file that `design` and the others in `folder` have in common."""
    others = (folder / f"{name}.v" for name in manifest_names(folder) if name != design.name)
    with_hash = design.profile.with_hash or any(map(_has_hash_option, others))
    files = firmware.driver_files(with_hash=with_hash)
    driver = {f"driver/{path}": text for path, text in files.items()}
    return driver | {"LICENSE.octacurve": _licence()}


def _has_hash_option(verilog: Path) -> bool:
    return verilog.is_file() and b"input key_valid;" in verilog.read_bytes()


def design_files(design: Design, base_address: int) -> dict[str, str]:
    curve, with_hash = design.profile.curve, design.profile.with_hash
    values = {
        "design": design,
        "name": design.name,
        "version": version("octacurve"),
        "regmap": regmap,
        "register_map": design.profile.register_map,
        "schemes": " and ".join(curve.schemes),
        "is_mote": curve in MOTE_CURVES,
        "with_hash": with_hash,
        "base_address": base_address,
        "mhz": _CLOCK_MHZ,
        "known_answers": known_answers(design.profile.register_map),
    }
    return {
        f"{design.name}.v": design.verilog,
        **{
            design.name + suffix: _TEMPLATES.get_template(f"NAME{suffix}.j2").render(values)
            for suffix in _SUFFIXES
        },
        f"{design.name}_registers.md": register_page([design.profile.register_map]),
    }


def _licence() -> str:
    """A checkout has a second set of metadata, without the licence."""
    texts = (package.read_text("licenses/LICENSE") for package in distributions(name="octacurve"))
    return next(filter(None, texts))
