"""Titles and bylines in other languages, as the shipped model reads them."""

import io
import textwrap

import pytest

import ecrf
from ecrf.kinds.header.languages import vote_languages
from tests.document.pdf.writer import lines, pdf, text

ABSTRACT = (
    "We count the moths that come to porch lamps in forty gardens over three summers, and show that warm lamps draw "
    "fewer of them than cold ones do. The effect is largest in June, and it does not depend on the height of the lamp."
)
ENGLISH = "Water quality in the wells of a rural district"
OTHERS = [
    "Qualidade da água nos poços de um distrito rural",
    "Calidad del agua en los pozos de un distrito rural",
    "Die Wasserqualität in den Brunnen eines Landkreises",
    "Kırsal bir ilçedeki kuyuların su kalitesi ve değişimi",
    "농촌 지역 우물의 수질에 관한 연구",
]


def read_page(head):
    page = head + text(70, 250, "Abstract", 11, "Courier-Bold") + lines(70, 270, textwrap.wrap(ABSTRACT, 70))
    [result] = ecrf.load("header").extract_file(io.BytesIO(pdf(page)))
    return result.record


def names(record):
    return [f"{name['given']} {name['family']}" for name in record["author"]]


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [("und", "Bedeutung", True), ("educação", "dos", True), ("the", "und", False), ("수질", "вода", False)],
)
def test_words_vote_for_their_languages(one, other, agree):
    assert vote_languages(one)
    assert vote_languages(other)
    assert bool(vote_languages(one) & vote_languages(other)) == agree


@pytest.mark.parametrize("word", ["A", "α", "13", "Oake", "ann@example.org"])
def test_some_words_show_no_language(word):
    assert vote_languages(word) == 0


@pytest.mark.parametrize("form", ["{}\n{}", "{}\n\n{}", "{} / {}", "{}\n[{}]"])
@pytest.mark.parametrize("other", OTHERS)
@pytest.mark.parametrize("order", [1, -1])
def test_a_title_loses_its_translation(form, other, order):
    titles = (ENGLISH, other)[::order]
    result = ecrf.load("header").extract(f"{form.format(*titles)}\nAnn Oake, Maria Lind\nLund University")
    assert (result.record["title"], names(result.record)) == (titles[0], ["Ann Oake", "Maria Lind"])


@pytest.mark.parametrize("size", [13, 16])
@pytest.mark.parametrize("second", OTHERS[:3])
def test_a_translation_in_a_pdf(second, size):
    head = text(70, 100, ENGLISH, 16, "Helvetica") + text(70, 130, second, size, "Helvetica")
    assert read_page(head + text(70, 170, "Ann Oake and Maria Lind", 11))["title"] == ENGLISH


def test_a_smaller_subtitle_in_a_pdf():
    head = text(70, 100, ENGLISH, 16, "Helvetica") + text(70, 122, "A survey of forty farms", 12, "Helvetica")
    record = read_page(head + text(70, 170, "Ann Oake and Maria Lind", 11))
    assert record["title"] == f"{ENGLISH}: A survey of forty farms"


@pytest.mark.parametrize(("mass", "rest"), [("13", "C NMR of humic acids in peat"), ("99m", "Tc uptake in bone")])
def test_a_title_keeps_its_leading_superscript(mass, rest):
    head = text(70, 94, mass, 10) + text(70 + 6 * len(mass), 100, rest, 16)
    assert read_page(head + text(70, 140, "Ann Oake and Maria Lind", 11))["title"] == mass + rest


@pytest.mark.parametrize(
    ("title", "byline", "expected"),
    [
        ("Die Mühlen am Rhein", "von Anna Berg", ["Anna Berg"]),
        ("Die Mühlen am Rhein", "Von Prof. Dr. med. Anna Berg und Dipl.-Ing. Karl Weiß", ["Anna Berg", "Karl Weiß"]),
        ("Die Mühlen am Rhein", "von Anna von Berg", ["Anna von Berg"]),
        ("Les moulins du Rhône", "par Marie Petit et Luc Moreau", ["Marie Petit", "Luc Moreau"]),
        ("Los molinos del Ebro", "por Juan Pérez Gil y Dra. Ana Soto", ["Juan Pérez Gil", "Ana Soto"]),
        ("Os moinhos do Tejo", "Ana Maria Lopes da Silva e Rui Costa", ["Ana Maria Lopes da Silva", "Rui Costa"]),
        ("I mulini della pianura", "di Marco Bianchi e Sara Di Leo", ["Marco Bianchi", "Sara Di Leo"]),
        ("De molens van Zeeland", "door Pieter de Vries en Els Bakker", ["Pieter de Vries", "Els Bakker"]),
        pytest.param(
            *("De molens van het noorden", "door Jan de Wit en Els Bakker", ["Jan de Wit", "Els Bakker"]),
            marks=pytest.mark.xfail(reason="under a title in lower case, this line is tokenised as prose", strict=True),
        ),
    ],
)
def test_bylines(title, byline, expected):
    record = ecrf.load("header").extract(f"{title}\n{byline}").record
    assert (record["title"], names(record)) == (title, expected)


@pytest.mark.parametrize(
    "firms", [("MothWorks", "Elm University", "MothWorks"), ("Elm University", "Fir Labs", "LampAI")]
)
def test_each_author_of_a_row_has_the_affiliation_under_them(firms):
    head = text(70, 100, "Counting Moths by Porch Lamps", 16, "Helvetica")
    for column, (name, firm) in enumerate(zip(("Ann Oake", "Maria Lind", "Peter Novak"), firms, strict=True)):
        head += text(70 + 170 * column, 150, name, 11, "Courier-Bold") + text(70 + 170 * column, 163, firm, 10)
    assert [author.get("affiliation") for author in read_page(head)["author"]] == [[firm] for firm in firms]
