"""A file that is being downloaded. It has a hidden name until it is whole, the same as `berth cp` gives it."""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
from pathlib import Path
from typing import NamedTuple

from berth._files import SMALL_FILE_BYTES
from berth._http import BerthError


class Original(NamedTuple):
    """The file on the cluster."""

    size: int
    mode: int
    # Changes when the file does.
    version: str = ""


class Draft:
    """Use it in a `with`. A large one stays if the copy breaks off, so that the next can go on with it."""

    def __init__(self, target: Path, original: Original) -> None:
        stem = f".berth-{_short_hash(target.name)}-"
        self._target = target
        self._path = target.with_name(stem + _short_hash(original.version))
        self._is_worth_keeping = original.size > SMALL_FILE_BYTES
        if self._is_worth_keeping:
            for other_version in set(target.parent.glob(f"{stem}*")) - {self._path}:
                other_version.unlink(missing_ok=True)
        if self._path.is_symlink():
            self._path.unlink()
        # As with `cp`, a file that is replaced keeps its mode, and a new one has the original's, less the umask.
        is_replacing = target.is_file() and not target.is_symlink()
        mode = target.stat().st_mode if is_replacing else original.mode
        descriptor = _open_alone(self._path, mode & 0o777 | 0o600)
        self._file = os.fdopen(descriptor, "ab")
        self.length = os.fstat(descriptor).st_size
        if not self._is_worth_keeping or self.length > original.size:
            self._file.truncate(0)
            self.length = 0

    def __enter__(self) -> Draft:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._file.close()
        finally:
            if not self._is_worth_keeping or self.length == 0:
                self._path.unlink(missing_ok=True)

    def write(self, content: bytes) -> None:
        self._file.write(content)
        self.length += len(content)

    def finish(self, modified_ns: int) -> None:
        """It replaces a link at the target without following it."""
        self._file.close()
        self._is_worth_keeping = False
        # Where times cannot be set, the only loss is that the file is fetched again next time.
        with contextlib.suppress(OSError):
            os.utime(self._path, ns=(modified_ns, modified_ns))
        self._path.replace(self._target)

    def discard(self) -> None:
        self._is_worth_keeping = False


def _short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]


def _open_alone(path: Path, mode: int) -> int:
    """Opens it for appending, unless another copy is writing to it."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
    if sys.platform == "win32":
        return os.open(path, flags | os.O_BINARY, mode)
    import fcntl

    descriptor = os.open(path, flags | os.O_NOFOLLOW, mode)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise BerthError("another copy of it is under way", 409) from None
    except OSError:
        # Some network file systems have no locks.
        pass
    return descriptor
