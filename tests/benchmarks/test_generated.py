"""Generated data times real work only if ecrf finds in it what was put there."""

from io import BytesIO

import ecrf
from benchmarks.conll import read_chunks
from benchmarks.generated import pages, papers
from benchmarks.generated.chunks import write_chunks


def test_chunks_have_the_shape_of_conll_and_are_seeded(tmp_path):
    write_chunks(tmp_path, 300, 5)
    first, (X, y) = (tmp_path / "train.txt").read_bytes(), read_chunks(tmp_path / "train.txt")
    assert len(X) == 300
    assert 21 < sum(map(len, X)) / len(X) < 27
    assert 15 <= len({label for labels in y for label in labels}) <= 22
    write_chunks(tmp_path, 300, 5)
    assert (tmp_path / "train.txt").read_bytes() == first


def test_references_are_seeded_and_varied():
    examples = papers.invent_references(60)
    assert examples == papers.invent_references(60)
    assert len({example.origin.split("/")[0] for example in examples}) > 10


def test_a_pdf_has_its_header_and_references():
    [pdf], [own, *cited] = papers.invent_pdfs(1, pages=2, cited=20), papers.invent_records(21)
    [header] = ecrf.load("header").extract_file(BytesIO(pdf))
    assert header.record["title"] == own["title"]
    found = [result.text.split()[1:] for result in ecrf.load("citation").extract_file(BytesIO(pdf))]
    assert found == [papers.format_reference(work).split() for work in cited]


def test_a_homepage_has_its_owner_and_publications(tmp_path):
    [page] = pages.write_homepages(tmp_path, 1, publications=30)
    [owner] = ecrf.load("homepage").extract_file(page)
    assert {"name", "email", "phone", "affiliation"} <= set(owner.record)
    assert len(list(ecrf.load("citation").extract_file(page))) == 30


def test_shops_have_their_features(tmp_path):
    mined = ecrf.mine(pages.write_shops(tmp_path, 4), lexicon="camera")
    assert [len(own) >= 35 for own in mined.tuples.values()] == [True] * 4
