import numpy as np
import pytest
from numpy.testing import assert_array_equal

from ecrf import EcrfError
from ecrf.crf import Chain, Sequences, sequences
from tests.crf.reference import bare_chain

ARRAYS = {
    "keys": np.array([7, 8], np.uint64),
    "counts": np.array([2, 1], np.uint16),
    "weight_labels": np.array([0, 1, 1], np.uint16),
    "weights": np.array([1, 2, 3], np.float32),
    "transitions": np.zeros((2, 2), np.float32),
}
CHAIN = bare_chain([[0, 1], [2, 0]])
DECODERS = {
    "viterbi": CHAIN.viterbi,
    "marginals": CHAIN.marginals,
    "nbest": lambda scores, starts: CHAIN.nbest(scores, starts, 2)[0],
    "spans": lambda scores, starts: CHAIN.span_probabilities(scores, starts, [0, 0, 0], [(1, 2, -1)]),
}
each_decoder = pytest.mark.parametrize("decode", DECODERS.values(), ids=DECODERS)


def test_a_chain_does_not_change_with_the_arrays_it_was_made_from():
    arrays = {name: array.copy() for name, array in ARRAYS.items()}
    chain = Chain.from_arrays(["a", "b"], arrays)
    arrays["weights"][:] = 0
    assert chain.scores(Sequences([0, 2], [0, 2, 3], [7, 8, 9])).tolist() == [[1, 5], [0, 0]]
    assert chain.to_arrays()["weights"].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("keys", [7, 7]),
        ("keys", [0, 7]),
        ("keys", [7]),
        ("keys", [[7, 8]]),
        ("counts", [2, 2]),
        ("counts", [3, 0]),
        ("counts", [65535, 4]),
        ("weight_labels", [0, 1, 2]),
        ("weight_labels", [0, 1]),
        ("weights", [1, np.nan, 3]),
        ("weights", [1, 1e38, 3]),
        ("transitions", [[0, -np.inf], [0, 0]]),
        ("transitions", [[0, 0]]),
        ("transitions", np.zeros((3, 3))),
    ],
)
def test_damaged_arrays_are_refused(name, values):
    with pytest.raises(EcrfError, match="damaged"):
        Chain.from_arrays(["a", "b"], ARRAYS | {name: np.array(values, ARRAYS[name].dtype)})


@pytest.mark.parametrize("name", ARRAYS)
def test_a_missing_or_mistyped_array_is_refused(name):
    for array in None, ARRAYS[name].astype(np.int64):
        with pytest.raises(EcrfError, match=name):
            Chain.from_arrays(["a", "b"], ARRAYS | {name: array})


@each_decoder
def test_scores_may_lie_in_any_order_in_memory(decode):
    scores = np.random.default_rng(0).normal(size=(3, 2)).astype(np.float32)
    for other in np.asfortranarray(scores), scores[::-1, ::-1].copy()[::-1, ::-1], scores.astype(float):
        assert_array_equal(decode(other, [0, 3]), decode(scores, [0, 3]))


@each_decoder
@pytest.mark.parametrize(
    ("row", "message"),
    [([0, np.nan], "score of nan"), ([np.inf, 0], "score of inf"), ([-np.inf, -np.inf], "leave it no label")],
)
def test_an_unusable_token_is_named(decode, row, message):
    with pytest.raises(EcrfError, match=f"token 1 of sequence 1 .*{message}"):
        decode(np.array([[0, 0], [0, 0], row]), [0, 1, 3])


@each_decoder
@pytest.mark.parametrize(("shape", "starts"), [((3, 3), [0, 3]), ((6,), [0, 3]), ((3, 2), [0, 4]), ((3, 2), [0, 5, 3])])
def test_scores_that_do_not_fit_are_refused(decode, shape, starts):
    with pytest.raises(EcrfError, match=r"shape|does not rise"):
        decode(np.zeros(shape), starts)


@each_decoder
def test_a_sequence_over_the_limit_is_refused(decode, monkeypatch):
    monkeypatch.setattr(sequences, "MAX_CELLS", 5)
    with pytest.raises(EcrfError, match="over the limit of 5; split it"):
        decode(np.zeros((3, 2)), [0, 3])


@pytest.mark.parametrize(
    ("path", "spans"),
    [
        ([0, 0, 0], [(0, 2, -1)]),
        ([0, 0, 0], [(1, 4, -1)]),
        ([0, 0, 0], [(-1, 1, -1)]),
        ([0, 0, 0], [(1, 1, -1)]),
        ([0, 0, 0], [(1, 2, 2)]),
        ([0, 0, 0], [(1, 2, -1), (0, 1, -1)]),
        ([0, 2, 0], [(1, 2, -1)]),
        ([0, 0], [(1, 2, -1)]),
    ],
)
def test_spans_that_do_not_fit_are_refused(path, spans):
    with pytest.raises(EcrfError, match="spans do not fit"):
        CHAIN.span_probabilities(np.zeros((3, 2)), [0, 1, 3], path, spans)
