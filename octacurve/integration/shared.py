"""The files that all the cores of one generated folder have in common."""

from importlib.metadata import distributions
from pathlib import Path

from octacurve.firmware.generate.library import driver_files
from octacurve.spec.regmap import KEY_STATUS
from octacurve.tools import released
from octacurve.tools.manifest import GeneratedFolder, manifest_names

from .design import Design

_DRIVER, _LICENCE = "driver/", "LICENSE.octacurve"


def write_generated(folder: Path, design: Design, files: dict[str, str], *, force: bool) -> None:
    """Write the `files` of `design`, and those that it shares."""
    GeneratedFolder(
        folder,
        design.name,
        force=force,
        shared=(_DRIVER, _LICENCE),
        released=released.generated_files(folder, design.name),
    ).write(files | _shared_files(folder, design))


def _shared_files(folder: Path, design: Design) -> dict[str, str]:
    """Return the text of each file that `design` and the others in `folder` have in common."""
    others = (folder / f"{name}.svd" for name in manifest_names(folder) if name != design.name)
    with_hash = design.build.has_signer or any(map(_has_hash_option, others))
    files = driver_files(with_hash=with_hash)
    driver = {_DRIVER + path: text for path, text in files.items()}
    return driver | {_LICENCE: _licence()}


def _has_hash_option(svd: Path) -> bool:
    """That file lists the registers of another core."""
    return svd.is_file() and f"<name>{KEY_STATUS.name}<".encode() in svd.read_bytes().lower()


def _licence() -> str:
    """A checkout has a second set of metadata, without the licence."""
    texts = (package.read_text("licenses/LICENSE") for package in distributions(name="octacurve"))
    return next(filter(None, texts))
