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
from collections.abc import Mapping
from pathlib import Path
from typing import Any

SILENCE_LIMIT = 60
# What a connection that was refused, cut or left silent raises.
BROKEN = (OSError, http.client.HTTPException)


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
        given = {name: value for name, value in (query or {}).items() if value is not None}
        address = f"{self.url}/api/v1/{path}?{urllib.parse.urlencode(given, doseq=True)}"
        all_headers = {"Authorization": f"Bearer {self._token}", **(headers or {})}
        try:
            request = urllib.request.Request(address, body, all_headers, method=method)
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
    ) -> Any:
        """The answer's JSON. Every call of the client is safe to repeat, so a brief outage is borne."""
        pauses = [2.0, 1.0, 0.2]
        while True:
            try:
                with self.open(method, path, query, body, headers) as response:
                    return json.loads(response.read() or "null")
            except BROKEN as error:
                failure = BerthError(f"the answer of {self.url} broke off: {error}")
            except BerthError as error:
                failure = error
            if not (failure.is_passing and pauses):
                raise failure
            time.sleep(pauses.pop())
