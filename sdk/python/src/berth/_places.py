"""Where what is fetched goes on this machine. Nothing may lead out of the destination."""

from __future__ import annotations

import os
from pathlib import Path

from berth._http import BerthError


def place(root: Path, path: str) -> Path:
    """Where an entry goes. It makes the folders on the way there, none of which may be a link."""
    parts = path.split("/")
    # The second test is for Windows, which also has backslashes and drives.
    if any(part in ("", ".", "..") or os.path.basename(part) != part for part in parts):
        raise BerthError(f"`{path}` would lead out of {root}", 422)
    folder = root
    for part in parts[:-1]:
        folder = folder / part
        make_folder(folder)
    return folder / parts[-1]


def make_folder(path: Path) -> None:
    if path.is_symlink():
        raise BerthError(f"{path} is a link, and nothing is written through one; remove it, or copy elsewhere", 409)
    path.mkdir(exist_ok=True)


def make_link(path: Path, target: Path) -> None:
    """Both lie in the destination. The link is relative, so that the copy can be moved."""
    path.unlink(missing_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))


def is_up_to_date(path: Path, size: int, modified_ns: int) -> bool:
    """A copy gets its original's time. Some file systems keep no more than microseconds of it."""
    if path.is_symlink() or not path.is_file():
        return False
    copy = path.stat()
    return copy.st_size == size and copy.st_mtime_ns // 1000 == modified_ns // 1000
