"""What an upload holds, and what is sent with it. These need git, but no master."""

import json
import os
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path
from unittest import mock

import berth
from fake_master import FakeMaster

TASK = {"run": "true"}
DETERMINED = {"entrypoint": "python train.py", "searcher": {"name": "single", "metric": "loss"}}


class FolderTest(unittest.TestCase):
    def setUp(self):
        self.master = self.enterContext(FakeMaster())
        self.client = berth.Client(self.master.url, "token")
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # Keeps out the developer's git settings, and the variables that git gives to a hook.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
        self.enterContext(mock.patch.dict(os.environ, environment, clear=True))

    def write(self, files):
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())

    def touch(self, *names):
        self.write(dict.fromkeys(names, ""))

    def git(self, *words):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *words], cwd=self.folder, check=True, capture_output=True)

    def track(self, *names):
        self.git("init")
        self.git("add", "--force", *names)

    def assert_upload(self, uploaded, left_out, *, spec=TASK, subfolder=".", warning_count=0):
        """Checks both the archive and the dry run's lists, and returns the warnings."""
        workdir = self.folder / subfolder
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            self.client.submit(spec, workdir=workdir)
        self.assertEqual(self.master.files_of_last_archive(), uploaded)
        self.assertEqual([warning.filename for warning in caught], [__file__] * warning_count)
        with warnings.catch_warnings(action="ignore"):
            answer = self.client.submit(spec, workdir=workdir, dry_run=True)
        listed = [{"path": path, "reason": reason} for path, reason in left_out.items()]
        self.assertEqual(answer["workdir_files"], {"uploaded": uploaded, "left_out": listed})
        return [str(warning.message) for warning in caught]


class TrackedFiles(FolderTest):
    def test_a_tracked_file_is_uploaded_though_gitignore_matches_it(self):
        self.write({".gitignore": "*.json", "config.json": "", "results.json": "", "deleted.json": ""})
        self.track("config.json", "deleted.json")
        (self.folder / "deleted.json").unlink()
        self.assert_upload([".gitignore", "config.json"], {"results.json": ".gitignore"})

    def test_a_tracked_file_goes_up_without_its_neighbours(self):
        self.write({".gitignore": "data/"})
        self.touch("data/a/kept", "data/a/other", "data/b/other", "env/kept", "env/pyvenv.cfg", ".tox/kept", ".tox/x")
        self.track("data/a/kept", "env/kept", ".tox/kept")
        uploaded = [".gitignore", ".tox/kept", "data/a/kept", "env/kept"]
        self.assert_upload(uploaded, {".tox/": "cache", "data/": ".gitignore", "env/": "environment"}, warning_count=2)

    def test_an_ignored_folder_that_goes_up_whole_is_not_listed(self):
        self.write({".gitignore": "data/", "data/a/kept": ""})
        self.track("data")
        self.assert_upload([".gitignore", "data/a/kept"], {})

    def test_berthignore_leaves_out_tracked_files(self):
        self.write({".berthignore": "data/\nbig.bin", "data/a": "", "big.bin": ""})
        self.track(".")
        self.assert_upload([".berthignore"], {"big.bin": ".berthignore", "data/": ".berthignore"})

    def test_a_subfolder_follows_its_repository(self):
        self.write({".gitignore": "*.json", ".berthignore": "/model/notes"})
        self.touch("model/config.json", "model/results.json", "model/notes")
        self.track("model/config.json")
        self.assert_upload(["config.json"], {"notes": ".berthignore", "results.json": ".gitignore"}, subfolder="model")

    def test_a_submodules_tracked_files_are_uploaded(self):
        self.write({".gitignore": "*.json", "library/config.json": ""})
        self.git("init", "library")
        self.git("-C", "library", "add", ".")
        self.git("-C", "library", "commit", "--message", "Start")
        self.git("init")
        self.git("submodule", "add", "./library", "library")
        self.assert_upload([".gitignore", ".gitmodules", "library/config.json"], {})

    def test_missing_git_is_a_warning_only_if_gitignore_left_something_out(self):
        self.touch("config.json")
        self.track("config.json")
        os.environ["PATH"] = str(self.folder)
        self.assert_upload(["config.json"], {})
        self.write({".gitignore": "*.json"})
        [warning] = self.assert_upload([".gitignore"], {"config.json": ".gitignore"}, warning_count=1)
        self.assertIn("tracked files that .gitignore matches are left out", warning)

    def test_a_broken_repository_is_a_warning_with_gits_words(self):
        self.write({".gitignore": "*.json", "config.json": ""})
        self.track("config.json")
        self.write({".git/index": "broken"})
        [warning] = self.assert_upload([".gitignore"], {"config.json": ".gitignore"}, warning_count=1)
        self.assertIn("index", warning)


class EnvironmentsAndCaches(FolderTest):
    def setUp(self):
        super().setUp()
        self.touch("train.py", "__pycache__/train.pyc")

    def make_venv(self):
        self.touch(".venv/pyvenv.cfg", ".venv/bin/activate")
        (self.folder / ".venv/bin/python").symlink_to("/usr/bin/python3")

    def test_environments_and_caches_share_one_warning(self):
        self.make_venv()
        self.touch("conda/conda-meta/history")
        left_out = {".venv/": "environment", "__pycache__/": "cache", "conda/": "environment"}
        [warning] = self.assert_upload(["train.py"], left_out, warning_count=1)
        for words in [*left_out, "Put packages in the image"]:
            self.assertIn(words, warning)

    def test_a_cache_alone_is_no_warning(self):
        self.assert_upload(["train.py"], {"__pycache__/": "cache"})

    def test_an_ignored_environment_is_no_warning(self):
        self.make_venv()
        self.write({".gitignore": ".venv"})
        self.assert_upload([".gitignore", "train.py"], {".venv/": ".gitignore", "__pycache__/": "cache"})

    def test_berthignore_brings_an_environment_back_without_its_caches(self):
        self.make_venv()
        self.write({".berthignore": "!.venv", ".gitignore": ".venv", ".venv/__pycache__/a.pyc": ""})
        environment = [".venv/bin/activate", ".venv/bin/python", ".venv/pyvenv.cfg"]
        left_out = {".venv/__pycache__/": "cache", "__pycache__/": "cache"}
        self.assert_upload([".berthignore", ".gitignore", *environment, "train.py"], left_out)

    def test_the_uploaded_folder_is_never_an_environment(self):
        self.touch("pyvenv.cfg")
        self.assert_upload(["pyvenv.cfg", "train.py"], {"__pycache__/": "cache"})

    def test_upload_warns_as_submit_does(self):
        self.make_venv()
        with self.assertWarnsRegex(UserWarning, ".venv/") as caught:
            self.client.upload(self.folder)
        self.assertEqual(caught.filename, __file__)


class Surprises(FolderTest):
    def test_env_files_are_named_but_not_their_examples(self):
        uploaded = [".env", ".env.example", ".env.sample", ".env.template", ".envrc", "a/.env.local", "b/.env/x"]
        self.touch(*uploaded)
        expected = (
            "workdir: uploads .env, a/.env.local, which the whole team can read. "
            "List it in .berthignore, and pass keys with `secrets`"
        )
        self.assertEqual(self.assert_upload(uploaded, {}, warning_count=1), [expected])

    def test_data_that_gitignore_leaves_out_is_named_if_it_is_a_folder_at_the_top(self):
        self.write({".gitignore": "Data\ndataset\ndatasets\n.env"})
        self.touch("Data/x", "dataset", "datasets/x", "src/datasets/x", ".env")
        left_out = dict.fromkeys([".env", "Data/", "dataset", "datasets/", "src/datasets/"], ".gitignore")
        expected = (
            "workdir: left out Data/, datasets/, which .gitignore lists. "
            "Store data with `berth data put`, or add `!Data/` to .berthignore"
        )
        self.assertEqual(self.assert_upload([".gitignore"], left_out, warning_count=1), [expected])

    def test_berthignore_settles_the_matter_of_data_either_way(self):
        self.write({".gitignore": "data/\ndatasets/", ".berthignore": "!data/\ndatasets/"})
        self.touch("data/x", "datasets/x")
        self.assert_upload([".berthignore", ".gitignore", "data/x"], {"datasets/": ".berthignore"})


class IgnoreFiles(FolderTest):
    def test_windows_line_endings_and_byte_order_marks_are_read(self):
        self.write({".gitignore": "\ufeff*.log\r\nout/\r\n", ".berthignore": "!b.log\r\nnotes\r\n"})
        self.write({".detignore": "out/\r\n*.log\r\n"})
        self.touch("a.log", "b.log", "notes", "out/a")
        uploaded = [".berthignore", ".detignore", ".gitignore", "b.log"]
        for spec, reason in [(TASK, ".gitignore"), (DETERMINED, ".detignore")]:
            self.assert_upload(uploaded, {"a.log": reason, "notes": ".berthignore", "out/": reason}, spec=spec)

    def test_the_nearest_file_decides(self):
        self.write({".berthignore": "*.bin", "a/.berthignore": "!*.bin", "a/x.bin": "", "x.bin": ""})
        self.assert_upload([".berthignore", "a/.berthignore", "a/x.bin"], {"x.bin": ".berthignore"})

    def test_bringing_a_folder_back_leaves_its_files_to_the_other_rules(self):
        self.write({".gitignore": "a/\nb/\n*.log", ".berthignore": "!a/\n!b/\n!b/**"})
        self.touch("a/x", "a/x.log", "b/c/x.log")
        self.assert_upload([".berthignore", ".gitignore", "a/x", "b/c/x.log"], {"a/x.log": ".gitignore"})

    def test_a_folder_that_its_repository_ignores_can_be_uploaded(self):
        self.write({".gitignore": "scratch/", "scratch/train.py": ""})
        self.git("init")
        self.assert_upload(["train.py"], {}, subfolder="scratch")

    def test_a_line_that_is_no_pattern_is_skipped(self):
        self.write({".gitignore": "!\n[z-a]\nx\\\n*.log", "a.log": "", "x": ""})
        self.assert_upload([".gitignore", "x"], {"a.log": ".gitignore"})


class DeterminedFolders(FolderTest):
    def setUp(self):
        super().setUp()
        self.write({".gitignore": "vocabulary.txt", ".detignore": "docs/"})
        self.touch("docs/guide.md", "startup-hook.sh", "vocabulary.txt")
        self.track("docs")

    def sent_startup_hook(self, spec):
        self.client.submit(spec, workdir=self.folder)
        return self.master.requests[-1].query.get("startup_hook")

    def test_detignore_replaces_gitignore_and_leaves_out_tracked_files(self):
        uploaded = [".detignore", ".gitignore", "startup-hook.sh", "vocabulary.txt"]
        self.assert_upload(uploaded, {"docs/": ".detignore"}, spec=DETERMINED)

    def test_detignore_means_nothing_to_berths_own_files(self):
        uploaded = [".detignore", ".gitignore", "docs/guide.md", "startup-hook.sh"]
        self.assert_upload(uploaded, {"vocabulary.txt": ".gitignore"}, spec={**DETERMINED, "run": "true"})

    def test_gitignore_applies_without_a_detignore(self):
        (self.folder / ".detignore").unlink()
        uploaded = [".gitignore", "docs/guide.md", "startup-hook.sh"]
        self.assert_upload(uploaded, {"vocabulary.txt": ".gitignore"}, spec=DETERMINED)

    def test_the_master_is_told_of_a_startup_hook(self):
        self.write({"const.yaml": "entrypoint: python train.py\nsearcher: {name: single}"})
        self.assertEqual(self.sent_startup_hook(self.folder / "const.yaml"), "true")
        self.assertIsNone(self.sent_startup_hook({**TASK, "searcher": {}}))

    def test_a_startup_hook_counts_only_at_the_top_of_the_upload(self):
        self.write({".berthignore": "/startup-hook.sh", "nested/startup-hook.sh": ""})
        self.assertIsNone(self.sent_startup_hook(DETERMINED))


class DryRuns(FolderTest):
    def test_a_dry_run_uploads_nothing(self):
        self.write({"task.yaml": "run: x"})
        self.client.submit(self.folder / "task.yaml", workdir=self.folder, dry_run=True)
        self.client.submit({**TASK, "workdir": self.folder}, dry_run=True)
        self.assertEqual(self.master.archives(), [])
        self.assertEqual(json.loads(self.master.requests[-1].body), TASK)
        self.assertNotIn("workdir", self.master.requests[-1].query)

    def test_a_dry_run_uploads_the_folder_that_a_file_names(self):
        self.write({"task.yaml": "run: x\nworkdir: ."})
        answer = self.client.submit(self.folder / "task.yaml", dry_run=True)
        self.assertEqual(self.master.files_of_last_archive(), ["task.yaml"])
        self.assertRegex(self.master.requests[-1].query["workdir"], "^sha256:")
        self.assertEqual(answer["workdir_files"]["uploaded"], ["task.yaml"])

    def test_a_dry_run_checks_the_size(self):
        self.write({"big.bin": "x" * 2**21})
        with self.assertRaisesRegex(berth.BerthError, "big.bin"):
            self.client.submit(TASK, workdir=self.folder, dry_run=True)

    def test_only_a_dry_run_with_a_folder_lists_files(self):
        self.assertNotIn("workdir_files", self.client.submit(TASK, workdir=self.folder))
        self.assertNotIn("workdir_files", self.client.submit(TASK, dry_run=True))
