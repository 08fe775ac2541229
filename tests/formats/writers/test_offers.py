import csv
import io
import json

import pytest
from lxml import etree, html

import ecrf
from ecrf.datatypes import Shape, Span

RECORD = {"name": "=Tin <b>", "price": "9.50", "currency": "EUR"}
OFFER = ecrf.Result(
    kind="offer",
    text="Home Help =Tin <b> 9,50 €",
    spans=(Span("name", 10, 18, 0.9), Span("price", 19, 25, 0.9)),
    record=RECORD,
    confidence=0.9,
    source="tin.html",
    shape=Shape.OFFER,
)


def test_csv_has_every_field_whatever_was_found(written):
    [row] = csv.DictReader(io.StringIO(written([OFFER], "csv")))
    assert list(row.items()) == [
        *(("name", "'=Tin <b>"), ("brand", ""), ("sku", ""), ("gtin", ""), ("mpn", ""), ("price", "9.50")),
        *(("currency", "EUR"), ("availability", ""), ("confidence", "0.9"), ("source", "tin.html")),
    ]


def test_json_lines_keep_the_record_and_xml_the_spans(written):
    assert json.loads(written([OFFER], "jsonl"))["record"] == RECORD
    assert etree.fromstring(written([OFFER], "xml").encode()).findtext(".//price") == "9,50 €"


def test_the_readable_forms_show_the_record_and_not_the_whole_page(written):
    assert html.fromstring(written([OFFER], "html")).xpath("//div/dl/dd/text()") == list(RECORD.values())
    assert written([OFFER], "text").split()[-7:] == ["name", "=Tin", "<b>", "price", "9.50", "currency", "EUR"]
    assert "Help" not in written([OFFER], "text")


def test_a_bibliographic_format_is_refused(written):
    with pytest.raises(ecrf.EcrfError, match="use one of jsonl, csv, xml, html, text"):
        written([OFFER], "ris")
