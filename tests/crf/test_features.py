from collections import Counter, OrderedDict, defaultdict
from decimal import Decimal
from itertools import pairwise
from types import MappingProxyType

import numpy as np
import pytest
from scipy import sparse

from ecrf import EcrfError
from ecrf.crf import Sequences, hash_strings
from ecrf.crf.features import read_features

MATRIX = np.array([[0, 2, 0, *[0] * 8, -1], [0] * 12, [1, *[0] * 11]])


def tokens_of(X):
    """{key: summed value} for each token."""
    sequences = Sequences(*read_features(X))
    values = np.ones(len(sequences.keys)) if sequences.values is None else sequences.values
    tokens = [defaultdict(float) for _ in range(sequences.token_count)]
    for token, ends in zip(tokens, pairwise(sequences.indptr), strict=True):
        for at in range(*ends):
            token[sequences.keys[at]] += values[at]
    return tokens


def hash_attributes(attributes):
    return dict(zip(hash_strings(attributes), attributes.values(), strict=True))


def nested_dict(depth):
    return {"a": nested_dict(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("token", "attributes"),
    [
        ({}, {}),
        ({"w": "cat", "n": 3, "x": -0.5, "yes": True, "no": False}, {"w:cat": 1, "n": 3, "x": -0.5, "yes": 1, "no": 0}),
        (["a", "b", "a"], {"a": 2, "b": 1}),
        (("a",), {"a": 1}),
        ({"a", "b"}, {"a": 1, "b": 1}),
        ({"a": 5}.keys(), {"a": 1}),
        (np.array(["a", "b"]), {"a": 1, "b": 1}),
        ({"l": ["a"], "s": {"b"}, "t": ("c",), "e": []}, {"l:a": 1, "s:b": 1, "t:c": 1}),
        ({"o": {"i": {"w": "x", "l": ["y"]}, "n": 2}, "z": 1}, {"o:i:w:x": 1, "o:i:l:y": 1, "o:n": 2, "z": 1}),
        ({b"w": "é".encode(), "": ""}, {"w:é": 1, ":": 1}),
        ({"語\n": "\ud800\0", "long": "x" * 10_000}, {"語\n:\ud800\0": 1, "long:" + "x" * 10_000: 1}),
        ({"a": np.float32(2), "b": np.True_, "c": np.int8(3), "d": Decimal(4)}, {"a": 2, "b": 1, "c": 3, "d": 4}),
        ({np.str_("w"): np.str_("x")}, {"w:x": 1}),
        (Counter("aab"), {"a": 2, "b": 1}),
        (MappingProxyType({"o": OrderedDict(w="x")}), {"o:w:x": 1}),
        ({"v": np.array([0.5, 0, 2]), "u": [0.0, 3.0]}, {"v:0": 0.5, "v:2": 2, "u:1": 3}),
        ({"v": sparse.csr_matrix([[0, 4]])}, {"v:1": 4}),
        (nested_dict(32), {":".join("a" * 32): 1}),
    ],
)
def test_forms_of_a_token(token, attributes):
    assert tokens_of([[token]]) == [hash_attributes(attributes)]


@pytest.mark.parametrize(
    "form",
    [
        np.array,
        np.float16,
        np.asfortranarray,
        list,
        lambda matrix: matrix.astype(float).tolist(),
        sparse.csr_matrix,
        sparse.csr_array,
        sparse.csc_array,
        sparse.coo_matrix,
        sparse.lil_array,
        sparse.dok_array,
        lambda matrix: list(sparse.csr_matrix(matrix)),
        lambda matrix: list(sparse.csr_array(matrix)),
    ],
)
def test_forms_of_a_matrix(form):
    assert tokens_of([form(MATRIX)]) == [hash_attributes({"1": 2, "11": -1}), {}, hash_attributes({"0": 1})]


def test_generators_and_three_dimensional_arrays():
    assert tokens_of(iter([iter([iter(["a"])]), []])) == [hash_attributes({"a": 1})]
    assert read_features(np.stack([MATRIX, MATRIX]))[0].tolist() == [0, 3, 6]


@pytest.mark.parametrize("odd", [["x"], "\ud800", b"x", 2**70, np.float32(2), 0.5, False, -3])
@pytest.mark.parametrize("place", [0, 31, 32, 299])
def test_a_long_dict_reads_as_its_items_do_one_by_one(odd, place):
    token = {f"name {k}": odd if k == place else "é-value" * (k % 4) + "v" * (k % 19) for k in range(300)}
    _, _, keys, values = read_features([[token]])
    alone = [read_features([[{name: value}]]) for name, value in token.items()]
    assert keys.tolist() == [one[2][0] for one in alone]
    expected = [1 if one[3] is None else one[3][0] for one in alone]
    assert ([1] * 300 if values is None else values.tolist()) == expected


def test_a_value_that_empties_its_own_dict_does_no_harm():
    class Emptying:
        def __float__(self):
            token.clear()
            return 2.0

    token = {"a": "b", "c": Emptying(), **{f"name {k}": f"value {k}" for k in range(20)}}
    assert tokens_of([[token]]) == [hash_attributes({"a:b": 1, "c": 2})]


def cyclic_features():
    token = {}
    token["self"] = token
    return token


@pytest.mark.parametrize(
    ("token", "message"),
    [
        ("cat", "the token is 'cat'"),
        (None, "the token is None"),
        ({"a": None}, "'a' has a value of type NoneType"),
        ({"a": 1j}, "type complex"),
        ({"a": 10**400}, "fits in float32"),
        ({"a": Decimal("sNaN")}, "type Decimal"),
        ({"a": np.ones((2, 2))}, "type ndarray"),
        ({"a": float("nan")}, "value nan"),
        ({"a": {"b": -1e300}}, "value -inf"),
        (np.array([0, np.nan]), "value nan"),
        ({1: "a"}, "name 1 is not a string"),
        ([("a", 1.0)], r"holds \('a', 1.0\)"),
        ([3, 17], "floats for a vector"),
        (sparse.csr_matrix([[1j]]), "the token is"),
        (nested_dict(34), "nested more than 32 deep"),
        (cyclic_features(), "nested more than 32 deep"),
    ],
)
def test_a_bad_token_is_named(token, message):
    with pytest.raises(EcrfError, match=f"token 2 of sequence 1.*{message}"):
        read_features([[{"a": 1}], [{}, ["b"], token]])


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (None, "X is of type NoneType"),
        ("text", "X is of type str"),
        (np.array(1), "X is of type ndarray"),
        (sparse.csr_matrix(MATRIX), "X is of type csr_matrix"),
        ([{"word": "cat"}], "sequence 0 is {'word'"),
        (MATRIX, "token 0 of sequence 0: the token is"),
        ([np.array([[1], [np.nan]])], "token 1 of sequence 0 has a feature of value nan"),
        ([sparse.csr_array([[1], [1e300]])], "token 1 of sequence 0 has a feature of value inf"),
        ([sparse.csr_array(([1, 1], [0, 1], [0, 99, 2]), shape=(2, 2))], "outside its data"),
    ],
)
def test_a_batch_of_the_wrong_shape(X, message):
    with pytest.raises(EcrfError, match=message):
        read_features(X)
