"""Unites the values that belong to a user or a source, such as notes and keywords, where facts would be voted on."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ecrf.formats.items import CUT_ROLES, split_items
from ecrf.text.patterns import word_set

_UNITED_KEYS = word_set("keyword note annote source call-number archive archive_location")
# Whatever else is under `custom` is the user's or the source's own. These are facts that CSL has no key for, and fields
# that BibTeX's styles interpret, which two values side by side would break.
_VOTED_CUSTOM_KEYS = word_set(
    f"arxiv {CUT_ROLES} date year month day season eventdate ty entrytype entrysubtype crossref xref xdata related "
    "relatedtype options sortkey sortname sorttitle sortyear presort label shorthand indextitle indexsorttitle "
    "maintitle mainsubtitle subtitle titleaddon booktitleaddon eventtitleaddon issuetitle howpublished organization "
    "editortype editoratype pagination bookpagination origlanguage hyphenation langidopts gender eprint eprinttype "
    "eprintclass archiveprefix primaryclass timestamp"
)


@lru_cache(maxsize=1 << 10)
def is_united(key: str) -> bool:
    """Return whether a CSL item's key, such as "note" or "custom.file", is united."""
    outer, _, inner = key.partition(".")
    return inner.lower() not in _VOTED_CUSTOM_KEYS if inner else outer in _UNITED_KEYS


def unite(key: str, values: Sequence[Any]) -> Any:
    """Join the distinct parts of values, in order. If the first value has them all, it is returned as it is."""
    if len(values) == 1:
        return values[0]
    parts: dict[str, str] = {}
    sizes = []
    for value in values:
        for part in _split(key, value):
            parts.setdefault(part.casefold() if key == "keyword" else part, part)
        sizes.append(len(parts))
    if sizes[0] == sizes[-1]:
        return values[0]
    return list(parts.values()) if all(isinstance(value, list) for value in values) else "; ".join(parts.values())


def _split(key: str, value: Any) -> list[str]:
    if isinstance(value, list):
        return list(map(str, value))
    return split_items(key, str(value))
