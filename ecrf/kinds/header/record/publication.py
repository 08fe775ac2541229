"""Adds to a header's record where and when the paper appeared, from its masthead and its own labelled dates."""

from ecrf.datatypes import Block, Record, Span
from ecrf.extraction.corrections import CorrectedBlock
from ecrf.kinds.header.masthead.dois import Sighting, choose_doi
from ecrf.kinds.header.masthead.reading import TitlePage, read_masthead
from ecrf.kinds.header.record.page import HeaderPage
from ecrf.text.dates import date_parts
from ecrf.text.folding import fold
from ecrf.text.identifiers import find_identifiers, read_unprefixed
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

# The keys that the masthead may give.
MASTHEAD_KEYS = (
    *("type", "container-title", "container-title-short", "collection-title", "genre", "volume", "issue", "number"),
    *("page", "issued", "DOI"),
)
# The steps towards publication. The higher a step's rank, the better its date stands for the date of issue.
_EVENTS = lazy(r"(?i)(received|submitted)|(revised)|(accepted)|(published|online|issued)")
_EVENT_RANKS = (3, 0, 1, 2, 5)  # by the group that matched; 0 is a date with no such word
_COPYRIGHT_RANK, _MASTHEAD_RANK = 4, 6
_DATED_EVENT = lazy(
    r"(?:Received|Revised|Accepted|Published(?: online)?|version posted|(?i:draft version)):? "
    r"((?:\d\d?\.? )?[^\W\d]{3,10}+\.? (?:\d\d?, )?(?:19|20)\d\d)\b"
)
_YEAR = lazy(r"^20[0-4]\d\b|(?<= )(?:19|20)\d\d\b")
# Some fonts give the copyright sign as "c" or "ª".
_COPYRIGHT = lazy(r"(?:(?:[©ⓒⒸ]|[Cc]opyright\b)[^\d\n]{0,40}+|(?<!\S)[cª] )((?:19|20)\d\d)(?![\d,–-]?\d)")


def read_publication(block: Block, page: HeaderPage) -> Record:
    """Return the paper's type, venue, numbers, date and identifiers. A person's labels outweigh the masthead."""
    masthead = block.masthead if isinstance(block, TitlePage) else read_masthead([block])
    if _names_no_venue(masthead, page):
        masthead = {key: value for key, value in masthead.items() if key == "DOI"}
    record = dict(masthead)
    dates, identifiers = _list_dates(page), _read_identifiers(page)
    if isinstance(block, CorrectedBlock) and (doi := choose_doi([Sighting(identifiers.get("DOI", ""), 1)])):
        record["DOI"] = doi
    if "custom" in identifiers:
        record["custom"] = identifiers["custom"]
    if "issued" in masthead:
        dates.append((_MASTHEAD_RANK, masthead["issued"]["date-parts"][0]))
    elif year := _YEAR.search(f"{masthead.get('volume', '')} {masthead.get('container-title', '')}"):
        dates.append((_COPYRIGHT_RANK, [int(year[0])]))  # A volume or a meeting may be named by its year.
    if notice := _COPYRIGHT.search(page.text):
        dates.append((_COPYRIGHT_RANK, [int(notice[1])]))
    if dates := dates or _list_unlabelled_dates(page.text):
        record["issued"] = {"date-parts": [_choose_date(dates)]}
    return record


def _names_no_venue(masthead: Record, page: HeaderPage) -> bool:
    """Whether all that was found is a name that the header's tagger has taken for the title or an affiliation."""
    name = fold(masthead.get("container-title", ""))
    texts = (fold(page.text[span.start : span.end]) for span in page.spans_labelled("title", "affiliation", "author"))
    return bool(name) and not masthead.keys() & {"volume", "page", "issued"} and any(name in text for text in texts)


def _list_dates(page: HeaderPage) -> list[tuple[int, list[int]]]:
    """List the labelled dates, each as its rank and its year, month and day."""
    dates = []
    for span in page.spans_labelled("date"):
        previous = page.span_before(span.start)
        start = max(span.start - 30, previous.end if previous else 0, page.text.rfind("\n", 0, max(span.start - 1, 0)))
        events = list(_EVENTS.finditer(page.text, start, span.end))
        edges = [span.start, *(max(event.end(), span.start) for event in events), span.end]
        for event, left, right in zip([None, *events], edges, edges[1:], strict=False):
            if parts := date_parts(mend(page.text[left:right])):
                dates.append((_EVENT_RANKS[(event and event.lastindex) or 0], parts))
    return dates


def _list_unlabelled_dates(text: str) -> list[tuple[int, list[int]]]:
    """List in the same way the dates that follow a word such as "Accepted:"."""
    found = ((_EVENTS.match(match[0]), date_parts(match[1])) for match in _DATED_EVENT.finditer(text))
    return [(_EVENT_RANKS[(event and event.lastindex) or 0], parts) for event, parts in found if parts]


def _choose_date(dates: list[tuple[int, list[int]]]) -> list[int]:
    """Return the date of the highest rank. A bare year takes the month and day of publication, if that was in it."""
    best = max(dates, key=lambda date: (date[0], len(date[1]), date[1]))[1]
    finer = [date for date in dates if date[0] >= _EVENT_RANKS[0] and date[1][:-1] and date[1][:1] == best]
    return max(finer)[1] if finer else best


def _read_identifiers(page: HeaderPage) -> Record:
    """Return the first labelled DOI and arXiv id."""
    record: Record = {}
    for span in page.spans_labelled("identifier"):
        text = page.text[span.start : span.end]
        identifiers: Record = {}
        if not find_identifiers(text, [Span("identifier", 0, len(text))], identifiers):
            read_unprefixed(text, "identifier", identifiers)
        record = identifiers | record
    return record
