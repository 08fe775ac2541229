import pickle
from pathlib import Path

import numpy as np
import pytest

import ecrf
from ecrf.crf.model_file import read_model, write_model

STORED = Path(__file__).with_name("extractor_version1.ecrf")  # made by the first release; never regenerate it
SHELVES = [
    f"{{author {author}}}. {{title {title}}}. {{identifier Shelf {shelf}}}. {{date {year}}}."
    for author, title, shelf, year in [
        ("C. Oake", "Peat and its uses", "QX 12", 1999),
        ("B. Ferro and A. Quill", "Tides of the north", "MB 407", 2004),
        ("J. Marsh", "A history of salt", "TR 3", 1987),
        ("L. Ray", "Harbour lights", "ZA 88", 2011),
    ]
]
UNSEEN = "M. Dune. Sand on the move. Shelf KD 51. 1993."


@pytest.fixture
def examples(labelled):
    return [ecrf.Example(text, tuple(spans)) for text, spans in map(labelled, SHELVES)]


def fields(parser, text):
    return {span.label: text[span.start : span.end] for span in parser.extract(text).spans}


def test_corrections_teach_the_shipped_model_and_leave_it_as_it_was(examples):
    shipped = ecrf.load("citation")
    before = fields(shipped, UNSEEN)
    assert "identifier" not in before
    assert fields(ecrf.train("citation", examples, base="citation"), UNSEEN)["identifier"] == "Shelf KD 51"
    assert fields(shipped, UNSEEN) == before


def test_a_model_survives_saving_and_pickling(examples, tmp_path):
    parser = ecrf.train("citation", examples)
    parser.save(tmp_path / "my.ecrf")
    for copy in ecrf.load(tmp_path / "my.ecrf"), pickle.loads(pickle.dumps(parser)):
        assert copy.extract(UNSEEN) == parser.extract(UNSEEN)
    assert ecrf.evaluate(tmp_path / "my.ecrf", examples).field_f1 == 1


def test_a_model_of_format_version_1_reads_as_it_did():
    spans = ecrf.load(STORED).extract(UNSEEN).spans
    assert [span[:3] for span in spans] == [
        ("author", 0, 7),
        ("title", 9, 25),
        ("identifier", 27, 38),
        ("date", 40, 44),
    ]
    np.testing.assert_allclose([span.confidence for span in spans], [0.7967, 0.6478, 0.8241, 0.9527], rtol=0, atol=2e-4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": "recipe"}, "no kind 'recipe'"),
        ({"states": "O"}, "'states' entry is damaged"),
        ({"states": ["O", "S-colour"]}, "labels that a citation lacks"),
        ({"windows": ["word[oops]"]}, "cannot read the feature"),
        ({"lexicon": ["one", "two"]}, "lexicon is damaged"),
    ],
)
def test_a_damaged_model_is_refused_by_name(change, message, tmp_path):
    metadata, arrays = read_model(STORED)
    write_model(tmp_path / "bad.ecrf", metadata | change, arrays)
    with pytest.raises(ecrf.EcrfError, match=f"bad.ecrf.*{message}"):
        ecrf.load(tmp_path / "bad.ecrf")


def test_a_bare_crf_is_no_extractor(tmp_path):
    ecrf.CRF().fit([[["a"]]], [["x"]]).save(tmp_path / "bare.ecrf")
    with pytest.raises(ecrf.EcrfError, match=r"ecrf\.CRF\.load"):
        ecrf.load(tmp_path / "bare.ecrf")


def test_an_unknown_kind_names_the_known_ones(examples):
    for call in lambda: ecrf.load("citations"), lambda: ecrf.train("citations", examples):
        with pytest.raises(ecrf.EcrfError, match=r"citations.* citation"):
            call()


def test_every_public_name_exists():
    assert [name for name in ecrf.__all__ if not hasattr(ecrf, name)] == []
