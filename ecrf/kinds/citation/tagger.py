"""The citation kind without its block finders: all that is needed to label a reference and build its record.

The finder of publications on web pages labels each line with it, so it cannot import the whole kind.
"""

from collections.abc import Sequence
from functools import cache

from ecrf.datatypes import Block, Record, Shape, Span
from ecrf.extraction.kind import KindSpec
from ecrf.kinds.citation.features import FEATURES
from ecrf.kinds.citation.labels import ALIASES, LABELS, harmonise
from ecrf.kinds.citation.record.build import build_record, carry_over
from ecrf.kinds.citation.words import cut_reference

# A reference says who, what, when and where. Prose forced into fields rarely answers more than two of these.
_QUESTIONS = (
    {"author", "editor"},
    {"title"},
    {"date"},
    {"container", "publisher", "location", "institution", "genre", "series"},
    {"volume", "pages"},
)
_BY_ANSWERS = (0.0, 0.1, 0.4, 1.0, 1.0, 1.0)


@cache
def plausibility(labels: frozenset[str]) -> float:
    answers = sum(not labels.isdisjoint(question) for question in _QUESTIONS)
    return _BY_ANSWERS[min(answers + 2 * (not labels.isdisjoint(("identifier", "url"))), len(_QUESTIONS))]


def record_of(block: Block, spans: Sequence[Span]) -> Record:
    return build_record(block.text, spans)


TAGGER = KindSpec(
    name="citation",
    shape=Shape.CSL_ITEM,
    labels=LABELS,
    features=FEATURES,
    cut=cut_reference,
    build_record=record_of,
    plausibility=plausibility,
    carry_over=carry_over,
    aliases=ALIASES,
    harmonise=harmonise,
)
