"""Mines one product's pages, and turns the inferred beliefs into tuples and features."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ecrf.datatypes import Feature, Mined, MinedTuple
from ecrf.document.html import Page
from ecrf.errors import EcrfError
from ecrf.limits import MAX_MINED_FRAGMENTS
from ecrf.mining.attributes import Candidate, disagree
from ecrf.mining.candidates.cues import prior_weights
from ecrf.mining.candidates.observations import observe
from ecrf.mining.candidates.words import terms
from ecrf.mining.importance import reason_for
from ecrf.mining.inference import Inference, infer


def mine_pages(pages: Sequence[Page], seeds: tuple[str, ...], background: Sequence[Page] = ()) -> Mined:
    """Mine the features of one product from its pages. There must be at least one, and their sources must differ.

    `background` holds pages of other products, which show what a shop prints everywhere. The result's `failures` and
    `duplicates` are left empty, for the caller that read the pages to fill.
    """
    if sum(len(page.fragments) for page in pages) > MAX_MINED_FRAGMENTS:
        raise EcrfError(
            f"the pages hold over {MAX_MINED_FRAGMENTS:,} pieces of text, too many for one product; give fewer pages"
        )
    observations = observe(pages, seeds, background, prior_weights())
    inference = infer(observations, prior_weights())
    tuples, features = build_results([page.source for page in pages], inference)
    titles = {view.outline.page.source: view.outline.title for view in observations.pages}
    return Mined(
        tuples=tuples, features=features, titles=titles, failures={}, duplicates={}, converged=inference.converged
    )


def build_results(
    sources: Sequence[str], found: Inference
) -> tuple[dict[str, tuple[MinedTuple, ...]], tuple[Feature, ...]]:
    mentions = found.mentions
    chosen: dict[object, int] = {}  # a page's first statement of each tuple
    statements = defaultdict(list)  # of each attribute, with those that repeat a title
    for at in sorted(range(len(mentions)), key=lambda at: (mentions[at].page, mentions[at].piece)):
        if found.beliefs[at] > 0.5:
            statements[int(found.attributes[at])].append(mentions[at])
            chosen.setdefault((mentions[at].page, terms(mentions[at].name), terms(mentions[at].value)), at)
    members = defaultdict(list)
    for at in chosen.values():
        members[int(found.attributes[at])].append(at)
    features: dict[int, Feature] = {}
    taken: Counter[str] = Counter()
    for attribute in sorted(members, key=lambda a: -found.importance[a] if found.importance[a] > 0.5 else 0):
        own = [mentions[at] for at in members[attribute]]
        name = _choose_name(statements[attribute])
        label = "_".join(terms(name or own[0].value)[:6]).replace('"', "in") or "feature"
        taken[label] += 1
        values = defaultdict(list)
        for mention in own:
            values[sources[mention.page]].append(mention.value)
        important = bool(found.importance[attribute] > 0.5)
        features[attribute] = Feature(
            attribute=label if taken[label] == 1 else f"{label}-{taken[label]}",
            name=name,
            values={source: tuple(dict.fromkeys(texts)) for source, texts in values.items()},
            important=important,
            importance=round(float(found.importance[attribute]), 3),
            reason=reason_for(own, [found.places[at] for at in members[attribute]], len(sources))
            if important
            else None,
            disagreement=disagree(own),
        )
    tuples: dict[str, list[MinedTuple]] = {source: [] for source in sources}
    for at in chosen.values():
        mention, feature = mentions[at], features[int(found.attributes[at])]
        tuples[sources[mention.page]].append(
            MinedTuple(
                source=sources[mention.page],
                feature=mention.name or None,
                value=mention.value,
                attribute=feature.attribute,
                confidence=round(float(found.beliefs[at]), 3),
                important=feature.important,
            )
        )
    return {source: tuple(own) for source, own in tuples.items()}, tuple(features.values())


def _choose_name(mentions: list[Candidate]) -> str | None:
    """The commonest name in the data sheets or, where none has the feature, in the phrases."""
    printed = [mention for mention in mentions if mention.kind == "pair"] or mentions
    votes = Counter(mention.name for mention in printed if mention.name)
    return max(votes, key=votes.__getitem__, default=None)
