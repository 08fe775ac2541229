import json
import math
import os
import sys
from dataclasses import replace

import pytest

from benchmarks.papers import cora
from benchmarks.papers.baselines import score_words
from benchmarks.papers.printed import TABLE_4, word_tables
from benchmarks.speed import chains, documents, graphs, growth, lookup, timing
from benchmarks.speed.commands import Cost
from benchmarks.suite.setting import Setting, SkipJob
from benchmarks.suite.tables import merge_tables
from ecrf import _core
from ecrf.datatypes import Block


@pytest.mark.parametrize(
    "job",
    [chains.time_tagging, lookup.time_title_lookup, documents.time_headers, documents.time_homepages],
    ids=lambda job: job.__name__,
)
def test_with_no_peer_ecrf_is_timed_alone(job, tiny, monkeypatch):
    monkeypatch.setattr(Setting, "has_peer", lambda *_: False)
    for row in merge_tables(job(tiny))[0].rows.values():
        assert row["peer"] == "skipped"
        assert row["data"].startswith("generated")
        assert all(f"{kernels} ms" in row and kernels not in row for kernels in timing.kernels_to_measure())


def test_sum_product_agrees_with_its_peer(tiny):
    speed, agreement, solving = merge_tables(graphs.time_sum_product(tiny))
    assert speed.rows["sum-product beside NumPy"]["peer"] == "NumPy"
    assert agreement.rows["NumPy"]["largest difference"] < 1e-3
    assert solving.rows["max-product"]["sweeps"] > solving.rows["sum-product"]["sweeps"] == 12


def test_a_race_keeps_each_sides_least_time_under_its_own_kernels(monkeypatch):
    monkeypatch.setattr(timing, "kernels_to_measure", lambda: ["plain"])
    before, ours, theirs, seen = _core.kernels_in_use(), iter([3.0, 2.0]), iter([8.0, 9.0]), set()

    def timer():
        seen.update((_core.kernels_in_use(), os.environ["ECRF_KERNELS"]))
        return next(ours)

    times = timing.race({"work": timer}, theirs.__next__, rounds=2)
    assert (seen, _core.kernels_in_use()) == ({"plain"}, before)
    assert timing.peer_table(times, "", "").rows["work"]["plain"] == 4
    assert timing.floor_table(times, "", "").rows["work"]["plain"] == 0.25


def test_start_up_hides_no_growth(monkeypatch):
    monkeypatch.setattr(growth, "command_cost", lambda size: Cost(50 + size**2, 100 + size))
    [row] = growth._measure_growth("square", "", 1000, lambda size: [size]).rows.values()
    assert row["time ratio"] == pytest.approx(100, rel=0.01)
    assert row["memory ratio"] == 1100 / 200


@pytest.mark.skipif(sys.platform == "win32", reason="commands are timed on POSIX only")
def test_a_failed_command_gives_its_message():
    with pytest.raises(RuntimeError, match="status 1: out of flour"):
        timing.command_cost("-c", "raise SystemExit('out of flour')")


def test_missing_data_is_named_with_its_remedy(tiny):
    with pytest.raises(SkipJob, match=r"lacks references/dblp.jsonl.xz: give `--data`"):
        replace(tiny, data=tiny.scratch).dblp_database()


def test_the_papers_row_stands_under_ours():
    scores = score_words([["name", "name", "email"]], [["name", "email", "email"]], ["name"])
    f1, accuracy = word_tables("Table 4", {"with visual": scores}, TABLE_4, "")
    assert f1.rows["with visual"] == {"name": pytest.approx(200 / 3), "instance": 0, "wrong words": 1}
    assert (f1.rows["the paper's ECRF"], accuracy.rows["the paper's ECRF"]) == ({"name": 99.4}, {"name": 99.9})


def test_coras_splits_come_from_their_seeds_alone(data):
    examples, splits = cora.read_cora(data)
    listed = json.loads((data / "citations/cora_splits.json").read_text(encoding="utf-8"))
    assert splits == [tuple([examples[n] for n in split[side]] for side in ("train", "test")) for split in listed]


def test_whole_phrases_end_only_at_punctuation(data):
    model = cora.train_model(cora.read_cora(data)[0][:30])
    whole = cora.WholePhrases(model)
    text = "A. Oake and B. Elm Sorting parcels by weight In Proceedings of the Conference on Parcels 1999"
    free, bound = ({span.start for span in one.label([Block(text)])[0]} for one in (model, whole))
    assert bound <= {0, text.index("Oake"), text.index("Elm")}
    assert not free <= {0, text.index("Oake"), text.index("Elm")}


@pytest.mark.parametrize("name", ["speed", "cora"])
def test_a_plot_is_drawn(name, tmp_path):
    pytest.importorskip("matplotlib")
    from benchmarks.suite.plots import draw

    times = {"work": dict.fromkeys(timing.kernels_to_measure(), 1.0) | {timing.PEER: 5.0}, "alone": {}}
    scores = score_words([["author"]], [["author"]], cora.SCORED)
    table = timing.peer_table(times, "", "") if name == "speed" else next(cora._tables([("30,000 records", scores)]))
    draw(table, tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_time_lost_in_the_start_ups_noise_has_no_ratio_and_is_not_negative(monkeypatch):
    monkeypatch.setattr(growth, "command_cost", lambda size: Cost(1.1 if size == 1 else 1.0, 100))
    [row] = growth._measure_growth("flat", "", 1000, lambda size: [size]).rows.values()
    assert (row["s"], row["its s"], math.isnan(row["time ratio"])) == (0, 0, True)


def test_each_side_trains_to_the_same_objective(tiny, monkeypatch):
    pytest.importorskip("pycrfsuite")
    monkeypatch.setattr(chains, "TRAININGS", dict([*chains.TRAININGS.items()][-1:]))
    monkeypatch.setattr(chains, "kernels_to_measure", lambda: ["plain"])
    speed, reached = chains.time_training(tiny)
    ours, theirs = reached.rows.values()
    assert ours["objective"] == pytest.approx(theirs["objective"], rel=1e-3)
    assert [row["plain"] for row in speed.rows.values()] == [timing.ratio(theirs["seconds"], ours["seconds"])]
