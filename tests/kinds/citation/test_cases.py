"""Sixty invented, model-labelled hard references, judged on the finished record.

cases.jsonl holds the texts and the expected fields; cases_labelled.txt holds the same texts with their right spans.
"""

import json
from pathlib import Path

import pytest

import ecrf
from ecrf.kinds.citation.record.build import build_record
from ecrf.kinds.citation.record.carry_over import repeat_names

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
LABELLED = (HERE / "cases_labelled.txt").read_text(encoding="utf-8").splitlines()
FLOOR = 56


def comparable(field, value):
    """Closing stops do not count, nor do the stops and spaces between initials."""
    if value is None:
        return None
    if field in ("author", "editor"):
        return [{**name, "given": name.get("given", "").replace(".", "").replace(" ", "")} for name in value]
    return str(value).rstrip(".")


def faults(record, expected):
    found = record | record.get("custom", {})
    if "issued" in record:
        found["year"] = record["issued"]["date-parts"][0][0]
    if "accessed" in record:
        found["accessed"] = "-".join(f"{part:02}" for part in record["accessed"]["date-parts"][0])
    return {
        field: found.get(field)
        for field, value in expected.items()
        if comparable(field, found.get(field)) != comparable(field, value)
    }


@pytest.mark.parametrize(("case", "marked"), list(zip(CASES, LABELLED, strict=True)), ids=[c["kind"] for c in CASES])
def test_the_right_spans_give_the_expected_record(case, marked, labelled):
    text, spans = labelled(marked)
    assert text == case["text"].replace("\n", " ")
    previous = {"author": case["expect"]["author"]} if "previous" in case else {"author": [{"literal": "Another"}]}
    for printed in (text, case["text"]):
        record = repeat_names(build_record(printed, spans), printed, spans, previous)
        assert faults(record, case["expect"]) == {}


@pytest.mark.parametrize("line_break", ["\n", " "])
def test_the_shipped_model_reads_nearly_all(line_break):
    parser, wrong = ecrf.load("citation"), []
    for case in CASES:
        texts = [text.replace("\n", line_break) for text in (case.get("previous"), case["text"]) if text]
        *_, result = parser.extract_many(texts)
        if found := faults(result.record, case["expect"]):
            wrong.append(f"{case['kind']}: {found}")
    assert len(CASES) - len(wrong) >= FLOOR, "\n".join(wrong)
