import pytest

from ecrf.datatypes import Example
from ecrf.extraction.examples import tokenise_examples
from ecrf.kinds.citation.kind import CITATION


@pytest.mark.parametrize(
    ("marked", "fields"),
    [
        ("In {container VLDB}, pp. {pages 1-9}", [("container", "In VLDB"), ("pages", "pp 1 9")]),
        ("{volume 12(3)}", [("volume", "12"), ("issue", "3")]),
        ("{volume vol. 12, no. 3}", [("volume", "vol 12"), ("issue", "no 3")]),
        ("{volume 12 (1999)}", [("volume", "12 1999")]),
        ("{editor Oake}, {editor Ferro} (eds.)", [("editor", "Oake Ferro eds")]),
        ("7. {author Oake} et al.", [("citation-number", "7"), ("author", "Oake et al")]),
        ("{note To appear}. {note In Czech}", [("note", "To appear"), ("note", "In Czech")]),
        ("{editor dans A. Oake (dir.)}, {container Sols}", [("editor", "A Oake"), ("container", "Sols")]),
        ("{container dans Les Sols}, {editor a cura di B. Ferro}", [("container", "Les Sols"), ("editor", "B Ferro")]),
        ("{editor hrsg. v. K. Lind}; {translator trad. it. di Oake}", [("editor", "K Lind"), ("translator", "Oake")]),
        ("{editor Red}", [("editor", "Red")]),
    ],
)
def test_corpora_are_brought_to_one_convention(marked, fields, labelled):
    elements, [found] = tokenise_examples(CITATION, [Example(*labelled(marked))])
    assert [(label, " ".join(elements.texts[first:end])) for label, first, end in found] == fields
