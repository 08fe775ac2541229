import math
from itertools import product

import pytest

from ecrf.database.matching.model import CIRCUMSTANCES, Model, read_parameters
from ecrf.schemas.paper import PAPER
from training.matching.fitting import Example, fit_model, write_weights


def observe(evidence, share):
    return [Example(evidence, True, 1e4 * share), Example(evidence, False, 1e4 * (1 - share))]


def test_much_data_gives_the_observed_odds_even_where_findings_interact():
    shares = {(0, 0): 0.9, (1, 0): 0.1, (0, 1): 0.95, (1, 1): 0.9}  # A shared page excuses another title.
    cases = {key: {"title": {"other": -key[0]}, "page": {"same": key[1]}} for key in product((0, 1), repeat=2)}
    model = Model(fit_model([each for key in cases for each in observe(cases[key], shares[key])]), {})
    for key, share in shares.items():
        assert model.score(cases[key]) == pytest.approx(math.log(share / (1 - share)), abs=0.1)


@pytest.mark.parametrize(("field", "is_lower"), [("title", False), (CIRCUMSTANCES, True)])
def test_only_a_circumstance_may_count_against_its_sign(field, is_lower):
    model = Model(fit_model([*observe({}, 0.8), *observe({field: {"same": 1.0}}, 0.2)]), {})
    assert (model.score({field: {"same": 1.0}}) < model.score({})) == is_lower


def test_the_shipped_weights_are_as_the_recipe_writes_them(tmp_path):
    write_weights(read_parameters(PAPER.weights), tmp_path / "weights.json")
    assert (tmp_path / "weights.json").read_bytes() == PAPER.weights.read_bytes()
