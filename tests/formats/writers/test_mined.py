import csv
import io
import json
from dataclasses import replace

import pytest
from lxml import html

import ecrf
from ecrf.product_types import Feature, Mined, MinedTuple

A, B, NASTY = "a/page.html", "b/page.html", "=<script>[red]\x1b"
MINED = Mined(
    tuples={
        source: (MinedTuple(source=source, feature=name, value=value, attribute="z", confidence=0.5, important=True),)
        for source, name, value in ((A, "Zoom", "5x"), (B, None, NASTY))
    },
    features=(
        Feature(
            attribute="z",
            name="Zoom",
            values={A: ("5x",), B: (NASTY,)},
            important=True,
            importance=0.9,
            reason="in the title",
            disagreement=True,
        ),
    ),
    titles={A: NASTY, B: ""},
    failures={"c": "c: the page is empty"},
    duplicates={},
    converged=True,
)


def text_of(format, mined=MINED):
    stream = io.StringIO()
    ecrf.write(mined, stream, format=format)
    return stream.getvalue()


def test_json_lines_keep_every_key_and_the_exact_text(tmp_path):
    assert ecrf.write(MINED, tmp_path / "out.jsonl") == 2
    last = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[1])
    assert last == {
        "source": B,
        "feature": None,
        "value": NASTY,
        "attribute": "z",
        "confidence": 0.5,
        "important": True,
        "section": None,
        "role": "pair",
        "name": "Zoom",
    }


def test_csv_holds_no_formula():
    assert [row["value"][:2] for row in csv.DictReader(io.StringIO(text_of("csv")))] == ["5x", "'="]


@pytest.mark.parametrize("more_pages", [0, 20])
def test_the_table_marks_features_and_obeys_no_text(more_pages):
    text = text_of("text", replace(MINED, tuples=MINED.tuples | dict.fromkeys(map(str, range(more_pages)), ())))
    assert all(part in text for part in ("*!", "Zoom", "5x", "[red]", A, B))
    assert "\x1b" not in text


def test_the_comparison_gives_reasons_and_keeps_text_as_text():
    page = html.fromstring(text_of("html"))
    assert not page.xpath("//script | //*[@src or @href]")
    assert page.xpath("//tr[@class='disagreement']/th//text()") == ["Zoom ", "shops disagree", "in the title"]
    assert "c: the page is empty" in page.text_content()


def test_a_bibliographic_format_is_refused(tmp_path):
    with pytest.raises(ecrf.EcrfError, match="cannot be written as bibtex"):
        ecrf.write(MINED, tmp_path / "out.bib")
    assert not list(tmp_path.iterdir())


def make_mined(count, pages):
    """Features with ids that must not show, of which one has no name. Every page prints a fragment first."""
    sources = [f"crawl/shop{number}/{number}.html" for number in range(pages)]
    features = tuple(
        replace(
            MINED.features[0],
            attribute=f"id_{number}",
            name=f"Part{number}" if number else None,
            value="tin",
            values=dict.fromkeys(sources, ("bit", "tin")),
        )
        for number in range(count)
    )
    return replace(MINED, tuples=dict.fromkeys(sources, ()), features=features)


@pytest.mark.parametrize("pages", [1, 3, 9])
def test_the_table_drops_no_row_and_puts_the_agreed_value_first(pages):
    text = text_of("text", make_mined(30, pages))
    assert all(f"Part{number} " in text for number in range(1, 30))
    assert text.count("tin; bit") == 30 * pages
    assert text.count("tin") == 30 * (pages + (pages > 1))
    assert "id_" not in text


def test_the_comparison_names_shops_and_puts_the_agreed_value_first():
    page = html.fromstring(text_of("html", make_mined(1, 2)))
    assert page.xpath("//thead//th/text()") == ["Feature", "Agreed value", "shop0/0.html", "shop1/1.html"]
    assert page.xpath("//tbody//td//text()") == ["tin", "tin", "bit", "tin", "bit"]
    assert "id_" not in page.text_content()


def test_csv_names_each_tuples_attribute_in_its_last_column():
    headings, *rows = csv.reader(io.StringIO(text_of("csv")))
    assert headings == ["source", "feature", "value", "attribute", "confidence", "important", "name"]
    assert [(row[1], row[-1]) for row in rows] == [("Zoom", "Zoom"), ("", "Zoom")]
