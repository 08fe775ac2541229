"""The reader of each label, which puts a field's value into the record.

A reader takes the draft, the field's tidied text and its offsets in the reference. It returns the text that it could
not place, which becomes a note. `READERS`, at the end, is the table of them.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from operator import attrgetter

from ecrf.datatypes import Record, Span
from ecrf.kinds.citation.record import numbers
from ecrf.kinds.citation.record.item_type import type_of_genre
from ecrf.kinds.citation.record.people import find_ditto, find_leading_role, read_people, split_off_assignee
from ecrf.kinds.citation.record.trimming import restore_abbreviation_stop, restore_title_punctuation, trim
from ecrf.text import dates, identifiers
from ecrf.text.names import is_cut_short
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_LABEL, _START = attrgetter("label"), attrgetter("start")  # of a span
_MAX_LIST_LENGTH = 500  # characters of a place, publisher or series that later spans may add to
_MAX_DATE_LENGTH = 40  # characters of a date that a later span may complete

# The "In" that introduces a container or its editors, at the start of the span or just before it. Not "In vitro".
_IN = lazy(r"(?:[Ii]n|IN|[Dd]ans|[Ee][nm](?= ?:)|В кн\.|В сб\.)(?: ?: ?| (?![Vv]i[tv]r?o\b|[Ss]itu\b|[Ss]ilico\b))")
_IN_BEFORE = lazy(r"(?:\b(?:[Ii]n|[Dd]ans|[Ee][nm]) ?:? ?|//)[“\"‘]?$")
# Words that may do the work of "In": the "of" of "Vol. 6 of Works", and a Spanish or Portuguese "in" without a colon.
_WEAK_IN = lazy(r"(?:(?P<of>of)|E[nm]) ")
# The beginnings of the role words that count even when they are unlabelled, as "editors" may be after an author span.
_UNLABELLED_ROLE = lazy(r"[ .,(\[]{0,4}+(?:[eEÉé]d|H[rg]|dir|[Oo]rg|[Cc]o[om]|[Tt]r|a c|[Рр]ед)")
_UNLABELLED_ET_AL = lazy(r"[ .,;(\[]{0,4}+et\.? al\b")
# The words for an edition that are looked for at the end of a title: "Soils, 2nd ed", "Soils (third edition)".
_EDITION_ENDING = lazy(r"(?:ed(?:n|\.\))?|[EeÉé]dition\)?|Aufl)\Z")
_SERIES_LEAD_IN = lazy(r"(?:of|coll\.|=) ")  # "vol. 3 of Soils", "coll. « Sols »", "(= Schriften 3)"
_COLLABORATION = lazy(r"[Cc]ollab")  # "ATLAS Collaboration" and "CMS Collab." are authors, not publishers
_GENRE_AND_NUMBER = lazy(r"(.*?[^\W\d_]\.?),? (?:(?i:no|nr|number|n°)\b\.? ?|#)?((?:[A-Z]{1,8} )?(?=\S*\d)\S+)$")
_REPORT_CODE = lazy(r"(?!MR)(?=.*\d)[A-Z\d][A-Z\d ./-]{3,30}$")  # "BROWN-HET-840", but no Mathematical Reviews number
# The links that a publisher's page puts after each reference. A span may lack the first and last brackets.
_LINK_NAMES = lazy(
    r"(?i)(?:[\W_]*+(?:article|chapter|book|cas|ads|mathscinet|math)\b)*+"  # these count only before one of the next
    r"(?:[\W_]*+(?:cross ?ref|pubmed(?: central)?|google scholar|pmc free article|green version|web of science))++"
    r"[\W_]*+"
)
_MEDIA = ("web", "print", "online", "internet")


class Draft:
    """A record that is being built, with what the readers of its fields need to share."""

    __slots__ = (
        "confidence",
        "cut_roles",
        "date_text",
        "has_in_cue",
        "institutions",
        "labels",
        "notes",
        "record",
        "spans",
        "text",
    )

    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self.text = text
        self.spans = spans
        self.labels = set(map(_LABEL, spans))
        self.record: Record = {"type": ""}  # the type is chosen last, but is the first key
        self.confidence = 1.0  # that the fields were read rightly; a reader that is unsure lowers it
        self.notes: list[str] = []
        self.cut_roles: list[str] = []  # those whose names end in "et al."
        self.institutions: list[str] = []  # placed once the publisher and the genre are known
        self.date_text = ""  # the first date as printed, which a later span may complete
        self.has_in_cue = False  # whether "In" stands before the container or its editors


Reader = Callable[[Draft, str, int, int], str]


def _make_people_reader(label: str) -> Reader:
    """Return the reader of an author, editor or translator field. Role words in or after it overrule the label."""

    def read(draft: Draft, value: str, start: int, end: int) -> str:
        text, record = draft.text, draft.record
        if label != "author":
            cue = _IN.match(value)
            draft.has_in_cue = draft.has_in_cue or bool(cue or _IN_BEFORE.search(text, start - 7, start))
            value = (cue and value[cue.end() :]) or value
        assignee = ""
        if "nventor" in text or "ssignee" in text:
            value, assignee = split_off_assignee(value, text[end : end + 16], "author" in record)
        if ditto := find_ditto(value):
            value = value[ditto[0] :]
        if value[-1:].isupper() and "." in value[-5:] and text.startswith(".", end):  # the last stop of "Oake, A. B."
            value += "."
        roles, names, confidence = read_people(value, label)
        draft.confidence *= confidence
        if ditto and label == "editor" and "author" in record and "editor" not in record:  # "In: Ders. (Hrsg.)"
            names = record["author"] + names
            draft.cut_roles += roles if "author" in draft.cut_roles else ()
        if label == "author" and _UNLABELLED_ROLE.match(text, end) and (role := _find_role_after(draft, end)):
            roles = (role,)
        if names and (is_cut_short(value) or _UNLABELLED_ET_AL.match(text, end)):
            draft.cut_roles += roles
        for role in roles if names else ():
            if role not in record:  # two roles must not share their names' dicts
                record[role] = names if len(roles) == 1 and not ditto else [dict(name) for name in names]
            elif record[role][0] == names[0]:  # GOST repeats the first author after the title
                record[role] = max(record[role], names, key=len)
            else:
                record[role] += names
        return assignee

    return read


def _find_role_after(draft: Draft, end: int) -> str | None:
    """Return the role that the unlabelled text after `end` names, unless it introduces the next span's people."""
    index = bisect_left(draft.spans, end, key=_START)
    if index == len(draft.spans):
        return find_leading_role(draft.text[end : end + 20])
    next_span = draft.spans[index]
    return None if next_span.label in ("editor", "translator") else find_leading_role(draft.text[end : next_span.start])


def _read_title(draft: Draft, value: str, start: int, end: int) -> str:
    value = trim(restore_title_punctuation(value, draft.text, start, end))
    if value[-2:-1] == ".":  # "in the U.S."
        value = restore_abbreviation_stop(value, draft.text, end)
    if _EDITION_ENDING.search(value[-8:]):
        value = numbers.take_trailing_edition(value, draft.record)
    if "title" in draft.record:
        return value
    if value:
        draft.record["title"] = value
    return ""


def _read_container(draft: Draft, value: str, start: int, end: int) -> str:
    """Read a journal, book or proceedings. "arXiv preprint" beside an arXiv id is no container."""
    if cue := _IN.match(value):
        value, draft.has_in_cue = trim(value[cue.end() :]), True
    elif (cue := _WEAK_IN.match(value)) and (cue["of"] or draft.labels & {"editor", "publisher"}):
        value, draft.has_in_cue = value[cue.end() :], True
    elif not draft.has_in_cue:
        draft.has_in_cue = bool(_IN_BEFORE.search(draft.text, start - 7, start))
    if not value or ("custom" in draft.record and value.lower() in ("arxiv", "arxiv preprint", "preprint")):
        return ""
    if "container-title" in draft.record:
        return value
    draft.record["container-title"] = restore_abbreviation_stop(value, draft.text, end)
    return ""


def _read_date(draft: Draft, value: str, start: int, end: int) -> str:
    """Read the date of issue, which may be spread over several spans."""
    record = draft.record
    if "issued" in record:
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


def _read_pages(draft: Draft, value: str, start: int, end: int) -> str:
    return numbers.read_pages(value, draft.record, draft.text[end : end + 10])


def _make_list_reader(key: str) -> Reader:
    """Return a reader that gathers its fields under one key, joined by semicolons: "London; New York"."""

    def read(draft: Draft, value: str, start: int, end: int) -> str:
        if lead_in := _SERIES_LEAD_IN.match(value):
            value = trim(value[lead_in.end() :]) or value
        value = restore_abbreviation_stop(value, draft.text, end)
        if (earlier := draft.record.setdefault(key, value)) != value:
            if len(earlier) > _MAX_LIST_LENGTH:
                return value
            draft.record[key] = f"{earlier}; {value}"
        return ""

    return read


def _read_institution(draft: Draft, value: str, start: int, end: int) -> str:
    if _COLLABORATION.search(value):
        draft.record.setdefault("author", []).append({"literal": value})
    else:
        draft.institutions.append(restore_abbreviation_stop(value, draft.text, end))
    return ""


def place_institutions(draft: Draft) -> None:
    """Make the institutions the publisher, or a note if there is one already. A thesis's university displaces it."""
    record, value = draft.record, ", ".join(draft.institutions)
    if "publisher" not in record:
        record["publisher"] = value
    elif type_of_genre(record.get("genre", "")) == "thesis":
        draft.notes.append(record["publisher"])
        record["publisher"] = value
    else:
        draft.notes.append(value)


def _read_genre(draft: Draft, value: str, start: int, end: int) -> str:
    """Read a genre, and split off the number of "Technical Report 12" or the school of "PhD thesis, MIT"."""
    record = draft.record
    if value.lower() in _MEDIA:
        return "" if record.setdefault("medium", value) == value else value
    if identifiers.is_cue(value) or numbers.read_length(value, record):
        return ""
    if "genre" in record:
        return value
    if len(value) < 200 and "number" not in record and (match := _GENRE_AND_NUMBER.match(value)):
        value, record["number"] = match[1].removesuffix(" No.").removesuffix(" no."), match[2]
    genre, comma, school = value.partition(", ")
    if comma and type_of_genre(genre) == "thesis" and not type_of_genre(school):
        value = genre
        draft.institutions.append(school)
    record["genre"] = value
    return ""


def _read_identifier(draft: Draft, value: str, start: int, end: int) -> str:
    """Read an identifier that has no prefix. After a genre, or with no container or publisher, it numbers a report."""
    value = trim(identifiers.read_unprefixed(value, "identifier", draft.record))
    is_report_code = draft.labels.isdisjoint(("container", "publisher")) and _REPORT_CODE.match(value)
    if value and "number" not in draft.record and ("genre" in draft.record or is_report_code):
        draft.record["number"] = value
        return ""
    return value


def _read_url(draft: Draft, value: str, start: int, end: int) -> str:
    return trim(identifiers.read_unprefixed(value, "url", draft.record))


def _read_citation_number(draft: Draft, value: str, start: int, end: int) -> str:
    return "" if draft.record.setdefault("citation-number", value) == value else value


def read_note(draft: Draft, value: str, start: int, end: int) -> str:
    """Read a field whose label has no other reader. It may still hold a status, length, date, genre or edition."""
    record = draft.record
    if identifiers.is_cue(value) or dates.read_status(value, record) or numbers.read_length(value, record):
        return ""
    if _LINK_NAMES.fullmatch(value):
        return ""
    if "date" not in draft.labels and "issued" not in record and dates.read_published(value, record):
        return ""
    if value.lower() in _MEDIA or ("genre" not in record and len(value) < 80 and type_of_genre(value) == "thesis"):
        return _read_genre(draft, value, start, end)
    return numbers.take_trailing_edition(value, record)


READERS: dict[str, Reader] = {
    "author": _make_people_reader("author"),
    "editor": _make_people_reader("editor"),
    "translator": _make_people_reader("translator"),
    "title": _read_title,
    "container": _read_container,
    "date": _read_date,
    "volume": lambda draft, value, start, end: numbers.read_volume(value, draft.record),
    "issue": lambda draft, value, start, end: numbers.read_issue(value, draft.record),
    "pages": _read_pages,
    "edition": lambda draft, value, start, end: numbers.read_edition(value, draft.record),
    "publisher": _make_list_reader("publisher"),
    "location": _make_list_reader("publisher-place"),
    "series": _make_list_reader("collection-title"),
    "institution": _read_institution,
    "genre": _read_genre,
    "identifier": _read_identifier,
    "url": _read_url,
    "citation-number": _read_citation_number,
}
