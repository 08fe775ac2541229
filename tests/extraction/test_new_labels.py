import pytest

from ecrf import EcrfError, Example, Span
from ecrf.extraction.new_labels import find_new_labels
from ecrf.kinds.citation.kind import CITATION


def find(names):
    return find_new_labels(CITATION, [Example("a", (Span(name, 0, 1),), "a.xml:3") for name in names.split(",")])


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Author,journal,TITLE,unknown", ()),
        ("Shelfmark,shelfmark", ("shelfmark",)),
        ("box,archive,archive", ("archive", "box")),
        ("line1,line2,section,court", ("line1", "line2", "section", "court")),
    ],
)
def test_new_labels_are_found(names, expected):
    assert find(names) == expected


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("titel", "a.xml:3: 'titel' looks like a slip for 'title'"),
        ("Jounral", "slip for 'journal'"),
        ("pubilsherr", "slip for 'publisher'"),
        ("citation_number", "slip for 'citation-number'"),
        ("callnumber", "slip for 'call-number'"),
        ("shelfmrak,shelfmark,shelfmark", "'shelfmrak' looks like a slip for 'shelfmark'"),
        ("shelf mark", "no name for a label"),
        ("ids", "a meaning of its own"),
        (",".join(f"part{number}" for number in range(100)), "over 100 labels"),
    ],
)
def test_slips_and_unusable_names_are_refused(names, message):
    with pytest.raises(EcrfError, match=message):
        find(names)
