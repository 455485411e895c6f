"""The fake master's checkpoint folders, which are real folders named after their tasks."""

import fnmatch
import io
import json
import os
import tarfile
import time
from typing import NamedTuple

SMALL_FILE_BYTES = 256 << 10


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    body: bytes
    headers: dict


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: dict

    @classmethod
    def json(cls, value, status=200):
        return cls(status, json.dumps(value).encode(), {"Content-Type": "application/json"})

    def cut_at(self, length):
        """As if the connection broke."""
        return Reply(self.status, self.body[:length], {**self.headers, "Content-Length": len(self.body)})


def refusal(status, detail):
    return Reply.json({"detail": detail}, status)


def write(folder, files, modified_ns=1_700_000_000_123_456_789):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        os.utime(path, ns=(modified_ns, modified_ns))


def contents(folder):
    """Every file that is not a link, hidden ones too."""
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def timestamp(facts):
    seconds, nanoseconds = divmod(facts.st_mtime_ns, 10**9)
    fraction = f".{nanoseconds:09}".rstrip("0").rstrip(".")
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + fraction + "Z"


def entries(folder, *, recursive):
    for path in sorted(folder.rglob("*") if recursive else folder.iterdir()):
        kind = "link" if path.is_symlink() else "folder" if path.is_dir() else "file"
        yield {
            "path": path.relative_to(folder).as_posix(),
            "kind": kind,
            "size": path.lstat().st_size,
            "modified_at": timestamp(path.lstat()),
            "executable": bool(path.lstat().st_mode & 0o100),
            "target": os.readlink(path) if kind == "link" else None,
        }


def matches(path, pattern, *, recursive):
    parts, wanted = path.split("/"), pattern.split("/")
    is_deep_enough = len(parts) >= len(wanted) if recursive else len(parts) == len(wanted)
    return is_deep_enough and all(map(fnmatch.fnmatchcase, parts, wanted))


class Folders:
    def __init__(self, volume):
        self.volume = volume
        # What has come of the files that are being sent, by their path, size and time.
        self.parts = {}

    def of(self, task):
        folder = self.volume / str(task)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def reply_to(self, request, verb, path, prefixes):
        """`prefixes` has each task that is meant, with the start of its paths."""
        recursive = request.query.get("recursive") == "True"
        if verb == "archive":
            return self.archive(json.loads(request.body)["paths"], prefixes)
        if "match" in request.query:
            return self.search(request.query["match"], prefixes, recursive=recursive)
        [root] = map(self.of, prefixes)
        if request.method == "PUT":
            return self.put(root / path, request)
        if request.method == "POST":
            with tarfile.open(fileobj=io.BytesIO(request.body)) as archive:
                archive.extractall(root, filter="fully_trusted")
            return Reply(204, b"", {})
        if not (root / path).resolve().is_relative_to(root.resolve()):
            return refusal(403, f"`{path}` leads outside")
        if (root / path).is_dir():
            return Reply.json({"items": list(entries(root / path, recursive=recursive))})
        return self.get(root / path, request)

    def search(self, pattern, prefixes, *, recursive):
        found = [
            {**entry, "path": prefix + entry["path"]}
            for task, prefix in prefixes.items()
            for entry in entries(self.of(task), recursive=True)
            if matches(entry["path"], pattern, recursive=recursive)
        ]
        return Reply.json({"items": found})

    def archive(self, names, prefixes):
        if len(names) > 1000:
            return refusal(422, "give at most 1000 at once")
        folder = self.volume if any(prefixes.values()) else self.of(*prefixes)
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT, dereference=True) as archive:
            for name in names:
                if (folder / name).is_file() and (folder / name).stat().st_size <= SMALL_FILE_BYTES:
                    archive.add(folder / name, name)
        return Reply(200, packed.getvalue(), {"Content-Type": "application/x-tar"})

    def get(self, file, request):
        if not file.exists():
            return refusal(404, f"`{file.name}` does not exist")
        facts = file.stat()
        headers = {
            "Content-Type": "application/octet-stream",
            "ETag": f'"{facts.st_size}-{facts.st_mtime_ns}"',
            "Berth-Mode": f"{facts.st_mode & 0o777:03o}",
            "Berth-Modified": timestamp(facts),
        }
        if "Range" not in request.headers:
            return Reply(200, file.read_bytes(), headers)
        offset = int(request.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        return Reply(206, file.read_bytes()[offset:], headers) if offset < facts.st_size else refusal(416, "too far")

    def put(self, file, request):
        offset, size, modified = (int(request.query[name]) for name in ("offset", "size", "modified"))
        part = self.parts.setdefault((file, size, modified), bytearray())
        if offset <= len(part):
            part[offset : offset + len(request.body)] = request.body
        if len(part) == size:
            write(file.parent, {file.name: part}, modified * 10**9)
            file.chmod(0o777 if request.query["executable"] == "True" else 0o666)
        return Reply.json({"received": len(part)})
