"""One labelling convention for the corpora that the citation model learns from.

The corpora use "note" for whatever they have no label for, and disagree on where "Retrieved from" belongs. Trained on
them as they are, the model would learn to tell the corpora apart, and would be unsure of plain cases.
"""

import re
from dataclasses import replace
from itertools import pairwise

from ecrf.datatypes import Example, Span
from training.shared.sources import Row

_NOTES = {
    "identifier": r"(arxiv ?(preprint)? ?)*:? ?(\d{4}\.\d{4,5}|[a-z-]+/\d{7})(v\d+)?"
    r"|((PubMed )?PM(C)?ID:? ?(PMC)?\d+\W*)+",
    "edition": r"(\d+ ?(st|nd|rd|th|e|ème)?|second|third)\.? ?([eé]d(n|ition)?|Aufl(age)?)",
    "genre": r"(unpublished )?([\w.' ’]{0,14}(thesis|dissertation)|thèse|manuscript|preprint|report)",
}
_LINK_CUE = re.compile(
    r"(retrieved|available|retirado|disponi\w+|url)( (online|from|at|on|de|en|em|sur))*\W*", re.IGNORECASE
)
_VISIT_CUE = re.compile(r"(last )?(accessed|retrieved|cited|visited|consulté)( on| le)?\W*$", re.IGNORECASE)
_YEAR_AND_VOLUME = re.compile(r"(19|20)\d\d ?; ?\d+\W*")
_VOLUME_AND_PAGE = re.compile(r"\d+ ?, ?\d{2,} ?\( ?(18|19|20)\d\d ?\)")
_MEDIUM = re.compile(r"\[(internet|online)\]?\W*$", re.IGNORECASE)
_LENGTH = re.compile(r"\d+ ?(pp?|pages|S)\W*")
_UNTAGGED_PAGES = re.compile(r"\)[:,]? ?(\d+ ?[-–]+ ?\d+)\W*$")


def as_example(row: Row) -> Example:
    """Convert a corpus row to an example, relabelling its notes, link cues and access dates."""
    text = row["text"]
    spans = _mend_numbers(text, [Span(label, start, end) for start, end, label in row["spans"]])
    spans = _split_off_media(text, _mend_edited_book(spans))
    relabelled: list[Span] = []
    for index, (label, start, end, _) in enumerate(spans):
        following = spans[index + 1] if index + 1 < len(spans) else Span("", len(text), len(text))
        value = text[start:end].strip(" .,;:()[]")
        if label == "note" and following.label == "url" and _LINK_CUE.fullmatch(value):
            label = "url"
        elif label == "note":
            label = next((name for name, form in _NOTES.items() if re.fullmatch(form, value, re.IGNORECASE)), label)
        elif label == "date" and (cue := _VISIT_CUE.search(text, relabelled[-1].end if relabelled else 0, start)):
            label, start = "note", cue.start()
        if label == "url" and relabelled and relabelled[-1].label == "url" and _is_link_cue(text, relabelled[-1]):
            start = relabelled.pop().start
        relabelled.append(Span(label, start, end))
    return Example(text, tuple(relabelled), row["set"])


def drop_other_label(example: Example) -> Example:
    """Relabel a count of pages as `pages`, as most corpora do, and whatever else is `other` as a note.

    A record is built alike from `other` and `note`, and every state that the model does without makes it faster.
    """
    spans = (
        span._replace(label="pages" if _LENGTH.fullmatch(example.text, span.start, span.end) else "note")
        if span.label == "other"
        else span
        for span in example.spans
    )
    return replace(example, spans=tuple(spans))


def _split_off_media(text: str, spans: list[Span]) -> list[Span]:
    """Make a note of an "[Internet]" that ends a title or container."""
    split = []
    for span in spans:
        if span.label in ("title", "container") and (mark := _MEDIUM.search(text, span.start + 1, span.end)):
            split += [span._replace(end=mark.start()), Span("note", mark.start(), span.end)]
        else:
            split.append(span)
    return split


def _mend_edited_book(spans: list[Span]) -> list[Span]:
    """Make the container the title of a reference that starts with editors and cites their book as a whole."""
    labels = [span.label for span in spans if span.label != "citation-number"]
    if labels[:1] != ["editor"] or "title" in labels or "container" not in labels:
        return spans
    first = next(span for span in spans if span.label == "container")
    return [span._replace(label="title") if span is first else span for span in spans]


def _mend_numbers(text: str, spans: list[Span]) -> list[Span]:
    """Correct three frequent mistakes: a year tagged as the volume, a page tagged as the issue, and untagged pages."""
    mended = list(spans)
    has_pages = any(span.label == "pages" for span in spans)
    for index, (volume, issue) in enumerate(pairwise(spans)):
        if (volume.label, issue.label) != ("volume", "issue"):
            continue
        rest = text[issue.end : spans[index + 2].start if index + 2 < len(spans) else len(text)]
        if _YEAR_AND_VOLUME.fullmatch(text, volume.start, issue.end):  # "2008;22(3)"
            mended[index : index + 2] = volume._replace(label="date"), issue._replace(label="volume")
            if number := re.match(r" ?\(([^()]+)\)", rest):
                mended.append(Span("issue", issue.end + number.start(1), issue.end + number.end(1)))
        elif not has_pages and _VOLUME_AND_PAGE.match(text, volume.start):  # "33, 84 (1970)"
            mended[index + 1] = issue._replace(label="pages")
        if not has_pages and (pages := _UNTAGGED_PAGES.search(rest)):
            mended.append(Span("pages", issue.end + pages.start(1), issue.end + pages.end(1)))
    return sorted(mended, key=lambda span: span.start)


def _is_link_cue(text: str, span: Span) -> bool:
    return _LINK_CUE.fullmatch(text[span.start : span.end].lstrip("([")) is not None
