import json
import lzma

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel

from training.shared import sources


def write_rows(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(lzma.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))


def citation(title, split, corpus="grobid", **more):
    spans = [[0, len(title), "title"]]
    return {"set": corpus, "split": split, "text": title, "spans": spans, "fields": {"title": title}, **more}


def test_only_licensed_training_rows_are_shippable(tmp_path):
    rows = [
        citation("kept", "train"),
        citation("also kept", "extra", "anystyle-good"),
        citation("held out", "dev"),
        citation("held out", "test"),
        citation("a near copy", "train", exclude=True),
        citation("no licence", "train", "umass"),
    ]
    write_rows(tmp_path / "citations" / "citations.jsonl.xz", rows)
    assert sources.read_citations(tmp_path) == rows
    assert sources.read_shippable_citations(tmp_path) == rows[:2]


def test_records_like_held_out_titles_are_dropped_and_the_cache_follows_its_inputs(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "CACHE", tmp_path / "cache")
    titles = ["Sorting by Reversals, Quickly.", "Théorie des graphes planaires", "Garbage collection in real time"]
    write_rows(tmp_path / "references" / "dblp.jsonl.xz", [{"id": n, "title": t} for n, t in enumerate(titles)])
    citations = tmp_path / "citations" / "citations.jsonl.xz"

    write_rows(citations, [citation("sorting by rever- sal quickly", "test"), citation(titles[2], "train")])
    assert [record["id"] for record in sources.read_training_dblp(tmp_path)] == [1, 2]
    write_rows(citations, [citation("THEORIE DES GRAPHES PLANAIRES", "dev")])
    assert [record["id"] for record in sources.read_training_dblp(tmp_path)] == [0, 2]
    monkeypatch.delattr(sources, "find_near_copies")
    assert [record["id"] for record in sources.read_training_dblp(tmp_path)] == [0, 2]


def test_the_limit_itself_counts_as_near_at_both_ends_of_the_length_band():
    assert sources.find_near_copies(["a" * 8, "a" * 9], ["a" * 11]) == {1}
    assert sources.find_near_copies(["a" * 11, "a" * 12], ["a" * 9]) == {0}


@given(*[st.lists(st.text("ab", min_size=8, max_size=24), max_size=30)] * 2)
def test_near_copies_agree_with_comparing_every_pair(titles, others):
    expected = {
        index
        for index, title in enumerate(titles)
        if any(10 * Indel.distance(title, other) <= len(title) + len(other) for other in others)
    }
    assert sources.find_near_copies(titles, others) == expected
