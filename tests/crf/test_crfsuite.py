"""python-crfsuite reads the same input, minimises the same objective and must reach the same model."""

import numpy as np
import pycrfsuite
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf import CRF
from ecrf.crf import Sequences, hash_strings
from ecrf.crf.features import read_features
from tests.crf.reference import toy_corpus

# With no colon in a name, two features cannot spell one attribute, which ItemSequence.items would merge.
# python-crfsuite cuts a value short at a NUL.
names = st.text(st.characters(codec="utf-8", exclude_characters=":\0"), max_size=12)
values = names | st.booleans() | st.integers(-9, 9) | st.floats(-9, 9, width=32)
lists = st.lists(names, unique=True, max_size=3)
dicts = st.recursive(
    st.dictionaries(names, values | lists | st.sets(names, max_size=3), max_size=4),
    lambda inner: st.dictionaries(names, inner, max_size=2),
    max_leaves=3,
)


@given(dicts | lists)
def test_a_token_has_the_same_attributes(token):
    theirs = pycrfsuite.ItemSequence([token])
    (attributes,) = theirs.items()
    expected = sorted(zip(hash_strings(attributes), attributes.values(), strict=True))
    for sequence in [token], theirs:
        ours = Sequences(*read_features([sequence]))
        values = np.ones(len(ours.keys)) if ours.values is None else ours.values
        assert sorted(zip(ours.keys, values, strict=True)) == expected


@pytest.mark.parametrize("c1", [0, 0.3])
@pytest.mark.parametrize("all_pairs", [False, True])
def test_training_reaches_the_same_model(c1, all_pairs, tmp_path):
    X, y = toy_corpus(60)
    X = [[token | {"letters": list(token["word"]), "end": {"is": token["word"][-1]}} for token in x] for x in X]
    pairs = {"feature.possible_states": all_pairs, "feature.possible_transitions": all_pairs}
    trainer = pycrfsuite.Trainer("lbfgs", {"c1": c1, "c2": 0.5, "delta": 1e-9, **pairs}, verbose=False)
    for tokens, labels in zip(X, y, strict=True):
        trainer.append(tokens, labels)
    trainer.train(str(tmp_path / "model"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(tmp_path / "model"))

    model = CRF(c1=c1, c2=0.5, all_possible_states=all_pairs, all_possible_transitions=all_pairs).fit(X, y)
    assert model.objective_ == pytest.approx(trainer.logparser.last_iteration["loss"], rel=2e-5)
    ours = model.state_features_ | model.transition_features_
    theirs = tagger.info().state_features | tagger.info().transitions
    assert max(abs(ours.get(pair, 0) - theirs.get(pair, 0)) for pair in ours | theirs) < 0.01
    for tokens, marginals, ((labels, log_chance),) in zip(
        X, model.predict_marginals(X), model.predict_nbest(X, 1), strict=True
    ):
        assert labels == tagger.tag(tokens)
        assert np.exp(log_chance) == pytest.approx(tagger.probability(labels), abs=2e-3)
        for t, row in enumerate(marginals):
            assert row == pytest.approx({label: tagger.marginal(label, t) for label in row}, abs=2e-3)
