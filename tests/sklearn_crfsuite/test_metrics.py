import numpy as np
import pytest
from sklearn_crfsuite import metrics as theirs

from ecrf import InputError
from ecrf.sklearn_crfsuite import metrics

GOLD, FOUND = [["a", "b", "b"], ["c"], ["a", "c"]], [["a", "a", "b"], ["c"], ["b", "c"]]


@pytest.mark.parametrize(
    ("name", "arguments", "options"),
    [
        ("flat_accuracy_score", [], {}),
        ("flat_precision_score", [], {"average": "macro"}),
        ("flat_recall_score", [], {"average": "weighted", "labels": ["a", "b"]}),
        ("flat_f1_score", [], {"average": "micro"}),
        ("flat_fbeta_score", [2], {"average": "macro"}),
        ("flat_classification_report", [["c", "a"]], {"digits": 3}),
        ("sequence_accuracy_score", [], {}),
    ],
)
def test_a_measure_is_that_of_sklearn_crfsuite(name, arguments, options):
    expected = getattr(theirs, name)(GOLD, FOUND, *arguments, **options)
    assert getattr(metrics, name)(GOLD, np.array(FOUND, object), *arguments, **options) == expected


def test_whole_sequences_are_counted_when_all_have_one_length():
    assert metrics.sequence_accuracy_score([["a", "b"], ["a", "b"]], np.array([["a", "b"], ["a", "a"]])) == 0.5
    assert metrics.sequence_accuracy_score([], []) == 0
    with pytest.raises(InputError, match="3 sequences"):
        metrics.sequence_accuracy_score(GOLD, FOUND[1:])
