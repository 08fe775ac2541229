"""A header's record, field by field."""

from collections.abc import Sequence

from ecrf.datatypes import Block, Record, Span
from ecrf.kinds.header.record.affiliations import find_places
from ecrf.kinds.header.record.contacts import tie_contacts
from ecrf.kinds.header.record.notes import find_mentions
from ecrf.kinds.header.record.ownership import tie_places
from ecrf.kinds.header.record.page import BLANK, SYMBOLS, Sheet
from ecrf.kinds.header.record.people import find_people
from ecrf.text.dates import date_parts
from ecrf.text.identifiers import find_identifiers, read_unprefixed
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_AUTHOR_LISTS = ("affiliation", "email", "address", "phone", "fax", "url", "degree")
_TITLE_MARK = lazy(rf"(?:[\s,]{{0,2}}[{BLANK}{SYMBOLS.replace('#', '')}]){{1,12}}+(?![^\s:])")
_BRACKETS = (("(", ")"), ("[", "]"), ("“", "”"), ("‘", "’"), ("«", "»"))
_OPENERS = lazy(r"[(\[“‘«][^\w\s]{0,3}\Z")
_NAME_AND_YEAR = lazy(r"(?s)^(?>.*?\b[A-Z]\.).*\b(?:19|20)\d\d\b")
_PERSON = lazy(r"[^\W\d_]{2}, [A-Z]\.|\b[A-Z]\. [A-Z][a-z]++,|[a-z] [A-Z]{1,2},|\bet al\b")
_OF_THIS_PAPER = lazy(r"(?i)\bcit(?:e|ing|ation)\b|reference format|©|copyright|licen[cs]e")
_LEAST_REFERENCE_WORDS = 7  # A running head names a person and a journal too, but no title.
_REFERENCE_REACH = 300  # characters
_LAST_WORD = lazy(r"[^\W\d_]{1,9}\Z")
_ABSTRACT_HEADING = lazy(r"(?:(?i:a ?b ?s ?t ?r ?a ?c ?t|summary)(?: ?[:.—–-]+|(?= ?\n| [A-Z]|$))|ABSTRACT)\s*")
_KEYWORDS_HEADING = lazy(r"(?i)(?:additional )?(?:key[ -]?words?(?: and phrases)?|index terms)\b\W*")
_KEYWORD_SEPARATORS = (lazy(r"[;·•|∙⋅]| [–—] "), lazy(r",(?![^()]{0,80}\))"), lazy(r"(?<!-)\n| {2,}|\t"))
# The later an event comes here, the better its date stands for the date of issue.
_EVENTS = lazy(r"(?i)(received|submitted)|(revised)|(accepted)|(published|online|issued)")
_EVENT_RANKS = (3, 0, 1, 2, 4)  # by the group that matched; 0 is a date with no such word


def build_record(block: Block, spans: Sequence[Span]) -> Record:
    """A CSL-JSON item with the lists `affiliation` and `email`, and such lists for each author."""
    sheet = Sheet(block, spans)
    people = find_people(sheet)
    mentions = find_mentions(sheet, people)
    places = find_places(sheet, frozenset(mark for person in people for mark in person.marks))
    affiliations = tie_places(sheet, people, mentions, places)
    emails = tie_contacts(sheet, people, mentions)
    title = _title(sheet)
    record: Record = {
        "type": "article",
        "title": title,
        "author": [
            person.name | {key: person.values[key] for key in _AUTHOR_LISTS if key in person.values}
            for person in people
        ],
        "affiliation": affiliations,
        "email": emails,
        "abstract": _abstract(sheet),
        "keyword": ", ".join(_keywords(sheet)),
        "issued": _issued(sheet),
        **_identifiers(sheet, title),
    }
    return {key: value for key, value in record.items() if value}


def _texts(sheet: Sheet, label: str) -> list[str]:
    return [sheet.text[span.start : span.end].strip() for span in sheet.labelled(label)]


def _title(sheet: Sheet) -> str:
    """Its pieces up to the byline. One that comes later is a running head or a translation."""
    spans = sheet.labelled("title")
    if not spans:
        return ""
    end = next((span.start for span in sheet.labelled("author", "abstract") if span.start > spans[0].start), None)
    pieces = []
    for span in spans:
        if end is None or span.start < end:
            pieces.append(_without_marks(sheet, _with_brackets(sheet.text, span)))
    return mend("\n".join(dict.fromkeys(pieces)))


def _with_brackets(text: str, span: Span) -> Span:
    """A span runs from word to word, so it lacks the outer bracket of "[Re] Sorting" or "Sorting (Again)"."""
    start, end = span.start, span.end
    before = _OPENERS.search(text, max(start - 4, 0), start)
    for opening, closing in _BRACKETS:
        inside = text[span.start : span.end]
        if before and before[0][0] == opening and closing in inside.partition(opening)[0]:
            start = before.start()
        if text.startswith(closing, end) and opening in inside.rpartition(closing)[2]:
            end += 1
    return Span(span.label, start, end)


def _without_marks(sheet: Sheet, span: Span) -> str:
    """A title less its footnote marks. What is raised in "R²", "Ca²⁺" and "A*" is no mark."""
    text, bare = sheet.text[span.start : span.end], sheet.bare[span.start : span.end]
    for match in reversed(list(_TITLE_MARK.finditer(bare))):
        mark, word = text[slice(*match.span())], _LAST_WORD.search(text, max(match.start() - 9, 0), match.start())
        short = word is not None and len(word[0]) < 4 and (word[0].isupper() or len(word[0]) < 3)
        inner = match.end() < len(text)
        if word and ((short and (mark[0].isalnum() or mark in "*∗")) or "+" in mark):
            continue
        if not inner or (word and BLANK in match[0] and word[0][-1].islower()):
            text = text[: match.start()] + text[match.end() :]
    return text


def _abstract(sheet: Sheet) -> str:
    # A span ends with its last word, and an abstract with the full stop after that.
    spans = sheet.labelled("abstract")
    text = "\n".join(sheet.text[start : end + sheet.text.startswith(".", end)].strip() for _, start, end, _ in spans)
    heading = _ABSTRACT_HEADING.match(text)
    return mend(text[heading.end() :] if heading else text)


def _keywords(sheet: Sheet) -> list[str]:
    text = "\n".join(_texts(sheet, "keywords"))
    if heading := _KEYWORDS_HEADING.match(text):
        text = text[heading.end() :]
    separator = next((pattern for pattern in _KEYWORD_SEPARATORS if pattern.search(text)), _KEYWORD_SEPARATORS[0])
    return list(dict.fromkeys(word for part in separator.split(text) if (word := mend(part).strip(" .,"))))


def _issued(sheet: Sheet) -> Record:
    """The date of publication if the page has one, else a plain date, else the latest step towards it."""
    dates = []
    for span in sheet.labelled("date"):
        previous = sheet.before(span.start)
        start = max(span.start - 30, previous.end if previous else 0, sheet.text.rfind("\n", 0, max(span.start - 1, 0)))
        events = list(_EVENTS.finditer(sheet.text, start, span.end))
        edges = [span.start, *(max(event.end(), span.start) for event in events), span.end]
        for event, left, right in zip([None, *events], edges, edges[1:], strict=False):
            if parts := date_parts(mend(sheet.text[left:right])):
                dates.append((_EVENT_RANKS[(event and event.lastindex) or 0], len(parts), parts))
    return {"date-parts": [max(dates)[2]]} if dates else {}


def _lead_in(sheet: Sheet, span: Span) -> str:
    """The unlabelled text before a span, within its paragraph."""
    previous = sheet.before(span.start)
    start = max(span.start - _REFERENCE_REACH, previous.end if previous else 0)
    return sheet.text[start : span.start].rpartition("\n\n")[2]


def _ends_reference(sheet: Sheet, span: Span) -> bool:
    return bool(_NAME_AND_YEAR.search(_lead_in(sheet, span)))


def _is_cited(sheet: Sheet, span: Span, title: str) -> bool:
    """Whether an identifier ends a full reference to another work, and not the paper's own "Cite as" line."""
    reference = mend(_lead_in(sheet, span))
    words = sum(word[0].isalpha() and len(word) > 2 for word in reference.split())
    if words < _LEAST_REFERENCE_WORDS or not (_ends_reference(sheet, span) and _PERSON.search(reference)):
        return False
    around = sheet.text[max(span.start - 2 * _REFERENCE_REACH, 0) : span.start].split("\n\n")
    is_own = _OF_THIS_PAPER.search(f"{''.join(around[-2:-1])[-40:]} {around[-1]}")  # a heading may stand apart
    return not (is_own or (title and title.casefold() in reference.casefold()))


def _identifiers(sheet: Sheet, title: str) -> Record:
    """The first of each sort. One that may end a reference comes last, and one that surely does is left out."""
    record: Record = {}
    own = [span for span in sheet.labelled("identifier") if not _is_cited(sheet, span, title)]
    for span in sorted(own, key=lambda span: _ends_reference(sheet, span)):
        text, found = sheet.text[span.start : span.end], {}  # type: str, Record
        if not find_identifiers(text, [Span("identifier", 0, len(text))], found):
            read_unprefixed(text, "identifier", found)
        record = {key: found[key] for key in ("DOI", "custom") if key in found} | record
    return record
