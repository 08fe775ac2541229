"""A document's own block comes before those that it lists. The readers here take a "PDF" line by line."""

import io
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest

import ecrf
from ecrf.api.extractor import Extractor
from ecrf.api.files import by_file
from ecrf.api.ingest import Saving
from ecrf.datatypes import Block
from ecrf.extraction.model import Model

DOCUMENT = b"%PDF-1.4\nIts title\nFirst work\nSecond work\n"


def reader(name, lines, fault=None):
    def read(content, source):
        if fault:
            raise ecrf.EcrfError(fault)
        texts = (content.read_bytes() if isinstance(content, Path) else content).decode().splitlines()[lines]
        return [Block(text, source, number) for number, text in enumerate(texts, 1)]

    model = ecrf.load("citation")._model
    kind = replace(model.kind, name=name, documents={"pdf": read})
    return Extractor(Model(kind, model.chain, model.featuriser.windows, model.featuriser.lexicon))


def read(listed, own, file, source="a.pdf"):
    plan = Saving(listed, {"pdf": "own"}, lambda name: own._model.kind, lambda name: own)
    options = {"one_per_line": True, "encoding": None, "executor": None, "isolate": False}
    return list(chain.from_iterable(by_file(listed, [(file, source)], saving=plan, **options)))


@pytest.mark.parametrize("piped", [True, False])
def test_the_own_block_comes_first(tmp_path, piped):
    (path := tmp_path / "a.pdf").write_bytes(DOCUMENT)
    file, source = (io.BytesIO(DOCUMENT), "-") if piped else (path, str(path))
    results = read(reader("listed", slice(2, None)), reader("own", slice(1, 2)), file, source)
    assert [(each.kind, each.text) for each in results] == [
        ("own", "Its title"),
        ("listed", "First work"),
        ("listed", "Second work"),
    ]
    assert {each.source for each in results} == {source}


def test_plain_text_has_no_own_block():
    results = read(ecrf.load("citation"), None, io.BytesIO(b"A\nB\n"), "a.txt")
    assert [each.text for each in results] == ["A", "B"]


@pytest.mark.parametrize(("fault", "message"), [(None, "a.pdf: it has no own"), ("a scan", "a scan")])
def test_the_list_outlives_a_missing_own_block(fault, message):
    with pytest.warns(ecrf.EcrfWarning, match=f"{message}; .* not linked"):
        results = read(reader("listed", slice(2, None)), reader("own", slice(0), fault), io.BytesIO(DOCUMENT))
    assert [each.kind for each in results] == ["listed"] * 2


@pytest.mark.filterwarnings("error")
def test_a_document_without_a_list_gives_only_that_error():
    [failure] = read(reader("listed", slice(0), "no list"), None, io.BytesIO(DOCUMENT))
    assert (str(failure.error), failure.number) == ("no list", None)
