import _thread
import copy
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import logsumexp
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.validation import check_is_fitted

from ecrf import CRF, EcrfError
from tests.crf.reference import toy_corpus


def weights_of(model):
    return model.state_features_ | model.transition_features_


@pytest.mark.parametrize("options", [{}, {"c1": 0.1, "c2": 0}, {"c2": 0}])
def test_labels_that_only_context_decides_are_learnt(toy, options):
    X, y = toy_corpus(seed=1)
    model = CRF(**options).fit(*toy)
    assert model.predict(X) == y
    assert model.score(X, y) == 1
    assert model.classes_ == ["D", "N", "V"]


def test_the_perceptron_stops_once_it_makes_no_mistake(toy):
    model = CRF(algorithm="perceptron").fit(*toy)
    assert (model.objective_, model.score(*toy)) == (0, 1)
    assert model.n_iter_ < 10
    assert model.score(*toy_corpus(300, seed=1)) > 0.95  # It seeks no margin, so it generalises less well.


def test_every_prediction_follows_from_the_inspected_weights(model):
    tokens = [{"word": "run", "length": 0.75}, {"word": "unseen"}, {"word": "walk", "first": True}]
    attributes = [{"word:run": 1, "length": 0.75}, {}, {"word:walk": 1, "first": 1}]
    weights = weights_of(model)
    totals = {
        path: sum(weights.get(step, 0) for step in pairwise(path))
        + sum(v * weights.get((a, path[t]), 0) for t, token in enumerate(attributes) for a, v in token.items())
        for path in product("DNV", repeat=3)
    }
    chances = {path: np.exp(total - logsumexp(list(totals.values()))) for path, total in totals.items()}
    best = max(chances, key=chances.get)

    assert model.predict([tokens]) == [list(best)]
    (listed,) = model.predict_nbest([tokens], 30)
    assert {tuple(path): np.exp(value) for path, value in listed} == pytest.approx(chances, abs=1e-6)
    for t, marginals in enumerate(model.predict_marginals([tokens])[0]):
        expected = {label: sum(c for path, c in chances.items() if path[t] == label) for label in "DNV"}
        assert marginals == pytest.approx(expected, abs=1e-6)
    spans = [(1, 3), (0, 3), (0, 1)]
    expected = [sum(c for path, c in chances.items() if path[a:b] == best[a:b]) for a, b in spans]
    found = model.span_probabilities([tokens] * 3, [best] * 3, [spans, [], spans[:1]])
    assert found == [pytest.approx(expected, abs=1e-6), [], pytest.approx(expected[:1], abs=1e-6)]


def test_empty_batches_sequences_and_tokens(model):
    assert model.predict([]) == model.predict_proba([]) == model.predict_nbest([], 2) == []
    assert model.predict([[]]) == model.predict_marginals([[]]) == [[]]
    assert model.predict_nbest([[]], 2) == [[([], 0)]]
    assert CRF().fit([[], [{}]], [[], ["only"]]).predict([[{}, {"a": 1}]]) == [["only", "only"]]


def test_any_text_serves_as_a_name_or_label(tmp_path):
    words = ["", "名前", "a\nb\0", "\ud800", "x" * 5000]
    CRF().fit([[[word]] for word in words], [[word] for word in words]).save(tmp_path / "model")
    model = CRF.load(tmp_path / "model")
    assert model.predict([[[word]] for word in words]) == [[word] for word in words]
    assert set(model.state_features_) == {(word, word) for word in words}


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_matrices_train_the_same_model_as_dicts(form):
    rng = np.random.default_rng(0)
    matrices = rng.normal(size=(10, 4, 3)) * rng.integers(0, 2, (10, 4, 3))
    y = np.where(matrices[..., 0] > matrices[..., 1], "up", "down")
    dicts = [[{str(column): v for column, v in enumerate(row) if v} for row in matrix] for matrix in matrices]
    assert weights_of(CRF().fit(map(form, matrices), y)) == weights_of(CRF().fit(dicts, y.tolist()))


@pytest.mark.parametrize("size", [1e3, 1e9, 1e30])
@pytest.mark.parametrize("c1", [0, 0.1])
def test_one_large_feature_does_not_stall_training(toy, size, c1):
    X, y = toy
    noise = np.random.default_rng(0)
    noisy = [[token | {"noise": size * noise.random()} for token in tokens] for tokens in X]
    # A further feature can only lower the minimum.
    assert CRF(c1=c1).fit(noisy, y).objective_ <= CRF(c1=c1).fit(X, y).objective_


def test_l1_leaves_fewer_weights_and_all_pairs_more(toy, model):
    assert len(CRF(c1=3).fit(*toy).state_features_) < len(model.state_features_)
    full = CRF(all_possible_states=True, all_possible_transitions=True).fit(*toy)
    assert ("word:the", "V") in full.state_features_.keys() - model.state_features_.keys()
    assert ("D", "D") in full.transition_features_.keys() - model.transition_features_.keys()


def test_a_sample_weight_counts_a_sequence_that_many_times(toy):
    X, y = toy
    weighted = CRF().fit(X, y, sample_weight=[3] * 5 + [1] * 35)
    assert weighted.objective_ == pytest.approx(CRF().fit(X + X[:5] * 2, y + y[:5] * 2).objective_, rel=1e-5)


def test_a_warm_start_goes_on_from_the_current_weights(toy, model):
    reports = []
    warm = CRF(max_iterations=4, warm_start=True, progress=reports.append).fit(*toy).fit(*toy)
    assert (np.diff([report.objective for report in reports]) < 0).all()
    assert warm.set_params(max_iterations=100).fit(*toy).objective_ == pytest.approx(model.objective_, rel=1e-5)
    assert weights_of(warm.set_params(warm_start=False).fit(*toy)) == weights_of(model)


def test_a_warm_start_takes_new_labels_and_attributes(toy, model):
    X, y = [*toy[0], [{"word": "oh"}]], [*toy[1], ["A"]]
    warm, cold = copy.deepcopy(model).set_params(warm_start=True, max_iterations=1), CRF(max_iterations=1)
    assert warm.fit(X, y).objective_ < cold.fit(X, y).objective_ / 2
    assert warm.state_features_["word:oh", "A"] > 0


def test_adapting_keeps_what_the_new_data_lacks(toy, model):
    X, y = [[{"word": "oh"}, {"word": "cat"}]], [["A", "N"]]
    adapted = copy.deepcopy(model).set_params(warm_start="adapt", c2=0.1).fit(X, y)
    assert adapted.predict(X + toy[0]) == y + toy[1]
    assert set(adapted.attributes_) == {*model.attributes_, "word:oh"}
    assert adapted.state_features_["word:the", "D"] == model.state_features_["word:the", "D"]
    with pytest.raises(EcrfError, match="not been trained"):
        CRF(warm_start="adapt").fit(X, y)


@pytest.mark.parametrize("n_jobs", [2, 7, -1])
def test_threads_give_repeatable_results(toy, model, n_jobs):
    first, *others = (weights_of(CRF(n_jobs=n_jobs).fit(*toy)) for _ in range(4))
    assert all(other == first for other in others)
    assert first == pytest.approx(weights_of(model), abs=5e-3)


def test_threads_may_share_a_model(toy, model):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.predict_marginals, [toy[0]] * 20)) == [model.predict_marginals(toy[0])] * 20


def test_progress_is_called_after_each_iteration(toy):
    reports = []
    model = CRF(max_iterations=3, progress=reports.append).fit(*toy)
    assert [(report.iteration, report.max_iterations) for report in reports] == [(1, 3), (2, 3), (3, 3)]
    assert (model.n_iter_, model.objective_) == (3, reports[-1].objective)


@pytest.mark.parametrize("options", [{}, {"n_jobs": 2}, {"algorithm": "perceptron"}])
def test_ctrl_c_stops_training_and_keeps_the_old_model(model, options):
    X, y = toy_corpus(200)
    y = [np.random.default_rng(seed).permutation(labels) for seed, labels in enumerate(y)]
    threads = threading.active_count()
    interrupted = copy.deepcopy(model).set_params(progress=lambda _: _thread.interrupt_main(), **options)
    with pytest.raises(KeyboardInterrupt):
        interrupted.fit(X, y)
    assert weights_of(interrupted) == weights_of(model)
    assert threading.active_count() == threads


def test_pickle_and_clone(toy, model):
    assert pickle.loads(pickle.dumps(model)).predict_marginals(toy[0]) == model.predict_marginals(toy[0])
    twin = clone(CRF(c1=0.5, n_jobs=2).fit(*toy))
    assert repr(twin) == repr(pickle.loads(pickle.dumps(twin))) == "CRF(c1=0.5, n_jobs=2)"
    assert twin.classes_ is None
    check_is_fitted(model)
    with pytest.raises(NotFittedError):
        check_is_fitted(twin)


@pytest.mark.parametrize("scoring", [None, make_scorer(lambda truth, predicted: float(truth == predicted))])
def test_grid_search(toy, scoring, tmp_path):
    search = GridSearchCV(CRF(), {"c1": np.array([1000, 0.01])}, scoring=scoring, cv=2, error_score="raise").fit(*toy)
    assert search.predict(toy[0]) == toy[1]
    search.best_estimator_.save(tmp_path / "best")
    assert CRF.load(tmp_path / "best").c1 == 0.01


def test_a_pipeline():
    features = FunctionTransformer(lambda texts: [[[word] for word in text.split()] for text in texts])
    assert make_pipeline(features, CRF()).fit(["a cat"], [["D", "N"]]).predict(["cat"]) == [["N"]]


def test_neither_scikit_learn_nor_scipy_is_loaded():
    code = "import sys, ecrf; ecrf.CRF().fit([[['a'], ['b']]], [['A', 'B']]).predict([[['a']]]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "scipy"} & set(modules)


def test_a_weakly_regularised_model_gives_sound_marginals_under_hard_constraints(toy):
    model = CRF(algorithm="perceptron", all_possible_transitions=True).fit(*toy, sample_weight=[500] * 40)
    assert np.ptp(list(model.transition_features_.values())) > 100  # beyond what float32 can exponentiate
    (marginals,) = model.predict_proba([[{}] * 300], constraints=[dict.fromkeys(range(0, 300, 2), "D") | {1: "D"}])
    assert_allclose(marginals.sum(axis=1), 1, atol=1e-5)
    assert_allclose(marginals[:3, 0], 1, atol=1e-5)


def test_score_takes_labels_that_the_model_lacks(model):
    assert model.score([[{"word": "the"}, {"word": "cat"}]], [["D", "other"]]) == 0.5


ONE = [[{"word": "the"}, {"word": "cat"}]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: CRF().fit([], []), "no tokens"),
        (lambda _: CRF().fit(ONE, None), "y is None"),
        (lambda _: CRF().fit(ONE, []), "X has 1 sequences and y has 0"),
        (lambda _: CRF().fit(ONE, [["D"]]), "sequence 0 has 2 tokens and 1 labels"),
        (lambda _: CRF().fit(ONE, ["DN"]), "labels of sequence 0 are 'DN'"),
        (lambda _: CRF().fit(ONE, [["D", 1]]), "token 1 of sequence 0 has the label 1"),
        (lambda _: CRF().fit(ONE, [["D", "N"]], sample_weight=[1, 2]), "one number for each sequence"),
        (lambda _: CRF().fit(ONE, [["D", "N"]], sample_weight=[[1], 2]), "one number for each sequence"),
        (lambda _: CRF().fit(ONE, [["D", "N"]], sample_weight=[np.nan]), "sequence 0 has the weight nan"),
        (lambda _: CRF(algorithm="perceptron").fit([[{"a": 1e30}, {"a": -1e30}]], [["a", "b"]]), "scale them down"),
        (lambda _: CRF().set_params(c3=1), "no option 'c3'"),
        (lambda _: CRF().predict(ONE), "not been trained"),
        (lambda _: CRF().save("never written"), "not been trained"),
        (lambda model: model.score([], []), "no tokens"),
        (lambda model: model.predict_nbest(ONE, 0), "n is 0"),
        (lambda model: model.predict_nbest(ONE, 10**9), "from 1 to 10,000"),
        (lambda model: model.span_probabilities(ONE, [["D", "Q"]], [[]]), "token 1 of sequence 0 names the label 'Q'"),
        (lambda model: model.span_probabilities(ONE, [["D", "N"]], [(0, 1)]), "spans do not match"),
        (lambda model: model.span_probabilities(ONE, [["D", "N"]], [[(1, 3)]]), r"2 tokens and the span \(1, 3\)"),
    ],
)
def test_bad_input(model, call, message):
    with pytest.raises(EcrfError, match=message):
        call(model)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("algorithm", "l2sgd"),
        ("c1", -1),
        ("c2", float("nan")),
        ("c2", 1e39),
        ("c2", "1"),
        ("max_iterations", 0),
        ("min_count", 1.5),
        ("n_jobs", 0),
        ("n_jobs", 10**9),
        ("progress", True),
    ],
)
def test_a_bad_option_is_named(toy, name, value):
    with pytest.raises(EcrfError, match=name):
        CRF(**{name: value}).fit(*toy)


@pytest.mark.parametrize("count", [2, 40])
def test_each_token_has_a_plain_dict_of_marginals_of_its_own(count):
    labels = ["__class__", "__dict__", *map(str, range(count - 2))]
    X = [[[label] for label in labels], []]
    model = CRF(max_iterations=2).fit(X, [labels, []])
    expected = [dict(zip(model.classes_, row, strict=True)) for row in model.predict_proba(X)[0].tolist()]
    (first, *rest), empty = model.predict_marginals(X)
    assert (type(first), list(first), [first, *rest], empty) == (dict, model.classes_, expected, [])
    first["extra"] = first.pop("__dict__")
    assert rest == expected[1:]
    assert model.predict_marginals(X) == [expected, []]
