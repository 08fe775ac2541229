import math
from collections import Counter
from random import Random

import pytest
from training.matching.noise import make_noisy_copy, make_sibling

from ecrf.database.matching import TEXT
from ecrf.database.matching.schema import Attribute, Schema
from ecrf.schemas.paper import PAPER
from training.matching.train import SHIPPED, count_patterns, fit_weights, format_module

RECORD = {
    "title": "Water mills of the northern dales: a survey of sites",
    "author": [{"family": "Reed", "given": "Ann"}],
    "issued": {"date-parts": [[1999]]},
    "volume": "3",
    "page": "41-59",
    "DOI": "10.5555/a1",
}


def test_much_data_gives_the_observed_odds():
    schema = Schema(name="place", attributes=(Attribute(name="name", role="key", matcher=TEXT),))
    same, within = (("name", "same"),), (("name", "within"),)
    weights = fit_weights(
        schema, Counter({(same, True): 9e5, (same, False): 1e5, (within, True): 2e5, (within, False): 8e5})
    )
    odds = {level: weights.prior + weight for level, weight in weights.levels["name"].items()}
    assert odds == pytest.approx({"same": math.log(9), "within": math.log(1 / 4)}, abs=1e-3)


def test_tied_levels_keep_their_distance():
    same, unclear = (("container-title", "same"),), (("container-title", "unclear"),)
    fitted = fit_weights(PAPER, Counter({(same, False): 100, (unclear, True): 300})).levels["container-title"]
    default = PAPER.default_weights().levels["container-title"]
    assert fitted["same"] != default["same"]
    assert fitted["same"] - fitted["unclear"] == pytest.approx(default["same"] - default["unclear"])


def test_pairs_that_no_weight_could_join_are_left_out():
    first = {"title": RECORD["title"], "edition": "2"}
    others = [first, first | {"edition": "3"}, {"title": "A grammar of spoken Welsh"}]
    counts = count_patterns(PAPER, [(first, other, True, 2.0) for other in others], parsed=False)
    assert counts == {((("title", "same"), ("edition", "same")), True): 2.0}


def test_the_shipped_weights_are_as_the_recipe_writes_them():
    assert format_module(PAPER.imported_weights, PAPER.parsed_weights) == SHIPPED.read_text(encoding="utf-8")


def test_noise_varies_a_copy_and_leaves_the_original():
    before, random = repr(RECORD), Random(0)
    assert len({repr(make_noisy_copy(RECORD, random, parsed=True)) for _ in range(200)}) > 50
    assert all(make_sibling(RECORD, random, ["barley", "lime", "oats", "rye"])["page"] != "41-59" for _ in range(50))
    assert repr(RECORD) == before
