"""Completes a reference that has a dash or "idem" in place of the names of the one before it."""

from collections.abc import Sequence
from copy import deepcopy

from ecrf.datatypes import Record, Span
from ecrf.formats.items import OTHERS, cut_roles, mark_cut_lists
from ecrf.kinds.citation.record.people import find_ditto, find_leading_role
from ecrf.text.patterns import lazy

_MORE_NAMES_FOLLOW = lazy(r"[ .]*+(?:[,;/&]|(?:and|und|et|with) )")  # "———, and B. Jones"


def repeat_names(record: Record, text: str, spans: Sequence[Span], previous: Record) -> Record:
    """Return a new record with the names of `previous` if a ditto mark stands for them, or else `record` itself."""
    ditto = find_ditto(text)
    end = ditto[0] if ditto else 0 if "author" in record else _find_ditto_after_signal(text, spans)
    if not end or not (previous_names := previous.get("author") or previous.get("editor")):
        return record
    names = [dict(name) for name in previous_names]
    others = [OTHERS] if ("author" if "author" in previous else "editor") in cut_roles(previous) else []
    next_span = next((span for span in spans if span.end > end), None)
    names_follow = next_span is not None and next_span.label in ("author", "editor", "translator")
    role = find_leading_role(text[end : end + 24 if names_follow or not next_span else max(next_span.start, end)])
    if not role and next_span and names_follow and (other_names := record.get(next_span.label)):
        if _MORE_NAMES_FOLLOW.match(text, end):
            role, names, others = next_span.label, names + other_names, []
        elif next_span.label == "author":
            return record  # the dash was a bullet
    if ditto and (mark := find_ditto(title := record.get("title", ""))):  # The tagger took the mark into the title.
        record = record | {"title": title[mark[0] :].lstrip(" .,:") or title}
    return mark_cut_lists({**deepcopy(record), role or "author": names + others})


def _find_ditto_after_signal(text: str, spans: Sequence[Span]) -> int:
    """Return the end of the ditto mark that is the first field, as in "See also idem, Peat", or 0."""
    first = next((span for span in spans if span.label != "citation-number"), None)
    ditto = first and first.label == "author" and find_ditto(text[first.start : first.end + 1])
    return first.start + ditto[0] if first and ditto else 0
