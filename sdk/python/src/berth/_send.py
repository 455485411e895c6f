"""Sends files to a checkpoint folder: small ones in archives, and large ones in pieces."""

from __future__ import annotations

import dataclasses
import io
import os
import tarfile
from pathlib import Path

from berth._files import SMALL_FILE_BYTES, AnyPath, Remote, Tally, clean, in_batches, join, nanoseconds, search
from berth._http import ONCE, PATIENTLY, BerthError, Connection, persist
from berth._local import Local, find
from berth._values import Json

PIECE_BYTES = 32 << 20
# How many pieces may leave a file no longer than it was.
MOST_SETBACKS = 12


def send(connection: Connection, task: int, source: AnyPath, dest: AnyPath) -> Json:
    path = Path(source).expanduser()
    remote_path = clean(dest)
    if not remote_path or os.fspath(dest).endswith("/"):
        remote_path = join(remote_path, _name_of(source))
    there = _entries_under(connection, task, remote_path)
    # A folder that is sent to a name takes that name every time, so that a second run can go on with the first.
    if clean(dest) == remote_path and there.get(remote_path, {}).get("kind") == "folder" and not path.is_dir():
        remote_path = join(remote_path, path.name)
    return dataclasses.asdict(_send_all(connection, task, find(path, remote_path), there))


def put_data(connection: Connection, path: Path, fields: Json) -> Json:
    # The files are looked at first, so that an unreadable folder leaves nothing behind.
    found = find(path, "" if path.is_dir() else path.name)
    name = os.path.basename(os.path.abspath(path))
    data = connection.call_with("POST", "data", {"name": name, **fields}, pauses=ONCE)
    try:
        _send_all(connection, data["id"], found, {})
    except BerthError as error:
        source = f"{path}/." if path.is_dir() else str(path)
        detail = f"data {data['id']} is not whole; go on with `send({data['id']}, {source!r})`: {error}"
        raise BerthError(detail, error.status, error.field) from error
    return data


def _name_of(source: AnyPath) -> str:
    """Empty for a path such as `folder/.`, which stands for what is in the folder."""
    name = os.path.basename(os.path.expanduser(source).rstrip("/"))
    return "" if name in (".", "..") else name


def _entries_under(connection: Connection, task: int, path: str) -> dict[str, Json]:
    """By their paths from the folder's top. What cannot be listed is simply sent."""
    try:
        entries = search(connection, f"tasks/{task}", path or None, recursive=True)
    except BerthError as error:
        if error.status in (404, 409, 413, 422):
            return {}
        raise
    return {entry["path"]: entry for entry in entries}


def _is_there(local: Local, entry: Json | None) -> bool:
    if entry is None:
        # The top of the checkpoint folder is not listed.
        return not local.remote_path
    if local.is_folder:
        return bool(entry["kind"] == "folder")
    seconds = nanoseconds(entry["modified_at"]) // 10**9
    return bool(entry["kind"] == "file" and entry["size"] == local.size and seconds == local.modified)


def _send_all(connection: Connection, task: int, found: list[Local], there: dict[str, Json]) -> Tally:
    tally = Tally()
    # A task may be watching for a single file, and only one that is sent by itself appears all at once.
    is_alone = len(found) == 1
    small = []
    single = []
    for local in found:
        # Two small files, such as two settings, often have the same size and second.
        is_always_sent = is_alone and not local.is_folder and local.size <= SMALL_FILE_BYTES
        if not is_always_sent and _is_there(local, there.get(local.remote_path)):
            tally.unchanged += 0 if local.is_folder else 1
            continue
        if local.is_folder or (local.size <= SMALL_FILE_BYTES and not is_alone):
            small.append(local)
        else:
            single.append(local)
        if not local.is_folder:
            tally.add_file(local.size)
    for batch in in_batches(small, lambda local: local.size):
        _send_as_archive(connection, task, batch)
    for local in single:
        _send_in_pieces(connection, task, local)
    return tally


def _pack(batch: list[Local]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT, encoding="utf-8") as archive:
        for local in batch:
            member = tarfile.TarInfo(local.remote_path)
            member.type = tarfile.DIRTYPE if local.is_folder else tarfile.REGTYPE
            # A task may run as any user, and the checkpoint folder's own mode says who gets in.
            member.mode = 0o777 if local.is_folder or local.executable else 0o666
            member.size = local.size
            member.mtime = local.modified
            archive.addfile(member, None if local.is_folder else io.BytesIO(local.read(0, local.size)))
    return packed.getvalue()


def _send_as_archive(connection: Connection, task: int, batch: list[Local]) -> None:
    def post(archive: bytes) -> None:
        connection.call(
            "POST", f"tasks/{task}/files", None, archive, {"Content-Type": "application/x-tar"}, pauses=ONCE
        )

    def post_or_learn_why_not(archive: bytes) -> None:
        try:
            post(archive)
        except BerthError as error:
            # A master that refuses hangs up before a large body is sent, and only a small one gets to hear why.
            if error.status is None:
                post(_pack([min(batch, key=lambda local: local.size)]))
            raise

    whole = _pack(batch)
    persist(lambda: post_or_learn_why_not(whole), PATIENTLY)


def _send_in_pieces(connection: Connection, task: int, local: Local) -> None:
    """It goes on from whatever an earlier try has left."""
    remote = Remote(task, local.remote_path)

    def put(offset: int, piece: bytes) -> int:
        query = {"offset": offset, "size": local.size, "modified": local.modified, "executable": local.executable}
        headers = {"Content-Type": "application/octet-stream"}
        return int(connection.call("PUT", remote.route, query, piece, headers, pauses=PATIENTLY)["received"])

    received = put(0, b"")
    setbacks = 0
    while received < local.size:
        offset = received
        received = put(offset, local.read(offset, min(PIECE_BYTES, local.size - offset)))
        if received <= offset:
            setbacks += 1
        if setbacks == MOST_SETBACKS:
            raise BerthError(f"{remote} does not grow; is somebody else sending it?", 409)
