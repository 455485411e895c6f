"""Finds the master, and talks to it."""

from __future__ import annotations

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from berth._values import Json, plain

T = TypeVar("T")

SILENCE_LIMIT = 60
# What a connection that was refused, cut or left silent raises.
BROKEN = (OSError, http.client.HTTPException)
# The seconds between one try and the next.
BRIEFLY = (0.2, 1.0, 2.0)
# For files, which may have to wait for a pod to start.
PATIENTLY = (0.2, 0.5, 1.0, 2.0, 2.0, 4.0, 4.0, 4.0, 4.0, 4.0, 4.0)
# For a call that must not happen twice.
ONCE = ()
LARGEST_PAGE = 1000
BLOCK_BYTES = 256 << 10


class BerthError(Exception):
    """A refusal by the master, with its HTTP `status`; or, with no status, a failure to reach it."""

    def __init__(self, detail: str, status: int | None = None, field: str | None = None) -> None:
        super().__init__(detail)
        self.status = status
        self.field = field

    @property
    def is_passing(self) -> bool:
        return self.status in (None, 408, 429, 502, 503, 504)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the token to another host."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def _home() -> Path:
    shared = "Library/Application Support" if sys.platform == "darwin" else ".local/share"
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / shared)
    return Path(os.environ.get("BERTH_HOME") or data / "berth")


def _is_locked(path: Path) -> bool:
    """A running `berth dev` holds a lock on its file."""
    import fcntl

    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError:
            return True
    return False


def discover(url: str | None, token: str | None) -> tuple[str, str]:
    """Looks where the command line does. A saved token goes only to the master that it was saved for."""
    url = (url or os.environ.get("BERTH_URL", "")).rstrip("/")
    token = token or os.environ.get("BERTH_TOKEN")
    if url and token:
        return url, token.strip()
    dev, login = _home() / "dev" / "instance.json", _home() / "login.json"
    for path in (dev, login):
        if path.exists() and (path == login or _is_locked(path)):
            known = json.loads(path.read_text())
            if url in ("", known["url"]):
                return known["url"], token or known["token"]
    raise BerthError("no master and token are known; pass them, set BERTH_URL and BERTH_TOKEN, or run `berth login`")


def path_of(collection: str, name: str) -> str:
    return f"{collection}/{urllib.parse.quote(name, safe='')}"


def _in_blocks(body: bytes) -> Iterator[bytes]:
    """A socket's time limit holds for each write as a whole, so a large body goes in many."""
    for start in range(0, len(body), BLOCK_BYTES):
        yield body[start : start + BLOCK_BYTES]


def persist(action: Callable[[], T], pauses: Sequence[float]) -> T:
    """Tries again after each of the pauses, while the failure is one that may pass."""
    for pause in pauses:
        try:
            return action()
        except BerthError as error:
            if not error.is_passing:
                raise
        time.sleep(pause)
    return action()


class Connection:
    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self._token = token
        is_local = urllib.parse.urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if is_local else None), _NoRedirects)

    def open(
        self,
        method: str,
        path: str,
        query: Mapping[str, object] | None = None,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> http.client.HTTPResponse:
        given = {name: plain(value) for name, value in (query or {}).items() if value is not None}
        address = f"{self.url}/api/v1/{path}?{urllib.parse.urlencode(given, doseq=True)}"
        all_headers = {"Authorization": f"Bearer {self._token}", **(headers or {})}
        if body is not None:
            all_headers["Content-Length"] = str(len(body))
        try:
            request = urllib.request.Request(address, _in_blocks(body) if body else body, all_headers, method=method)
            response: http.client.HTTPResponse = self._opener.open(request, timeout=SILENCE_LIMIT)
        except urllib.error.HTTPError as error:
            with error:
                is_problem = "json" in error.headers.get("Content-Type", "") and method != "HEAD"
                problem = json.load(error) if is_problem else {}
            raise BerthError(problem.get("detail", f"{self.url}: {error}"), error.code, problem.get("field")) from None
        except BROKEN as error:
            raise BerthError(f"cannot reach the master at {self.url}: {error}") from error
        return response

    def call(
        self,
        method: str,
        path: str,
        query: Mapping[str, object] | None = None,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        *,
        pauses: Sequence[float] = BRIEFLY,
    ) -> Any:
        """The answer's JSON. A brief outage is borne, so a call that is not safe to repeat must pass `ONCE`."""

        def ask() -> Any:
            try:
                with self.open(method, path, query, body, headers) as response:
                    return json.loads(response.read() or "null")
            except BROKEN as error:
                raise BerthError(f"the answer of {self.url} broke off: {error}") from error

        return persist(ask, pauses)

    def call_with(
        self, method: str, path: str, fields: Json, *, query: Json | None = None, pauses: Sequence[float] = BRIEFLY
    ) -> Json:
        """Sends `fields` as a JSON body."""
        body = json.dumps(plain(fields)).encode()
        return dict(self.call(method, path, query, body, {"Content-Type": "application/json"}, pauses=pauses))

    def items(self, path: str, query: Json | None = None, limit: int | None = None) -> list[Json]:
        """The items of every page of a list, or its first `limit`."""
        items: list[Json] = []
        cursor = None
        while limit is None or len(items) < limit:
            wanted = LARGEST_PAGE if limit is None else min(limit - len(items), LARGEST_PAGE)
            page = self.call("GET", path, {**(query or {}), "limit": wanted, "cursor": cursor})
            items.extend(page["items"])
            cursor = page["next_cursor"]
            if cursor is None:
                break
        return items
