"""The cues for a feature being important: where and how the pages state it, and how many do."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ecrf.mining.attributes import Candidate
from ecrf.mining.candidates.cues import Cues, Floats, Ints
from ecrf.mining.candidates.observations import Observations
from ecrf.mining.candidates.words import terms

PLACES = ("title", "highlight", "emphasis", "bullet", "plain")
_MAX_HIGHLIGHTS = 12  # a longer list is a data sheet


def places_of(seen: Observations, mentions: Sequence[Candidate], beliefs: Floats, groups: Sequence[int]) -> list[str]:
    """How prominent each mention is. `groups` has the first piece of each phrase's list."""
    believed: list[list[int]] = [[] for _ in seen.pages]
    for at in np.flatnonzero(beliefs > 0.5).tolist():
        believed[mentions[at].page].append(at)
    sizes = Counter((line.page, line.group) for line in seen.chains.lines)
    first_lists, usual_looks, summaries = [], [], []
    for view, members in zip(seen.pages, believed, strict=True):
        pairs = sorted(mentions[at].piece for at in members if mentions[at].kind == "pair")
        lists = Counter(groups[at] for at in members if mentions[at].kind == "bullet")
        middle = pairs[min(len(pairs) // 2, 6)] if pairs else len(view.outline.pieces)
        first_lists.append(min((start for start, count in lists.items() if count > 1 and start < middle), default=-1))
        looks = Counter(_look(seen, mentions[at]) for at in members if mentions[at].kind == "pair")
        usual_looks.append(max(looks, key=looks.__getitem__, default=(False, False, 0)))
        # A few named tuples on top of a longer sheet are highlights too.
        top = [piece for piece in pairs if pairs and view.blocks[piece] == view.blocks[pairs[0]]]
        brief = all(len(mentions[at].value) < 40 for at in members if mentions[at].piece in top[:8])
        summaries.append(set(top) if brief and 3 <= len(top) <= min(8, len(pairs) / 3) else set())
    places = []
    for mention, group in zip(mentions, groups, strict=True):
        page = mention.page
        if mention.kind in ("title", "subtitle"):
            places.append("title")
        elif mention.kind == "bullet":
            on_top = group == first_lists[page] and sizes[page, group] <= _MAX_HIGHLIGHTS
            places.append("highlight" if on_top else "emphasis" if any(_look(seen, mention)[:2]) else "bullet")
        elif mention.piece in summaries[page]:
            places.append("highlight")
        else:
            own, usual = _look(seen, mention), usual_looks[page]
            places.append("emphasis" if own[0] > usual[0] or own[1] > usual[1] or own[2] > usual[2] else "plain")
    return places


def _look(seen: Observations, mention: Candidate) -> tuple[bool, bool, int]:
    """Whether the value is bold, italic and coloured."""
    look = seen.pages[mention.page].outline.pieces[mention.piece + (mention.kind == "pair")].look
    channels = look.colour.to_bytes(3)
    return look.bold, look.italic, max(channels) - min(channels) > 60


def importance_cues(
    seen: Observations, mentions: Sequence[Candidate], beliefs: Floats, places: Sequence[str], attributes: Ints
) -> Cues:
    count, place = int(attributes.max(initial=-1)) + 1, np.array(places, str)
    pages = np.array([mention.page for mention in mentions], np.int64)
    voices = np.unique(seen.voices, return_inverse=True)[1][pages]
    total = len(set(seen.voices))

    def speakers(chosen: np.ndarray, owners: Ints = voices) -> Floats:
        """The expected number of voices with such a mention."""
        keys, where = np.unique(attributes * len(seen.pages) + owners, return_inverse=True)
        best = np.zeros(len(keys))
        np.maximum.at(best, where, beliefs * chosen)
        return np.bincount(keys // len(seen.pages), best, count).astype(float)

    everywhere = np.ones(len(mentions), bool)
    stated, titled, highlighted = speakers(everywhere), speakers(place == "title"), speakers(place == "highlight")
    prominent = speakers((place == "title") | (place == "highlight"))
    bare = float((titled > 0.5).sum() < 2)  # the titles state next to nothing
    seed = np.minimum(speakers(np.array([not seen.near.keys().isdisjoint(terms(m.name)) for m in mentions], bool)), 1)
    order = np.zeros(len(mentions))
    for page in range(len(seen.pages)):
        own = np.flatnonzero((pages == page) & (beliefs > 0.5))
        order[own[np.argsort([mentions[at].piece for at in own.tolist()])]] = np.linspace(1, 0, len(own))
    return Cues.of(
        "important",
        count,
        bias=1,
        title=np.minimum(titled, 1),
        titles=titled / total,
        highlight=np.minimum(highlighted, 1),
        prominent_twice=np.clip(prominent - 1, 0, 1),
        emphasis=np.minimum(speakers(place == "emphasis"), 1),
        bullet=np.minimum(speakers(place == "bullet"), 1),
        voices=stated / total * (total > 1),
        one_page=np.clip(2 - speakers(everywhere, pages), 0, 1) * (len(seen.pages) > 1),
        seed=seed,
        high=speakers(order) / np.maximum(stated, 1),
        untitled_voices=bare * np.clip(stated - 1, 0, None) / max(total - 1, 1),
        untitled_seed=bare * seed,
        untitled_highlight=bare * np.minimum(highlighted + speakers(place == "emphasis"), 1),
    )


def reason_for(mentions: Sequence[Candidate], places: Sequence[str], total: int) -> str:
    wording = {"title": "in the title", "highlight": "in the first list", "emphasis": "emphasised"}
    reasons = []
    for place, words in wording.items():
        if count := len({mention.page for mention, own in zip(mentions, places, strict=True) if own == place}):
            reasons.append(f"{words} on {count} page{'s' * (count > 1)}" if total > 1 else words)
    if total > 1:
        reasons.append(f"stated on {len({mention.page for mention in mentions})} of {total} pages")
    return "; ".join(reasons) or "high on the page"
