"""The schema of a paper, or of any other work that can be cited. Its records are CSL items."""

from pathlib import Path

from ecrf.database.matching import IDENTIFIER, NAMES, NUMBER, PAGES, TEXT, TITLE, VENUE, YEAR
from ecrf.database.matching.model import CIRCUMSTANCES, STRICT
from ecrf.database.matching.schema import Attribute, Profile, Schema
from ecrf.schemas.paper_evidence import (
    are_unrelated,
    compare_in_stages,
    compare_papers,
    limit_odds,
    names_meeting,
    read_sort,
)

_VERSION_SORTS = frozenset({"preprint", "report", "thesis", "collected", "periodical"})
_MAX_YEARS_BETWEEN_VERSIONS = 6
_MAX_REWORDING = 2.5  # in log-odds: a subtitle or a co-author weighs less, and a replaced word more


def _are_versions(a: Profile, b: Profile) -> bool:
    """Return whether two records state different sorts, and would match by their titles and authors alone."""
    sorts = {"collected" if names_meeting(each.record) else read_sort(each.record) for each in (a, b)}
    if len(sorts) == 1 or not sorts <= _VERSION_SORTS or are_unrelated(a, b):
        return False
    dates = [YEAR.prepare(each.record["issued"]) for each in (a, b) if each.record.get("issued")]
    if len(dates) == 2 and all(dates) and abs(dates[0][0] - dates[1][0]) > _MAX_YEARS_BETWEEN_VERSIONS:
        return False
    evidence = {field: findings for field, findings in compare_papers(a, b).items() if field in ("title", "authors")}
    if len(evidence) < 2 or PAPER.model.score(evidence) < 0:
        return False
    return PAPER.model.weigh_disagreement(evidence | {CIRCUMSTANCES: {STRICT: 1.0}}) < _MAX_REWORDING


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
        Attribute(name="edition", role="important", matcher=NUMBER),
        Attribute(name="number", role="important", matcher=NUMBER),
        Attribute(name="editor", role="other", matcher=NAMES, label="editor"),
        Attribute(name="publisher", role="other", matcher=VENUE, label="publisher"),
        Attribute(name="publisher-place", role="other", matcher=TEXT, label="location"),
        Attribute(name="collection-title", role="other", matcher=VENUE, label="series"),
        Attribute(name="type", role="other", matcher=TEXT),
    ),
    blocking_keys=(
        ("page", "issued", "author"),  # finds a reference that prints no title
        ("title", "issued", "author"),  # finds one "Editorial" among thousands
        ("page", "issued", "volume", "issue"),  # finds a copy whose title and names are translated or garbled
    ),
    also_printed={
        **{"genre": "genre", "number": "identifier", "edition": "edition", "note": "note"},
        **{"authority": "institution", "event-place": "location", "section": "pages", "version": "edition"},
    },
    running_on=("event-title",),
    other_labels={
        "publisher": ("institution", "genre"),  # a university, and the school of "PhD thesis, MIT"
        "author": ("institution", "editor"),  # a collaboration, and editors whom a catalogue lists as authors
        "editor": ("author",),  # names that "(eds)" follows
        "container": ("series",),
        "series": ("container",),
        "issue": ("volume",),  # "12(3)"
        "location": ("publisher", "institution"),
    },
    weights=Path(__file__).with_name("paper_weights.json"),
    shared_weights={"arXiv": "PMID", "trial": "PMID"},
    compare_records=compare_papers,
    compare_in_stages=compare_in_stages,
    is_unrelated=are_unrelated,
    limit_odds=limit_odds,
    are_versions=_are_versions,
)
