"""Listing, downloading and sending files, against the fake master."""

import io
import json
import os
import random
import tarfile
import tracemalloc
import warnings
from pathlib import Path
from unittest import mock

from fake_folders import Reply, contents, refusal, write
from fake_master import MasterTest

LARGE = random.Random(1).randbytes(600_000)
FILES = {"log.txt": b"log", "runs/step-1/w": b"one", "runs/step-2/w": LARGE, "runs/step-2/é #?%.json": b""}


class FilesTest(MasterTest):
    def setUp(self):
        super().setUp()
        self.master.add_task(1)
        self.there = self.master.folders.of(1)


class Downloads(FilesTest):
    def setUp(self):
        super().setUp()
        write(self.there, FILES)

    def download(self, path="", work=1):
        return self.client.download(work, path, self.here)

    def gets_of_large_file(self):
        return [request.headers.get("Range") for request in self.master.sent("GET", "step-2/w")]

    def meddle_with_large_file(self, change):
        def meddle(request, reply):
            return change(request, reply) if request.method == "GET" and request.path.endswith("step-2/w") else None

        self.master.meddle = meddle

    def test_listings_have_paths_from_the_top(self):
        def listed(*arguments, **options):
            return [entry["path"] for entry in self.client.files(1, *arguments, **options)]

        self.assertEqual(listed(), ["log.txt", "runs"])
        self.assertEqual(listed(Path("runs")), ["runs/step-1", "runs/step-2"])
        self.assertEqual(listed("/berth/checkpoints/x-1/runs/step-1", recursive=True), ["runs/step-1/w"])
        self.assertEqual(listed("runs", match="*/w"), ["runs/step-1/w", "runs/step-2/w"])
        self.assertEqual(self.client.files(1, "log.txt"), self.client.files(1)[:1])
        self.assert_refused("`nothing` does not exist", listed, "nothing")

    def test_small_files_come_in_one_archive_and_nothing_comes_twice(self):
        (self.there / "log.txt").chmod(0o755)
        (self.there / "empty").mkdir()
        self.assertEqual(self.download(), {"files": 4, "bytes": 600_006, "unchanged": 0})
        self.assertEqual(contents(self.here), FILES)
        self.assertTrue((self.here / "empty").is_dir() and os.access(self.here / "log.txt", os.X_OK))
        self.assertEqual((self.here / "log.txt").stat().st_mtime_ns, (self.there / "log.txt").stat().st_mtime_ns)
        self.assertEqual(self.download(), {"files": 0, "bytes": 0, "unchanged": 4})
        self.assertEqual((len(self.master.sent("POST")), len(self.gets_of_large_file())), (1, 1))
        write(self.there, {"log.txt": b"LOG"}, 1_700_000_000_500_000_000)
        self.assertEqual((self.download()["files"], contents(self.here)["log.txt"]), (1, b"LOG"))

    def test_a_file_a_folder_and_a_pattern_go_inside_the_destination(self):
        write(self.there, {"lr[1]": b"literal"})
        for path in ("runs/step-1/w", "runs/step-1/", "runs/*-2/w", "lr[1]"):
            self.download(path)
        self.assertEqual(contents(self.here), {"w": b"one", "step-1/w": b"one", "step-2/w": LARGE, "lr[1]": b"literal"})
        self.assertEqual(self.download("runs/step-1/w")["unchanged"], 1)
        self.assert_refused("nothing matches 1:\\*.pt", self.download, "*.pt")
        self.assert_refused("must lie inside", self.download, "../2")

    def test_each_trial_gets_a_folder(self):
        self.master.add_experiment(10)
        for trial in (11, 12):
            self.master.add_task(trial, experiment=10)
            write(self.master.folders.of(trial), {"out/small": b"%d" % trial, "out/large": LARGE, "other": b""})
        self.assertEqual(
            [it["path"] for it in self.client.files(10, match="*/small")], ["11/out/small", "12/out/small"]
        )
        self.download("out", work=10)
        expected = {"11/out/small": b"11", "12/out/small": b"12", "11/out/large": LARGE, "12/out/large": LARGE}
        self.assertEqual(contents(self.here), expected)
        self.assertEqual([request.path for request in self.master.sent("POST")], ["experiments/10/archive"])

    def test_many_files_are_split_among_archives(self):
        write(self.there, {f"many/{index}": b"x" for index in range(1001)})
        self.assertEqual(self.download("many")["files"], 1001)
        self.assertEqual([len(json.loads(it.body)["paths"]) for it in self.master.sent("POST")], [1000, 1])

    def test_what_an_archive_lacks_or_breaks_off_in_comes_by_itself(self):
        for length in (0, 513, 1024):
            self.master.meddle = lambda request, reply, length=length: request.method == "POST" and reply.cut_at(length)
            self.client.download(1, "", self.here / str(length))
            self.assertEqual(contents(self.here / str(length)), FILES)

    def test_a_file_that_is_gone_is_named_after_the_others_are_copied(self):
        self.master.meddle = lambda request, _: "files" in request.path and (self.there / "log.txt").unlink(True)
        self.assertEqual(self.assert_refused("log.txt: `log.txt` does not exist", self.download).status, 404)
        self.assertEqual(len(contents(self.here)), 3)

    def test_a_broken_connection_goes_on_where_it_was(self):
        self.meddle_with_large_file(lambda _, reply: reply.cut_at(250_000))
        self.download("runs/step-2/w")
        self.assertEqual(contents(self.here), {"w": LARGE})
        self.assertEqual(self.gets_of_large_file(), [None, "bytes=250000-", "bytes=500000-"])

    def break_off_a_download(self):
        self.meddle_with_large_file(lambda request, reply: reply.cut_at(0 if "Range" in request.headers else 1000))
        self.assert_refused("broke off at byte 1,000", self.download, "runs/step-2/w")
        self.meddle_with_large_file(lambda *_: None)

    def test_the_old_copy_stays_until_a_later_call_makes_the_new_one_whole(self):
        write(self.here, {"w": b"old"})
        self.break_off_a_download()
        self.assertEqual(contents(self.here)["w"], b"old")
        self.master.requests.clear()
        self.download("runs/step-2/w")
        self.assertEqual((contents(self.here), self.gets_of_large_file()[-1]), ({"w": LARGE}, "bytes=1000-"))

    def test_a_part_of_another_version_is_thrown_away(self):
        self.break_off_a_download()
        write(self.there, {"runs/step-2/w": LARGE[::-1]}, 10**18)
        self.download("runs/step-2/w")
        self.assertEqual(contents(self.here), {"w": LARGE[::-1]})

    def test_a_file_that_changes_on_the_way_is_begun_again(self):
        for length in (1000, len(LARGE)):
            write(self.there, FILES)

            def overwrite(_, reply, length=length):
                write(self.there, {"runs/step-2/w": LARGE[::-1]}, 10**18)
                self.meddle_with_large_file(lambda *_: None)
                return reply.cut_at(length)

            self.meddle_with_large_file(overwrite)
            self.client.download(1, "runs/step-2/w", self.here / str(length))
            self.assertEqual(contents(self.here / str(length)), {"w": LARGE[::-1]})

    def test_a_large_file_is_not_held_in_memory(self):
        content = bytes(32 << 20)
        self.meddle_with_large_file(lambda _, reply: reply._replace(body=content))
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        self.assertEqual(self.download("runs/step-2/w")["bytes"], len(content))
        self.assertLess(tracemalloc.get_traced_memory()[1], 4 << 20)

    def test_links_stay_in_the_copy_or_become_files_or_are_left_out(self):
        write(self.scratch, {"outside": b"no"})
        targets = {"latest": "step-2", "best": "/berth/checkpoints/x-1/runs/step-1", "log": "../log.txt"}
        for name, target in {**targets, "out": self.scratch / "outside", "up": ".."}.items():
            (self.there / "runs" / name).symlink_to(target)
        with warnings.catch_warnings(record=True, action="always") as caught:
            self.download("runs")
        self.assertEqual([str(it.message).split(",")[0] for it in caught], ["left out runs/out", "left out runs/up"])
        links = {path.name: os.readlink(path) for path in (self.here / "runs").iterdir() if path.is_symlink()}
        self.assertEqual(links, {"latest": "step-2", "best": "step-1"})
        self.assertEqual(contents(self.here)["runs/log"], b"log")

    def test_nothing_is_written_through_a_link(self):
        outside = self.scratch / "outside"
        write(outside, {"mine": b"mine"})
        (self.here / "runs").symlink_to(outside)
        (self.here / "log.txt").symlink_to(outside / "mine")
        self.assert_refused("runs is a link", self.download)
        self.assertEqual((os.listdir(outside), contents(outside)), (["mine"], {"mine": b"mine"}))
        self.assertFalse((self.here / "log.txt").is_symlink())

    def test_a_listing_cannot_lead_out_of_the_destination(self):
        [entry] = self.client.files(1, "log.txt")
        paths = ["../escaped", "a/../../escaped", str(self.scratch / "escaped")]
        listing = Reply.json({"items": [{**entry, "path": path} for path in paths]})
        self.master.meddle = lambda request, _: request.path.endswith("/files") and listing
        error = self.assert_refused("would lead out of", self.download)
        self.assertEqual(str(error).count("would lead out of"), 3)
        self.assertEqual(sorted(os.listdir(self.scratch)), ["here", "volume"])


class Sending(FilesTest):
    def setUp(self):
        super().setUp()
        write(self.here, FILES)
        self.large = self.here / "runs/step-2/w"

    def pieces(self):
        return [(int(request.query["offset"]), len(request.body)) for request in self.master.sent("PUT")]

    def test_small_files_go_in_one_archive_and_nothing_goes_twice(self):
        (self.here / "log.txt").chmod(0o700)
        self.assertEqual(self.client.send(1, self.here, "in/code"), {"files": 4, "bytes": 600_006, "unchanged": 0})
        self.assertEqual(contents(self.there / "in/code"), FILES)
        with tarfile.open(fileobj=io.BytesIO(self.master.sent("POST")[0].body)) as archive:
            modes = {member.name.removeprefix("in/code/"): member.mode for member in archive}
        self.assertEqual([modes[name] for name in ("log.txt", "runs", "runs/step-1/w")], [0o777, 0o777, 0o666])
        self.assertEqual(self.client.send(1, self.here, "in/code"), {"files": 0, "bytes": 0, "unchanged": 4})
        self.assertEqual((len(self.master.sent("POST")), self.pieces()), (1, [(0, 0), (0, 600_000)]))
        write(self.here, {"log.txt": b"LOG"}, 10**18)
        self.assertEqual(self.client.send(1, self.here, "in/code")["files"], 1)

    def test_where_a_copy_goes(self):
        folder = self.here / "runs/step-1"
        for source, dest in [
            (folder, ""),
            (folder, "a/"),
            (f"{folder}/.", ""),
            (folder / "w", "a"),
            (folder / "w", "b"),
        ]:
            self.client.send(1, source, dest)
        self.assertEqual(set(contents(self.there)), {"step-1/w", "a/step-1/w", "w", "a/w", "b"})

    def test_an_empty_file_is_made(self):
        self.client.send(1, self.here / "runs/step-2/é #?%.json")
        self.assertEqual(contents(self.there), {"é #?%.json": b""})

    def test_pieces_are_32_mib_and_a_second_call_goes_on(self):
        content = bytes(32 << 20) + b"end"
        write(self.here, {"model": content})
        self.master.meddle = lambda request, _: len(request.body) == 32 << 20 and refusal(500, "broken")
        self.assert_refused("broken", self.client.send, 1, self.here / "model")
        self.client.send(1, self.here / "model")
        self.assertEqual(self.pieces(), [(0, 0), (0, 32 << 20), (0, 0), (32 << 20, 3)])
        self.assertTrue(contents(self.there) == {"model": content})

    def test_a_file_that_changes_or_does_not_grow_is_refused(self):
        self.master.meddle = lambda request, _: request.method == "PUT" and Reply.json({"received": 0})
        self.assert_refused("does not grow", self.client.send, 1, self.large, "a")
        self.master.meddle = lambda request, _: request.method == "PUT" and write(self.here, FILES, 10**18)
        self.assert_refused("changed while it was sent", self.client.send, 1, self.large, "b")

    def test_a_change_in_this_very_second_is_waited_out(self):
        with mock.patch("time.time", return_value=1_700_000_000.25):
            self.client.send(1, self.large)
        self.sleep.assert_called_once_with(0.75)

    def test_a_refusal_is_heard_though_the_archive_is_large(self):
        write(self.here, {f"many/{index}": bytes(250_000) for index in range(32)})
        self.master.is_sealed = True
        self.assert_refused("sealed", self.client.send, 1, self.here / "many")

    def test_data_is_stored_with_its_links_followed(self):
        (self.here / "again").symlink_to("runs/step-1")
        (self.here / "model").symlink_to(self.large)
        data = self.client.put_data(self.here, pool="a100", labels={"kind": "text"})
        self.assertEqual(
            json.loads(self.master.requests[0].body), {"name": "here", "pool": "a100", "labels": {"kind": "text"}}
        )
        self.assertEqual(contents(self.master.folders.of(data["id"])), {**FILES, "again/w": b"one", "model": LARGE})

    def test_a_loop_or_a_missing_folder_leaves_nothing_behind(self):
        (self.here / "runs/loop").symlink_to("..")
        self.assert_refused("makes the loop", self.client.put_data, self.here)
        self.assert_refused("cannot read .*nothing", self.client.put_data, self.here / "nothing")
        self.assertEqual(self.master.requests, [])

    def test_data_that_is_not_whole_says_how_to_go_on(self):
        self.master.is_sealed = True
        error = self.assert_refused("data 900 is not whole", self.client.put_data, self.here)
        self.assertIn(f"send(900, '{self.here}/.')", str(error))
        self.master.is_sealed = False
        self.client.send(900, f"{self.here}/.")
        self.assertEqual(contents(self.master.folders.of(900)), FILES)
