"""Real libraries, imported and exported, as other programs read them."""

import json
import re
import warnings

import jsonschema
import pybtex.errors
import pytest
import rispy
from pybtex.database.input.bibtex import Parser

import ecrf

NO_LIBRARIES = ("README.md", "csl-data.json", "expected.jsonl", "sources.tsv")


@pytest.fixture(scope="module")
def files(data):
    paths = [*(data / "references" / "exports").rglob("*.*"), *(data / "exports").iterdir()]
    return sorted(path for path in paths if path.name not in NO_LIBRARIES)


def import_files(database, paths):
    with warnings.catch_warnings(action="ignore", category=ecrf.EcrfWarning):
        for path in paths:
            database.import_file(path, companions=[other for other in paths if other.parent == path.parent])


def export(database, path):
    with warnings.catch_warnings(action="ignore", category=ecrf.EcrfWarning):
        database.export(path)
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
    assert compared > 1300
    # One abstract has a bare %, at which LaTeX stops. Two entries repeat a field, of which pybtex sees the first.
    assert sorted((key, name) for key, name, _, _ in differences) == [
        ("Cao2020", "abstract"),
        ("Li2020", "funding_details"),
        ("mildenhall_nerf_2020", "doi"),
        ("mildenhall_nerf_2020", "doi-"),
    ]
    changed = {name: (old, new) for _, name, old, new in differences}
    assert changed["abstract"][0].replace("%", r"\%") == changed["abstract"][1]
    assert changed["funding_details"][1].startswith(changed["funding_details"][0] + ";")
    assert changed["doi"][0] == changed["doi-"][1]


def read_ris(text):
    """Read each record's tags with rispy. A tag without a value says nothing."""
    entries = [entry | entry.pop("unknown_tag", {}) for entry in rispy.loads(text)]
    return [
        {tag: squeeze(value) for tag, value in entry.items() if tag != "unknown_tag" and squeeze(value)}
        for entry in entries
    ]


def test_ris_comes_back_as_it_was(files, tmp_path):
    compared = 0
    for path in (path for path in files if path.suffix == ".ris"):
        with ecrf.Database(":memory:") as database:
            import_files(database, [path])
            new = read_ris(export(database, tmp_path / "out.ris"))
        assert new == read_ris(path.read_text("utf-8-sig")), path.name
        compared += len(new)
    assert compared > 100


@pytest.fixture(scope="module")
def library(files, tmp_path_factory):
    """A folder with one library of all the files, in each format."""
    folder = tmp_path_factory.mktemp("library")
    with ecrf.Database(":memory:") as database:
        import_files(database, files)
        for extension in ("bib", "json"):
            export(database, folder / f"library.{extension}")
    return folder


def test_biber_and_pdflatex_set_the_whole_library(library, typeset):
    count = len(json.loads((library / "library.json").read_text("utf-8")))
    assert typeset(library / "library.bib") >= count > 2500


@pytest.mark.parametrize(("name", "format"), [("library.bib", "biblatex"), ("library.json", "csljson")])
def test_pandoc_reads_the_whole_library(library, run, name, format):
    items = json.loads(run(library, "pandoc", "--from", format, "--to", "csljson", name))
    assert len(items) >= len(json.loads((library / "library.json").read_text("utf-8")))


def test_the_whole_library_is_valid_csl(library, data):
    schema = json.loads((data / "exports" / "csl-data.json").read_text("utf-8"))
    jsonschema.validate(json.loads((library / "library.json").read_text("utf-8")), schema)
