from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from ecrf import EcrfError

X = [[{"word": "the"}, {"word": "run"}, {"word": "walk"}]]


def path_probabilities(model, constraints=None):
    (paths,) = model.predict_nbest(X, 100, constraints=[constraints])
    return {"".join(labels): np.exp(log_chance) for labels, log_chance in paths}


confidences = st.sampled_from([0, 1, 0.5]) | st.floats(0.001, 0.999)


@given(st.dictionaries(st.integers(0, 2), st.tuples(st.sampled_from("DNV"), confidences)))
def test_confidence_multiplies_the_paths_through_a_label_by_c_and_the_rest_by_one_less_c(model, known):
    expected = path_probabilities(model)
    for path, (position, (label, confidence)) in product(list(expected), known.items()):
        expected[path] *= confidence if path[position] == label else 1 - confidence
    total = sum(expected.values())
    expected = {path: chance / total for path, chance in expected.items() if chance}

    constraints = {position: {label: confidence} for position, (label, confidence) in known.items()}
    assert path_probabilities(model, constraints) == pytest.approx(expected, abs=1e-5)
    (best,) = model.predict(X, constraints=[constraints])
    assert expected["".join(best)] == pytest.approx(max(expected.values()), abs=1e-5)
    marginals = [[sum(c for path, c in expected.items() if path[t] == label) for label in "DNV"] for t in range(3)]
    assert_allclose(model.predict_proba(X, constraints=[constraints])[0], marginals, atol=1e-5)
    ((tail,),) = model.span_probabilities(X, [best], [[(1, 3)]], constraints=[constraints])
    assert tail == pytest.approx(sum(c for path, c in expected.items() if list(path[1:]) == best[1:]), abs=1e-5)


@pytest.mark.parametrize(
    ("short", "spelt_out"),
    [
        ({0: "V"}, {0: {"V": 1}}),
        ({np.int64(-1): np.str_("D")}, {2: {"D": 1}}),
        ({1: {"D", "V"}}, {1: {"N": 0}}),
        ({1: ["D", "V"]}, {1: {"N": np.False_}}),
        ({1: {}}, None),
    ],
)
def test_short_forms(model, short, spelt_out):
    assert path_probabilities(model, short) == path_probabilities(model, spelt_out)


def test_a_constraint_touches_only_its_own_sequence_and_call(model):
    assert model.predict(X * 3, constraints=[None, {1: "D"}, {}]) == [list("DNV"), list("DDN"), list("DNV")]
    assert model.predict(X) == [list("DNV")]


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        ({0: "D"}, "of type dict"),
        ([], "for 0 sequences, and X has 1"),
        ([["D", None, None]], "constraints of sequence 0"),
        ([{3: "D"}], "3 tokens and a constraint at 3"),
        ([{-4: "D"}], "constraint at -4"),
        ([{"0": "D"}], "constraint at '0'"),
        ([{0: "Q"}], "label 'Q', which the model lacks; choose from 'D', 'N', 'V'"),
        ([{0: None}], "label None"),
        ([{0: {"D": 1.5}}], "confidence 1.5"),
        ([{0: {"D": float("nan")}}], "confidence nan"),
        ([{0: {"D": "high"}}], "confidence 'high'"),
        ([{1: {"D": 1, "N": 1}}], "token 1 of sequence 0 leave it no label"),
        ([{1: dict.fromkeys("DNV", 0)}], "leave it no label"),
        ([{1: set()}], "leave it no label"),
        ([{2: "D", -1: "N"}], "token 2 of sequence 0 leave it no label"),
    ],
)
def test_bad_and_contradictory_constraints(model, constraints, message):
    with pytest.raises(EcrfError, match=message):
        model.predict(X, constraints=constraints)


def test_a_contradiction_is_reported_even_where_no_span_is_asked_for(model):
    with pytest.raises(EcrfError, match="leave it no label"):
        model.span_probabilities(X, [list("DNV")], [[]], constraints=[{1: set()}])
