"""One way of labelling for the corpora that the shipped model learns from.

They file under "note" what they have no label for, and differ over where "Retrieved from" belongs. Left so, the model
would learn to tell the corpora apart, and be unsure of plain cases.
"""

import re

from ecrf.results import Example, Span
from training.sources import Row

_NOTES = {
    "identifier": r"(arxiv ?(preprint)? ?)*:? ?(\d{4}\.\d{4,5}|[a-z-]+/\d{7})(v\d+)?|((PubMed )?PM(C)?ID:? ?(PMC)?\d+\W*)+",
    "edition": r"(\d+ ?(st|nd|rd|th|e|ème)?|second|third)\.? ?([eé]d(n|ition)?|Aufl(age)?)",
    "genre": r"(unpublished )?([\w.' ’]{0,14}(thesis|dissertation)|thèse|manuscript|preprint|report)",
}
_LINK_CUE = re.compile(r"(retrieved|available|retirado|disponi\w+|url)( (online|from|at|on|de|en|em|sur))*\W*", re.IGNORECASE)
_VISIT_CUE = re.compile(r"(last )?(accessed|retrieved|cited|visited|consulté)( on| le)?\W*$", re.IGNORECASE)
_UNTAGGED_PAGES = re.compile(r"\)?[:,]? ?(\d+ ?[-–]+ ?\d+)\W*")


def as_example(row: Row) -> Example:
    text, spans = row["text"], [Span(label, start, end) for start, end, label in row["spans"]]
    evened: list[Span] = []
    for index, (label, start, end, _) in enumerate(spans):
        following = spans[index + 1] if index + 1 < len(spans) else Span("", len(text), len(text))
        value = text[start:end].strip(" .,;:()[]")
        if label == "note" and following.label == "url" and _LINK_CUE.fullmatch(value):
            label = "url"
        elif label == "note":
            label = next((name for name, form in _NOTES.items() if re.fullmatch(form, value, re.IGNORECASE)), label)
        elif label == "date" and (cue := _VISIT_CUE.search(text, evened[-1].end if evened else 0, start)):
            label, start = "note", cue.start()
        if label == "url" and evened and evened[-1].label == "url" and _is_link_cue(text, evened[-1]):
            start = evened.pop().start
        evened.append(Span(label, start, end))
        if label == "issue" and (pages := _UNTAGGED_PAGES.fullmatch(text, end, following.start)):
            evened.append(Span("pages", *pages.span(1)))
    return Example(text, tuple(evened), row["set"])


def _is_link_cue(text: str, span: Span) -> bool:
    return _LINK_CUE.fullmatch(text[span.start : span.end].lstrip("([")) is not None
