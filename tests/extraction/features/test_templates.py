import numpy as np
import pytest

import ecrf
from ecrf import EcrfError
from ecrf.datatypes import Block
from ecrf.extraction.elements import gather_elements, tokenise_words
from ecrf.extraction.features import templates
from ecrf.extraction.features.lexicon import make_lexicon
from ecrf.extraction.features.templates import Derived, Features, Featuriser, TemplateCache


def keys(text, *windows):
    described = Features({"word": str.lower, "upper": str.isupper}, {"gap": str.strip}, (), windows)
    featuriser = Featuriser(described, windows, make_lexicon({}))
    elements = gather_elements([Block(text)], [tokenise_words(Block(text))])
    return featuriser.make_sequences(elements, featuriser.template_columns(elements)).keys.reshape(-1, len(windows))


def test_a_window_joins_columns_at_offsets():
    found = keys("a b A b c b", "word[-1] word")[:, 0]
    assert found[1] == found[3] != found[5]


def test_an_empty_or_false_value_is_no_feature():
    assert (keys("a, B c", "upper", "gap_before", "gap_after word") != 0).tolist() == [
        [False, False, True],
        [True, True, False],
        [False, False, False],
    ]


@pytest.mark.parametrize(("window", "message"), [("colour", "lacks"), ("word[x]", "cannot read")])
def test_a_wrong_window_is_named(window, message):
    with pytest.raises(EcrfError, match=message):
        keys("a", window)


def test_a_template_runs_once_for_each_string_until_the_cache_is_full(monkeypatch):
    monkeypatch.setattr(templates, "CACHED_STRINGS", 2)
    calls = []
    cache = TemplateCache({"length": lambda word: calls.append(word) or len(word)})
    assert cache.look_up(["a", "bb", "a"]).tolist() == [[1, 2, 1]]
    assert cache.look_up(["bb", "ccc"]).tolist() == [[2, 3]]
    assert sorted(calls) == ["a", "bb", "ccc"]
    assert np.array_equal(cache.look_up(["ccc", "a"]), [[3, 1]])
    assert len(calls) == 5


def test_a_template_that_fails_leaves_no_string_without_values():
    cache = TemplateCache({"number": int})
    with pytest.raises(ValueError, match="x"):
        cache.look_up(["7", "x"])
    assert cache.look_up(["8", "7"]).tolist() == [[8, 7]]


@pytest.mark.parametrize("order", [1, -1])
def test_a_derived_template_reuses_the_value_of_an_earlier_one(order):
    calls = []

    def double(word):
        calls.append(word)
        return word * 2

    templates = [("double", double), ("length", Derived(double, len))][::order]
    assert TemplateCache(dict(templates)).look_up(["a", "bc", "a"])[::order][1].tolist() == [2, 4, 2]
    assert calls == ["a", "bc"] * (1 if order == 1 else 2)


def test_bundles_change_no_score():
    model = ecrf.load("citation")._model
    elements = model.tokenise([Block(text) for text in model.kind.replay_texts()])
    columns = model.featuriser.add_context(elements, model.featuriser.template_columns(elements))
    expected = model.chain.scores(model.featuriser.make_sequences(elements, columns))
    np.testing.assert_allclose(model.score_states(elements), expected, rtol=0, atol=1e-4)
