"""Computes the cues for a feature being important: where and how the pages state it, and how many do."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ecrf.mining.attributes import Candidate
from ecrf.mining.candidates.cues import Cues, Floats, Ints
from ecrf.mining.candidates.observations import Observations

# Where a candidate stands: in the title or subtitle; in a short list above the data sheet; in a look that sets it
# apart; in any other list of bullets; or in the data sheet.
PLACES = ("title", "highlight", "emphasis", "bullet", "plain")
_MAX_HIGHLIGHTS = 12  # a longer list is a data sheet


def find_places(
    observations: Observations, candidates: Sequence[Candidate], beliefs: Floats, list_starts: Sequence[int]
) -> list[str]:
    """Return one of PLACES for each candidate. `list_starts` has the first piece of each one's list, or -1."""
    believed: list[list[int]] = [[] for _ in observations.pages]
    for index in np.flatnonzero(beliefs > 0.5).tolist():
        believed[candidates[index].page].append(index)
    list_sizes = Counter((line.page, line.list_start) for line in observations.chains.lines)
    first_lists, usual_emphases, highlighted_pairs = [], [], []  # for each page
    for view, indices in zip(observations.pages, believed, strict=True):
        pairs = [candidates[index] for index in indices if candidates[index].role == "pair"]
        pieces = sorted(pair.piece for pair in pairs)
        lists = Counter(list_starts[index] for index in indices if candidates[index].role == "bullet")
        in_sheet = pieces[min(len(pieces) // 2, 6)] if pieces else len(view.outline.pieces)  # an early row of the sheet
        first_lists.append(min((start for start, count in lists.items() if count > 1 and start < in_sheet), default=-1))
        emphases = Counter(_emphasis(observations, pair) for pair in pairs)
        usual_emphases.append(max(emphases, key=emphases.__getitem__, default=(False, False, False)))
        # A block of a few short pairs above a longer data sheet is a list of highlights too.
        top = [piece for piece in pieces if view.blocks[piece] == view.blocks[pieces[0]]]
        is_brief = all(len(candidates[index].value) < 40 for index in indices if candidates[index].piece in top[:8])
        highlighted_pairs.append(set(top) if is_brief and 3 <= len(top) <= min(8, len(pieces) / 3) else set())
    places = []
    for candidate, list_start in zip(candidates, list_starts, strict=True):
        page = candidate.page
        if candidate.role in ("title", "subtitle"):
            places.append("title")
        elif candidate.role == "bullet":
            bold, italic, _ = _emphasis(observations, candidate)
            is_highlight = list_start == first_lists[page] and list_sizes[page, list_start] <= _MAX_HIGHLIGHTS
            places.append("highlight" if is_highlight else "emphasis" if bold or italic else "bullet")
        elif candidate.piece in highlighted_pairs[page]:
            places.append("highlight")
        else:
            traits = zip(_emphasis(observations, candidate), usual_emphases[page], strict=True)
            places.append("emphasis" if any(present and not usual for present, usual in traits) else "plain")
    return places


def _emphasis(observations: Observations, candidate: Candidate) -> tuple[bool, bool, bool]:
    """Return whether the candidate's value is bold, whether it is italic, and whether it is coloured."""
    look = observations.pages[candidate.page].outline.pieces[candidate.piece + (candidate.role == "pair")].look
    channels = look.colour.to_bytes(3)
    return look.bold, look.italic, max(channels) - min(channels) > 60


def compute_importance_cues(
    observations: Observations,
    candidates: Sequence[Candidate],
    beliefs: Floats,
    places: Sequence[str],
    attributes: Ints,
) -> Cues:
    """Compute the cues for each attribute being important."""
    attribute_count, page_count = int(attributes.max(initial=-1)) + 1, len(observations.pages)
    group_count = len(set(observations.source_groups))
    place = np.array(places, str)
    pages = np.array([candidate.page for candidate in candidates], np.int64)
    source_groups = np.unique(observations.source_groups, return_inverse=True)[1][pages]

    def count_sources(selected: np.ndarray, sources: Ints = source_groups) -> Floats:
        """Return, for each attribute, the expected number of sources that state it in a selected candidate."""
        keys, key_indices = np.unique(attributes * page_count + sources, return_inverse=True)
        best_beliefs = np.zeros(len(keys))
        np.maximum.at(best_beliefs, key_indices, beliefs * selected)
        return np.bincount(keys // page_count, best_beliefs, attribute_count).astype(float)

    anywhere = np.ones(len(candidates), bool)
    stated, titled = count_sources(anywhere), count_sources(place == "title")
    highlighted, emphasised = count_sources(place == "highlight"), count_sources(place == "emphasis")
    prominent = count_sources((place == "title") | (place == "highlight"))
    untitled = float((titled > 0.5).sum() < 2)  # the titles state hardly any feature, so other cues must count more
    has_seed = np.array([observations.has_seed(candidate.name) for candidate in candidates], bool)
    seed = np.minimum(count_sources(has_seed), 1)
    height = np.zeros(len(candidates))  # from 1 for a page's first believed candidate to 0 for its last
    for page in range(page_count):
        believed = np.flatnonzero((pages == page) & (beliefs > 0.5))
        order = np.argsort([candidates[index].piece for index in believed.tolist()])
        height[believed[order]] = np.linspace(1, 0, len(believed))
    return Cues.from_columns(
        "important",
        attribute_count,
        bias=1,
        title=np.minimum(titled, 1),
        titles=titled / group_count,
        highlight=np.minimum(highlighted, 1),
        prominent_twice=np.clip(prominent - 1, 0, 1),
        emphasis=np.minimum(emphasised, 1),
        bullet=np.minimum(count_sources(place == "bullet"), 1),
        source_groups=stated / group_count * (group_count > 1),
        one_page=np.clip(2 - count_sources(anywhere, pages), 0, 1) * (page_count > 1),
        seed=seed,
        high=count_sources(height) / np.maximum(stated, 1),
        untitled_source_groups=untitled * np.clip(stated - 1, 0, None) / max(group_count - 1, 1),
        untitled_seed=untitled * seed,
        untitled_highlight=untitled * np.minimum(highlighted + emphasised, 1),
    )


def explain_importance(candidates: Sequence[Candidate], places: Sequence[str], page_count: int) -> str:
    """Tell the user why the attribute with these candidates is important."""
    wordings = {"title": "in the title", "highlight": "in the first list", "emphasis": "emphasised"}
    placed = list(zip(candidates, places, strict=True))
    reasons = []
    for wanted, wording in wordings.items():
        if count := len({candidate.page for candidate, place in placed if place == wanted}):
            reasons.append(f"{wording} on {count} page{'s' * (count > 1)}" if page_count > 1 else wording)
    if page_count > 1:
        reasons.append(f"stated on {len({candidate.page for candidate in candidates})} of {page_count} pages")
    return "; ".join(reasons) or "high on the page"
