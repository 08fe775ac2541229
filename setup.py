"""Builds every ecrf/_*.pyx against the limited API. ECRF_BOUNDS_CHECK=1 checks each index, for testing."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("ECRF_BOUNDS_CHECK") == "1"
BUILD = Path("build", "checked" if CHECKED else "fast")


def files(*patterns: str) -> list[str]:
    return sorted(path.as_posix() for pattern in patterns for path in Path("ecrf").glob(pattern))


def mode_stamp() -> str:
    """A file that changes whenever the mode does, so that no extension built in the other mode counts as fresh."""
    stamp = BUILD.with_name("mode")
    if not stamp.exists() or stamp.read_text() != BUILD.name:
        stamp.parent.mkdir(exist_ok=True)
        stamp.write_text(BUILD.name)
    return stamp.as_posix()


def extension(source: str) -> Extension:
    name = Path(source).stem
    return Extension(
        f"ecrf.{name}",
        sources=[source, *(files("_kernels/*.c") if name == "_core" else [])],
        depends=[*files("_*.h", "_*.pxd", "_kernels/*.h"), "setup.py", mode_stamp()],
        include_dirs=["ecrf"],
        define_macros=[("Py_LIMITED_API", "0x030B0000"), *([("ECRF_BOUNDS_CHECK", "1")] if CHECKED else [])],
        extra_compile_args=[] if sys.platform == "win32" else ["-O3", "-g0"],
        py_limited_api=True,
    )


setup(
    ext_modules=cythonize(
        [extension(source) for source in files("_*.pyx")],
        build_dir=BUILD.as_posix(),
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
        },
    ),
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
