"""Builds a header's record, and reads the fields that belong to no author: abstract, keywords, date and DOI."""

from collections.abc import Sequence

from ecrf.datatypes import Block, Record, Span
from ecrf.kinds.header.record.affiliations import find_affiliations
from ecrf.kinds.header.record.contacts import assign_contacts
from ecrf.kinds.header.record.notes import find_names_in_notes
from ecrf.kinds.header.record.ownership import assign_affiliations
from ecrf.kinds.header.record.page import HeaderPage
from ecrf.kinds.header.record.people import find_people
from ecrf.kinds.header.record.title import read_title
from ecrf.text.dates import date_parts
from ecrf.text.identifiers import find_identifiers, read_unprefixed
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_AUTHOR_KEYS = ("affiliation", "email", "address", "phone", "fax", "url", "degree")
_NAME_AND_YEAR = lazy(r"(?s)^(?>.*?\b[A-Z]\.).*\b(?:19|20)\d\d\b")
_PERSON = lazy(r"[^\W\d_]{2}, [A-Z]\.|\b[A-Z]\. [A-Z][a-z]++,|[a-z] [A-Z]{1,2},|\bet al\b")
_OF_THIS_PAPER = lazy(r"(?i)\bcit(?:e|ing|ation)\b|reference format|©|copyright|licen[cs]e")
_MIN_REFERENCE_WORDS = 7  # a running head also names a person and a journal, but is shorter
_MAX_REFERENCE_LENGTH = 300  # characters
_ABSTRACT_HEADING = lazy(r"(?:(?i:a ?b ?s ?t ?r ?a ?c ?t|summary)(?: ?[:.—–-]+|(?= ?\n| [A-Z]|$))|ABSTRACT)\s*")
_KEYWORDS_HEADING = lazy(r"(?i)(?:additional )?(?:key[ -]?words?(?: and phrases)?|index terms)\b\W*")
# The first of these that occurs in the keywords is the one that separates them.
_KEYWORD_SEPARATORS = (lazy(r"[;·•|∙⋅]| [–—] "), lazy(r",(?![^()]{0,80}\))"), lazy(r"(?<!-)\n| {2,}|\t"))
# The steps towards publication. The higher a step's rank, the better its date stands for the date of issue.
_EVENTS = lazy(r"(?i)(received|submitted)|(revised)|(accepted)|(published|online|issued)")
_EVENT_RANKS = (3, 0, 1, 2, 4)  # by the group that matched; 0 is a date with no such word


def build_record(block: Block, spans: Sequence[Span]) -> Record:
    """Return a CSL-JSON item, extended by the lists `affiliation` and `email` and by such lists for each author."""
    page = HeaderPage(block, spans)
    people = find_people(page)
    note_names = find_names_in_notes(page, people)
    affiliations = find_affiliations(page, frozenset(mark for person in people for mark in person.marks))
    affiliation_texts = assign_affiliations(page, people, note_names, affiliations)
    emails = assign_contacts(page, people, note_names)
    title = read_title(page)
    record: Record = {
        "type": "article",
        "title": title,
        "author": [
            person.name | {key: person.values[key] for key in _AUTHOR_KEYS if key in person.values} for person in people
        ],
        "affiliation": affiliation_texts,
        "email": emails,
        "abstract": _read_abstract(page),
        "keyword": ", ".join(_read_keywords(page)),
        "issued": _read_issue_date(page),
        **_read_identifiers(page, title),
    }
    return {key: value for key, value in record.items() if value}


def _span_texts(page: HeaderPage, label: str) -> list[str]:
    return [page.text[span.start : span.end].strip() for span in page.spans_labelled(label)]


def _read_abstract(page: HeaderPage) -> str:
    # A span ends with its last word, so the full stop after it is added.
    spans = page.spans_labelled("abstract")
    text = "\n".join(page.text[start : end + page.text.startswith(".", end)].strip() for _, start, end, _ in spans)
    heading = _ABSTRACT_HEADING.match(text)
    return mend(text[heading.end() :] if heading else text)


def _read_keywords(page: HeaderPage) -> list[str]:
    text = "\n".join(_span_texts(page, "keywords"))
    if heading := _KEYWORDS_HEADING.match(text):
        text = text[heading.end() :]
    separator = next((pattern for pattern in _KEYWORD_SEPARATORS if pattern.search(text)), _KEYWORD_SEPARATORS[0])
    return list(dict.fromkeys(word for part in separator.split(text) if (word := mend(part).strip(" .,"))))


def _read_issue_date(page: HeaderPage) -> Record:
    """Return the date of publication if the page has one, else a plain date, else the latest step towards it."""
    dates = []
    for span in page.spans_labelled("date"):
        previous = page.span_before(span.start)
        start = max(span.start - 30, previous.end if previous else 0, page.text.rfind("\n", 0, max(span.start - 1, 0)))
        events = list(_EVENTS.finditer(page.text, start, span.end))
        edges = [span.start, *(max(event.end(), span.start) for event in events), span.end]
        for event, left, right in zip([None, *events], edges, edges[1:], strict=False):
            if parts := date_parts(mend(page.text[left:right])):
                dates.append((_EVENT_RANKS[(event and event.lastindex) or 0], len(parts), parts))
    return {"date-parts": [max(dates)[2]]} if dates else {}


def _text_before(page: HeaderPage, span: Span) -> str:
    """Return the unlabelled text before a span, within its paragraph."""
    previous = page.span_before(span.start)
    start = max(span.start - _MAX_REFERENCE_LENGTH, previous.end if previous else 0)
    return page.text[start : span.start].rpartition("\n\n")[2]


def _follows_reference(page: HeaderPage, span: Span) -> bool:
    """Whether the text before a span has an initial and then a year, as a reference does."""
    return bool(_NAME_AND_YEAR.search(_text_before(page, span)))


def _is_of_cited_work(page: HeaderPage, span: Span, title: str) -> bool:
    """Whether an identifier ends a full reference to another work, rather than the paper's own "Cite as" line."""
    reference = mend(_text_before(page, span))
    word_count = sum(word[0].isalpha() and len(word) > 2 for word in reference.split())
    if word_count < _MIN_REFERENCE_WORDS or not (_follows_reference(page, span) and _PERSON.search(reference)):
        return False
    paragraphs = page.text[max(span.start - 2 * _MAX_REFERENCE_LENGTH, 0) : span.start].split("\n\n")
    is_own = _OF_THIS_PAPER.search(f"{''.join(paragraphs[-2:-1])[-40:]} {paragraphs[-1]}")  # a heading may stand apart
    return not (is_own or (title and title.casefold() in reference.casefold()))


def _read_identifiers(page: HeaderPage, title: str) -> Record:
    """Return the first DOI and arXiv id. One that may end a reference comes last, and a cited work's is left out."""
    record: Record = {}
    spans = [span for span in page.spans_labelled("identifier") if not _is_of_cited_work(page, span, title)]
    for span in sorted(spans, key=lambda span: _follows_reference(page, span)):
        text = page.text[span.start : span.end]
        identifiers: Record = {}
        if not find_identifiers(text, [Span("identifier", 0, len(text))], identifiers):
            read_unprefixed(text, "identifier", identifiers)
        record = {key: identifiers[key] for key in ("DOI", "custom") if key in identifiers} | record
    return record
