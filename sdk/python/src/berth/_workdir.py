"""Packs a folder as `berth run` does."""

from __future__ import annotations

import gzip
import io
import tarfile
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from berth._http import BerthError

# 2000-01-01. With a fixed time, the same files give the same bytes, and are stored once.
MTIME = 946_684_800
# The rules of one file, with its folder.
Rules = list[tuple[Path, GitIgnoreSpec]]


def _rules(folders: list[Path], name: str) -> Rules:
    files = [folder / name for folder in folders if (folder / name).is_file()]
    lines = [(file.parent, file.read_text("utf-8-sig", "replace").splitlines()) for file in files]
    return [(folder, GitIgnoreSpec.from_lines(patterns)) for folder, patterns in lines]


def _is_ignored(path: Path, rules: Rules) -> bool:
    """The last file that has a say decides."""
    ending = "/" if path.is_dir() and not path.is_symlink() else ""
    verdicts = (spec.check_file(path.relative_to(base).as_posix() + ending).include for base, spec in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _walk(folder: Path, gits: Rules, berths: Rules) -> Iterator[Path]:
    gits, berths = gits + _rules([folder], ".gitignore"), berths + _rules([folder], ".berthignore")
    for path in sorted(folder.iterdir()):
        is_plain = path.is_symlink() or path.is_file() or path.is_dir()
        if is_plain and path.name != ".git" and not _is_ignored(path, gits + berths):
            yield path
            if path.is_dir() and not path.is_symlink():
                yield from _walk(path, gits, berths)


def _folders_above(folder: Path) -> list[Path]:
    """Those within the same repository, the outermost first."""
    line = [folder, *folder.parents]
    top = next((index for index, parent in enumerate(line) if (parent / ".git").exists()), 0)
    return line[1 : top + 1][::-1]


def _anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname, entry.mtime = 0, 0, "", "", MTIME
    entry.mode = 0o755 if entry.mode & 0o100 else 0o644
    return entry


def pack(folder: Path, limit: int) -> bytes:
    if not folder.is_dir():
        raise BerthError(f"workdir: {folder} is not a folder", 422, "workdir")
    folder = folder.resolve()
    above = _folders_above(folder)
    paths = list(_walk(folder, _rules(above, ".gitignore"), _rules(above, ".berthignore")))
    sizes = sorted(((path.lstat().st_size, path) for path in paths if not path.is_dir()), reverse=True)
    if sum(size for size, _ in sizes) > limit:
        largest = ", ".join(f"{path.relative_to(folder)} ({size:,} bytes)" for size, path in sizes[:5])
        detail = f"workdir: is above the limit of {limit:,} bytes. The largest files: {largest}. Use .berthignore"
        raise BerthError(detail, 413, "workdir")
    archive = io.BytesIO()
    with gzip.GzipFile(fileobj=archive, mode="wb", mtime=0) as zipped, tarfile.open(fileobj=zipped, mode="w") as tar:
        for path in [folder, *paths]:
            tar.add(path, path.relative_to(folder).as_posix(), recursive=False, filter=_anonymous)
    return archive.getvalue()
