import pytest

from training.shared.rendering.labelling import UnlabelledError, label_parts

ITEM = {"type": "chapter", "author": [{"family": "O'Dale"}], "editor": [{"family": "Brandt"}]}


def label(*parts, **variables):
    parts = [("", part) if isinstance(part, str) else part for part in parts]
    return [(piece.label, piece.text) for piece in label_parts(parts, ITEM | variables) if piece.label]


def test_cue_words_join_their_fields():
    parts = [("citation-number", "4"), ". ", ("names", "O’Dale C"), ", ", ("title", "“Tides”"), ", In: "]
    parts += [("names", "Brandt U"), " (Hrsg.), ", ("container-title", "Ports"), ", ", ("label:page", "pp.")]
    assert label(*parts, " ", ("page", "3–9")) == [
        ("author", "O’Dale C"),
        ("title", "Tides"),
        ("editor", "In: Brandt U (Hrsg.)"),
        ("container", "Ports"),
        ("pages", "pp. 3–9"),
    ]


def test_the_same_cue_may_precede_pages_or_follow_their_count():
    assert label(("number-of-pages", "212"), " p., p. ", ("locator", "9")) == [("other", "212 p."), ("pages", "p. 9")]


@pytest.mark.parametrize(
    ("parts", "note"),
    [
        ([("term:ibid", "Id.")], "Id."),
        (["op. cit."], "op. cit."),
        (["(n ", ("first-reference-note-number", "4"), ")"], "n 4"),
    ],
)
def test_pointers_to_earlier_notes_are_notes(parts, note):
    assert label(*parts) == [("note", note)]


def test_a_thesis_is_issued_by_an_institution():
    assert label(("publisher", "Univ. of Brest"), type="thesis") == [("institution", "Univ. of Brest")]


@pytest.mark.parametrize("part", ["Shelved under", ("names", "O'Dale and Brandt"), ("abstract", "Tides rise")])
def test_words_of_no_known_field_are_refused(part):
    with pytest.raises(UnlabelledError):
        label(("title", "Tides"), ". ", part)
