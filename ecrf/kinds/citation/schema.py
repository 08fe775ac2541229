"""The paper: the object that a citation describes."""

from typing import Any

from ecrf.database.matchers import EDITION, IDENTIFIER, NAMES, NUMBER, PAGES, TEXT, TITLE, VENUE, YEAR, Matcher
from ecrf.database.schema import Attribute, Schema, Weights
from ecrf.kinds.citation.match_weights import LEVELS, PRIOR

# Libraries and parsers do not agree on the finer types: a paper in a series of proceedings may be any of three.
_SORTS = {
    **dict.fromkeys(("article-journal", "article-magazine", "article-newspaper"), "periodical"),
    **dict.fromkeys(("paper-conference", "chapter"), "collected"),
    **dict.fromkeys(("report", "manuscript", "article"), "unpublished"),
    "thesis": "thesis",
    "book": "book",
}


def _sort(value: Any) -> str:
    return _SORTS.get(str(value), "")


def _compare_sorts(a: str, b: str) -> str:
    return "same" if a == b else "venue" if {a, b} == {"periodical", "collected"} else "different"


def _weights(column: int) -> Weights:
    levels = {name: {level: pair[column] for level, pair in own.items()} for name, own in LEVELS.items()}
    return Weights(prior=PRIOR[column], levels=levels)


_TYPE = Matcher(
    name="type", prepare=_sort, compare=_compare_sorts, levels={"same": 0.0, "venue": -4.0, "different": -10.0}
)

PAPER = Schema(
    name="paper",
    attributes=(
        Attribute(name="title", role="key", matcher=TITLE, label="title"),
        Attribute(name="author", role="key", matcher=NAMES, label="author"),
        Attribute(name="issued", role="key", matcher=YEAR, label="date"),
        Attribute(name="container-title", role="important", matcher=VENUE, label="container"),
        Attribute(name="event-title", role="other", matcher=VENUE, label="container"),
        Attribute(name="volume", role="important", matcher=NUMBER, label="volume"),
        Attribute(name="issue", role="important", matcher=NUMBER, label="issue"),
        Attribute(name="page", role="important", matcher=PAGES, label="pages"),
        Attribute(name="DOI", role="important", matcher=IDENTIFIER),
        Attribute(name="PMID", role="important", matcher=IDENTIFIER),
        Attribute(name="custom.arxiv", role="important", matcher=IDENTIFIER),
        Attribute(name="edition", role="important", matcher=EDITION),
        Attribute(name="number", role="important", matcher=NUMBER),
        Attribute(name="editor", role="other", matcher=NAMES, label="editor"),
        Attribute(name="publisher", role="other", matcher=VENUE, label="publisher"),
        Attribute(name="publisher-place", role="other", matcher=TEXT, label="location"),
        Attribute(name="collection-title", role="other", matcher=VENUE, label="series"),
        Attribute(name="type", role="other", matcher=_TYPE),
    ),
    # The first finds a reference that prints no title, and the second one "Editorial" among thousands.
    locators=(("page", "issued", "author"), ("title", "issued", "author")),
    imported=_weights(0),
    parsed=_weights(1),
)
