"""The environment that every job, and every process that it starts, runs in."""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def prepare() -> None:
    """Limit the numerical libraries to one thread, and put a compiled ecrf first on the path.

    Call this before NumPy or ecrf is imported. `python -m` puts the checkout first on the path, but its ecrf/ works
    only if the extensions were built in place. Child processes inherit both changes.
    """
    os.environ.update(dict.fromkeys(_THREADS, "1"))
    home = next((str(Path(folder).resolve()) for folder in sys.path if _holds_compiled_ecrf(folder)), None)
    if home is None:
        raise ImportError("ecrf is not installed: run `pip install .` in this folder")
    sys.path.insert(0, home)
    folders = [home, str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
    os.environ.update(PYTHONPATH=os.pathsep.join(dict.fromkeys(folders)), PYTHONSAFEPATH="1")


def _holds_compiled_ecrf(folder: str) -> bool:
    return any(Path(folder, "ecrf", f"_core{suffix}").is_file() for suffix in EXTENSION_SUFFIXES)
