import re
from collections import Counter
from itertools import islice, pairwise
from random import Random

import pytest

from ecrf.kinds.citation.labels import LABELS
from training.shared.rendering import render
from training.shared.rendering.pieces import Form
from training.shared.rendering.render import render_from_pools, render_references


def check_example(example):
    assert not re.search(r"[\x00-\x03\ue000-\uf8ff¶¦]|[$^][A-Za-z]|@[a-z_]+<", example.text)
    edges = [0, *(edge for span in example.spans for edge in (span.start, span.end)), len(example.text)]
    assert example.spans
    assert all(left <= right for left, right in pairwise(edges))


def test_every_reference_has_clean_text_and_ordered_spans(pools):
    examples = list(islice(render_references(pools, Random(0)), 4000))
    assert {span.label for example in examples for span in example.spans} == set(LABELS)
    for example in examples:
        check_example(example)


def test_a_seed_fixes_the_references(pools):
    first, again, other = (list(islice(render_references(pools, Random(seed)), 50)) for seed in (1, 1, 2))
    assert first == again != other


def test_each_form_is_rendered_as_often_as_asked_and_then_cached(pools, tmp_path, monkeypatch):
    monkeypatch.setattr(render, "CACHE", tmp_path)
    counts = {Form.ENTRY: 100, Form.NOTE: 100, Form.SHORT: 100}
    citations = render_from_pools(pools, counts, 0)
    forms = Counter(citation.form for citation in citations)
    assert (forms[Form.ENTRY], forms[Form.NOTE], forms[Form.SHORT] + forms[Form.IBID]) == (100, 100, 100)
    for citation in citations:
        check_example(citation.example)

    monkeypatch.setattr(render, "Inventor", None)  # so that rendering anew fails
    assert render_from_pools(pools, counts, 0) == citations
    with pytest.raises(TypeError):
        render_from_pools(pools | {"dblp_given": ["Ute"]}, counts, 0)
