"""Write generated files into a folder without losing any of the user's.

A manifest, in the format of `sha256sum`, records what was written. A later run replaces or removes
a file only while it is as its manifest describes it, or, for a shared file, as any manifest does.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from octacurve.sim.errors import UserError

_SUFFIX = ".sha256"
_LINE = re.compile(r"(?m)^([0-9a-f]{64})  (\w[\w.]*(?:/\w[\w.]*)*)$")  # no path leaves the folder


def write_files(
    folder: Path, name: str, files: Mapping[str, str], shared: Collection[str], *, force: bool
) -> None:
    """`name` is the manifest's. Without `force`, a clash stops it before it writes anything."""
    manifest = folder / f"{name}{_SUFFIX}"
    contents = {path: text.encode() for path, text in files.items()}
    written = {(_digest(content), path) for path, content in contents.items()}
    earlier = _entries(folder.glob(manifest.name))
    ours = written | earlier
    ours |= {entry for entry in _entries(folder.glob(f"*{_SUFFIX}")) if entry[1] in shared}

    def is_ours(path: str) -> bool:
        return (_digest((folder / path).read_bytes()), path) in ours

    clashes = [path for path in contents if (folder / path).exists() and not is_ours(path)]
    if clashes and not force:
        more = f" and {len(clashes) - 1} more" if clashes[1:] else ""
        raise UserError(
            f"this would replace {folder / clashes[0]}{more}, which you or another core wrote:"
            " choose another folder, or add --force"
        )

    for _, path in earlier:
        if path not in contents and (folder / path).is_file() and is_ours(path):
            (folder / path).unlink()
    for path, content in contents.items():
        _replace(folder / path, content)
    lines = (f"{_digest(content)}  {path}\n" for path, content in sorted(contents.items()))
    _replace(manifest, "".join(lines).encode())


def manifest_names(folder: Path) -> list[str]:
    return [file.stem for file in folder.glob(f"*{_SUFFIX}")]


def _entries(manifests: Iterable[Path]) -> set[tuple[str, str]]:
    return {
        entry for file in manifests for entry in _LINE.findall(file.read_text(errors="replace"))
    }


def _digest(content: bytes) -> str:
    """Git on Windows changes line endings, which is no edit."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _replace(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_name(f".{file.name}.partial")
    unfinished.write_bytes(content)
    unfinished.replace(file)
