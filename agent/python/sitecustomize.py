"""Lets the agent ask any Python process of the task for its stacks, and then runs the image's own sitecustomize.

Every Python in the image imports this as it starts, however old, so it uses no newer syntax and never fails.
"""

import importlib
import os
import sys

# SIGSTKFLT, which nothing else uses. `agent/src/stacks.rs` sends it.
_STACK_SIGNAL = 16
_here = os.path.dirname(os.path.abspath(__file__))

try:
    import faulthandler

    _stack_file = os.open(os.path.join(os.path.dirname(_here), "stacks"), os.O_WRONLY | os.O_APPEND)
    faulthandler.register(_STACK_SIGNAL, _stack_file, all_threads=True)
except (ImportError, OSError):
    pass

if _here in sys.path:
    _place = sys.path.index(_here)
    _this_module = sys.modules.pop(__name__)
    del sys.path[_place]
    try:
        importlib.import_module("sitecustomize")
    except ImportError:
        pass
    finally:
        sys.modules.setdefault(__name__, _this_module)
        sys.path.insert(_place, _here)
