"""What `ecrf.mine` returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class MinedTuple:
    """One statement of one page."""

    source: str  # the path as it was given
    feature: str | None  # the name as printed, without its colon; None if the page prints none, as in "12.1 MP"
    value: str
    attribute: str  # shared by the tuples about one feature, on all pages
    confidence: float
    important: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Feature:
    """The tuples of all pages that share an attribute."""

    attribute: str
    name: str | None  # the name that most pages print
    values: dict[str, tuple[str, ...]]  # by source, for the pages that state it
    important: bool
    importance: float  # the probability that it is important
    reason: str | None  # why it is important, such as "in the title on 2 pages; stated on 3 of 3 pages"
    disagreement: bool  # whether two pages give values that cannot both be right


@dataclass(frozen=True, slots=True, kw_only=True)
class Mined:
    """The features of one product."""

    tuples: dict[str, tuple[MinedTuple, ...]]  # by source, in reading order; every page that was mined has an entry
    features: tuple[Feature, ...]  # the important ones first
    titles: dict[str, str]  # by source; empty if a page has none
    failures: dict[str, str]  # by source, the one-line message for each page that could not be read
    duplicates: dict[str, str]  # a page that repeats an earlier one, and that one's source
    converged: bool
