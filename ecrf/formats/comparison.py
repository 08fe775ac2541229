"""Sets two records side by side: a row for each field, with the words that differ and the reasons that concern it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ecrf.datatypes import Record
from ecrf.formats.items import CSL_KEYS, FILES_KEY, as_text, unmark_cut_lists
from ecrf.formats.writers.differences import Stretch, compare_values
from ecrf.object_types import Reason
from ecrf.plain import copy_plain

# The keys that a reason about a paper may speak of, by its field. Any other field is called as its key is.
_KEYS_BY_FIELD = {
    "authors": ("author", "editor"),
    "date": ("issued",),
    "venue": ("container-title", "container-title-short", "event-title", "collection-title"),
    "pages": ("page",),
    "arXiv": ("custom.arxiv",),
    "number": ("section", "chapter-number", "number", "version"),
    "publisher": ("publisher", "authority"),
    "sort": ("type", "genre"),
}
# The keys by which a reader tells two works apart, in order.
_MAIN_KEYS = (
    *("title", "author", "editor", "issued", "container-title", "event-title", "volume", "issue", "page", "edition"),
    *("chapter-number", "number", "publisher", "type", "genre", "DOI", "PMID", "ISBN", "custom.arxiv", "abstract"),
)


class Row(NamedTuple):
    """One field of two records. A value is a list of stretches, and is empty if the record lacks it."""

    key: str  # as in a record, or "custom.NAME"; or a reason's field that no key stands for
    values: tuple[list[Stretch], list[Stretch]]
    reasons: list[Reason]
    is_main: bool  # whether it helps to decide, as keywords and notes seldom do

    def to_dict(self) -> dict[str, Any]:
        """Return the row as plain JSON data."""
        row: dict[str, Any] = copy_plain(self)
        return row


def compare_records(first: Record, second: Record, reasons: Sequence[Reason], *, is_csl: bool) -> list[Row]:
    """List the fields that either record has, the main ones first. Paths and a mention's context are left out."""
    a, b = _flatten(first), _flatten(second)
    present = a | b
    by_key: dict[str, list[Reason]] = {}
    for reason in reasons:
        keys = _KEYS_BY_FIELD.get(reason.field, ()) if is_csl else ()
        by_key.setdefault(next((key for key in keys if key in present), reason.field), []).append(reason)
    leading = [key for key in _MAIN_KEYS if key in present] if is_csl else list(present)
    main = dict.fromkeys([*leading, *by_key])
    others = sorted(present.keys() - main.keys(), key=lambda key: (key not in CSL_KEYS, key.casefold(), key))
    return [
        Row(key, compare_values(key, a.get(key, ""), b.get(key, "")), by_key.get(key, []), key in main)
        for key in (*main, *others)
    ]


def _flatten(record: Record) -> dict[str, str]:
    values = dict(record)
    if isinstance(record.get("custom"), dict):
        values = dict(unmark_cut_lists(record))
        values |= {f"custom.{key}": value for key, value in values.pop("custom").items()}
    shown = (key for key in values if key != FILES_KEY and not key.startswith("_"))
    return {key: text for key in shown if (text := as_text(values[key]))}
