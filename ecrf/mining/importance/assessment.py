"""Computes the cues for a feature being important: how prominent the pages make it, and how many of them state it.

Two logistic models are stacked. The first, whose cues are in `prominence`, gives the probability that a page makes a
candidate prominent. The second, whose cues are here, sums that up for each attribute over the independent sources.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ecrf.mining.attributes import Candidate
from ecrf.mining.candidates.cues import Cues, Floats, Ints, Weights, logistic
from ecrf.mining.candidates.observations import Observations
from ecrf.mining.importance.echoes import USUAL_ROWS
from ecrf.mining.importance.prominence import MIN_PROMINENCE, compute_prominence_cues, find_places

# The places that set a candidate apart, as a reason words them. Any other candidate's place is "plain".
_WORDINGS = {
    "title": "in the title",
    "byline": "by the title",
    "highlight": "in the highlights",
    "emphasis": "emphasised",
    "elsewhere": "in or by the title of another page",
}
_MAX_SEARCHED_PAGES, _MAX_SEARCHES = 8, 200  # these keep the search for mentions from growing with the job


class Assessment(NamedTuple):
    """How prominent a product's candidates are, and the cues for its attributes being important."""

    places: list[str]  # [candidates]
    prominence_cues: Cues  # [candidates]
    cues: Cues  # [attributes]


def assess_importance(
    observations: Observations, candidates: Sequence[Candidate], beliefs: Floats, attributes: Ints, weights: Weights
) -> Assessment:
    """Judge how prominent each candidate is, and compute from that the cues for each attribute being important."""
    prominence_cues = compute_prominence_cues(observations, candidates, beliefs, attributes)
    prominence = logistic(prominence_cues.score(weights))
    places = find_places(prominence_cues, weights)
    cues = _compute_cues(observations, candidates, beliefs, attributes, prominence, places)
    return Assessment(places, prominence_cues, cues)


def _compute_cues(
    observations: Observations,
    candidates: Sequence[Candidate],
    beliefs: Floats,
    attributes: Ints,
    prominence: Floats,
    places: Sequence[str],
) -> Cues:
    attribute_count, page_count = int(attributes.max(initial=-1)) + 1, len(observations.pages)
    pages = np.array([candidate.page for candidate in candidates], np.int64)
    group_numbers, page_groups = np.unique(observations.source_groups, return_inverse=True)
    by_page = np.unique(attributes * page_count + pages, return_inverse=True)
    by_group = np.unique(attributes * page_count + page_groups[pages], return_inverse=True)
    sure = np.clip(2 * beliefs - 0.5, 0, 1)

    def count(values: Floats | Sequence[bool] | int, sources: tuple[Ints, Ints] = by_group) -> Floats:
        """Return, for each attribute, the sum over the sources of the greatest value among their candidates."""
        keys, key_indices = sources
        greatest = np.zeros(len(keys))
        np.maximum.at(greatest, key_indices, sure * np.asarray(values))
        return np.bincount(keys // page_count, greatest, attribute_count).astype(float)

    several = page_count > 1
    stated = count(1)
    best = np.zeros(attribute_count)
    np.maximum.at(best, attributes, sure * prominence)
    repeated = np.clip(count(1, by_page) - 1, 0, 1)
    agreement = np.clip(stated - 1, 0, None) / max(len(group_numbers) - 1, 1)
    named = np.minimum(count([candidate.role == "pair" for candidate in candidates]), 1)
    seed = np.minimum(count([observations.has_seed(candidate.name) for candidate in candidates]), 1)
    emphasis = np.minimum(count([place == "emphasis" for place in places]), 1)
    earliness = _measure_earliness(candidates, pages, beliefs)
    early = count(earliness) / np.maximum(stated, 1)
    lone = np.flatnonzero((repeated[attributes] < 0.5) & (prominence * sure > MIN_PROMINENCE)) if several else pages[:0]
    mentioned = np.zeros(attribute_count)
    mentioned[attributes[_find_mentioned(observations, candidates, lone.tolist())]] = 1
    # Where the pages make hardly anything prominent, the data sheets must decide alone.
    quiet = np.exp(-np.square(best * repeated if several else best).sum())
    return Cues.from_columns(
        "important",
        attribute_count,
        bias=1,
        only_page=not several,
        only_page_prominent=best * (not several),
        prominent=best * several,
        prominent_again=np.clip(count(prominence * [place != "elsewhere" for place in places]) - best, 0, 1),
        unconfirmed=best * (1 - repeated) * several,
        mentioned=best * mentioned,
        named=best * named * several,
        agreement=agreement,
        emphasis=emphasis,
        early=early * several,
        seed=seed,
        crowded=np.log(max(float((stated > 0.5).sum()) / USUAL_ROWS, 1)),
        quiet=quiet * several,
        quiet_agreement=quiet * agreement,
        quiet_early=quiet * early * repeated,
        quiet_emphasis=quiet * emphasis,
    )


def _measure_earliness(candidates: Sequence[Candidate], pages: Ints, beliefs: Floats) -> Floats:
    """Return 1 for each page's first believed candidate, falling to 0 for its last."""
    believed, pieces = np.flatnonzero(beliefs > 0.5), np.array([candidate.piece for candidate in candidates], np.int64)
    order = believed[np.lexsort((pieces[believed], pages[believed]))]
    sizes = np.bincount(pages[order])
    ranks = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[pages[order]]
    earliness = np.zeros(len(candidates))
    earliness[order] = 1 - ranks / sizes[pages[order]]
    return earliness


def _find_mentioned(observations: Observations, candidates: Sequence[Candidate], indices: list[int]) -> list[int]:
    """Return those of the candidates whose words another page has too, though not as a tuple of their attribute."""
    views = observations.pages[:_MAX_SEARCHED_PAGES] if indices else []
    texts = [" ".join(piece.text for piece in view.outline.pieces).casefold() for view in views]
    mentioned = []
    for index in indices[:_MAX_SEARCHES]:
        candidate = candidates[index]
        wording = max(candidate.name, candidate.value, key=len).casefold()
        if len(wording) > 2 and any(page != candidate.page and wording in text for page, text in enumerate(texts)):
            mentioned.append(index)
    return mentioned


def explain_importance(candidates: Sequence[Candidate], places: Sequence[str], page_count: int) -> str:
    """Tell the user why the attribute with these candidates is important."""
    placed = list(zip(candidates, places, strict=True))
    reasons = []
    for wanted, wording in _WORDINGS.items():
        count = len({candidate.page for candidate, place in placed if place == wanted})
        if count and wanted != "elsewhere":
            reasons.append(f"{wording} on {count} page{'s' * (count > 1)}" if page_count > 1 else wording)
        elif count and not reasons:
            reasons.append(wording)
    if page_count > 1:
        reasons.append(f"stated on {len({candidate.page for candidate in candidates})} of {page_count} pages")
    return "; ".join(reasons) or "stands out on the page"
