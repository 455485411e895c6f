"""Finds a folder's git repository, the files that it tracks, and its commit."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

TIME_LIMIT_SECONDS = 30


class GitError(Exception):
    """Git is missing, failed or took too long."""


def repository_root(folder: Path) -> Path | None:
    for candidate in (folder, *folder.parents):
        if (candidate / ".git").exists():
            return candidate
    return None


def tracked_files(folder: Path) -> set[Path]:
    """Those under `folder`, including any that are deleted from the disk."""
    listing = _ask_git(folder, "ls-files", "-z", "--recurse-submodules")
    return {folder / os.fsdecode(name) for name in listing.split(b"\0") if name}


def origin_of(folder: Path) -> dict[str, object] | None:
    """The value for the field `git`. None if the folder is in no repository, or git cannot say."""
    try:
        status = _ask_git(folder, "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--", ".")
    except GitError:
        return None
    lines = status.decode(errors="replace").splitlines()
    headers = dict(line[2:].partition(" ")[::2] for line in lines if line.startswith("# "))
    commit, branch = headers.get("branch.oid", "(initial)"), headers.get("branch.head")
    if commit == "(initial)":
        return None
    is_dirty = any(not line.startswith("#") for line in lines)
    return {"commit": commit, "branch": None if branch == "(detached)" else branch, "dirty": is_dirty}


def _ask_git(folder: Path, *words: str) -> bytes:
    command = ["git", "-C", str(folder), *words]
    try:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIME_LIMIT_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git took over {TIME_LIMIT_SECONDS} seconds") from error
    except OSError as error:
        raise GitError(f"git cannot be run: {error.strerror}") from error
    if result.returncode != 0:
        complaint = result.stderr.decode(errors="replace").strip()
        first_line = complaint.partition("\n")[0]
        raise GitError(first_line or f"git exited with {result.returncode}")
    return result.stdout
