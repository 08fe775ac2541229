"""Results whose records are lists of strings."""

import csv
import io
import json

import pytest
import vobject

import ecrf

PROFILE = {
    "name": ["Åse van der Berg"],
    "designation": ["Reader; Head, <b>Mills</b> \\ Weirs"],
    "affiliation": ["水車研究所" * 12, "=Mill University"],
    "address": ["1 Mill Lane, Northwick"],
    "email": ["ase@mill.example"],
    "phone": ["+44 1632 960418"],
    "fax": ["+44 1632 960419"],
    "office": ["Room 2\r\nEND:VCARD"],
    "education": ["PhD, 2012"],
    "url": ["mill.example/~åse"],
}
# These keys mean something else in a CSL item.
OFFER = {"type": ["kettle"], "issued": ["today"], "custom": ["no"], "author": ["Ann"], "source": ["Mill & Co"]}


def result(kind, record):
    spans = (ecrf.Span("name", 0, 3),)
    return ecrf.Result(kind=kind, text="the text", spans=spans, record=record, confidence=0.9, source="a.html")


def written(results, format):
    stream = io.StringIO(newline="")
    ecrf.write(results, stream, format=format)
    return stream.getvalue()


def test_another_parser_reads_the_card():
    with pytest.warns(ecrf.EcrfWarning, match=r"a\.html: no person was found"):
        text = written([result("homepage", PROFILE), result("homepage", {})], "vcard")
    [card] = vobject.readComponents(text)
    assert (card.fn.value, card.n.value.given, card.n.value.family) == ("Åse van der Berg", "Åse", "van der Berg")
    assert [card.title.value] == PROFILE["designation"]
    assert [unit.value for unit in card.org_list] == [[unit] for unit in PROFILE["affiliation"]]
    assert (card.adr.value.street, card.email.value) == ("1 Mill Lane, Northwick", "ase@mill.example")
    assert [(tel.params["TYPE"][1], tel.value[-3:]) for tel in card.tel_list] == [("voice", "418"), ("fax", "419")]
    assert card.note.value == "Office: Room 2 END:VCARD\nEducation: PhD, 2012"
    assert card.url.value == "http://mill.example/~%C3%A5se"
    lines = text.encode().split(b"\r\n")
    assert max(map(len, lines)) <= 75
    assert any(line.startswith(b" ") for line in lines)


def test_a_homepage_has_a_persons_columns():
    first, second = csv.DictReader(io.StringIO(written([result("homepage", r) for r in ({}, PROFILE)], "csv")))
    assert (first["secretary"], first["source"]) == ("", "a.html")
    assert second["phone"] == "'+44 1632 960418"
    assert second["affiliation"].endswith("; =Mill University")


def test_a_users_kind_has_a_column_for_every_key():
    rows = list(csv.DictReader(io.StringIO(written([result("offer", r) for r in ({"size": ["2"]}, OFFER)], "csv"))))
    assert list(rows[0]) == ["size", *OFFER, "confidence", "_source"]
    assert rows[1]["source"] == "Mill & Co"


@pytest.mark.parametrize("format", ["text", "html"])
def test_every_value_is_shown(format):
    text = written([result("offer", OFFER), result("homepage", PROFILE)], format)
    assert all(word in text for word in ("offer", "kettle", "today", "ase@mill.example"))
    assert ("<b>Mills" in text) == (format == "text")


def test_the_formats_for_programs():
    assert json.loads(written(result("offer", OFFER), "jsonl"))["record"] == OFFER
    assert "<name>the</name> text" in written(result("homepage", PROFILE), "xml")


@pytest.mark.parametrize(
    ("kinds", "format", "message"),
    [
        *((["homepage"], format, "only papers") for format in ("bibtex", "ris", "csl")),
        (["offer"], "vcard", "only people"),
        (["citation"], "vcard", "only people"),
        (["citation", "homepage"], "csv", "one kind"),
    ],
)
def test_a_format_without_a_place_for_the_kind_is_refused(kinds, format, message, tmp_path):
    with pytest.raises(ecrf.EcrfError, match=message):
        ecrf.write([result(kind, {}) for kind in kinds], tmp_path / "out", format=format)
    assert not list(tmp_path.iterdir())
