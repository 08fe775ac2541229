"""A document's own block comes before those that it lists. The readers here take a "PDF" line by line."""

import io
from dataclasses import replace
from pathlib import Path

import pytest

import ecrf
from ecrf.document.block import Block
from ecrf.extraction.extractor import Extractor
from ecrf.extraction.headed import Headed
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


@pytest.mark.parametrize("piped", [True, False])
def test_the_own_block_comes_first(tmp_path, piped):
    (path := tmp_path / "a.pdf").write_bytes(DOCUMENT)
    both = Headed(reader("listed", slice(2, None)), {"pdf": lambda: reader("own", slice(1, 2))})
    results = list(both.extract_file(io.BytesIO(DOCUMENT), source="-") if piped else both.extract_file(path))
    assert [(each.kind, each.text) for each in results] == [
        ("own", "Its title"),
        ("listed", "First work"),
        ("listed", "Second work"),
    ]
    assert {each.source for each in results} == {"-" if piped else str(path)}


def test_plain_text_has_no_own_block():
    both = Headed(ecrf.load("citation"), {"pdf": lambda: pytest.fail("it was loaded")})
    assert [each.text for each in both.extract_file(io.BytesIO(b"A\nB\n"), one_per_line=True)] == ["A", "B"]


@pytest.mark.parametrize(("fault", "message"), [(None, "a.pdf: it has no own"), ("a scan", "a scan")])
def test_the_list_outlives_a_missing_own_block(fault, message):
    both = Headed(reader("listed", slice(2, None)), {"pdf": lambda: reader("own", slice(0), fault)})
    with pytest.warns(ecrf.EcrfWarning, match=f"{message}; .* not linked"):
        assert [each.kind for each in both.extract_file(io.BytesIO(DOCUMENT), source="a.pdf")] == ["listed"] * 2


def test_a_document_without_a_list_gives_only_that_error():
    both = Headed(reader("listed", slice(0), "no list"), {"pdf": lambda: pytest.fail("it was loaded")})
    with pytest.raises(ecrf.EcrfError, match="no list"):
        next(both.extract_file(io.BytesIO(DOCUMENT)))
