from types import SimpleNamespace

import pytest

from ecrf import Example, Span
from ecrf.extraction.metrics import evaluate_model
from ecrf.kinds.citation.kind import CITATION

TEXT = "Ann Lee. Deep water & mud. 1999."
RIGHT = (Span("author", 0, 8), Span("title", 9, 26), Span("date", 27, 32))
WRONG = (Span("author", 0, 13), Span("title", 14, 25), Span("date", 27, 31))


def test_scores_worked_out_by_hand():
    model = SimpleNamespace(kind=CITATION, label=lambda blocks: [RIGHT, WRONG])
    found = evaluate_model(model, [Example(TEXT, RIGHT, "a:1"), Example(TEXT, RIGHT, "a:2")])
    assert found.word_accuracy == pytest.approx(11 / 12)
    assert (found.instance_accuracy, found.whole_records) == (0.5, 0.5)
    assert found.field_f1 == pytest.approx(4 / 6)
    author = found.labels["author"]
    assert (author.precision, author.recall, author.word_accuracy) == pytest.approx((4 / 5, 1, 11 / 12))
    assert found.labels["title"].f1 == pytest.approx(10 / 11)
    assert [(mistake.origin, mistake.wrong_words) for mistake in found.errors] == [("a:2", 1)]
