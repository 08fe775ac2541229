"""sklearn-crfsuite is the oracle: the same calls must give the same answers."""

import inspect
import pickle
import subprocess
import sys
import tempfile

import joblib
import numpy as np
import pytest
import sklearn_crfsuite as theirs
from scipy.stats import expon
from sklearn.base import clone
from sklearn.metrics import make_scorer
from sklearn.model_selection import RandomizedSearchCV, cross_val_score

import ecrf
from ecrf import sklearn_crfsuite as ours
from tests.crf.reference import toy_corpus

X, Y = toy_corpus(30)
SIGNED = [[token | {"sign": {"the": -2, "cat": -0.5}.get(token["word"], 0.75)} for token in tokens] for tokens in X]
FITTED = "tagger_ size_ classes_ num_attributes_ attributes_ state_features_ transition_features_ training_log_"


def weights_of(crf):
    return crf.state_features_ | crf.transition_features_


@pytest.mark.parametrize("kind", [ours.CRF, ecrf.CRF])
def test_the_arguments_and_the_untrained_attributes(kind):
    def list_arguments(function):
        parameters = inspect.signature(function).parameters.values()
        return [(each.name, each.default) for each in parameters if each.kind != each.KEYWORD_ONLY]

    for name in (
        "__init__",
        "fit",
        "predict",
        "predict_single",
        "predict_marginals",
        "predict_marginals_single",
        "score",
    ):
        assert list_arguments(getattr(kind, name)) == list_arguments(getattr(theirs.CRF, name))
    assert {getattr(kind(), name) for name in FITTED.split()} == {None}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"min_freq": 6},
        {"min_freq": 2.9, "all_possible_states": True, "all_possible_transitions": True},
        {"min_freq": 0, "all_possible_states": True, "all_possible_transitions": True},
        {"min_freq": -100, "c1": 0.2, "c2": 0.3, "num_memories": 3, "linesearch": "Backtracking"},
        {"min_freq": 1e9},
    ],
)
def test_lbfgs_reaches_the_same_model(options):
    crf, expected = (module.CRF(delta=1e-9, **options).fit(SIGNED, Y) for module in (ours, theirs))
    assert weights_of(crf) == pytest.approx(weights_of(expected), abs=0.01)
    for name in "classes_", "num_attributes_", "attributes_", "size_":
        assert getattr(crf, name) == getattr(expected, name)
    for batch in SIGNED, SIGNED[:1], []:
        assert repr(crf.predict(batch)) == repr(expected.predict(batch))
        assert crf.predict_marginals(batch).shape == expected.predict_marginals(batch).shape
    assert crf.score(SIGNED, Y) == expected.score(SIGNED, Y)


def test_the_perceptron_makes_the_same_updates():
    # One sequence needs no shuffle, and whole values leave no rounding. CRFsuite's average also counts the start.
    tokens, labels = [[token["word"]] for tokens in X[:8] for token in tokens], ours.utils.flatten(Y[:8])
    crf, expected = (module.CRF("ap", max_iterations=30).fit([tokens], [labels]) for module in (ours, theirs))
    assert weights_of(crf) == pytest.approx({pair: w * 31 / 30 for pair, w in weights_of(expected).items()}, abs=1e-5)


def test_where_the_two_classes_differ():
    plain, crf = (kind().fit(SIGNED, Y) for kind in (ecrf.CRF, ours.CRF))
    assert plain.state_features_.keys() > crf.state_features_.keys()
    assert crf.state_features_ is crf.state_features_
    limits = []
    for kind in ecrf.CRF, ours.CRF:
        kind(epsilon=1, progress=lambda progress: limits.append(progress.max_iterations)).fit(X, Y)
    assert (limits[0], limits[-1]) == (100, 2**31 - 1)


@pytest.mark.parametrize("kind", [ours.CRF, ecrf.CRF])
def test_held_out_data_is_scored_and_changes_nothing(kind, capsys):
    X_dev, y_dev = toy_corpus(10, seed=1)
    y_dev[0][0] = "V"
    crf, expected = kind().fit(X, Y, X_dev, y_dev), theirs.CRF().fit(X, Y, X_dev, y_dev)
    assert capsys.readouterr() == ("", "")
    assert weights_of(crf) == weights_of(kind().fit(X, Y))
    last, their_last = crf.training_log_.last_iteration, expected.training_log_.last_iteration
    for name in last.keys() - {"num", "time", "scores"}:
        assert last[name] == pytest.approx(their_last[name], rel=1e-3), name
    assert last["scores"] == {label: pytest.approx(row, abs=1e-4) for label, row in their_last["scores"].items()}

    y_dev[1][0] = "unseen"
    kind(verbose=True, max_iterations=2).fit(X, Y, X_dev=X_dev, y_dev=y_dev)
    firsts = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert firsts == ["Iter", "Iter", "label", "D", "N", "V", "unseen"]
    for arguments, message in ([X], "both or neither"), ([X, Y[1:]], "in X_dev and y_dev"), ([[], []], "no tokens"):
        with pytest.raises(ecrf.InputError, match=message):
            kind().fit(X, Y, *arguments)


@pytest.mark.parametrize(("writer", "reader"), [(ours, theirs), (theirs, ours), (ecrf, ecrf)])
def test_each_opens_the_model_filename_of_the_other(writer, reader, tmp_path):
    path = str(tmp_path / "a.crfsuite")
    with pytest.raises(ecrf.EcrfError, match=r"a\.crfsuite is missing"):
        ours.CRF(model_filename=path).predict(X)
    crf = writer.CRF(model_filename=path, keep_tempfiles=True).fit(X, Y)
    assert weights_of(reader.CRF(model_filename=path)) == pytest.approx(weights_of(crf), abs=1e-6)


def test_a_second_fit_replaces_all_that_was_inspected():
    crf = ours.CRF().fit(X, Y)
    assert (sorted(crf.tagger_.labels()), "word:the" in crf.attributes_) == (["D", "N", "V"], True)
    crf.fit([[["p"], ["q"]]], [["b", "a"]])
    assert (crf.tagger_.labels(), crf.attributes_, list(crf.transition_features_)) == (
        ["b", "a"],
        ["p", "q"],
        [("b", "a")],
    )


def test_a_search_as_in_the_tutorial(tmp_path):
    crf = ours.CRF(algorithm="lbfgs", max_iterations=100, all_possible_transitions=True)
    scorer = make_scorer(ours.metrics.flat_f1_score, average="weighted", labels=["N", "V"])
    space = {"c1": expon(scale=0.5), "c2": expon(scale=0.05)}
    search = RandomizedSearchCV(crf, space, cv=2, n_iter=2, scoring=scorer, random_state=0, error_score="raise")
    best = search.fit(X, Y).best_estimator_
    assert (search.best_score_ > 0.9, best.size_ > 1000, clone(best).c1) == (True, True, search.best_params_["c1"])
    joblib.dump(best, tmp_path / "a")
    assert np.array_equal(joblib.load(tmp_path / "a").predict(X), best.predict(X))
    for scoring in ours.scorers.flat_accuracy, ours.scorers.sequence_accuracy:
        assert cross_val_score(best, X * 2, Y * 2, cv=2, scoring=scoring).tolist() == [1, 1]


def test_scikit_learn_is_needed_only_by_the_flat_metrics():
    code = """import sys; sys.modules["sklearn"] = None
from ecrf.sklearn_crfsuite import CRF, metrics
y = [["A", "B"]]
print(metrics.sequence_accuracy_score(y, CRF().fit([[["a"], ["b"]]], y).predict([[["a"], ["b"]]])))
metrics.flat_f1_score(y, y)"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout.strip(), "pip install scikit-learn" in done.stderr) == ("1.0", True)


@pytest.mark.parametrize(
    ("loose", "exact"),
    [
        ({"max_iterations": 4.0, "num_memories": np.float32(2)}, {"max_iterations": 4, "num_memories": 2}),
        ({"c1": "0.5", "max_iterations": "3", "min_freq": "2"}, {"c1": 0.5, "max_iterations": 3, "min_freq": 2}),
        ({"max_iterations": 0}, {}),
    ],
)
def test_numbers_may_come_from_a_command_line_or_a_search(loose, exact):
    for kind in theirs.CRF, ours.CRF:
        assert weights_of(kind(**loose).fit(X, Y)) == weights_of(kind(**exact).fit(X, Y))


@pytest.mark.parametrize("options", [{"c1": "much"}, {"max_iterations": 2.5}, {"algorithm": "ap", "max_iterations": 0}])
def test_what_is_no_usable_number_is_refused(options):
    with pytest.raises(ecrf.InputError, match="number"):
        ours.CRF(**options).fit(X, Y)


@pytest.mark.parametrize("keep", [False, True])
def test_the_temporary_model_is_written_on_first_use(tmp_path, monkeypatch, keep):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    crf = ours.CRF(keep_tempfiles=keep)
    assert crf.modelfile.name is None
    assert crf.fit(X, Y).size_
    assert not list(tmp_path.iterdir())
    assert theirs.CRF(model_filename=crf.modelfile.name).predict(X).tolist() == crf.predict(X).tolist()
    assert pickle.loads(pickle.dumps(crf)).modelfile.name != crf.modelfile.name
    crf.fit(X, Y)
    assert len(list(tmp_path.iterdir())) == 2 * keep
    assert ours.CRF(model_filename="given").modelfile.name == "given"
