"""Items that are made field by field are those that the constructor makes."""

from dataclasses import astuple

import pytest

from ecrf.datatypes import Block
from ecrf.extraction.columnar import make_many


def test_fields_that_are_left_out_have_their_defaults():
    made = make_many(Block, 2, text=["a", "b"], number=iter([4, 5]))
    assert list(map(astuple, made)) == [astuple(Block("a", number=4)), astuple(Block("b", number=5))]


def test_a_field_without_a_default_is_needed():
    with pytest.raises(KeyError, match="text"):
        make_many(Block, 1, number=[1])


def test_too_few_values_are_refused():
    with pytest.raises(ValueError, match="text"):
        make_many(Block, 2, text=["a"])
