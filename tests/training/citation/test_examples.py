import re
from random import Random

from ecrf.datatypes import Example, Span
from training.citation.examples import add_signal, choose_rows, cut_after_titles


def make_row(*labels):
    return {"set": "jats", "spans": [(0, 1, label) for label in labels]}


def test_books_are_all_kept_and_articles_only_in_part():
    book, article = make_row("title", "publisher"), make_row("title", "container", "volume", "pages")
    kept = choose_rows([book, article] * 200, Random(0))
    assert kept.count(book) == 200
    assert 10 < kept.count(article) < 50


def test_a_reference_is_cut_after_its_title_unless_that_would_leave_a_quote_open():
    spans = (Span("author", 0, 4), Span("title", 6, 10), Span("date", 12, 16))
    plain, quoted = Example("Oake, Peat, 1963", spans), Example("Oake,“Peat” 1963", spans)
    cut = cut_after_titles([plain, quoted] * 200, Random(0))
    assert {(example.text, example.spans) for example in cut} == {("Oake, Peat", spans[:2]), ("Oake, Peat.", spans[:2])}


def test_a_signal_stays_unlabelled_and_after_the_number():
    plain, random = Example("Oake, Peat", (Span("author", 0, 4), Span("title", 6, 10))), Random(0)
    signed = {add_signal(plain, random) for _ in range(1000)} - {plain}
    assert len(signed) > 20
    for example in signed:
        *number, author, title = (example.text[span.start : span.end] for span in example.spans)
        assert (author, title) == ("Oake", "Peat")
        assert number == re.findall(r"^\d+", example.text)
