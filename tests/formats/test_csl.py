import json

from ecrf.formats.csl import render_records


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
