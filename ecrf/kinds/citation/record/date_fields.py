"""The reader of a reference's dates, of which it may print several: of issue, of access, of a meeting."""

from bisect import bisect_left
from operator import attrgetter

from ecrf.kinds.citation.record.draft import Draft
from ecrf.text import dates
from ecrf.text.typography import mend

_START = attrgetter("start")  # of a span
_MAX_DATE_LENGTH = 40  # characters of a date that a later span may complete
_IMPRINT = ("publisher", "location")


def read_date(draft: Draft, value: str, start: int, end: int) -> str:
    """Read the date of issue, which may be spread over several spans."""
    record = draft.record
    if "issued" in record:
        if draft.text.endswith("Epub ", 0, start):  # when an article appeared online
            if draft.notes[-1:] == ["Epub"]:
                draft.notes.pop()
            return f"Epub {value}"
        if len(value) == 4 and value.isdecimal() and _displace_first_date(draft, value, start):
            return ""
        return _read_further_date(draft, value)
    if len(value) == 4 and value.isdecimal() and not draft.date_text:  # a bare year
        draft.date_text, record["issued"] = value, {"date-parts": [[int(value)]]}
        return ""
    if "]" in value or "[" in value:  # the first bracket of "[1903] 2007" lies outside the span
        value = mend(draft.text[max(start - 1, 0) : end + 1])
    whole = f"{draft.date_text} {value}" if draft.date_text else value
    if draft.date_text and draft.notes[-1:] == [draft.date_text]:  # a month that came before its year
        draft.notes.pop()
    if dates.read_date(whole, record):
        draft.date_text = whole[:_MAX_DATE_LENGTH] if "issued" in record else ""
        return ""
    draft.date_text = whole if len(whole) <= _MAX_DATE_LENGTH else ""
    return whole


def _read_further_date(draft: Draft, value: str) -> str:
    """Read a date that follows the date of issue: the day on which a page was accessed, or a fuller form."""
    record = draft.record
    issued, parts = record["issued"]["date-parts"][0], dates.date_parts(value)
    is_online = "URL" in record or record.get("medium") == "Web"
    if len(parts) == 3 and is_online and "accessed" not in record and (len(issued) == 3 or parts[0] != issued[0]):
        record["accessed"] = {"date-parts": [parts]}
        return ""
    whole = value if parts else f"{draft.date_text} {value}"  # "2011. ... 20 June"
    parts = dates.date_parts(whole)
    if parts[: len(issued)] != issued:
        return value
    if len(parts) > len(issued):
        dates.read_date(whole, record)
        return ""
    return "" if value == str(issued[0]) else value


def _displace_first_date(draft: Draft, value: str, start: int) -> bool:
    """Make a later year at the end of an imprint the date of issue, if the first date has another meaning.

    The days after a container are those of a meeting, and a year that follows a title after a comma is part of it.
    """
    record, spans = draft.record, draft.spans
    index = bisect_left(spans, start, key=_START)
    earlier = [number for number in range(index) if spans[number].label == "date"] if len(spans) < 40 else []
    first_date = record["issued"]["date-parts"][0]
    if len(earlier) != 1 or not earlier[0] or spans[index - 1].label not in _IMPRINT or int(value) < first_date[0]:
        return False
    before, first = spans[earlier[0] - 1], spans[earlier[0]]
    if len(first_date) == 3 and "container-title" in record:
        record["event-date"] = record["issued"]
    elif (
        before.label == "title"
        and draft.text[before.end : first.start] == ", "
        and len(first_date) == 1
        and int(value) > first_date[0]
        and "title" in record
        and draft.labels.isdisjoint(("note", "edition"))  # which may speak of a reprint
    ):
        record["title"] += f", {draft.date_text}"
    else:
        return False
    draft.date_text, record["issued"] = value, {"date-parts": [[int(value)]]}
    return True
