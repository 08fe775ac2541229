from hypothesis import given
from hypothesis import strategies as st

from ecrf.text._hashed import Weights

FEATURES = st.lists(st.sampled_from("abé\0\ud800"), max_size=3).map("".join)


@given(st.dictionaries(FEATURES, st.integers(-99, 99).map(float)), st.lists(FEATURES))
def test_weights_are_summed_as_those_of_a_dict_would_be(weights, features):
    features += weights
    assert Weights(weights).weigh(features) == sum(weights.get(feature, 0) for feature in features)
