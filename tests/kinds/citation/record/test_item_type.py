import pytest

from ecrf.kinds.citation.record.item_type import infer_item_type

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
    assert infer_item_type(record, marked_type="", has_in_cue=has_in_cue) == expected
