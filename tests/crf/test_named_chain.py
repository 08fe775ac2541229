import numpy as np
import pytest
from scipy import sparse

from ecrf import CRF, InputError

STATES, TRANSITIONS = np.array([[1.5, 0], [0, 0], [-1, 2]]), np.array([[0, 0.5], [-3, 0]])


def test_the_inspected_weights_make_the_same_model(model, toy):
    twin = CRF.from_weights(model.state_features_, model.transition_features_, c2=3)
    assert (twin.state_features_, twin.transition_features_) == (model.state_features_, model.transition_features_)
    assert twin.predict_marginals(toy[0]) == model.predict_marginals(toy[0])
    assert repr(twin) == "CRF(c2=3)"


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, sparse.csc_array, sparse.coo_matrix])
def test_arrays_of_weights(form, tmp_path):
    CRF.from_weights(form(STATES), form(TRANSITIONS), classes=["y", "x"], attributes=np.array(["a", "b", "c:d"])).save(
        tmp_path / "a"
    )
    crf = CRF.load(tmp_path / "a")
    assert crf.state_features_ == {("a", "y"): 1.5, ("c:d", "y"): -1, ("c:d", "x"): 2}
    assert crf.transition_features_ == {("y", "x"): 0.5, ("x", "y"): -3}
    assert (crf.classes_, crf.attributes_, crf.predict_single([{"c": "d"}])) == (["y", "x"], ["a", "c:d"], ["x"])


def test_unnamed_rows_weigh_the_columns_of_a_matrix():
    tokens = np.random.default_rng(0).normal(size=(20, 3))
    predicted = CRF.from_weights(STATES, classes=["0", "1"]).predict_single(tokens)
    assert predicted == (tokens @ STATES).argmax(axis=1).astype(str).tolist()


def test_transitions_alone_make_a_model():
    assert CRF.from_weights({}, {("b", "a"): 1}).predict_single([{}, {}]) == ["b", "a"]


@pytest.mark.parametrize(
    ("states", "options", "message"),
    [
        ({}, {}, "0 labels"),
        ({"ax": 1}, {}, "has the key 'ax'"),
        ({("a", 1): 1}, {}, "list of strings"),
        ({(1, "x"): 1}, {}, "not a string"),
        ({("a", "x"): "1"}, {}, "not all usable"),
        ({("a", "x"): np.nan}, {}, "not all usable"),
        ({("a", "x"): 10**400}, {}, "not all usable"),
        ({("a", "x"): 1, (b"a", "x"): 1}, {}, "named twice"),
        ({("a", "x"): 1}, {"classes": ["y"]}, "names the label 'x'"),
        ({("a", "x"): 1}, {"attributes": ["a"]}, "leave it out"),
        ({("a", "x"): 1}, {"c3": 1}, "no option 'c3'"),
        (STATES, {}, "give them as classes"),
        (STATES, {"classes": "xy"}, "list of strings"),
        (STATES, {"classes": ["x"]}, r"shape \(3, 2\)"),
        (STATES, {"classes": ["x", "y"], "transition_features": STATES}, r"give \(2, 2\)"),
        ([[1], [1, 2]], {"classes": ["x"]}, "not all usable"),
        (1, {"classes": ["x"]}, r"shape \(\)"),
    ],
)
def test_bad_weights(states, options, message):
    with pytest.raises(InputError, match=message):
        CRF.from_weights(states, **options)


def test_a_data_frame_is_refused_with_a_remedy_that_keeps_its_names():
    frame = pytest.importorskip("pandas").DataFrame([[1.0, 2.0]], index=["word"], columns=["B", "A"])
    with pytest.raises(InputError, match="stack"):
        CRF.from_weights(frame, classes=["A", "B"])
    assert CRF.from_weights(frame.stack().to_dict()).state_features_ == {("word", "B"): 1, ("word", "A"): 2}
