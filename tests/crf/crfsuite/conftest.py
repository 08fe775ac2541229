import pycrfsuite
import pytest

from tests.crf.reference import toy_corpus


def train_crfsuite(path, X, y, algorithm="lbfgs", **options):
    """Train with python-crfsuite, and return its tagger."""
    trainer = pycrfsuite.Trainer(algorithm, options, verbose=False)
    for tokens, labels in zip(X, y, strict=True):
        trainer.append(tokens, labels)
    trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return tagger


@pytest.fixture(scope="session")
def theirs(tmp_path_factory):
    """The path of a model that CRFsuite trained, and its tagger."""
    path = tmp_path_factory.mktemp("crfsuite") / "toy.crfsuite"
    return path, train_crfsuite(path, *toy_corpus())
