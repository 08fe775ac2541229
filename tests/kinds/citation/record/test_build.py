import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecrf.datatypes import Span
from ecrf.kinds.citation.labels import LABELS
from ecrf.kinds.citation.record.build import build_rated_records, build_record
from ecrf.kinds.citation.record.carry_over import repeat_names
from ecrf.limits import MAX_BLOCK_CHARACTERS
from ecrf.text.patterns import word_set
from training.shared.sources import read_citations

# Invented, model-labelled references: a line with its spans, then a line with its whole record.
LINES = Path(__file__).with_name("records.txt").read_text(encoding="utf-8").splitlines()

# The variables and types of CSL 1.0.2 that a record may use.
NAMES = word_set("author editor translator director producer")
DATES = word_set("issued accessed original-date event-date")
STRINGS = word_set(
    "type title container-title collection-title volume issue page edition number number-of-pages number-of-volumes "
    "publisher publisher-place genre medium status note citation-number year-suffix DOI URL ISBN ISSN PMID PMCID "
    "authority locator section version"
)
TYPES = word_set(
    "article article-journal article-newspaper book broadcast chapter dataset document interview manuscript "
    "motion_picture paper-conference patent personal_communication post-weblog report software speech standard thesis "
    "webpage article-magazine bill legal_case legislation song treaty"
)
PIECES = [
    *".,;:()[]-–—/&?!'\"“”‘’«»„「」¿´¨\u00ad\n ²٣１ﬁİ",
    *(" ", ", ", ". ", "- ", "A", "A.", "JW", "Oake", "van", "Jr.", "and", "y", "et al.", "Group", "of", "In ", "eds."),
    *("Ders.", "ibid.", "森", "編", "第", "巻", "12", "1999", "May", "pp. ", "vol. ", "no. ", "2nd ed", "Pt 1", "[J]"),
    *("10.5555/", "https://", "doi:", "arXiv:2103.98765", "ISBN ", "accessed ", "thesis", "Report", "Web", "in press"),
]


def assert_is_csl(record):
    assert record["type"] in TYPES
    for key, value in record.items():
        assert value, key
        if key in NAMES:
            for name in value:
                assert name.keys() == {"literal"} or {"family"} <= name.keys() <= {"family", "given", "suffix"}
                assert all(isinstance(part, str) and part for part in name.values())
        elif key in DATES:
            assert value.keys() <= {"date-parts", "season"}
            assert 1 <= len(value["date-parts"]) <= 2
            assert all(1 <= len(parts) <= 3 and {*map(type, parts)} == {int} for parts in value["date-parts"])
        elif key == "custom":
            assert value.keys() in ({"arxiv"}, {"et-al"}, {"arxiv", "et-al"})
            assert "et-al" not in value or set(value["et-al"].split("; ")) <= record.keys()
        else:
            assert key in STRINGS
            assert isinstance(value, str)


@st.composite
def labelled_texts(draw):
    stretch = st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.text(max_size=8)
    text, spans = "", []
    for label, piece in draw(st.lists(st.tuples(st.sampled_from((*LABELS, None, None)), stretch), max_size=8)):
        if label:
            spans.append(Span(label, len(text), len(text) + len(piece)))
        text += piece
    return text, spans


@pytest.mark.parametrize(("marked", "expected"), list(zip(LINES[::2], LINES[1::2], strict=True)), ids=lambda s: s[:30])
def test_invented_references(marked, expected, labelled):
    record = build_record(*labelled(marked))
    assert record == json.loads(expected)
    assert_is_csl(record)


@settings(max_examples=400)
@given(labelled_texts())
def test_any_text_and_spans_give_a_csl_item(example):
    record = build_record(*example)
    assert_is_csl(record)
    assert_is_csl(repeat_names(record, *example, {"type": "book", "author": [{"family": "Oake"}]}))


def test_real_references_give_csl_items(data):
    rows = [row for row in read_citations(data) if row["split"] in ("train", "dev")]
    assert len(rows) > 10_000
    for row in rows:
        assert_is_csl(build_record(row["text"], [Span(label, start, end) for start, end, label in row["spans"]]))


def test_text_without_spans_is_a_bare_document():
    assert build_record("See above.", []) == {"type": "document"}


@pytest.mark.parametrize("name", ["Oake AB", "A. B. Oake", "Oake, A. B.", "Ada B. Oake", "van Oake, Ada"])
def test_five_thousand_authors(name):
    text = ", ".join([name] * 5000)
    authors = build_record(text, [Span("author", 0, len(text))])["author"]
    assert len(authors) == 5000
    assert all(author["family"].endswith("Oake") for author in authors)


@pytest.mark.parametrize("unit", [".", ")", "- ", "‘a ", "A.", "1", "van ", "Group, ", "www."])
def test_runs_as_long_as_a_block_may_be(unit):
    """Work that grew with the square of the length would not end."""
    text = f"Ab {unit * (MAX_BLOCK_CHARACTERS // len(unit) - 5)}x"
    for label in ("author", "title", "container", "date", "volume", "pages", "edition", "genre", "url", "note"):
        assert_is_csl(build_record(text, [Span(label, 0, len(text))]))


OAKE, FERRO = {"family": "Oake", "given": "C."}, {"family": "Ferro", "given": "B."}
PREVIOUS = {"type": "book", "author": [OAKE], "title": "Peat", "page": "3", "issued": {"date-parts": [[1999]]}}


@pytest.mark.parametrize(
    ("marked", "people"),
    [
        ("———. {date 2004}. {title Moss}.", {"author": [OAKE]}),
        ("[{citation-number 8}] ——, “{title Moss}”", {"author": [OAKE]}),
        ("______. {title Moss}.", {"author": [OAKE]}),
        ("---. {title Moss}.", {"author": [OAKE]}),
        ("– ({date 2004}): {title Moss}.", {"author": [OAKE]}),
        ("{author Idem}, {title Moss}.", {"author": [OAKE]}),
        ("{author Ders}. ({date 2004}): {title Moss}.", {"author": [OAKE]}),
        ("See also {author idem}, {title Moss}.", {"author": [OAKE]}),
        ("———, and {author B. Ferro}. {title Moss}.", {"author": [OAKE, FERRO]}),
        ("———, {author and B. Ferro}. {title Moss}.", {"author": [OAKE, FERRO]}),
        ("———, ed. {title Moss}.", {"editor": [OAKE]}),
        ("———, {editor ed}. {title Moss}.", {"editor": [OAKE]}),
        ("———, and {editor B. Ferro, eds}. {title Moss}.", {"editor": [OAKE, FERRO]}),
        ("———. {title Editors at work}.", {"author": [OAKE]}),
        ("———. {title Moss}. {editor Edited by B. Ferro}.", {"author": [OAKE], "editor": [FERRO]}),
        ("— {author B. Ferro}. {title Moss}.", {"author": [FERRO]}),
        ("- {title Moss}. {date 2004}.", {}),
        ("{title Ideas of moss}. {date 2004}.", {}),
    ],
)
def test_a_mark_for_the_previous_names(marked, people, labelled):
    text, spans = labelled(marked)
    record = repeat_names(build_record(text, spans), text, spans, PREVIOUS)
    assert {key: value for key, value in record.items() if key in NAMES} == people


def test_a_mark_that_was_taken_into_the_title_leaves_it(labelled):
    text, spans = labelled("{title Idem, Moss}. {date 2004}.")
    record = repeat_names(build_record(text, spans), text, spans, PREVIOUS)
    assert (record["author"], record["title"]) == ([OAKE], "Moss")


def test_a_record_without_a_mark_is_returned_itself(labelled):
    text, spans = labelled("{author B. Ferro}. {title Moss}.")
    record = build_record(text, spans)
    assert repeat_names(record, text, spans, PREVIOUS) is record


def test_the_links_of_a_publishers_page_are_no_note():
    def note(text):
        return build_record(text, [Span("note", 0, len(text))]).get("note")

    assert note("[CrossRef] [PubMed] [Google Scholar]") is None
    assert note("Article\n\nCAS  PubMed Google Scholar") is None
    assert note("Book chapter") == "Book chapter"
    assert note("Not listed in PubMed") == "Not listed in PubMed"


ARTICLE = "{author A. Quill}, {container Phys. Rev. B} {volume 12}, {pages 345} ({date 1975})"


@pytest.mark.parametrize(
    ("marked", "is_mixed"),
    [
        (ARTICLE + "; {volume 13}, {pages 100} ({date 1976}).", True),
        (ARTICLE + "; {author B. Ferro}.", True),
        ("{author A. Quill}, {title Gait}, {date 1975}; {title Sleep}.", True),
        (ARTICLE + ", {note reprinted} {date 1990}.", False),
        ("{title Lowe v. Brandt}, {volume 3} {container U.S.} {pages 4}, {volume 7} S. Ct. {pages 6}.", False),
    ],
)
def test_the_fields_of_a_second_work_lower_the_confidence(marked, is_mixed, labelled):
    [(_, confidence)] = build_rated_records([labelled(marked)])
    assert confidence < 0.4 if is_mixed else confidence > 0.8


@pytest.mark.parametrize(
    "pages",
    [
        "{pages pp. 11–23 (p. 14)}",
        "{pages 11–23 (esp. p. 14}).",
        "{pages 11–23} ({pages p. 14})",
        "{pages 11–23}, {pages 14}",
    ],
)
def test_a_pinpoint_beside_a_range_is_the_locator(pages, labelled):
    record = build_record(*labelled("{title Gait}, {container Ethos}, {volume 4}, " + pages))
    assert (record["page"], record["locator"], record.get("note")) == ("11-23", "14", None)


def test_a_volume_with_no_container_is_a_book(labelled):
    record = build_record(*labelled("{author Quill}, {title The Second Harbour War}, {volume vol. 2}, {pages 55}."))
    assert record["type"] == "book"


@pytest.mark.parametrize(
    ("marked", "number"),
    [
        ("³ {author Ada Quill}, {title Tolls}.", "3"),
        ("¹⁰{author Ada Quill}, {title Tolls}.", "10"),
        ("{citation-number ²⁴} {title Tolls}.", "24"),
        ("¹⁴{title C in peat}.", None),
    ],
)
def test_a_superscript_numbers_a_note(marked, number, labelled):
    assert build_record(*labelled(marked)).get("citation-number") == number
