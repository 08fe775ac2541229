"""Completes a reference that points back to the previous one with a ditto mark: "———", "idem" or "ibid."."""

from collections.abc import Sequence
from copy import deepcopy

from ecrf.datatypes import Record, Span
from ecrf.formats.items import OTHERS, cut_roles, mark_cut_lists
from ecrf.kinds.citation.record.build import build_record
from ecrf.kinds.citation.record.people import find_ditto, find_leading_role
from ecrf.text.patterns import lazy

_MORE_NAMES_FOLLOW = lazy(r"[ .]*+(?:[,;/&]|(?:and|und|et|with) )")  # "———, and B. Jones"
_ONLY_PAGES = lazy(r"[\W_]*+(?:(?:pp?|S|[сС])\.\s?)?(\d{1,3}(?:\s?[-–]\s?\d{1,3})?)[\W_]*+")  # "Ibid., 45."
# What "ibid." repeats. With a volume and a year of its own, as in "Ibid. 48, 696 (1935)", it means the same journal.
_SAME_JOURNAL_KEYS = ("type", "author", "container-title")
_SAME_WORK_KEYS = (
    *("type", "author", "editor", "translator", "title", "container-title", "volume", "issue", "edition", "issued"),
    *("publisher", "publisher-place"),
)


def carry_over(record: Record, text: str, spans: Sequence[Span], previous: Record) -> Record:
    """Return a new record with what a leading ditto mark repeats from `previous`, or else `record` itself.

    A dash, "idem" or "ders." repeats the names. "Ibid." also repeats the work, unless a title or container follows it.
    """
    ditto = find_ditto(text)
    previous_names = previous.get("author") or previous.get("editor")
    if not ditto or not previous_names:
        return record
    end, is_ibid = ditto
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
    if is_ibid and (stated := _read_after_ibid(text, spans, end)).keys().isdisjoint(("title", "container-title")):
        repeated = _SAME_JOURNAL_KEYS if {"volume", "issued"} <= stated.keys() else _SAME_WORK_KEYS
        carried = {key: previous[key] for key in repeated if key in previous and key not in stated}
        carried |= {role: [*carried[role], OTHERS] for role in cut_roles(previous) if role in carried}
        return mark_cut_lists(deepcopy(carried) | stated)
    return mark_cut_lists({**deepcopy(record), role or "author": names + others})


def _read_after_ibid(text: str, spans: Sequence[Span], end: int) -> Record:
    """Return what the reference states besides the "ibid." that ends at `end`. A lone number after it is a page."""
    pages = _ONLY_PAGES.fullmatch(text, end)
    kept = [span for span in spans if span.label == "citation-number" or (span.end > end and not pages)]
    record = build_record(text, [*kept, Span("pages", *pages.span(1), 1.0)] if pages else kept)
    del record["type"]
    return record
