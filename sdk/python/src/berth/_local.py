"""Finds and reads the files of this machine that are to be sent."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from berth._files import join
from berth._http import BerthError
from berth._warn import warn


class Local(NamedTuple):
    """A file or a folder."""

    path: Path
    # From the top of the checkpoint folder.
    remote_path: str
    is_folder: bool
    size: int
    # In Unix seconds.
    modified: int
    executable: bool

    def read(self, offset: int, length: int) -> bytes:
        try:
            with self.path.open("rb") as file:
                file.seek(offset)
                content = file.read(length)
                now = os.fstat(file.fileno())
        except OSError as error:
            raise _unreadable(self.path, error) from error
        if now.st_size != self.size or _seconds(now) != self.modified:
            raise BerthError(f"{self.path} changed while it was sent; copy it again", 409)
        return content


def find(top: Path, remote_path: str) -> list[Local]:
    """The path and all that is in it. Links are followed, since a model's cache is full of them."""
    found = list(_walk(top, remote_path, ()))
    # A copy keeps whole seconds of a file's time, so another change in the second of the last would go unseen.
    now = time.time()
    if any(not local.is_folder and local.modified == int(now) for local in found):
        time.sleep(1 - now % 1)
    return found


def _walk(path: Path, remote_path: str, enclosing: tuple[os.stat_result, ...]) -> Iterator[Local]:
    try:
        facts = path.stat()
        is_folder = stat.S_ISDIR(facts.st_mode)
        children = sorted(path.iterdir()) if is_folder else []
        remote_path.encode()
    except OSError as error:
        raise _unreadable(path, error) from error
    except UnicodeEncodeError:
        raise BerthError(f"the name {os.fsencode(path)!r} is not UTF-8; rename it", 422) from None
    if any(os.path.samestat(facts, outer) for outer in enclosing):
        raise BerthError(f"{path} leads back to a folder around it; remove the link that makes the loop", 422)
    if not is_folder and not stat.S_ISREG(facts.st_mode):
        warn([f"left out {path}, which is not a file"])
        return
    size = 0 if is_folder else facts.st_size
    yield Local(path, remote_path, is_folder, size, _seconds(facts), bool(facts.st_mode & 0o100))
    for child in children:
        yield from _walk(child, join(remote_path, child.name), (*enclosing, facts))


def _seconds(facts: os.stat_result) -> int:
    """Within what the master takes."""
    return min(max(facts.st_mtime_ns // 10**9, 0), 2**32 - 1)


def _unreadable(path: Path, error: OSError) -> BerthError:
    return BerthError(f"cannot read {path}: {error.strerror}", 422)
