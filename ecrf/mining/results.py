"""Mines one product's pages, and turns the inferred beliefs into tuples and features."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ecrf.errors import LimitError
from ecrf.limits import MAX_MINED_FRAGMENTS
from ecrf.mining.agreement import gather_features
from ecrf.mining.attributes import Candidate
from ecrf.mining.candidates.cues import prior_weights
from ecrf.mining.candidates.observations import observe
from ecrf.mining.candidates.prepared import PreparedPage
from ecrf.mining.candidates.words import spell_signs, terms
from ecrf.mining.importance.assessment import explain_importance
from ecrf.mining.inference import Inference, infer
from ecrf.mining.naming import Register, make_id
from ecrf.mining.shops import Shops
from ecrf.product_types import Feature, Mined, MinedTuple


def mine_pages(pages: Sequence[PreparedPage], seeds: tuple[str, ...], shops: Shops) -> Mined:
    """Mine the features of one product from its pages. There must be at least one, and their sources must differ.

    `shops` holds what the rest of the crawl showed. The result's `failures` and `duplicates` are left empty, for the
    caller that read the pages to fill.
    """
    if sum(page.fragment_count for page in pages) > MAX_MINED_FRAGMENTS:
        raise LimitError(
            f"the pages hold over {MAX_MINED_FRAGMENTS:,} pieces of text, too many for one product; give fewer pages"
        )
    observations = observe(pages, seeds, shops)
    inference = infer(observations, prior_weights())
    tuples, features = build_results([page.source for page in pages], inference)
    titles = {page.source: page.title for page in pages}
    return Mined(
        tuples=tuples, features=features, titles=titles, failures={}, duplicates={}, converged=inference.converged
    )


def build_results(
    sources: Sequence[str], inference: Inference
) -> tuple[dict[str, tuple[MinedTuple, ...]], tuple[Feature, ...]]:
    """Return the believed tuples of each source in reading order, and the features with the important ones first."""
    candidates, attributes, importance = inference.candidates, inference.attributes.tolist(), inference.importance
    reported: dict[object, int] = {}  # a tuple that a page states twice is reported once, where it first stands
    believed = defaultdict(list)  # by attribute, with the repeats
    for index in sorted(range(len(candidates)), key=lambda index: (candidates[index].page, candidates[index].piece)):
        if inference.beliefs[index] > 0.5:
            candidate = candidates[index]
            believed[attributes[index]].append(index)
            name_words, value_words = terms(spell_signs(candidate.name)), terms(spell_signs(candidate.value))
            key = candidate.page, attributes[index], name_words, value_words
            if candidates[reported.setdefault(key, index)].role != "pair" == candidate.role:
                reported[key] = index

    ids: dict[int, str] = {}
    names: dict[str, str | None] = {}
    grades: dict[str, tuple[float, str | None]] = {}
    register = Register("{}-{}")
    for attribute in sorted(believed, key=lambda a: -importance[a] if importance[a] > 0.5 else 0):
        members = [candidates[index] for index in believed[attribute]]
        places = [inference.places[index] for index in believed[attribute]]
        name = _choose_name(members)
        ids[attribute] = attribute_id = register.take(make_id(name or members[0].value))
        reason = explain_importance(members, places, len(sources)) if importance[attribute] > 0.5 else None
        names[attribute_id], grades[attribute_id] = name, (round(float(importance[attribute]), 3), reason)

    rows: dict[str, list[MinedTuple]] = {source: [] for source in sources}
    for index in reported.values():
        candidate = candidates[index]
        rows[sources[candidate.page]].append(
            MinedTuple(
                source=sources[candidate.page],
                feature=candidate.name or None,
                value=candidate.value,
                attribute=ids[attributes[index]],
                confidence=round(float(inference.beliefs[index]), 3),
                important=bool(importance[attributes[index]] > 0.5),
                section=candidate.section or None,
                role="title" if candidate.role == "subtitle" else candidate.role,
            )
        )
    tuples = {source: tuple(found) for source, found in rows.items()}
    return tuples, gather_features(tuples, names, grades)


def _choose_name(candidates: list[Candidate]) -> str | None:
    """Return the commonest name among the pairs or, if there are none, among the phrases."""
    voters = [candidate for candidate in candidates if candidate.role == "pair"] or candidates
    votes = Counter(candidate.name for candidate in voters if candidate.name)
    return max(votes, key=votes.__getitem__, default=None)
