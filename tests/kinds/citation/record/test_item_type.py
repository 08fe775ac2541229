import pytest

from ecrf.kinds.citation.record.item_type import TypeModel, infer_genre_type, infer_item_type

IN = "container-title"


@pytest.mark.parametrize(
    ("record", "has_in_cue", "expected"),
    [
        ({IN: "Proc. R. Soc. B", "volume": "3"}, False, "article-journal"),
        ({IN: "Proc. International Peat Congress", "volume": "3"}, False, "paper-conference"),
        ({IN: "Food Processing", "volume": "3"}, False, "article-journal"),
        ({IN: "Zeitschrift für Torf", "volume": "3"}, True, "article-journal"),
        ({IN: "J. Peat Soc.", "publisher-place": "London"}, False, "article-journal"),
        ({IN: "VLDB"}, True, "paper-conference"),
        ({IN: "Wetlands", "volume": "3", "editor": [{"family": "Oake"}]}, False, "chapter"),
        ({IN: "Wetlands"}, True, "chapter"),
        ({"genre": "Thèse de doctorat", "publisher": "Ely"}, False, "thesis"),
        ({"genre": "Working paper"}, False, "report"),
        ({"note": "Unpublished manuscript"}, False, "manuscript"),
        ({"note": "R package version 1.2", "URL": "https://example.org"}, False, "software"),
        ({"ISBN": "0-00-123456-X", "URL": "https://example.org"}, False, "book"),
        ({"title": "Peat"}, False, "document"),
    ],
)
def test_item_type(record, has_in_cue, expected):
    assert infer_item_type(record, ("in",) * has_in_cue) == expected


WORK = {"author": [{"family": "Oake"}], "title": "Peat", "issued": {"date-parts": [[2012]]}}
DAY = {"issued": {"date-parts": [[2012, 5, 4]]}}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({IN: "Leeds Daily News", **DAY}, "article-newspaper"),
        ({IN: "The Economist", **DAY}, "article-magazine"),
        ({IN: "bioRxiv"}, "article"),
        ({IN: "J. Phys. Conf. Ser.", "volume": "3"}, "article-journal"),
        ({"genre": "Masterarbeit", "publisher": "Universität Ulm"}, "thesis"),
        ({"genre": "博士学位论文"}, "thesis"),
        ({"genre": "Personal communication"}, "personal_communication"),
        ({"number": "ISO 1234:2012"}, "standard"),
        ({"version": "2.1", "URL": "https://github.com/oake/peat"}, "software"),
        ({"publisher": "Dryad", "DOI": "10.5061/dryad.1"}, "dataset"),
        ({"publisher": "Fen Press"}, "book"),
        ({"title": "Reform Act", "publisher": "Fen Press"}, "book"),
    ],
)
def test_the_words_of_a_signed_work_tell_its_type(fields, expected):
    assert infer_item_type(WORK | fields) == expected


@pytest.mark.parametrize(("genre", "is_thesis"), [("PhD thesis", True), ("Tese", True), ("MIT", False), ("", False)])
def test_a_genre_alone(genre, is_thesis):
    assert (infer_genre_type(genre) == "thesis") == is_thesis


def test_a_negative_sum_takes_nothing_from_the_next_type():
    weights = {"shape": {"any": "a -900 b 1"}, "genre": {"x": "a -900 c 1", "y": "b -3"}}
    model = TypeModel(["a", "b", "c"], weights)
    shape = ("shape", frozenset())
    assert model.choose([shape]) == "b"
    assert model.choose([shape, ("genre", "x x")]) == "c"
    assert model.choose([shape, ("genre", "x " * 20), ("genre", "y")]) == "c"
