"""Measures the important features of invented products whose kinds, languages and templates no fit has seen."""

from collections.abc import Iterator

from benchmarks.accuracy.products import compute_scores
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.mining.candidates.cues import Weights, prior_weights
from ecrf.mining.inference import infer
from ecrf.mining.results import build_results
from training.mining.importance import observe_invented
from training.mining.invented.products import invent_products

_SEEDS = {"dev": 1, "test": 2}
_NOTE = (
    "F1, precision (P) and recall (R), in per cent, on invented books, shoes, plants and bicycles in English and "
    "Polish. Their pages are simpler than real ones. A brand, model or type that is marked counts as an error."
)


def score_importance(observed: list[tuple], weights: Weights) -> dict[str, float]:
    """Mine the products, each given with its observations, and score their important features."""
    results = []
    for product, observations in observed:
        sources = [str(number) for number in range(len(product["pages"]))]
        results.append(list(build_results(sources, infer(observations, weights))[0].values()))
    scores = compute_scores([product for product, _ in observed], results)
    return {name: score for name, score in scores.items() if name.startswith("important")}


def score_unseen_kinds(setting: Setting) -> Iterator[Table]:
    """Score products with several pages, those with one, and the books; then all without the headings' repeats."""
    weights = prior_weights()
    observed = observe_invented(invent_products("unseen", 240, seed=_SEEDS.get(setting.split, 0)), weights)
    selections = {
        "all": observed,
        "several pages": [one for one in observed if len(one[0]["pages"]) > 1],
        "one page": [one for one in observed if len(one[0]["pages"]) == 1],
        "books": [one for one in observed if one[0]["domain"] == "book"],
    }
    rows = {name: score_importance(selected, weights) for name, selected in selections.items()}
    deaf = {**weights, "prominent.in_title": -20.0, "prominent.in_byline": -20.0}
    rows["all, ignoring the rows that a heading repeats"] = score_importance(observed, deaf)
    yield Table("Important features of unseen kinds", rows, _NOTE, 1)
