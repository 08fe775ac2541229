"""Builds a header's record, and reads its abstract and keywords."""

from collections.abc import Sequence

from ecrf.datatypes import Block, Record, Span
from ecrf.kinds.header.record.affiliations import find_affiliations
from ecrf.kinds.header.record.contacts import assign_contacts
from ecrf.kinds.header.record.notes import find_names_in_notes
from ecrf.kinds.header.record.ownership import assign_affiliations
from ecrf.kinds.header.record.page import HeaderPage
from ecrf.kinds.header.record.people import find_people
from ecrf.kinds.header.record.publication import read_publication
from ecrf.kinds.header.record.title import read_title
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_AUTHOR_KEYS = ("affiliation", "email", "address", "phone", "fax", "url", "degree")
_ABSTRACT_HEADING = lazy(r"(?:(?i:a ?b ?s ?t ?r ?a ?c ?t|summary)(?: ?[:.—–-]+|(?= ?\n| [A-Z]|$))|ABSTRACT)\s*")
_KEYWORDS_HEADING = lazy(r"(?i)(?:additional )?(?:key[ -]?words?(?: and phrases)?|index terms)\b\W*")
# The first of these that occurs in the keywords is the one that separates them.
_KEYWORD_SEPARATORS = (lazy(r"[;·•|∙⋅]| [–—] "), lazy(r",(?![^()]{0,80}\))"), lazy(r"(?<!-)\n| {2,}|\t"))


def build_record(block: Block, spans: Sequence[Span]) -> Record:
    """Return a CSL-JSON item, extended by the lists `affiliation` and `email` and by such lists for each author."""
    page = HeaderPage(block, spans)
    people = find_people(page)
    note_names = find_names_in_notes(page, people)
    affiliations = find_affiliations(page, frozenset(mark for person in people for mark in person.marks))
    affiliation_texts = assign_affiliations(page, people, note_names, affiliations)
    emails = assign_contacts(page, people, note_names)
    record: Record = {
        "type": "article",
        "title": read_title(page),
        "author": [
            person.name | {key: person.values[key] for key in _AUTHOR_KEYS if key in person.values} for person in people
        ],
        "affiliation": affiliation_texts,
        "email": emails,
        "abstract": _read_abstract(page),
        "keyword": ", ".join(_read_keywords(page)),
        **read_publication(block, page),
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
