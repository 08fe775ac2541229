import pytest

from ecrf import CRF, InputError
from tests.crf.reference import toy_corpus


def test_the_tagger_answers_as_python_crfsuites(theirs):
    path, expected = theirs
    tagger = CRF.load(path).tagger_
    assert (tagger.labels(), tagger.tag(), tagger.probability([])) == (expected.labels(), [], 1)
    for tokens, labels in zip(*toy_corpus(5, seed=2), strict=True):
        tagger.set(tokens)
        assert tagger.tag() == expected.tag(tokens)
        for path in labels, labels[::-1]:
            assert tagger.probability(path) == pytest.approx(expected.probability(path), rel=1e-4)
        assert tagger.marginal("N", 0) == pytest.approx(expected.marginal("N", 0), abs=1e-5)
    ours, info = tagger.info(), expected.info()
    assert (ours.labels, ours.attributes) == (info.labels, info.attributes)
    assert ours.header.items() <= info.header.items()
    assert ours.state_features | ours.transitions == pytest.approx(info.state_features | info.transitions, abs=1e-6)


@pytest.mark.parametrize(
    ("label", "position", "message"),
    [("?", 0, "lacks"), ("N", 1, "no token"), ("N", -1, "no token"), ("N", 0.5, "no token"), (["N"], 0, "lacks")],
)
def test_a_marginal_that_does_not_exist(model, label, position, message):
    model.tagger_.set([{}])
    with pytest.raises(InputError, match=message):
        model.tagger_.marginal(label, position)
