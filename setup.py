"""Builds every .pyx file under ecrf/ against the limited API. See docs/development.md for the test switches."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SANITISED = os.environ.get("ECRF_SANITISE") == "1"
CHECKED = SANITISED or os.environ.get("ECRF_BOUNDS_CHECK") == "1"
BUILD = Path("build", "sanitised" if SANITISED else "checked" if CHECKED else "fast")
# Cython's support code for memoryviews and functions is most of a module. Kept in one, it is compiled only once.
RUNTIME = "ecrf._runtime"

if SANITISED:
    # Python's own -fwrapv would hide signed overflow, which MSVC does not wrap. A float that is too large for its
    # integer gives one value on x86 and another on Arm.
    LINK_FLAGS = ["-fsanitize=address,undefined,float-cast-overflow"]
    FLAGS = [*LINK_FLAGS, "-fno-sanitize-recover=all", "-fno-wrapv", "-fstrict-overflow", "-Og", "-g1"]
else:
    LINK_FLAGS = []
    FLAGS = ["/std:c11"] if sys.platform == "win32" else ["-O3", "-g0"]


def files(*patterns: str) -> list[str]:
    return sorted(path.as_posix() for pattern in patterns for path in Path("ecrf").glob(pattern))


def mode_stamp() -> str:
    """A file that changes whenever the mode does, so that no extension built in another mode counts as fresh."""
    stamp = BUILD.with_name("mode")
    if not stamp.exists() or stamp.read_text() != BUILD.name:
        stamp.parent.mkdir(exist_ok=True)
        stamp.write_text(BUILD.name)
    return stamp.as_posix()


def extension(name: str, sources: list[str]) -> Extension:
    return Extension(
        name,
        sources=[*sources, *(files("_kernels/*.c") if name == "ecrf._core" else [])],
        depends=[*files("**/*.h", "**/*.pxd"), "setup.py", mode_stamp()],
        include_dirs=["ecrf"],
        define_macros=[("Py_LIMITED_API", "0x030B0000"), *([("ECRF_BOUNDS_CHECK", "1")] if CHECKED else [])],
        extra_compile_args=FLAGS,
        extra_link_args=LINK_FLAGS,
        py_limited_api=True,
    )


setup(
    ext_modules=cythonize(
        [
            extension(RUNTIME, []),
            *(extension(source.removesuffix(".pyx").replace("/", "."), [source]) for source in files("**/*.pyx")),
        ],
        build_dir=BUILD.as_posix(),
        shared_utility_qualified_name=RUNTIME,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
        },
    ),
    options={"bdist_wheel": {"py_limited_api": "cp311"}, "build_ext": {"parallel": os.cpu_count()}},
)
