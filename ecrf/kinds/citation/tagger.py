"""The citation kind without its block finders: all that is needed to label a reference and build its record.

It stands apart from `kind` because the finder of publications on web pages labels each line with it.
"""

from collections.abc import Sequence
from functools import cache

from ecrf.datatypes import Block, Record, Shape, Span
from ecrf.extraction.kind import BackReferences, KindSpec
from ecrf.kinds.citation.features import FEATURES
from ecrf.kinds.citation.labels import ALIASES, LABELS, normalise_fields
from ecrf.kinds.citation.record.build import build_rated_records, build_record
from ecrf.kinds.citation.record.carry_over import repeat_names
from ecrf.kinds.citation.ties.forms import has_cue
from ecrf.kinds.citation.ties.history import History
from ecrf.kinds.citation.words import tokenise_reference
from ecrf.text.composing import Composition, is_composed

# A reference says who, what, when, where, and at which pages. Prose that is forced into fields rarely has labels from
# more than two of these groups.
_LABEL_GROUPS = (
    {"author", "editor"},
    {"title"},
    {"date"},
    {"container", "publisher", "location", "institution", "genre", "series"},
    {"volume", "pages"},
)
_PLAUSIBILITY_BY_COUNT = (0.0, 0.1, 0.4, 1.0, 1.0, 1.0)


@cache
def rate_plausibility(labels: frozenset[str]) -> float:
    """Return how far a block looks like a reference, from 0 to 1. An identifier counts as two groups of labels."""
    count = sum(not labels.isdisjoint(group) for group in _LABEL_GROUPS)
    if not labels.isdisjoint(("identifier", "url")):
        count += 2
    return _PLAUSIBILITY_BY_COUNT[min(count, len(_LABEL_GROUPS))]


def _build_block_record(block: Block, spans: Sequence[Span]) -> Record:
    return build_record(*_compose(block.text, spans))


def _build_rated_block_records(blocks: Sequence[Block], spans: Sequence[Sequence[Span]]) -> list[tuple[Record, float]]:
    return build_rated_records(map(_compose, [block.text for block in blocks], spans))


def _compose(text: str, spans: Sequence[Span]) -> tuple[str, Sequence[Span]]:
    """Return the text in composed Unicode, which the record's patterns expect, and its spans there."""
    if is_composed(text):
        return text, spans
    composition = Composition(text)
    move = composition.to_composed
    return composition.text, [span._replace(start=move(span.start), end=move(span.end)) for span in spans]


TAGGER = KindSpec(
    name="citation",
    shape=Shape.CSL_ITEM,
    labels=LABELS,
    features=FEATURES,
    tokenise=tokenise_reference,
    build_record=_build_block_record,
    build_rated_records=_build_rated_block_records,
    plausibility=rate_plausibility,
    back_references=BackReferences(repeat_names, History, has_cue),
    label_aliases=ALIASES,
    normalise_fields=normalise_fields,
)
