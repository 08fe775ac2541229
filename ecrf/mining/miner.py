"""From files to a product's features."""

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ecrf.document.html import Page, read_page
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.mined import Feature, Mined, MinedTuple
from ecrf.mining.alignment import Mention, disagree
from ecrf.mining.cues import prior_weights
from ecrf.mining.importance import reason_for
from ecrf.mining.inference import Inference, infer
from ecrf.mining.lexicon import Lexicon, read_seeds
from ecrf.mining.observations import observe
from ecrf.mining.words import terms

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]


def mine_files(paths: Paths, lexicon: Lexicon, background: Paths) -> Mined:
    seeds, sources = read_seeds(lexicon), _sources(paths, "pages")
    if not sources:
        raise EcrfError("there are no pages to mine: give the path of a saved page")
    failures: dict[str, str] = {}
    duplicates: dict[str, str] = {}
    known: dict[str, str] = {}
    pages = _read(sources, known, failures, duplicates)
    # A page that is being mined is no background to itself.
    others = _read(
        [source for source in _sources(background, "background") if source not in sources], known, failures, {}
    )
    for message in failures.values():
        warnings.warn(message, EcrfWarning, stacklevel=3)
    if not pages:
        return Mined(tuples={}, features=(), titles={}, failures=failures, duplicates=duplicates, converged=True)
    seen = observe(pages, seeds, others, prior_weights())
    found = infer(seen, prior_weights())
    if not found.converged:
        message = "the pages' evidence did not settle, so the steadiest result is given; doubt low confidences"
        warnings.warn(message, EcrfWarning, stacklevel=3)
    tuples, features = results_of([page.source for page in pages], found)
    titles = {view.outline.page.source: view.outline.title for view in seen.pages}
    return Mined(
        tuples=tuples,
        features=features,
        titles=titles,
        failures=failures,
        duplicates=duplicates,
        converged=found.converged,
    )


def _sources(paths: Paths, role: str) -> list[str]:
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    sources = []
    for path in given:
        if not isinstance(path, str | os.PathLike):
            raise EcrfError(f"{role} holds a {type(path).__name__}: give the paths of saved pages")
        sources.append(os.fspath(path))
    return list(dict.fromkeys(sources))


def _read(
    sources: list[str], known: dict[str, str], failures: dict[str, str], duplicates: dict[str, str]
) -> list[Page]:
    """The readable pages whose text is not yet in `known`."""
    pages = []
    for source in sources:
        try:
            page = read_page(source)
        except EcrfError as error:
            failures[source] = str(error)
            continue
        first = known.setdefault("\n".join(page.lines()), source)
        if first == source:
            pages.append(page)
        else:
            duplicates[source] = first
    return pages


def results_of(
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
        name = _usual_name(statements[attribute])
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


def _usual_name(mentions: list[Mention]) -> str | None:
    """The commonest name in the data sheets or, where none has the feature, in the phrases."""
    printed = [mention for mention in mentions if mention.kind == "pair"] or mentions
    votes = Counter(mention.name for mention in printed if mention.name)
    return max(votes, key=votes.__getitem__, default=None)
