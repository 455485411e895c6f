"""A stand-in for the master, which keeps what it was sent. A test gives it work and folders."""

import contextlib
import http.server
import io
import json
import tarfile
import tempfile
import threading
import unittest
import urllib.parse
from pathlib import Path
from unittest import mock

import berth
from fake_folders import Folders, Reply, Request, refusal

# Small, so that every list has several pages.
LARGEST_PAGE = 2


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self):
        address = urllib.parse.urlsplit(self.path)
        path = urllib.parse.unquote(address.path.removeprefix("/api/v1/"))
        pairs = urllib.parse.parse_qs(address.query)
        query = {name: values[0] if len(values) == 1 else values for name, values in pairs.items()}
        length = int(self.headers.get("Content-Length", 0))
        is_refused = self.server.is_sealed and (self.command == "PUT" or path.endswith("/files") and length > 0)
        # Like the master, it does not read a large body that it refuses.
        body = b"" if is_refused and length > 2**16 else self.rfile.read(length)
        request = Request(self.command, path, query, body, self.headers)
        self.server.requests.append(request)
        reply = refusal(409, "the folder is sealed") if is_refused else self.server.reply_to(request)
        reply = self.server.meddle(request, reply) or reply
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            with contextlib.suppress(ConnectionError):
                self.wfile.write(reply.body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = answer

    def log_message(self, *_):
        pass


def page_of(items, query):
    start = int(query.get("cursor", 0))
    end = start + min(int(query.get("limit", LARGEST_PAGE)), LARGEST_PAGE)
    return Reply.json({"items": items[start:end], "next_cursor": str(end) if end < len(items) else None})


class FakeMaster(http.server.HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.work = {"tasks": {}, "experiments": {}, "pipelines": {}}
        self.folders = None
        self.is_sealed = False
        # Sees each request with its reply, and may return another reply.
        self.meddle = lambda request, reply: None

    def add_task(self, id, **fields):
        nothing = dict.fromkeys(["experiment", "hparams", "metric", "step", "checkpoint_dir"])
        task = {"id": id, "name": "task", "state": "Running", "reason": "", "team": "vision", "spec": {}}
        self.work["tasks"][id] = {**task, **nothing, "series": [], "log": [], **fields}

    def add_experiment(self, id, **fields):
        self.work["experiments"][id] = {"id": id, "state": "Running", "team": "vision", "spec": {}, **fields}

    def add_pipeline(self, id, **steps):
        """Each step is the id of work that has been added."""
        progress = [
            {"name": name, "earlier_ids": [], "id": step, "kind": "task" if step in self.work["tasks"] else "array"}
            for name, step in steps.items()
        ]
        pipeline = {"id": id, "name": "nightly", "state": "Running", "steps": steps, "progress": progress}
        self.work["pipelines"][id] = pipeline

    def sent(self, method, ending=""):
        return [it for it in self.requests if it.method == method and it.path.endswith(ending)]

    def reply_to(self, request):
        kind, *rest = request.path.split("/", 3)
        if kind == "info":
            return Reply.json({"max_workdir_size": "1Mi"})
        if kind == "workdirs" and request.method == "HEAD":
            # No workdir is stored here, so each one is uploaded.
            return refusal(404, "no such workdir")
        if kind == "data":
            self.add_task(900, state="Succeeded")
            return Reply.json(self.work["tasks"][900])
        if kind not in self.work or (not rest and request.method == "POST"):
            return Reply.json({"id": 1})
        if not rest:
            filters = {
                name: request.query[name].split(",") for name in ("state", "experiment") if name in request.query
            }
            newest_first = reversed(self.work[kind].values())
            found = [it for it in newest_first if all(str(it[name]) in values for name, values in filters.items())]
            return page_of(found, request.query)
        id, verb, path = [*rest, "", ""][:3]
        if int(id) not in self.work[kind]:
            return refusal(404, f"there is no {id}")
        return self.reply_about(self.work[kind][int(id)], verb, path, request)

    def reply_about(self, work, verb, path, request):
        is_experiment = work["id"] in self.work["experiments"]
        trials = [task for task in self.work["tasks"].values() if task["experiment"] == work["id"]]
        if verb in ("files", "archive"):
            prefixes = {trial["id"]: f"{trial['id']}/" for trial in trials} if is_experiment else {work["id"]: ""}
            return self.folders.reply_to(request, verb, path, prefixes)
        if verb == "failures":
            return Reply.json({"items": work["failures"], "next_cursor": None})
        if verb == "trials":
            return page_of(trials, request.query)
        if verb == "metrics" and is_experiment:
            curves = [{"task": it["id"], "hparams": it["hparams"], "series": it["series"]} for it in trials]
            return page_of(curves, request.query)
        if verb == "metrics":
            return Reply.json({"items": work["series"]})
        if verb == "logs":
            lines = [json.dumps({"text": text, "cursor": text}) + "\n" for text in work["log"]]
            return Reply(200, "".join(lines).encode(), {})
        if verb and request.method == "POST" and work["state"] == "Succeeded":
            return refusal(409, "it has ended")
        if verb in ("stacks", "signal"):
            return Reply.json({"items": [{"rank": 0, "done": True, "text": verb}]})
        work["state"] = {"pause": "Paused", "resume": "Running", "cancel": "Cancelled"}.get(verb, work["state"])
        return Reply.json(work)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def archives(self):
        return [request.body for request in self.requests if request.path == "workdirs"]

    def files_of_last_archive(self):
        with tarfile.open(fileobj=io.BytesIO(self.archives()[-1])) as archive:
            return [entry.name for entry in archive if not entry.isdir()]


class MasterTest(unittest.TestCase):
    """Has a master, a client of it, and an empty folder `here`. The client's pauses take no time."""

    def setUp(self):
        self.master = self.enterContext(FakeMaster())
        self.client = berth.Client(self.master.url, "token")
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.master.folders = Folders(self.scratch / "volume")
        self.here = self.scratch / "here"
        self.here.mkdir()
        self.sleep = self.enterContext(mock.patch("time.sleep"))

    def last_body(self):
        return json.loads(self.master.requests[-1].body)

    def assert_refused(self, words, call, *arguments, **options):
        with self.assertRaisesRegex(berth.BerthError, words) as caught:
            call(*arguments, **options)
        return caught.exception
