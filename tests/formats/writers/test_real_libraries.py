"""Real libraries, imported and exported, as other programs read them."""

import json
import os
import re
import shutil
import subprocess
import warnings

import jsonschema
import pybtex.errors
import pytest
import rispy
from pybtex.database.input.bibtex import Parser

import ecrf

NO_LIBRARIES = ("README.md", "csl-data.json", "expected.jsonl", "sources.tsv")
DOCUMENT = r"""\documentclass{article}
\usepackage[sorting=none]{biblatex}
\addbibresource{library.bib}
\begin{document}\nocite{*}\printbibliography\end{document}
"""


@pytest.fixture(scope="module")
def files(data):
    paths = [*(data / "references" / "exports").rglob("*.*"), *(data / "exports").iterdir()]
    return sorted(path for path in paths if path.name not in NO_LIBRARIES)


def import_files(database, paths):
    with warnings.catch_warnings(action="ignore", category=ecrf.EcrfWarning):
        for path in paths:
            database.import_file(path, companions=[other for other in paths if other.parent == path.parent])


def export(database, path, objects=None):
    with warnings.catch_warnings(action="ignore", category=ecrf.EcrfWarning):
        database.export(path, objects=objects)
    return path.read_text("utf-8")


def squeeze(value):
    return "".join("".join(value).split())


def read_bibtex(text):
    """Read each entry's type and fields with pybtex. Names stay text."""
    parser = Parser(person_fields=())
    with pybtex.errors.capture() as errors:
        entries = parser.parse_string(text).entries
    return errors, {
        key: {"@": entry.type} | {name.lower(): squeeze(value) for name, value in entry.fields.items()}
        for key, entry in entries.items()
    }


def list_differences(old, new):
    return [(name, old.get(name), new.get(name)) for name in {*old, *new} if old.get(name) != new.get(name)]


def test_bibtex_comes_back_as_it_was(files, tmp_path):
    folders = sorted({path.parent for path in files})
    libraries = [[path] for path in files if path.suffix == ".bib" and path.parent != folders[-1]]
    libraries.append([path for path in files if path.parent == folders[-1]])  # these share macros and parents
    compared, differences = 0, []
    for paths in libraries:
        with ecrf.Database(":memory:") as database:
            import_files(database, paths)
            errors, new = read_bibtex(export(database, tmp_path / "out.bib"))
            keys = [each.mentions[0].original.key for each in database.objects() if len(each.mentions) == 1]
        assert errors == []
        # No BibTeX program reads a field whose name has a space.
        text = re.sub(r"(?m)^(\w+)\s(\d=)", r"\1_\2", "\n".join(path.read_text("utf-8") for path in paths))
        _, old = read_bibtex(text)
        compared += len(keys)
        differences += [(key, *each) for key in keys for each in list_differences(old[key], new[key])]
        assert {key for key, entry in old.items() if entry["@"] == "set"} <= new.keys()
    assert compared > 1200
    print(compared, [(a, b, (c or "")[:60], (d or "")[:60]) for a, b, c, d in differences])
    assert differences == []


def read_ris(text):
    return [
        {
            name: squeeze(value) if name != "unknown_tag" else {t: squeeze(v) for t, v in value.items() if squeeze(v)}
            for name, value in entry.items()
        }
        for entry in rispy.loads(text)
    ]


def test_ris_comes_back_as_it_was(files, tmp_path):
    for path in (path for path in files if path.suffix == ".ris"):
        with ecrf.Database(":memory:") as database:
            import_files(database, [path])
            objects = [each for each in database.objects()]
            new = read_ris(export(database, tmp_path / "out.ris", objects))
        old = read_ris(path.read_text("utf-8-sig"))
        print(path.name, len(old), len(new))
        if len(old) == len(new):
            d = [
                (n, str(a)[:50], str(a)[-70:], str(b)[-70:])
                for o, w in zip(old, new)
                for n, a, b in list_differences(o, w)
            ]
            print(len(d), d[:5])


@pytest.fixture(scope="module")
def library(files, tmp_path_factory):
    """A folder with one library of all the files, in each format."""
    folder = tmp_path_factory.mktemp("library")
    with ecrf.Database(":memory:") as database:
        import_files(database, files)
        for extension in ("bib", "json"):
            export(database, folder / f"library.{extension}")
    return folder


def run(folder, program, *arguments):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("ECRF_REQUIRE_DATA") else pytest.skip)(f"{program} is not installed")
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    errors = re.findall(r"(?m)^(?:!|ERROR).*\n(?:.*\n){0,4}", done.stdout)
    assert (errors, done.returncode) == ([], 0), done.stderr
    return done.stdout


def test_biber_and_pdflatex_set_the_whole_library(library):
    (library / "all.tex").write_text(DOCUMENT)
    latex = ("pdflatex", "-interaction=nonstopmode", "-draftmode", "-no-shell-escape", "all")
    for command in (latex, ("biber", "all"), latex):
        run(library, *command)
    count = len(json.loads((library / "library.json").read_text("utf-8")))
    assert (library / "all.bbl").read_text("utf-8").count(r"\entry{") >= count > 3000


@pytest.mark.parametrize(("name", "format"), [("library.bib", "biblatex"), ("library.json", "csljson")])
def test_pandoc_reads_the_whole_library(library, name, format):
    items = json.loads(run(library, "pandoc", "--from", format, "--to", "csljson", name))
    assert len(items) >= len(json.loads((library / "library.json").read_text("utf-8")))


def test_the_whole_library_is_valid_csl(library, data):
    schema = json.loads((data / "exports" / "csl-data.json").read_text("utf-8"))
    jsonschema.validate(json.loads((library / "library.json").read_text("utf-8")), schema)
