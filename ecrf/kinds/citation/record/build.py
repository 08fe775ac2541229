"""Turns the labelled spans of a reference into a CSL-JSON item.

Each step is taken for many references before the next, so that its code and tables stay in the processor's caches.
"""

from collections.abc import Iterable, Sequence
from operator import itemgetter

from ecrf.datatypes import Record, Span
from ecrf.formats.items import OTHERS, mark_cut_lists
from ecrf.kinds.citation.record._plain_fields import store_plain_fields
from ecrf.kinds.citation.record.draft import Draft
from ecrf.kinds.citation.record.fields import READERS, read_note, read_raised_number
from ecrf.kinds.citation.record.item_type import infer_item_type
from ecrf.kinds.citation.record.law import LAW_TYPES, cites_section
from ecrf.kinds.citation.record.marks import read_type_marks
from ecrf.kinds.citation.record.numbers import find_package_version
from ecrf.kinds.citation.record.relabelling import relabel_numbers
from ecrf.kinds.citation.record.settling import settle_fields
from ecrf.kinds.citation.record.trimming import trim
from ecrf.text import dates, identifiers
from ecrf.text.patterns import Substrings, lazy
from ecrf.text.typography import mend

_END = itemgetter(1)  # of an extent
_RAISED_DIGITS = "¹²³⁴⁵⁶⁷⁸⁹"
_ACCESSED = Substrings("Accessed", "accessed")
_PATENT_ROLES = Substrings("nventor", "ssignee")
# A text with none of these, and no label of something online, has nothing for `_read_fixed_syntax` to find.
_SIGNS = Substrings(*identifiers.SIGNS, *_RAISED_DIGITS, "[", "［", "package version", "ccessed", "nventor", "ssignee")
_CONNECTIVE = lazy(r"[\W_]*+(?:(?:and|und|et)[\W_]*+)?$")  # punctuation, with at most an "and"
_JOINABLE = frozenset({"author", "editor", "translator", "title", "container", "location", "publisher", "institution"})
_UNTRIMMED = frozenset({"author", "editor", "translator", "title"})  # their readers need the punctuation at the edges
_PLACE_LABELS = frozenset({"volume", "pages", "date"})
_ARTICLE_KEYS = frozenset({"container-title", "issue", "DOI", "PMID", "PMCID", "ISSN"})
_MIXED = 0.35  # multiplies the confidence of a record that has the fields of a second work left over


def build_record(text: str, spans: Sequence[Span]) -> Record:
    """Return the CSL-JSON item that `spans` make of `text`. Labelled text that fits no other key goes to `note`."""
    return build_rated_records([(text, spans)])[0][0]


def build_rated_records(references: Iterable[tuple[str, Sequence[Span]]]) -> list[tuple[Record, float]]:
    """Return the item of each text and its spans, with the probability that its fields were read rightly."""
    drafts = read_drafts(references)
    for draft in drafts:
        _choose_type(draft)
    return list(map(_finish, drafts))


def read_drafts(references: Iterable[tuple[str, Sequence[Span]]]) -> list[Draft]:
    """Read every field of each text. A draft has a type only if a mark such as "[J]" states one."""
    drafts = [Draft(text, relabel_numbers(text, spans)) for text, spans in references]
    for draft in drafts:
        if _SIGNS.occur_in(draft.text) or draft.may_be_online:
            _read_fixed_syntax(draft)
        if draft.has_twins:
            draft.fields = _join_spans(draft.text, draft.spans)
    # A round reads one field of each draft that needs a reader, by label. The fields of one draft are read in order.
    unfinished = drafts
    while fields := store_plain_fields(unfinished):
        for label, alike in fields.items():
            _read_fields(label, alike)
        unfinished = [draft for alike in fields.values() for draft, _ in alike]
    for draft in drafts:
        if draft.notes:
            draft.record["note"] = "; ".join(draft.notes)
    return drafts


def list_cues(draft: Draft) -> tuple[str, ...]:
    """Return what the text shows of a work's type, and its record does not."""
    cues: tuple[str, ...] = ("in",) if draft.has_in_cue else ()
    if draft.institutions:
        cues += ("institution",)
    if draft.codes:
        cues += ("code",)
    if "author" not in draft.record and cites_section(draft):
        cues += ("section",)
    return cues


def _read_fixed_syntax(draft: Draft) -> None:
    """Read identifiers, type marks, a package's version and the access date, whatever their labels, and blank them."""
    text, spans, record = draft.text, draft.spans, draft.record
    draft.has_patent_roles = _PATENT_ROLES.occur_in(text)
    if text[:1] in _RAISED_DIGITS:
        read_raised_number(draft)
    claimed = identifiers.find_identifiers(text, spans, record)
    record["type"], mark_extents = read_type_marks(text, record)
    claimed += mark_extents
    if "package version" in text:
        claimed += find_package_version(text, record)
    # "Cited 1999" is a date of access only in a reference that may be to something online.
    if claimed or draft.may_be_online or _ACCESSED.occur_in(text):
        claimed += dates.find_access_date(text, spans, record, map(_END, claimed))
    if claimed:
        draft.unclaimed = _blank_out(text, claimed)


def _read_fields(label: str, fields: list[tuple[Draft, Span]]) -> None:
    """Tidy some fields of one label, and hand each to the label's reader."""
    read, is_trimmed = READERS.get(label, read_note), label not in _UNTRIMMED
    for draft, span in fields:
        start, end = span[1], span[2]
        value = draft.text[start:end]
        if draft.unclaimed and value != (rest := draft.unclaimed[start:end]):
            if rest.isspace():
                continue
            value = _strip_claimed(value, rest) if label == "title" else rest
        value = mend(value)
        if is_trimmed:
            value = trim(value)
        if value and (leftover := read(draft, value, start, end)):
            draft.notes.append(leftover)
            draft.surplus += (label,)


def _choose_type(draft: Draft) -> None:
    record = draft.record
    if not record["type"]:
        record["type"] = infer_item_type(record, list_cues(draft), ", ".join(draft.institutions))
        if "container-title" not in record and record["type"] == "article-journal" and not _shows_journal(record):
            record["type"] = "book" if "title" in record and "volume" in record else "document"
    elif record["type"] == "book" and "container-title" in record:
        record["type"] = "chapter"


def _shows_journal(record: Record) -> bool:
    """Whether a record has a journal's name or, where that was not found, something else that only an article has."""
    return not _ARTICLE_KEYS.isdisjoint(record) or ("volume" in record and "issued" in record and "page" in record)


def _has_second_work(draft: Draft) -> bool:
    """Whether a second title, list of authors, or place in a journal is left over. Law has parallel citations."""
    if "title" in draft.surplus or ("author" in draft.surplus and not draft.has_patent_roles):
        return True
    return len(_PLACE_LABELS.intersection(draft.surplus)) > 1 and draft.record["type"] not in LAW_TYPES


def _finish(draft: Draft) -> tuple[Record, float]:
    """Return the record of a draft that has its type, and the probability that its fields were read rightly."""
    settle_fields(draft)
    record = draft.record
    if draft.notes:
        record["note"] = "; ".join(draft.notes)
    elif "note" in record:
        del record["note"]
    if draft.surplus and _has_second_work(draft):
        draft.confidence *= _MIXED
    if draft.cut_roles:
        record = mark_cut_lists(record | {role: [*record[role], OTHERS] for role in draft.cut_roles})
    return record, draft.confidence


def _join_spans(text: str, spans: Sequence[Span]) -> list[Span]:
    """Join neighbouring spans of one label that only a connective separates."""
    joined: list[Span] = []
    last_label, last_end = "", 0
    for span in spans:
        if span.label == last_label and last_label in _JOINABLE and _CONNECTIVE.match(text, last_end, span.start):
            joined[-1] = Span(last_label, joined[-1].start, span.end)
        else:
            joined.append(span)
        last_label, last_end = span.label, span.end
    return joined


def _blank_out(text: str, extents: list[tuple[int, int]]) -> str:
    """Overwrite each (start, end) stretch with spaces, so that offsets stay valid. The stretches may overlap."""
    parts, done = [], 0
    for start, end in sorted(extents):
        if end > done:
            parts += [text[done:start], " " * (end - max(start, done))]
            done = end
    return "".join(parts) + text[done:]


def _strip_claimed(title: str, blanked: str) -> str:
    """Remove the claimed stretches at a title's ends. An identifier or mark in its middle is part of the title."""
    first, last = len(blanked) - len(blanked.lstrip()), len(blanked.rstrip(" .,;:()[]"))
    return title[first:last] + blanked[last:]
