"""A client for Berth, and helpers for code that runs in a Berth task."""

from berth._client import Client
from berth._http import BerthError
from berth._task import checkpoint_dir, hparams, index, inputs, mark_checkpoint, report

__all__ = ["BerthError", "Client", "checkpoint_dir", "hparams", "index", "inputs", "mark_checkpoint", "report"]
