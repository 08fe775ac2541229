import json
import pickle
import warnings
from dataclasses import replace

import pytest

import ecrf
from ecrf.api.batches import Packed, extract_stream
from ecrf.extraction.model import Model
from ecrf.extraction.stated import StatedBlock
from ecrf.kinds.registry import load_shipped_model

FIRST = "H. Osei, Tides of the inner harbour, Coastal Res. 14, 201 (1996)"
SECOND = "L. Varga and P. Nunn, Silt in dry docks, Mar. Eng. 8, 77 (2007)."
WHOLE = {"type": "book", "title": "Ropes & 'knots' <2>", "author": [{"family": "Imber", "given": "Tom"}]}
BLOCKS = [
    StatedBlock(f"{FIRST}; {SECOND}", stated={"citation-key": "osei"}),
    StatedBlock("Ibid., 80.", stated={"citation-key": "again"}),
    StatedBlock("Ibid., 81.", stated=WHOLE, is_whole=True),
    StatedBlock(f"{FIRST}; {SECOND}", stated=WHOLE, is_whole=True),
]


@pytest.fixture(scope="module")
def parser():
    return ecrf.load("citation")


def extract(parser, blocks=BLOCKS):
    return list(extract_stream(parser._labeller, blocks, None))


def write(results, path):
    ecrf.write(results, path)
    return path.read_text(encoding="utf-8")


def test_added_values_go_to_the_first_work_and_outlast_a_tie(parser):
    first, second, repeat = extract(parser)[:3]
    assert [r.record.get("citation-key") for r in (first, second, repeat)] == ["osei", None, "again"]
    assert (first.record["volume"], repeat.repeats, repeat.record["title"]) == ("14", 2, "Silt in dry docks")


def test_a_whole_record_is_neither_tied_nor_divided(parser):
    assert [(r.record, r.confidence, r.repeats) for r in extract(parser)[3:]] == [(WHOLE, 1.0, None)] * 2


def test_blocks_and_results_keep_what_is_stated_when_pickled(parser):
    assert pickle.loads(pickle.dumps(Packed(BLOCKS))) == BLOCKS
    results = pickle.loads(pickle.dumps(Packed(extract(parser))))
    assert [result.stated for result in results] == [("citation-key",), (), ("citation-key",), True, True]


def test_a_database_as_evidence_changes_nothing_that_is_stated(parser, tmp_path):
    with ecrf.Database(tmp_path / "a.db") as db:
        db.add_many(plain := extract(parser))
        assert [r.record for r in extract(ecrf.load("citation", database=db))] == [r.record for r in plain]


@pytest.mark.parametrize("name", ["a.jsonl", "a.xml"])
def test_written_results_are_read_back_with_what_was_stated(parser, tmp_path, name):
    write(results := extract(parser), tmp_path / name)
    with warnings.catch_warnings(action="error"):
        again = list(parser.extract_file(tmp_path / name))
    assert [(r.record, r.stated) for r in again] == [(r.record, r.stated) for r in results]


def test_corrected_spans_of_a_whole_record_are_warned_of(parser, tmp_path):
    text = write(extract(parser, BLOCKS[3:]), tmp_path / "a.xml").replace("volume>", "issue>")
    with pytest.warns(ecrf.EcrfWarning, match="the spans do not change it"):
        assert [result.record for result in parser.extract_text(text)] == [WHOLE]


@pytest.mark.parametrize("change", [{"stated": "all"}, {"record": {"author": "Imber"}}, {"record": {"issued": 1999}}])
def test_a_malformed_stated_value_is_refused(parser, tmp_path, change):
    row = json.loads(write(extract(parser, BLOCKS[3:]), tmp_path / "a.jsonl"))
    with pytest.raises(ecrf.EcrfError, match=r"the text:1: .* must be"):
        list(parser.extract_text(json.dumps(row | change)))


def test_a_kinds_stated_keys_follow_the_file_unless_only_their_spans_were_corrected(tmp_path):
    base = load_shipped_model("citation")
    kind = replace(base.kind, stated_keys=("volume", "page", "DOI"))
    parser = ecrf.Extractor(Model(kind, base.chain, base.featuriser.windows, base.featuriser.lexicon))
    row = json.loads(write([parser.extract(FIRST)], tmp_path / "a.jsonl"))
    del row["record"]["page"]
    row["record"]["DOI"] = "10.5555/1"
    row["spans"] = [span | {"label": "issue"} if span["label"] == "volume" else span for span in row["spans"]]
    with warnings.catch_warnings(action="error"):
        [result] = parser.extract_text(json.dumps(row))
    assert [result.record.get(key) for key in ("volume", "issue", "page", "DOI")] == [None, "14", None, "10.5555/1"]
