import numpy as np

from benchmarks.fields import rows_of, tally_sets
from ecrf import Extractor
from ecrf.crf import Chain, Sequences
from ecrf.extraction.model import save_model
from ecrf.extraction.training import Settings
from training.citation import STEP, train_model, weighted_sum
from training.lexicon import build_lexicon
from training.sources import citation_rows, shippable_rows

RECORD = {"type": "inproceedings", "title": "Sorting tides", "authors": ["Cara Oake"], "venue": "WHS", "year": 1999}


def chain_of(labels, keys, label_ids, weights, transitions):
    arrays = np.array(keys, np.uint64), np.array(label_ids), np.array(weights), np.array(transitions)
    return Chain.from_weights(labels, *arrays)


def test_a_weighted_sum_scores_as_its_parts_do():
    first = chain_of(["a", "b"], [5, 5, 9], [0, 1, 1], [1.0, 2.0, 3.0], [[0.0, 1.0], [2.0, 3.0]])
    second = chain_of(["c", "b"], [7, 5], [0, 1], [4.0, -1.0], [[0.0, 4.0], [0.0, 8.0]])
    total = weighted_sum([first, second], [0.5, 0.25])
    scores = total.scores(Sequences(np.array([0, 3]), np.arange(4), np.array([5, 7, 9])))
    assert total.labels == ("a", "b", "c")
    np.testing.assert_allclose(scores, [[0.5, 0.75, 0], [0, 0, 1], [0, 1.5, 0]], rtol=0, atol=STEP)
    assert total.transitions.tolist() == [[0, 0.5, 0], [1, 3.5, 0], [0, 1, 0]]


def test_the_recipe_learns_and_repeats_itself_on_a_sample(data, tmp_path):
    rows, lexicon = shippable_rows(data)[::30], build_lexicon([RECORD])
    for name in ("first", "again"):
        model = train_model(rows, [], lexicon, Settings(max_iterations=20))
        save_model(model, tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "again").read_bytes()
    assert tally_sets(Extractor(model), rows_of(citation_rows(data), "dev"))["all"].f1 >= 80
