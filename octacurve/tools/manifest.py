"""Write generated files into a folder without losing any of the user's.

A manifest, which `sha256sum --check` reads, records what was written. A later run replaces or
removes a file only while it is as the manifest describes it. The manifest's first line holds the
digest of the rest, so that one which the user wrote or edited is just another file of theirs.
"""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from octacurve.errors import UserError

from .cache import progress
from .files import File, clear_abandoned, write_in_steps

SUFFIX = ".sha256"

_LINE = re.compile(r"(?m)^([0-9a-f]{64})  (\w[\w.-]*(?:/\w[\w.,-]*)*)$")  # none leaves the folder
_LARGEST_FILE = 2**26  # in bytes, far above any of ours
_CLASHES_NAMED = 3

Entry = tuple[str, str]  # a digest and a path


@dataclass(frozen=True)
class GeneratedFolder:
    """The files under `path` that the manifest `name` answers for.

    Paths that begin with one of `shared` are ours if any manifest in the folder lists them.
    `released` says, of each file that a release wrote with no such manifest, whether it is
    unedited. With `force`, any file may be replaced.
    """

    path: Path
    name: str
    force: bool = False
    shared: tuple[str, ...] = ()
    released: Mapping[str, bool] = field(default_factory=dict)
    remedy: str = "choose another folder, or add --force"

    def check(self, names: Iterable[str]) -> None:
        """Refuse, before the work, if writing these files would lose one of the user's."""
        self._refuse_clashes(names, self._ours())

    def write(self, files: Mapping[str, str | bytes], *, prune: bool = True) -> None:
        """Write all of `files` or none. With `prune`, remove what else was written before.

        Files that are right already keep their dates. Of the others, a kill never leaves an old
        one beside a new one, nor the first one missing; and the next run finishes the job.
        """
        contents = {
            name: content.encode() if isinstance(content, str) else content
            for name, content in files.items()
        }
        changed = [name for name in contents if read(self.path / name) != contents[name]]
        ours = self._ours()
        self._refuse_clashes(changed, ours)

        known = {*self.released, *(name for _, name in self._listed())} - {self._manifest.name}
        written = {(digest(content), name) for name, content in contents.items()}
        others = {entry for entry in ours if entry[1] not in contents}
        stale = sorted(self.path / name for _, name in others if prune)
        manifest = self._manifest_of(written if prune else written | others)
        if changed or stale or read(manifest.path) != manifest.content:
            steps = [
                [self._manifest_of(ours | written)],  # in case of a kill: either version is ours
                [File(self.path / name, contents[name]) for name in changed],
                [manifest],
            ]
            with _folders_for(self.path / name for name in contents):
                write_in_steps(steps, overwrite=True, remove=stale)

        for folder in {(self.path / name).parent for name in (*known, *contents)}:
            clear_abandoned(folder)
        for name in sorted(known - contents.keys() if prune else ()):
            if (self.path / name).exists():
                progress(f"Nothing uses {self.path / name}; it stays, since you edited it")
            for inner in Path(name).parents[:-1]:
                _remove_if_empty(self.path / inner)

    @property
    def _manifest(self) -> Path:
        return self.path / f"{self.name}{SUFFIX}"

    def _manifest_of(self, entries: Iterable[Entry]) -> File:
        return File(self._manifest, _sealed(self._manifest, entries))

    def _listed(self) -> set[Entry]:
        return {
            entry
            for manifest in self.path.glob(f"*{SUFFIX}")
            for entry in _trusted_entries(manifest)
            if manifest == self._manifest or entry[1].startswith(self.shared)
        }

    def _ours(self) -> set[Entry]:
        """Return the files that are still as they were written."""
        listed = self._listed()
        released = set(filter(self.released.get, self.released)) - {self._manifest.name}
        return {
            (digest(content), name)
            for name in released | {name for _, name in listed}
            if (content := read(self.path / name)) is not None
            if name in released or any((each, name) in listed for each in digests(content))
        }

    def _refuse_clashes(self, names: Iterable[str], ours: Collection[Entry]) -> None:
        free = {name for _, name in ours}
        if _trusted_entries(self._manifest) or self.released.get(self._manifest.name):
            free.add(self._manifest.name)
        clashes = [
            str(self.path / name)
            for name in (self._manifest.name, *names)
            if name not in free and os.path.lexists(self.path / name)
        ]
        if clashes and not self.force:
            named, more = clashes[:_CLASHES_NAMED], clashes[_CLASHES_NAMED:]
            raise UserError(
                f"this would replace {', '.join(named)}{f' and {len(more)} more' if more else ''},"
                f" which you or another core wrote: {self.remedy}"
            )


def manifest_names(folder: Path) -> list[str]:
    return [file.stem for file in folder.glob(f"*{SUFFIX}")]


def read(file: Path) -> bytes | None:
    """Return None for what cannot be a file of ours."""
    with suppress(OSError):
        if file.is_file() and file.stat().st_size <= _LARGEST_FILE:
            return file.read_bytes()
    return None


def as_written(content: bytes) -> bytes:
    """Git on Windows changes line endings, which is no edit."""
    return content.replace(b"\r\n", b"\n")


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def digests(content: bytes) -> set[str]:
    """Return the digests that a file, of text or not, may have had when it was written."""
    return {digest(content), digest(as_written(content))}


def parse(listing: bytes) -> set[Entry]:
    return set(_LINE.findall(as_written(listing).decode(errors="replace")))


def listing(entries: Iterable[Entry]) -> bytes:
    by_path = sorted(entries, key=lambda entry: entry[::-1])
    return "".join(f"{each}  {name}\n" for each, name in by_path).encode()


def _sealed(manifest: Path, entries: Iterable[Entry]) -> bytes:
    """The seal covers the name, since a copy under another would claim the same files."""
    lines = listing(entries)
    seal = digest(os.fsencode(manifest.name) + lines)
    return f"# Octacurve's manifest, version 2, {seal}\n".encode() + lines


def _trusted_entries(manifest: Path) -> set[Entry]:
    text = as_written(read(manifest) or b"")
    entries = parse(text)
    return entries if text == _sealed(manifest, entries) else set()


@contextmanager
def _folders_for(files: Iterable[Path]) -> Iterator[None]:
    """Make the folders that are missing, and take them away again after an error."""
    with ExitStack() as undo:
        for folder in sorted({folder for file in files for folder in file.parents}):
            try:
                if not folder.is_dir():
                    folder.mkdir(exist_ok=True)
                    undo.callback(_remove_if_empty, folder)
            except OSError as error:
                raise UserError(f"cannot make the folder {folder}: {error.strerror}") from error
        yield
        undo.pop_all()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
