import pytest

from ecrf import EcrfError, Example, Span
from ecrf.extraction.examples import gather_examples, tokenise_examples
from ecrf.kinds.citation.kind import CITATION


def fields(tmp_path, line):
    path = tmp_path / "corpus.txt"
    path.write_text(line + "\n")
    elements, (found,) = tokenise_examples(CITATION, gather_examples(CITATION, path))
    return [(label, " ".join(elements.texts[first:end])) for label, first, end in found]


def test_corpora_with_other_conventions_give_the_same_fields(tmp_path):
    inside = "<booktitle> In Tides, </booktitle> <volume> vol. 2, no. 3, </volume> <pages> pp. 4-5. </pages>"
    outside = "In <container>Tides</container>, vol. <volume>2</volume>, no. <issue>3</issue>, pp. <pages>4-5</pages>."
    expected = [("container", "In Tides"), ("volume", "vol 2"), ("issue", "no 3"), ("pages", "pp 4 5")]
    assert fields(tmp_path, inside) == expected
    assert fields(tmp_path, f"<title></title>{outside}") == expected


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ((Span("colour", 0, 3),), "a.xml:7: 'colour' is not a citation label"),
        ((Span("title", 0, 30),), "a.xml:7: .* outside the text"),
        ((Span("title", 0, 5), Span("date", 4, 7)), "a.xml:7: .* overlaps"),
        ((), "no labelled example"),
    ],
)
def test_faults_name_their_example(spans, message):
    with pytest.raises(EcrfError, match=message):
        gather_examples(CITATION, [Example("Red mud", spans, "a.xml:7")])


@pytest.mark.parametrize(
    "source",
    [
        Example("A. Oake", [(0, 7, "author")]),
        Example("A. Oake", [("author", 0.5, 7)]),
        Example(None, [("author", 0, 1)]),
        None,
    ],
)
def test_what_is_no_example_gets_an_error(source):
    with pytest.raises(EcrfError, match=r"no span|give an Example|expected an Example"):
        gather_examples(CITATION, source)
