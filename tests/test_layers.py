"""Imports point down the list of layers only, and no modules import each other in a circle."""

import ast
import re
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

from ecrf.kinds.registry import KINDS
from ecrf.schemas.registry import SCHEMAS

ROOT = Path(__file__).resolve().parents[1]
# From the top. A module directly under ecrf/ that is not listed, such as `errors`, is in the layer "ecrf.*".
LAYERS = [
    *("tests", "benchmarks", "training", "ecrf.__main__", "ecrf.cli", "ecrf.service", "ecrf", "ecrf.api", "ecrf.kinds"),
    *("ecrf.schemas", "ecrf.mining", "ecrf.extraction", "ecrf.parallel", "ecrf.database", "ecrf.formats"),
    *("ecrf.document", "ecrf.sklearn_crfsuite", "ecrf.crf", "ecrf._core", "ecrf.text", "ecrf.*"),
]
CYTHON_IMPORT = re.compile(r"^\s*((?:from [\w.]+ )?)c?import (\([^)]*\)|.*)", re.MULTILINE)


def module_name(path):
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")


SOURCES = sorted(
    path.relative_to(ROOT)
    for package in ("ecrf", "training", "benchmarks")
    for path in (ROOT / package).rglob("*")
    if path.suffix in (".py", ".pyi", ".pyx", ".pxd")
)
MODULES = {"tests", *map(module_name, SOURCES)}


def imported_modules(path, source):
    """The project's modules that a file imports: at its top, inside a function, or for the type checker."""
    if path.suffix in (".pyx", ".pxd"):
        source = "\n".join(f"{origin}import {names}" for origin, names in CYTHON_IMPORT.findall(source))
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), ".".join(path.parent.parts))
            names += [f"{origin}.{alias.name}" for alias in node.names]
    modules = set()
    for name in names:
        while name and name not in MODULES:
            name = name.rpartition(".")[0]
        modules.add(name)
    return modules - {"", module_name(path)}


def depth(module):
    parts = module.split(".")
    layer = ".".join(parts[:2]) if parts[0] == "ecrf" else parts[0]
    return LAYERS.index(layer if layer in LAYERS else "ecrf.*")


def upward_imports(path, source):
    return sorted(module for module in imported_modules(path, source) if depth(module) < depth(module_name(path)))


def find_circle(sources):
    imports = {}
    for path, source in sources.items():
        imports.setdefault(module_name(path), set()).update(imported_modules(path, source))
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()


@pytest.fixture(scope="module")
def sources():
    assert Path("ecrf/_core.pyx") in SOURCES
    return {path: (ROOT / path).read_text(encoding="utf-8") for path in SOURCES}


def test_imports_point_down(sources):
    found = {str(path): upward_imports(path, source) for path, source in sources.items()}
    assert {path: modules for path, modules in found.items() if modules} == {}


def test_there_is_no_import_circle(sources):
    assert find_circle(sources) == set()


def test_every_package_has_a_layer():
    assert {f"ecrf.{path.parent.name}" for path in (ROOT / "ecrf").glob("*/*.py")} <= set(LAYERS)


def test_the_service_calls_only_the_api(sources):
    allowed = {LAYERS.index(layer) for layer in ("ecrf.service", "ecrf.api", "ecrf.*")}
    service = {path: source for path, source in sources.items() if path.parts[1] == "service"}
    imported = {module for path, source in service.items() for module in imported_modules(path, source)}
    assert "ecrf.api.models" in imported
    assert {module for module in imported if depth(module) not in allowed} == set()


def test_the_command_and_the_service_use_only_what_a_program_can(sources):
    private = [
        f"{path}:{node.lineno}"
        for path, source in sources.items()
        if path.parts[1] in ("cli", "service")
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr) and ast.unparse(node.value) != "self"
    ]
    assert private == []


def test_no_package_below_the_kinds_names_one(sources):
    def list_names(path):  # "product" also names a schema, and a column of the output.
        return set(KINDS) - set(SCHEMAS) if path.parts[1] in ("schemas", "formats", "product_types.py") else set(KINDS)

    named = [
        f"{path}:{node.lineno}"
        for path, source in sources.items()
        if path.suffix == ".py" and depth(module_name(path)) > LAYERS.index("ecrf.kinds")
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant) and node.value in list_names(path)
    ]
    assert named == []


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("ecrf/crf/a.py", "def f():\n    import ecrf.document.text", ["ecrf.document.text"]),
        ("ecrf/crf/a.py", "from ..kinds import citation", ["ecrf.kinds.citation"]),
        ("ecrf/crf/a.py", "from ecrf import load, errors, _core", ["ecrf"]),
        ("ecrf/database/a.py", "from ecrf import api, datatypes", ["ecrf.api"]),
        ("ecrf/datatypes.py", "import ecrf.errors, ecrf.database.store", ["ecrf.database.store"]),
        ("ecrf/errors.py", "from ecrf._core import a", ["ecrf._core"]),
        ("ecrf/_core.pyx", "from libc.math cimport exp\nfrom ecrf.crf cimport (a,\n b)", ["ecrf.crf"]),
        ("ecrf/cli/a.py", "import ecrf, numpy, training.lists", ["training.lists"]),
        ("training/a.py", "from benchmarks import conll", ["benchmarks.conll"]),
    ],
)
def test_an_upward_import_is_found(path, source, expected):
    assert upward_imports(Path(path), source) == expected


def test_a_circle_is_found_even_inside_a_function():
    sources = {
        Path("ecrf/errors.py"): "from ecrf.limits import MAX_JOBS",
        Path("ecrf/limits.py"): "def f():\n    from ecrf import version",
        Path("ecrf/version.py"): "import ecrf.errors",
    }
    assert find_circle(sources) == {"ecrf.errors", "ecrf.limits", "ecrf.version"}
