"""Imports point down the list of layers only."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
# From the top. "" is ecrf/__init__.py, "_" the compiled modules, and "helpers" the others, such as `objects`.
LAYERS = [
    *("__main__", "cli", "", "api", "library", "kinds", "mining", "extraction", "database", "formats", "document"),
    *("crf", "_", "helpers"),
]
SOURCES = sorted(path for pattern in ("*.py", "*.pyi", "*.pyx", "*.pxd") for path in (ROOT / "ecrf").rglob(pattern))
CYTHON_IMPORT = re.compile(r"^\s*((?:from [\w.]+ )?)c?import (\([^)]*\)|.*)", re.MULTILINE)


def layer(module):
    package, part, *_ = [*module.split("."), ""]
    if package != "ecrf":
        return "outside" if package in ("benchmarks", "tests", "training") else None
    if part in LAYERS:
        return part
    if not any((ROOT / "ecrf").glob(f"{part}.*")):
        return ""  # a name that the package exports
    return "_" if part.startswith("_") else "helpers"


def upward_imports(path, source):
    """The modules that a file, named from the root, imports from above its own layer or from outside the package."""
    if path.suffix in (".pyx", ".pxd"):
        source = "\n".join(f"{origin}import {names}" for origin, names in CYTHON_IMPORT.findall(source))
    imported = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), ".".join(path.parent.parts))
            imported += [f"{origin}.{alias.name}" for alias in node.names]
    own = layer(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
    return [name for name in imported if layer(name) in ("outside", *LAYERS[: LAYERS.index(own)])]


def test_imports_point_down():
    paths = [path.relative_to(ROOT) for path in SOURCES]
    assert Path("ecrf/_core.pyx") in paths
    found = {str(path): upward_imports(path, (ROOT / path).read_text(encoding="utf-8")) for path in paths}
    assert {path: names for path, names in found.items() if names} == {}


def test_every_package_has_a_layer():
    assert {path.parent.name for path in (ROOT / "ecrf").glob("*/*.py")} <= set(LAYERS)


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("ecrf/crf/a.py", "def f():\n    import ecrf.document.text", ["ecrf.document.text"]),
        ("ecrf/crf/a.py", "from ..kinds import citation", ["ecrf.kinds.citation"]),
        ("ecrf/crf/a.py", "from ecrf import load, errors, _core", ["ecrf.load"]),
        ("ecrf/database/a.py", "from ecrf import library, objects", ["ecrf.api.database"]),
        ("ecrf/datatypes.py", "import ecrf.results, ecrf.database.store", ["ecrf.database.store"]),
        ("ecrf/errors.py", "from ecrf._core import a", ["ecrf._core.a"]),
        ("ecrf/_core.pyx", "from libc.math cimport exp\nfrom ecrf.crf cimport (a,\n b)", ["ecrf.crf.a", "ecrf.crf.b"]),
        ("ecrf/cli/a.py", "import ecrf, numpy, training.lists", ["training.lists.train"]),
    ],
)
def test_an_upward_import_is_found(path, source, expected):
    assert upward_imports(Path(path), source) == expected
