import io

import pytest

import ecrf
from ecrf.kinds.custom.features import tokenise
from ecrf.kinds.custom.pages import find_page_blocks, read_page_examples
from tests.document.pdf.writer import lines, pdf


def examples(tmp_path, markup):
    (tmp_path / "page.html").write_text(markup)
    return read_page_examples("li", ("product", "price"), str(tmp_path / "page.html"))


def test_a_label_covers_its_elements_text(tmp_path):
    markup = '<li><p data-label="Product">Tea <b>pot</b></p><p data-label=price>$5<li>Unseen<li data-label="">Advert'
    with pytest.warns(ecrf.EcrfWarning, match="left out 1 of its blocks"):
        first, second = examples(tmp_path, markup)
    assert [(s.label, first.text[s.start : s.end]) for s in first.spans] == [("product", "Tea pot"), ("price", "$5")]
    assert (second.text, second.spans) == ("Advert", ())


def test_a_span_added_for_a_label_is_not_seen(tmp_path):
    [example] = examples(tmp_path, '<li class=a>Now <span data-label="price">$5</span> only')
    assert {(run.look, run.font) for run in example.runs} == {(example.runs[0].look, "li a")}


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ("<li>\n\n<b data-label=cost>$5</b>", r"page.html:3: 'cost' is no attribute.*product, price"),
        ("<li><b data-label=price>$4</b></li>\n<p data-label=price>$5", "page.html:2: this price lies outside"),
        ("<li>$5", "nothing in it is labelled"),
        ("<p>$5", "no text is inside 'li'"),
    ],
)
def test_a_wrong_page_is_explained(tmp_path, markup, message):
    with pytest.raises(ecrf.EcrfError, match=message):
        examples(tmp_path, markup)


def test_text_belongs_to_the_innermost_match_or_the_page():
    page = b"<p>top<div>a<div>b</div>c</div>"
    assert [block.text for block in find_page_blocks("body div", page, None)] == ["a\nc", "b"]
    assert [block.text for block in find_page_blocks(None, page, None)] == ["top\na\nb\nc"]


def test_touching_values_of_two_looks_are_two_elements():
    [block] = find_page_blocks(None, b"<b>Corvane</b><i>Kettle</i> -5%", None)
    assert tokenise(block) == ["", "Corvane", "", "Kettle", " ", "-", "", "5", "", "%", ""]


def test_a_pdf_is_read_as_its_plain_text(extractor, offers):
    rows = [row for row in (offers / "new.txt").read_text("utf-8").splitlines() if row][:4]
    file = io.BytesIO(pdf(lines(40, 200, rows[:2], 8), lines(40, 300, rows[2:], 8)))
    found, plain = list(extractor.extract_file(file)), list(extractor.extract_many(rows))
    assert [(each.number, each.record) for each in found] == [(each.number, each.record) for each in plain]
    assert all(each.record for each in found)
