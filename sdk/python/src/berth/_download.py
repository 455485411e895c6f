"""Fetches one file from a checkpoint folder, in constant memory and through lost connections."""

from __future__ import annotations

import time
from http.client import HTTPResponse
from pathlib import Path

from berth._draft import Draft, Original
from berth._files import SMALL_FILE_BYTES, Remote, is_listing
from berth._http import BLOCK_BYTES, BROKEN, PATIENTLY, BerthError, Connection
from berth._warn import warn

# How often a file that changes on the way is begun.
STARTS = 3


def download(connection: Connection, remote: Remote, target: Path, modified_ns: int) -> int:
    """Returns the size. It goes on from what an earlier copy of the same version has left."""
    for start in range(1, STARTS + 1):
        with remote.open(connection, "GET") as response:
            if is_listing(response.headers):
                raise BerthError(f"{remote} is a folder now; copy it again", 409)
            original = _original_of(response)
            with Draft(target, original) as draft:
                if draft.length == 0:
                    _pour(response, draft, original.size)
                response.close()
                is_whole = _fetch_rest(connection, remote, original, draft)
                has_changed = is_whole and _has_changed(connection, remote, original)
                # A log that grows all the time would otherwise never be copied.
                if is_whole and (not has_changed or start == STARTS):
                    draft.finish(modified_ns)
                    if has_changed:
                        warn([f"{remote} changed while it was read; unless it only grew, the copy is of no use"])
                    return original.size
                draft.discard()
    raise BerthError(f"{remote} keeps changing; copy it once it is written", 409)


def _original_of(response: HTTPResponse) -> Original:
    headers = response.headers
    return Original(int(headers["Content-Length"]), int(headers.get("Berth-Mode", "666"), 8), headers.get("ETag", ""))


def _pour(response: HTTPResponse, draft: Draft, size: int) -> None:
    """Writes until the draft has this size, or the connection breaks."""
    while draft.length < size:
        try:
            block = response.read1(min(BLOCK_BYTES, size - draft.length))
        except BROKEN:
            return
        if not block:
            return
        draft.write(block)


def _fetch_rest(connection: Connection, remote: Remote, original: Original, draft: Draft) -> bool:
    """False if the file no longer has the draft's version."""
    fruitless_tries = 0
    while draft.length < original.size:
        offset = draft.length
        try:
            rest = remote.open(connection, "GET", {"Range": f"bytes={offset}-"})
        except BerthError as error:
            if error.status == 416:
                return False
            raise
        with rest:
            if rest.status != 206 or rest.headers.get("ETag", "") != original.version:
                return False
            _pour(rest, draft, original.size)
        if draft.length > offset:
            fruitless_tries = 0
            continue
        if fruitless_tries == len(PATIENTLY):
            raise BerthError(f"{remote} broke off at byte {offset:,}; a copy of the same file goes on from there")
        time.sleep(PATIENTLY[fruitless_tries])
        fruitless_tries += 1
    return True


def _has_changed(connection: Connection, remote: Remote, original: Original) -> bool:
    """A trainer may write a checkpoint over the one that is being read. A small one is read in an instant."""
    if original.size <= SMALL_FILE_BYTES:
        return False
    try:
        with remote.open(connection, "HEAD") as response:
            return response.headers.get("ETag", "") != original.version
    except BerthError:
        # One that has been removed since was whole when it was read.
        return False
