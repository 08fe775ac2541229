"""Two fitted log-linear models: whether a text is a short form, and which work it then means.

Each gives an option the sum of its features' weights as a score, and a probability by the softmax over the options.
"""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import repeat
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights.json")


def rate_form(features: Sequence[str]) -> float:
    """Return the probability that a text with these features is a short form."""
    return _softmax(_read_weights()["form"], [features, ()])[0]


def rate_choices(form: Sequence[str], candidates: Sequence[Sequence[str]]) -> list[float]:
    """Return the probability of each candidate. What is left of 1 is the probability that none is meant."""
    return _softmax(_read_weights()["choice"], [*candidates, form])[:-1]


def _softmax(weights: Mapping[str, float], options: Sequence[Sequence[str]]) -> list[float]:
    scores = [sum(map(weights.get, features, repeat(0.0))) for features in options]
    highest = max(scores)
    masses = [math.exp(score - highest) for score in scores]
    total = sum(masses)
    return [mass / total for mass in masses]


@cache
def _read_weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return weights
