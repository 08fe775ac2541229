import io

import pytest

from ecrf import CRF, InputError


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "l2sgd", "calibration_eta": 1}, "nearest is 'lbfgs'"),
        ({"algorithm": "pa"}, "nearest is 'ap'"),
        ({"algorithm": "AROW"}, "nearest is 'ap'"),
        ({"algorithm": "adam"}, "unknown"),
        ({"calibration_rate": 2}, "option of 'l2sgd'.*use 'lbfgs'"),
        ({"algorithm": "ap", "averaging": False}, "option of 'pa'.*use 'ap'"),
        ({"gamma": 1}, "option of 'arow'"),
        ({"algorithm": "ap", "c2": 1}, "c2 is not an option of 'ap'"),
        ({"algorithm": "perceptron", "delta": 1}, "delta is not an option"),
        ({"warm_start": "yes"}, "True, False or 'adapt'"),
        ({"warm_start": "adapt", "min_freq": 2}, "use min_count"),
        ({"trainer_cls": dict}, "trainer_cls"),
        ({"all_possible_transitions": "False"}, "give True or False"),
        ({"model_filename": "a\0"}, "give a path"),
        ({"linesearch": "Exact"}, "MoreThuente"),
        ({"num_memories": 0}, "num_memories is 0"),
        ({"period": 1.5}, "whole number"),
        ({"epsilon": -1}, "0 or more"),
        ({"min_freq": float("nan")}, "finite"),
        ({"delta": 10**400}, "finite"),
        ({"model_filename": 1}, "give a path"),
        ({"model_filename": "absent/model"}, "cannot write"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused(toy, options, message):
    with pytest.raises(InputError, match=message):
        CRF(**options).fit(*toy)


@pytest.mark.parametrize(
    "options", [{"num_memories": 1}, {"num_memories": 40}, {"linesearch": "StrongBacktracking"}, {"period": 0}]
)
def test_each_search_reaches_the_same_minimum(toy, model, options):
    assert CRF(**options).fit(*toy).objective_ == pytest.approx(model.objective_, rel=1e-4)


@pytest.mark.parametrize("options", [{"epsilon": 0.5}, {"period": 1, "delta": 0.1}])
def test_a_loose_test_of_convergence_stops_sooner(toy, model, options):
    assert 0 < CRF(**options).fit(*toy).n_iter_ < model.n_iter_


def test_the_history_and_the_line_search_have_the_size_asked_for(toy):
    short, usual = (CRF(max_iterations=5, num_memories=size).fit(*toy).objective_ for size in (1, 6))
    assert short != usual
    steep = {"c2": 1e4, "max_iterations": 1}  # The first step, of length 1, goes too far.
    assert [CRF(max_linesearch=trials, **steep).fit(*toy).n_iter_ for trials in (1, 20)] == [0, 1]


def test_when_the_perceptron_stops(toy):
    clean = CRF("perceptron", c2=5).fit(*toy).n_iter_
    assert [CRF("ap", epsilon=epsilon).fit(*toy).n_iter_ for epsilon in (None, 1e-9, 1)] == [100, clean, 1]


def test_a_subclass_trains_and_saves_with_the_options_that_it_passes_on(toy):
    class Short(CRF):
        def __init__(self, window=2, **options):
            super().__init__(max_iterations=2, **options)
            self.window = window

    crf = Short(3, c2=0.5).fit(*toy)
    assert crf.state_features_ == CRF(max_iterations=2, c2=0.5).fit(*toy).state_features_
    assert (crf.get_params(), repr(crf)) == ({"window": 3}, "Short(window=3)")
    crf.save(stream := io.BytesIO())
    twin = Short.load(io.BytesIO(stream.getvalue()))
    assert (twin.window, twin.c2) == (3, 0.5)
    with pytest.raises(InputError, match=r"window is .*cannot hold"):
        crf.set_params(window=[1]).save(stream)
