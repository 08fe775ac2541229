"""The reader of each label, which puts a field's value into the record.

A reader takes the draft, the field's tidied text and its offsets in the reference. It returns the text that it could
not place, which becomes a note. `READERS`, at the end, is the table of them.
"""

from ecrf.kinds.citation.record import numbers
from ecrf.kinds.citation.record.date_fields import read_date
from ecrf.kinds.citation.record.draft import IN, Draft, Reader, follows_in
from ecrf.kinds.citation.record.item_type import infer_genre_type
from ecrf.kinds.citation.record.name_fields import make_people_reader
from ecrf.kinds.citation.record.people import read_people
from ecrf.kinds.citation.record.trimming import restore_abbreviation_stop, restore_title_punctuation, trim
from ecrf.text import dates, identifiers
from ecrf.text.patterns import lazy

_MAX_LIST_LENGTH = 500  # characters of a place, publisher or series that later spans may add to

# Words that may do the work of "In": the "of" of "Vol. 6 of Works", and a Spanish or Portuguese "in" without a colon.
_WEAK_IN = lazy(r"(?:(?P<of>of)|E[nm]) ")
# The words for an edition that are looked for at the end of a title: "Soils, 2nd ed", "Soils (third edition)".
_EDITION_ENDING = lazy(r"(?:ed(?:n|\.\))?|[EeÉé]dition\)?|Aufl)\Z")
_SERIES_LEAD_IN = lazy(r"(?:of|coll\.|=) ")  # "vol. 3 of Soils", "coll. « Sols »", "(= Schriften 3)"
_COLLABORATION = lazy(r"[Cc]ollab")  # "ATLAS Collaboration" and "CMS Collab." are authors, not publishers
_GENRE_AND_NUMBER = lazy(r"(.*?[^\W\d_]\.?),? (?:(?i:no|nr|number|n°)\b\.? ?|#)?((?:[A-Z]{1,8} )?(?=\S*\d)\S+)$")
_REPORT_CODE = lazy(r"(?!MR)(?=.*\d)[A-Z\d][A-Z\d ./-]{3,30}$")  # "BROWN-HET-840", but no Mathematical Reviews number
# The links that a publisher's page puts after each reference. A span may lack the first and last brackets.
_LINK_NAMES = lazy(
    r"(?i)(?:[\W_]*+(?:article|chapter|book|cas|ads|mathscinet|math)\b)*+"  # these count only before one of the next
    r"(?:[\W_]*+(?:cross ?ref|pubmed(?: central)?|google scholar|pmc free article|green version|web of science|"
    r"medline|view at publisher|reference source|(?:links|doi|inspire)(?= ?\]|$)))++"
    r"[\W_]*+"
)
# What a catalogue prints where a book names no place or publisher: "s.l.", "s.n.", "n.p.", "o.O.".
_UNKNOWN_IMPRINT = lazy(
    r"(?i)(?:[\[\] .,:;]*+(?:s\. ?[lne]|s\. ?ed|s/[ln]|n\. ?p|o\. ?[ov]|z\. ?p|б\. ?[ми]|sine (?:loco|nomine)|"
    r"sans lieu|sin lugar|ohne ort|no (?:place|publisher)|(?:place|publisher) (?:unknown|not identified))\b)++\W*+"
)
_FILM_ROLE = lazy(
    r"(?:Dir\.|[Dd]irected by|[Pp]roduced by) [^;:()]+$|[^;:()]+\((?:Director|(?:Executive )?Producer)s?\)?$"
)
# A journal's volume and page with only a space between them. "1 234" may be one number.
_VOLUME_AND_PAGE = lazy(r"(\d{2,4}|\d{1,4}[-–]\d{1,4}) ([A-Z]?\d++[a-z]?(?:[-–]\d++[a-z]?)?)")
_RAISED_NUMBER = lazy(r"[⁰¹²³⁴-⁹]{1,4}+")
_LOWER_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_MEDIA = ("web", "print", "online", "internet")


def _read_title(draft: Draft, value: str, start: int, end: int) -> str:
    value = trim(restore_title_punctuation(value, draft.text, start, end))
    if value[-2:-1] == ".":  # "in the U.S."
        value = restore_abbreviation_stop(value, draft.text, end)
    if _EDITION_ENDING.search(value[-8:]):
        value = numbers.take_trailing_edition(value, draft.record)
    elif value.endswith(")"):
        value = numbers.take_trailing_version(value, draft.record)
    if "title" in draft.record:
        return value
    if value:
        draft.record["title"] = value
    return ""


def _read_container(draft: Draft, value: str, start: int, end: int) -> str:
    """Read a journal, book or proceedings. "arXiv preprint" beside an arXiv id is no container."""
    if cue := IN.match(value):
        value, draft.has_in_cue = trim(value[cue.end() :]), True
    elif (cue := _WEAK_IN.match(value)) and (cue["of"] or draft.labels & {"editor", "publisher"}):
        value, draft.has_in_cue = value[cue.end() :], True
    elif not draft.has_in_cue:
        draft.has_in_cue = follows_in(draft.text, start)
    if not value or ("custom" in draft.record and value.lower() in ("arxiv", "arxiv preprint", "preprint")):
        return ""
    if "container-title" in draft.record:
        return "" if _is_link_tail(draft, value, start) else value
    draft.record["container-title"] = restore_abbreviation_stop(value, draft.text, end)
    return ""


def _read_pages(draft: Draft, value: str, start: int, end: int) -> str:
    lacks_volume = "volume" not in draft.labels and "volume" not in draft.record and "container-title" in draft.record
    if lacks_volume and (match := _VOLUME_AND_PAGE.fullmatch(value)):
        draft.record["volume"], value = numbers.normalise_range(match[1]), match[2]
    return numbers.read_pages(value, draft.record, draft.text[end : end + 10])


def _make_list_reader(key: str) -> Reader:
    """Return a reader that gathers its fields under one key, joined by semicolons: "London; New York"."""

    def read(draft: Draft, value: str, start: int, end: int) -> str:
        if lead_in := _SERIES_LEAD_IN.match(value):
            value = trim(value[lead_in.end() :]) or value
        if _UNKNOWN_IMPRINT.fullmatch(value) or _is_link_tail(draft, value, start):
            return ""
        value = restore_abbreviation_stop(value, draft.text, end)
        if (earlier := draft.record.setdefault(key, value)) != value:
            if len(earlier) > _MAX_LIST_LENGTH:
                return value
            draft.record[key] = f"{earlier}; {value}"
        return ""

    return read


def _is_link_tail(draft: Draft, value: str, start: int) -> bool:
    """Whether a field is a link in brackets, such as "[CrossRef]". Without them, it may name a real publisher."""
    return "[" in draft.text[max(start - 2, 0) : start + 1] and bool(_LINK_NAMES.fullmatch(value))


def _read_institution(draft: Draft, value: str, start: int, end: int) -> str:
    if _COLLABORATION.search(value):
        draft.record.setdefault("author", []).append({"literal": value})
    elif not _is_link_tail(draft, value, start):
        draft.institutions += (restore_abbreviation_stop(value, draft.text, end),)
    return ""


def _read_genre(draft: Draft, value: str, start: int, end: int) -> str:
    """Read a genre, and split off the number of "Technical Report 12" or the school of "PhD thesis, MIT"."""
    record = draft.record
    if value.lower() in _MEDIA:
        return "" if record.setdefault("medium", value) == value else value
    if identifiers.is_cue(value) or numbers.read_length(value, record) or _is_link_tail(draft, value, start):
        return ""
    if numbers.read_version(value, record):
        return ""
    if "genre" in record:
        return value
    if len(value) < 200 and "number" not in record and (match := _GENRE_AND_NUMBER.match(value)):
        value, record["number"] = match[1].removesuffix(" No.").removesuffix(" no."), match[2]
    genre, comma, school = value.partition(", ")
    if comma and infer_genre_type(genre) == "thesis" and infer_genre_type(school) != "thesis":
        value = genre
        draft.institutions += (school,)
    record["genre"] = value
    return ""


def _read_identifier(draft: Draft, value: str, start: int, end: int) -> str:
    """Read an identifier that has no prefix. After a genre, or with no container or publisher, it numbers a report."""
    value = trim(identifiers.read_unprefixed(value, "identifier", draft.record))
    if not value or _LINK_NAMES.fullmatch(value):
        return ""
    value = numbers.take_trailing_version(value, draft.record)
    is_report_code = draft.labels.isdisjoint(("container", "publisher")) and _REPORT_CODE.match(value)
    if value and "number" not in draft.record and ("genre" in draft.record or is_report_code):
        draft.record["number"] = value
        return ""
    draft.codes += (value,)
    return value


def _read_url(draft: Draft, value: str, start: int, end: int) -> str:
    value = trim(identifiers.read_unprefixed(value, "url", draft.record))
    return "" if value and _LINK_NAMES.fullmatch(value) else value


def _read_citation_number(draft: Draft, value: str, start: int, end: int) -> str:
    value = value.translate(_LOWER_DIGITS)
    return "" if draft.record.setdefault("citation-number", value) == value else value


def read_raised_number(draft: Draft) -> None:
    """Read the unlabelled superscript that opens a note. One that is joined to a title may be an isotope's: "¹⁴C"."""
    if draft.spans and "citation-number" not in draft.labels and (match := _RAISED_NUMBER.match(draft.text)):
        first = draft.spans[0]
        if first.start >= match.end() + (first.label == "title"):
            _read_citation_number(draft, match[0], *match.span())


def read_note(draft: Draft, value: str, start: int, end: int) -> str:
    """Read a field whose label has no other reader. It may still hold a status, length, date, genre or the like."""
    record = draft.record
    if identifiers.is_cue(value) or dates.read_status(value, record) or numbers.read_length(value, record):
        return ""
    if _LINK_NAMES.fullmatch(value) or numbers.read_version(value, record):
        return ""
    if len(value) < 200 and _FILM_ROLE.match(value):
        roles, names, *_ = read_people(value.replace("Dir.", "Directed by").replace("(", ", ").rstrip(")"), "director")
        if names and roles[0] not in record:
            record[roles[0]] = names
            return ""
    if "date" not in draft.labels and "issued" not in record and dates.read_published(value, record):
        return ""
    if value.lower() in _MEDIA or ("genre" not in record and len(value) < 80 and infer_genre_type(value) == "thesis"):
        return _read_genre(draft, value, start, end)
    return numbers.take_trailing_edition(value, record)


READERS: dict[str, Reader] = {
    "author": make_people_reader("author"),
    "editor": make_people_reader("editor"),
    "translator": make_people_reader("translator"),
    "title": _read_title,
    "container": _read_container,
    "date": read_date,
    "volume": lambda draft, value, start, end: numbers.read_volume(value, draft.record),
    "issue": lambda draft, value, start, end: numbers.read_issue(value, draft.record),
    "pages": _read_pages,
    "locator": lambda draft, value, start, end: numbers.read_locator(value, draft.record),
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
