from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import ecrf
from ecrf.formats.corpora import read_corpus


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("xml") / "out.xml"


def test_fields_are_tags_on_the_text(result, written):
    [sequence] = ElementTree.fromstring(written(result, "xml"))
    assert [(field.tag, field.text) for field in sequence] == [("author", "Berg, Z"), ("title", "Reading DNA")]
    assert "".join(sequence.itertext()) == result.text


@given(st.text(st.characters(exclude_categories=())), st.sampled_from(["title", "char", "sequence", 'a "b" <c>']))
@example("</title>]]>&amp;\r\n\t\0\x0c\ufeff\uffff\ud800  ", "title")
def test_any_text_and_label_come_back_exactly(path, text, label):
    spans = (ecrf.Span(label, len(text), 2 * len(text) + 2),)
    result = ecrf.Result(kind="citation", text=f"{text}a{text}z{text}", spans=spans, record={}, confidence=1.0)
    ecrf.write(result, path)
    [read] = read_corpus(path)
    assert (read.text, read.spans) == (result.text, spans)


def test_a_moved_tag_is_a_correction(path, result, written):
    path.write_text(written(result, "xml").replace("Reading DNA</title>", "Reading</title> <note>DNA</note>"))
    [read] = read_corpus(path)
    assert read.text == result.text
    assert read.spans[1:] == (ecrf.Span("title", 9, 16), ecrf.Span("note", 17, 20))
