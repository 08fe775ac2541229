import io
import json
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import ecrf
from ecrf import Block, Run, Span
from ecrf.api import batches
from ecrf.datatypes import Failed
from ecrf.extraction.parts import ListedBlock, renumber

FIRST = "H. Osei, Tides of the inner harbour, Coastal Res. 14, 201 (1996);"
SECOND = "L. Varga and P. Nunn, Silt in dry docks, Mar. Eng. 8, 77 (2007), doi:10.5555/me.8.77."
LINE = f"[4] {FIRST} {SECOND}"
NEXT = "[5] T. Imber, Ropes and knots, Naut. Hist. 2, 19 (1988)."
TITLES = ["Tides of the inner harbour", "Silt in dry docks", "Ropes and knots"]


@pytest.fixture(scope="module")
def parser():
    return ecrf.load("citation")


def values(result):
    return {span.label: result.text[span.start : span.end] for span in result.spans}


def test_each_work_is_a_result_and_keeps_the_number_of_its_item(parser):
    results = list(parser.extract_text(f"{LINE}\n{NEXT}"))
    assert [result.text for result in results] == [f"[4] {FIRST}", SECOND, NEXT]
    assert [values(result)["title"] for result in results] == TITLES
    assert [(r.number, r.record["citation-number"], r.record.get("DOI")) for r in results] == [
        *((1, "4", None), (2, "4", "10.5555/me.8.77"), (3, "5", None))
    ]


def test_prose_stays_in_the_text_and_out_of_the_spans(parser):
    note = (
        "7. The quays were rebuilt twice, as is shown in Hanna Osei, Tides and Trade (Leeds: Aire Press, 1996), 14. "
        "For the opposite view, see Lena Varga, Silt and Stone (Hull: Dock Books, 2007), who doubts the figures."
    )
    first, second = parser.extract_text(note)
    assert f"{first.text} {second.text}" == note
    assert (values(first)["author"], values(second)["author"]) == ("Hanna Osei", "Lena Varga")
    assert first.record["citation-number"] == "7"
    assert "figures" not in json.dumps(second.record)


def test_one_text_gives_its_first_work_alone_with_a_low_confidence(parser):
    for [result] in [parser.extract(LINE)], parser.extract_many([LINE]), parser.extract_text(LINE, one_per_line=True):
        assert result.text == LINE
        assert result.record == parser.extract(f"[4] {FIRST[:-1]}").record
        assert result.spans[-1].end <= LINE.index(SECOND)
        assert 0 < result.confidence <= 0.3


def test_a_short_form_is_tied_without_regard_to_the_works_after_it(parser):
    full, short = parser.extract_many([LINE, f"Ibid., 204; {SECOND}"])
    assert (short.antecedent, short.text) == (full, f"Ibid., 204; {SECOND}")
    assert (short.record["title"], short.record["page"], short.record.get("DOI")) == (TITLES[0], "204", None)
    assert short.confidence <= 0.3


def test_the_numbers_that_a_caller_gives_are_kept(parser):
    assert [r.number for r in parser.extract_many([Block(LINE, "a", 7), Block(NEXT, "a", 0)])] == [7, 0]


def test_a_later_work_does_not_lead_to_an_object(tmp_path):
    with ecrf.Database(tmp_path / "works.db") as database:
        stored = database.add(ecrf.load("citation").extract(SECOND))
        parser = ecrf.load("citation", database=database)
        assert parser.extract(LINE).object is None
        assert [result.object for result in parser.extract_text(LINE)] == [None, stored]


def test_a_constraint_on_the_first_work_holds(parser):
    start = LINE.index("Coastal")
    result = parser.extract(Block(LINE, constraints=[Span("series", start, start + len("Coastal Res"))]))
    assert values(result)["series"] == "Coastal Res"
    assert "DOI" not in result.record


def test_a_constraint_on_a_later_work_keeps_the_text_whole(parser):
    start = LINE.index("Silt")
    result = parser.extract(Block(LINE, constraints=[Span("note", start, start + len(TITLES[1]))]))
    assert Span("note", start, start + len(TITLES[1]), 1.0) in result.spans
    assert result.confidence <= 0.3


def test_the_runs_of_a_block_are_shared_out(parser):
    cut = LINE.index("Silt")
    block = ListedBlock(LINE, runs=(Run(0, cut), Run(cut, len(LINE), link="x")))
    first, second = batches.extract_batch(parser._model, [block])
    assert first.runs == (Run(0, len(first.text)),)
    assert second.runs == (Run(0, SECOND.index("Silt")), Run(SECOND.index("Silt"), len(SECOND), link="x"))


@pytest.mark.parametrize("one_per_line", [False, True])
def test_results_that_are_read_back_as_corrected_keep_their_records(parser, one_per_line):
    results, file = list(parser.extract_text(f"{LINE}\n{NEXT}", one_per_line=one_per_line)), io.StringIO()
    ecrf.write(results, file, format="jsonl")
    with warnings.catch_warnings(action="error"):
        corrected = list(parser.extract_text(file.getvalue()))
    assert [(r.text, r.record, r.confidence) for r in corrected] == [(r.text, r.record, 1.0) for r in results]


@pytest.mark.parametrize("format", ["xml", "jsonl"])
@pytest.mark.parametrize("marker", ["[4]", "4.", "⁴"])
def test_every_work_under_one_number_keeps_it_when_read_back(parser, format, marker):
    results, file = list(parser.extract_text(f"{marker} {FIRST} {SECOND}")), io.StringIO()
    ecrf.write(results, file, format=format)
    with warnings.catch_warnings(action="error"):
        corrected = list(parser.extract_text(file.getvalue()))
    assert [result.record for result in corrected] == [result.record for result in results]
    assert [result.record["citation-number"] for result in corrected] == ["4", "4"]


def test_a_shared_number_is_kept_where_a_field_starts_with_its_digits(parser):
    fields = "<volume>46</volume> <container>U.S.C.</container> § <pages>3301</pages>."
    [result] = parser.extract_text(f'<dataset><sequence citation-number="4">{fields}</sequence></dataset>')
    assert result.record["citation-number"] == "4"


def test_a_block_that_a_person_labelled_as_one_work_is_not_divided(parser):
    start = LINE.index("Silt")
    spans = [{"label": "title", "start": start, "end": start + len(TITLES[1])}]
    [result] = parser.extract_text(json.dumps({"text": LINE, "spans": spans}))
    assert (result.text, result.record["title"]) == (LINE, TITLES[1])


def test_numbers_run_on_across_batches_and_workers(parser, monkeypatch, tmp_path):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 500)
    path = tmp_path / "list.txt"
    path.write_text(f"{LINE}\n{NEXT}\n" * 10, encoding="utf-8")
    alone = list(parser.extract_files([path, path]))
    assert [result.number for result in alone] == [*range(1, 31)] * 2
    with ThreadPoolExecutor(2) as executor:
        assert list(parser.extract_files([path, path], executor=executor)) == alone
        assert list(parser.extract_file(path, executor=executor)) == alone[:30]


def test_a_listed_block_stays_one_on_its_way_to_a_worker():
    assert pickle.loads(pickle.dumps(batches.Packed([ListedBlock(LINE)]))) == [ListedBlock(LINE)]


def test_a_failed_block_takes_a_number_and_a_failed_file_none(parser):
    error = ecrf.EcrfError("bad")
    outcomes = [parser.extract(NEXT), parser.extract(NEXT), Failed(error, None, 2), parser.extract(NEXT), Failed(error)]
    assert [outcome.number for outcome in renumber(outcomes)] == [1, 2, 3, 4, None]


def test_a_model_that_a_user_trained_splits_too(parser):
    adjusted = ecrf.train("citation", [parser.extract(NEXT)], base="citation", max_iterations=1)
    assert [result.text for result in adjusted.extract_text(LINE)] == [f"[4] {FIRST}", SECOND]
