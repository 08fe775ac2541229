"""The paper: the object that a citation describes."""

from collections.abc import Mapping
from typing import Any

from ecrf.database.matching import EDITION, IDENTIFIER, NAMES, NUMBER, PAGES, TEXT, TITLE, VENUE, YEAR, Matcher
from ecrf.database.matching.schema import CONTEXT, Attribute, Profile, Schema, Weights
from ecrf.schemas.paper_weights import LEVELS, PRIOR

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
    if a == b:
        return "same"
    if {a, b} == {"periodical", "collected"}:
        return "venue"
    return "thesis" if "thesis" in (a, b) and not {a, b} & {"book", "unpublished"} else "different"


def _bars(levels: Mapping[str, str], a: Profile, b: Profile) -> bool:
    """Signs of a sibling work, which only an identifier or the same pages can overrule."""
    title, volume, issue, page = map(levels.get, ("title", "volume", "issue", "page"))
    types = {a.record.get("type"), b.record.get("type")}
    if "chapter" in types and title in ("part", "rephrased", "reworded", "different"):  # It may carry its book's DOI.
        return page not in ("same", "start")
    if volume == "different" and types == {"book"}:
        return True
    if "same" in map(levels.get, ("DOI", "PMID", "custom.arxiv")):
        return False
    if levels.get("edition") == "later" and levels.get("issued") != "same":
        return True
    if title == "rephrased":  # Two abstracts may start on one page, but two articles do not fill the same pages.
        return page != "same"
    if page in ("same", "start"):
        return False
    if title in ("inserted", "lookalike", "part", "reworded"):
        return True
    if levels.get("type") == "thesis" or levels.get("author") == "different":
        return True
    if bool(a.text) != bool(b.text) and volume != "same" and page != "front":  # Only one has a title.
        return True
    if title == "generic" and issue != "same" and page != "front" and "collected" not in map(_sort, types):
        return True
    if a.parsed or b.parsed:
        return volume == "same" and issue == "different"
    return "different" in (volume, issue) or (page == "different" and volume != "same")


def _weights(column: int) -> Weights:
    levels = {name: {level: pair[column] for level, pair in own.items()} for name, own in LEVELS.items()}
    return Weights(prior=PRIOR[column], levels=levels)


_TYPE = Matcher(
    name="type",
    prepare=_sort,
    compare=_compare_sorts,
    levels={"same": 0.0, "venue": -4.0, "different": -10.0, "thesis": -12.0},
)
# Only headers have it. They often lack a year and a venue, which leaves a short title too little to go on.
_OPENING = Matcher(
    name="opening",
    compare=lambda a, b: "same" if a == b else "different",
    levels={"same": 5.0, "different": 0.0},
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
        Attribute(name=f"{CONTEXT}.abstract", role="important", matcher=_OPENING),
    ),
    # The first finds a reference that prints no title, and the second one "Editorial" among thousands.
    locators=(("page", "issued", "author"), ("title", "issued", "author")),
    bars=_bars,
    imported=_weights(0),
    parsed=_weights(1),
)
