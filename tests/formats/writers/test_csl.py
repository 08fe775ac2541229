import json

import pytest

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
