"""The C library: where its files are, how to build it, and its generated headers."""

from collections.abc import Mapping
from pathlib import Path

from octacurve.tools import released
from octacurve.tools.manifest import GeneratedFolder

from .headers import generated_headers
from .tables import TABLES

FIRMWARE = Path(__file__).resolve().parents[1]
INCLUDE_DIRS = (FIRMWARE / "include",)
_DRIVER = (
    *(f"{part}/**/*.[ch]" for part in ("include", "src", "adaptors")),
    *("adaptors/psa/*.json", "octacurve.mk", "CMakeLists.txt", "dts/**/*.*"),
    *("rust/Cargo.toml", "rust/build.rs", "rust/layout.c", "rust/src/*.rs", "rust/examples/*.rs"),
)


def library_sources(*, software: bool = True) -> list[Path]:
    """Return the files to compile for any CPU, with or without the software path.

    Without it they serve only 25519. They need `INCLUDE_DIRS` and the folder given to
    `write_headers` on the include path.
    """
    pattern = "**/*.c" if software else "*.c"
    return sorted((FIRMWARE / "src").glob(pattern))


def library_flags(
    tables: str = "large", *, portable: bool = False, with_hash: bool = True
) -> list[str]:
    """Return the compiler's flags for one of `TABLES`.

    The compiler's own target picks the CPU's assembly, unless `portable` asks for C alone.
    Unless `with_hash`, the driver leaves out its code for that option of the core.
    """
    if tables not in TABLES:
        raise ValueError(f"There are no tables {tables!r}: choose {' or '.join(TABLES)}.")
    macros = {
        "SMALL_TABLES": tables == "small",
        "PORTABLE": portable,
        "HASH_OPTION=0": not with_hash,
    }
    return [f"-DOCTA_{name}" for name, wanted in macros.items() if wanted]


def driver_files(*, with_hash: bool = True) -> dict[str, str]:
    """Return the text of each file of a copy of the library that builds without Python."""
    sources = (file for pattern in _DRIVER for file in FIRMWARE.glob(pattern))
    files = {
        file.relative_to(FIRMWARE).as_posix(): file.read_text(encoding="utf-8")
        for file in sorted(sources)
    }
    headers = generated_headers(with_hash=with_hash)
    return files | {f"include/{name}": text for name, text in headers.items()}


def write_driver(folder: Path, *, with_hash: bool, others: Mapping[str, str]) -> None:
    """Write `driver_files` and `others` into a LiteX build, unless the user edited one there."""
    GeneratedFolder(
        folder,
        "octacurve-driver",
        released=released.litex_files(folder),
        remedy="move that out of the way",
    ).write({**driver_files(with_hash=with_hash), **others})
