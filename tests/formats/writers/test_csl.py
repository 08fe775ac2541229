import json

import jsonschema
import pytest

from ecrf.formats.items import TEXT_KEYS
from ecrf.formats.readers.json_item import build_item_record
from ecrf.formats.writers.csl import render_records


def read_back(records):
    return json.loads("".join(render_records(records)))


def test_items_gain_only_what_the_schema_demands(article):
    assert read_back([article, article, {}]) == [
        {"id": "vanderberg1999reading", **article},
        {"id": "vanderberg1999reading-2", **article},
        {"id": "ref", "type": "document"},
    ]
    assert "id" not in article


def test_no_records_make_an_empty_array():
    assert read_back([]) == []


@pytest.mark.parametrize(
    ("family", "given", "written"),
    [
        ("Watson", "JD", "J. D."),
        ("SMITH", "JD", "J. D."),
        ("Pell", "JWKP", "J. W. K. P."),
        ("Иванов", "А.П.", "А. П."),
        ("LI", "WEI", "WEI"),
        ("Li", "Yu", "Yu"),
        ("Müller", "H.-P.", "H.-P."),
    ],
)
def test_glued_initials_are_parted(family, given, written):
    record = {"editor": [{"family": family, "given": given}]}
    assert read_back([record])[0]["editor"] == [{"family": family, "given": written}]
    assert record["editor"][0]["given"] == given


def test_every_variable_is_valid_and_is_read_back(data):
    record = {"type": "book"} | dict.fromkeys(TEXT_KEYS - {"DOI"}, "7")
    [item] = read_back([record])
    jsonschema.validate([item], json.loads((data / "exports" / "csl-data.json").read_text("utf-8")))
    assert (item["part"], item["custom"]) == ("7", {"license": "7"})
    assert build_item_record(item) == record
