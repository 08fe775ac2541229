import json

import pytest

from ecrf import EcrfError, EcrfWarning, Mention, Object
from ecrf.formats.writers.objects import print_reference


def one(record, *ids):
    mentions = tuple(Mention(record, "<b>.bib", id_, parsed=False) for id_ in ids)
    return Object(id=7, kind="paper", record=record, mentions=mentions, provenance={})


def test_an_object_keeps_its_librarys_key(article, written):
    objects = [one(article, "12", "berg:dna"), one(article, "berg:dna"), one(article, "12"), one(article, "a}, b")]
    with pytest.warns(EcrfWarning, match="berg:dna as berg:dna-2"):
        keys = [item["id"] for item in json.loads(written(objects, "csl"))]
    assert keys == ["berg:dna", "berg:dna-2", "vanderberg1999reading", "vanderberg1999reading-2"]


def test_a_record_is_printed_with_its_fields_marked():
    result = print_reference(
        {"title": "Why peat?", "container-title": "Bogs", "page": "1-9", "issued": {"raw": "May 1999"}}
    )
    assert result.text == "Why peat? Bogs, pp. 1-9, 1999"
    assert [result.text[span.start : span.end] for span in result.spans] == ["Why peat?", "Bogs", "1-9", "1999"]


def test_the_report_lists_mentions_as_text(written):
    page = written(one({"title": "<b>Peat</b>"}, "<b>", "two"), "html")
    assert "<summary>2 mentions</summary><ol><li><i>&lt;b&gt;.bib [&lt;b&gt;]</i> &lt;b&gt;Peat" in page


def test_objects_and_results_are_not_mixed(article, result, written):
    with pytest.raises(EcrfError, match="expected objects"):
        written([one(article, "a"), result], "csv")
