"""Chooses which of a folder's files are uploaded, by the same rules as `berth run`.

For each path, the first rule that applies decides:

1. `.git` is left out.
2. A match in `.berthignore` leaves it out, and a `!` match uploads it.
3. For one of Determined's files, a match in the top folder's `.detignore` leaves it out.
4. What git tracks is uploaded.
5. A match in `.gitignore` leaves it out, unless a `.detignore` is in use.
6. Environments and caches are left out.
"""

from __future__ import annotations

import enum
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from berth import _git
from berth._http import BerthError
from berth._ignore import IgnoreFiles, Verdict

CACHE_NAMES = {"__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".ipynb_checkpoints", ".tox", ".nox"}
DATA_FOLDERS = {"data/", "dataset/", "datasets/"}


class Reason(enum.Enum):
    """Why a path is left out."""

    BERTHIGNORE = ".berthignore"
    DETIGNORE = ".detignore"
    GITIGNORE = ".gitignore"
    ENVIRONMENT = "environment"
    CACHE = "cache"

    @property
    def spares_tracked_files(self) -> bool:
        return self not in (Reason.BERTHIGNORE, Reason.DETIGNORE)


@dataclass
class Selection:
    """What an upload of `folder` holds. Paths are absolute, and a folder comes before its contents."""

    folder: Path
    uploaded: list[Path] = field(default_factory=list)
    left_out: dict[Path, Reason] = field(default_factory=dict)
    # Why the tracked files of a folder in a repository are not known.
    git_failure: str | None = None

    def files(self) -> list[Path]:
        """The uploaded files and links."""
        return [path for path in self.uploaded if not _is_folder(path)]

    def has_file(self, name: str) -> bool:
        return self.folder / name in self.files()

    def listing(self) -> dict[str, Any]:
        """The `workdir_files` of a dry run."""
        uploaded = [self._show(path) for path in self.files()]
        left_out = [{"path": self._show(path), "reason": reason.value} for path, reason in self.left_out.items()]
        return {"uploaded": uploaded, "left_out": left_out}

    def warnings(self) -> list[str]:
        """Tells of what the user may not expect to be left out, or uploaded."""
        messages = []
        if self.git_failure is not None and self._left_out_for(Reason.GITIGNORE):
            messages.append(
                f"workdir: cannot list what git tracks ({self.git_failure}), "
                "so tracked files that .gitignore matches are left out"
            )
        environments = self._left_out_for(Reason.ENVIRONMENT)
        if environments:
            caches = self._left_out_for(Reason.CACHE)
            kinds = "environments and caches" if caches else "environments"
            names = ", ".join(environments + caches)
            messages.append(f"workdir: left out {kinds}: {names}. Put packages in the image, or install them in `run`")
        data = [shown for shown in self._left_out_for(Reason.GITIGNORE) if shown.lower() in DATA_FOLDERS]
        if data:
            messages.append(
                f"workdir: left out {', '.join(data)}, which .gitignore lists. "
                f"Store data with `berth data put`, or add `!{data[0]}` to .berthignore"
            )
        env_files = [self._show(path) for path in self.files() if _is_env_file(path.name)]
        if env_files:
            messages.append(
                f"workdir: uploads {', '.join(env_files)}, which the whole team can read. "
                "List it in .berthignore, and pass keys with `secrets`"
            )
        return messages

    def _left_out_for(self, wanted: Reason) -> list[str]:
        return [self._show(path) for path, reason in self.left_out.items() if reason is wanted]

    def _show(self, path: Path) -> str:
        relative = path.relative_to(self.folder).as_posix()
        return f"{relative}/" if _is_folder(path) else relative


def select(folder: Path, *, is_for_determined: bool = False) -> Selection:
    if not folder.is_dir():
        raise BerthError(f"workdir: {folder} is not a folder", 422, "workdir")
    folder = folder.resolve()
    selection = Selection(folder)
    tracked: set[Path] = set()
    root = _git.repository_root(folder)
    if root is not None:
        try:
            tracked = _git.tracked_files(folder)
        except _git.GitError as error:
            selection.git_failure = str(error)

    detignore = IgnoreFiles(".detignore")
    if is_for_determined:
        detignore = detignore.entering(folder)
    ignores = _Ignores(IgnoreFiles(".berthignore"), detignore, IgnoreFiles(".gitignore"))
    for parent in reversed(folder.parents):
        if root is not None and parent.is_relative_to(root):
            ignores = ignores.entering(parent)

    _Walk(selection, tracked).visit(folder, ignores, None)
    # The walk lists a folder that is partly uploaded in the midst of its contents.
    selection.left_out = dict(sorted(selection.left_out.items()))
    return selection


class _Ignores(NamedTuple):
    """The ignore files that apply in one folder."""

    berth: IgnoreFiles
    determined: IgnoreFiles
    git: IgnoreFiles

    def entering(self, folder: Path) -> _Ignores:
        # A .detignore replaces every .gitignore, and is read only at the top.
        git = self.git if self.determined else self.git.entering(folder)
        return _Ignores(self.berth.entering(folder), self.determined, git)


class _Exclusion(NamedTuple):
    """Why a path is left out, and what is listed for it: the path itself, or a left-out folder around it."""

    path: Path
    reason: Reason


class _Walk:
    """Fills a selection."""

    def __init__(self, selection: Selection, tracked: set[Path]) -> None:
        self._selection = selection
        self._tracked_files = tracked
        parents = {file.parent for file in tracked if os.path.lexists(file)}
        self._folders_with_tracked_files = parents.union(*(parent.parents for parent in parents))

    def visit(self, folder: Path, outer_ignores: _Ignores, enclosing: _Exclusion | None) -> None:
        """`enclosing` is set within a left-out folder, which is walked for the sake of its tracked files."""
        ignores = outer_ignores.entering(folder)
        for path in sorted(folder.iterdir()):
            if path.name == ".git" or not _can_be_packed(path):
                continue
            exclusion = self._exclusion(path, ignores, enclosing)
            if exclusion is not None and not self._is_needed_for_tracked_files(path, exclusion.reason):
                self._selection.left_out[exclusion.path] = exclusion.reason
                continue
            self._selection.uploaded.append(path)
            if _is_folder(path):
                self.visit(path, ignores, exclusion)

    def _is_needed_for_tracked_files(self, path: Path, reason: Reason) -> bool:
        return reason.spares_tracked_files and path in self._folders_with_tracked_files and _is_folder(path)

    def _exclusion(self, path: Path, ignores: _Ignores, enclosing: _Exclusion | None) -> _Exclusion | None:
        """Applies the rules in their order. None means that the path is uploaded."""
        is_folder = _is_folder(path)
        berthignore = ignores.berth.verdict(path, is_folder=is_folder)
        if berthignore is Verdict.IGNORED:
            return _Exclusion(path, Reason.BERTHIGNORE)
        if berthignore is Verdict.INCLUDED:
            return None
        if ignores.determined.verdict(path, is_folder=is_folder) is Verdict.IGNORED:
            return _Exclusion(path, Reason.DETIGNORE)
        if not is_folder and path in self._tracked_files:
            return None
        if enclosing is not None:
            return enclosing
        if ignores.git.verdict(path, is_folder=is_folder) is Verdict.IGNORED:
            return _Exclusion(path, Reason.GITIGNORE)
        if is_folder and _is_environment(path):
            return _Exclusion(path, Reason.ENVIRONMENT)
        if is_folder and path.name in CACHE_NAMES:
            return _Exclusion(path, Reason.CACHE)
        return None


def _is_folder(path: Path) -> bool:
    """A link to a folder is uploaded as a link, and is never followed."""
    return not path.is_symlink() and path.is_dir()


def _can_be_packed(path: Path) -> bool:
    """Sockets, pipes and devices cannot."""
    return path.is_symlink() or path.is_file() or path.is_dir()


def _is_env_file(name: str) -> bool:
    """Such a file often holds keys."""
    is_example = name.endswith((".example", ".sample", ".template"))
    return name == ".env" or (name.startswith(".env.") and not is_example)


def _is_environment(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").is_file() or (folder / "conda-meta").is_dir()
