"""The schema of a paper, or of any other work that can be cited. Its records are CSL items."""

from collections.abc import Mapping
from typing import Any

from ecrf.database.matching import EDITION, IDENTIFIER, NAMES, NUMBER, PAGES, TEXT, TITLE, VENUE, YEAR, Matcher
from ecrf.database.matching.schema import CONTEXT, Attribute, Profile, Schema, Weights
from ecrf.schemas.paper_weights import LEVELS, PRIOR

# Libraries and parsers do not agree on the finer types: a paper in a series of proceedings may be any of three.
_TYPE_CATEGORIES = {
    **dict.fromkeys(("article-journal", "article-magazine", "article-newspaper"), "periodical"),
    **dict.fromkeys(("paper-conference", "chapter"), "collected"),
    **dict.fromkeys(("report", "manuscript", "article"), "unpublished"),
    "thesis": "thesis",
    "book": "book",
}


def _categorise_type(value: Any) -> str:
    return _TYPE_CATEGORIES.get(str(value), "")


def _compare_categories(a: str, b: str) -> str:
    if a == b:
        return "same"
    if {a, b} == {"periodical", "collected"}:
        return "venue"
    return "thesis" if "thesis" in (a, b) and not {a, b} & {"book", "unpublished"} else "different"


def _is_vetoed(levels: Mapping[str, str], a: Profile, b: Profile) -> bool:
    """Return whether the pair shows signs of being two related works, which must not join however much else agrees.

    These are vetoed, unless the records share what is on the right:

        a chapter and another title                              a first page
        two volumes of a book
        a later edition and a record that states none            an identifier or the year
        rephrased titles                                         an identifier or the whole page range
        inserted, lookalike, part or reworded titles             an identifier or a first page
        a thesis and an article; no author in common             an identifier or a first page
        a record with a title and one without                    an identifier, a first page or the volume
        generic titles, except in a book or proceedings          an identifier, a first page or the issue
        two issues of one volume                                 an identifier or a first page
        two imports in different volumes or issues               an identifier or a first page
        two imports on different pages                           an identifier or the volume
    """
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
    if title == "generic" and issue != "same" and page != "front" and "collected" not in map(_categorise_type, types):
        return True
    if a.parsed or b.parsed:
        return volume == "same" and issue == "different"
    return "different" in (volume, issue) or (page == "different" and volume != "same")


def _are_versions(a: Profile, b: Profile) -> bool:
    levels = dict(PAPER.compare(a, b))
    return (levels.get("title"), levels.get("author", "")[:4]) == ("same", "same") and levels.get(
        "type", "same"
    ) != "same"


def _read_weights(column: int) -> Weights:
    """Return the fitted weights: column 0 for two imported records, and 1 for a pair with a parsed one."""
    levels = {name: {level: pair[column] for level, pair in pairs.items()} for name, pairs in LEVELS.items()}
    return Weights(prior=PRIOR[column], levels=levels)


# The level "venue" is a periodical against proceedings or a chapter, and "thesis" is a thesis against either of those.
_TYPE = Matcher(
    name="type",
    prepare=_categorise_type,
    compare=_compare_categories,
    levels={"same": 0.0, "venue": -4.0, "different": -10.0, "thesis": -12.0},
)
# Only a record from a paper's first page has this. Such a page often lacks the year and the venue, and a short title
# alone is too little for a match.
_ABSTRACT_OPENING = Matcher(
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
        Attribute(name=f"{CONTEXT}.abstract", role="important", matcher=_ABSTRACT_OPENING),
    ),
    # The first finds a reference that prints no title, and the second finds one "Editorial" among thousands.
    blocking_keys=(("page", "issued", "author"), ("title", "issued", "author")),
    veto=_is_vetoed,
    are_versions=_are_versions,
    imported_weights=_read_weights(0),
    parsed_weights=_read_weights(1),
)
