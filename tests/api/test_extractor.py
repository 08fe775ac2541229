import io
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecrf
from ecrf.limits import MAX_BLOCK_CHARACTERS

REFERENCE = "S. Chaudhuri and L. Gravano. Evaluating top-k selection queries. In VLDB, 1999."
MANY = [f"A. Lee and B. Ray. Tides at station {n}. Ocean Science, {n}(2):10-19, 2001." for n in range(60)]


@pytest.fixture(scope="module")
def parser():
    return ecrf.load("citation")


def test_spans_point_into_the_text(parser):
    result = parser.extract(REFERENCE)
    assert [(span.label, result.text[span.start : span.end]) for span in result.spans] == [
        ("author", "S. Chaudhuri and L. Gravano"),
        ("title", "Evaluating top-k selection queries"),
        ("container", "In VLDB"),
        ("date", "1999"),
    ]
    assert result.confidence > 0.8


@given(st.lists(st.text() | st.text("aB1 .,(“”)-\n\ud800巻"), max_size=4))
def test_any_text_gives_ordered_spans_whatever_its_batch(parser, texts):
    for text, result in zip(texts, parser.extract_many(texts), strict=True):
        edges = [0, *(edge for span in result.spans for edge in (span.start, span.end)), len(text)]
        assert edges == sorted(edges)
        assert all(0 <= span.confidence <= 1 for span in result.spans)
        assert result.spans == parser.extract(text).spans


@pytest.mark.parametrize(
    "line",
    ["", "* * *", "References", "We thank the harbour office for the tide tables.", "Please call me back after 5 pm."],
)
def test_a_line_that_is_no_citation_has_low_confidence(parser, line):
    assert parser.extract(line).confidence < 0.3


def test_a_stream_is_read_lazily(parser):
    assert [r.number for r in itertools.islice(parser.extract_many(itertools.repeat(REFERENCE)), 3)] == [1, 2, 3]


def test_a_file_and_its_text_agree(parser, tmp_path):
    text = "\r\n\r\n".join(MANY[:3])
    path = tmp_path / "list.txt"
    path.write_bytes(text.encode("utf-16"))
    expected = list(parser.extract_text(text, source=str(path), one_per_line=True))
    assert [result.text for result in expected] == MANY[:3]
    assert list(parser.extract_file(path)) == expected
    assert list(parser.extract_file(io.BytesIO(text.encode()), source=str(path))) == expected


def test_wrong_arguments(parser):
    with pytest.raises(ecrf.EcrfError, match="one string"):
        parser.extract_many(REFERENCE)
    with pytest.raises(ecrf.EcrfError, match="limit"):
        parser.extract("a" * (MAX_BLOCK_CHARACTERS + 1))


def test_colour_codes_in_a_pasted_text_are_no_words(parser):
    [result] = parser.extract_text(f"\x1b[1m{REFERENCE}\x1b[0m")
    assert result.text == REFERENCE


def test_a_stream_is_named_by_its_source(parser):
    with pytest.raises(ecrf.EcrfError, match=r"^upload\.txt"):
        list(parser.extract_file(io.BytesIO(b""), source="upload.txt"))
