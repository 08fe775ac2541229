"""Finds the labels that examples add to a model, and tells them from typing slips."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from rapidfuzz.distance import OSA

from ecrf.datatypes import Example
from ecrf.errors import InputError, LimitError
from ecrf.extraction.additions import LABEL_NAME
from ecrf.extraction.examples import find_label
from ecrf.extraction.kind import KindSpec
from ecrf.formats.items import CSL_KEYS, CUT_ROLES, OTHER_KEYS, SOURCE_FILES
from ecrf.limits import MAX_KIND_ENTRIES

_CSL_VARIABLES = frozenset(map(str.lower, CSL_KEYS))
# Names that mean something else in a shipped kind's record.
_RESERVED = frozenset(("id", "type", "custom", CUT_ROLES, OTHER_KEYS, SOURCE_FILES))
_LONG_NAME = 8  # characters, from which two wrong ones are still a slip


def find_new_labels(kind: KindSpec, examples: Iterable[Example]) -> tuple[str, ...]:
    """Return the examples' labels that the kind lacks, the commonest first. One that looks like a slip is an error."""
    counts: Counter[str] = Counter()
    first_uses: dict[str, tuple[str, str]] = {}  # by the name in lower case: its spelling and its origin
    for example in examples:
        for name, *_ in example.spans:
            if _is_new(kind, name):
                counts[name.lower()] += 1
                first_uses.setdefault(name.lower(), (name, example.origin))
    known = {*kind.label_aliases, *map(str.lower, kind.labels)}
    labels = []
    for lower, _ in counts.most_common():
        name, origin = first_uses[lower]
        if fault := _find_fault(kind, name, known):
            raise InputError(f"{origin}: {name!r:.80} {fault}")
        labels.append(name if kind.definition_json else lower)
        known.add(lower)
        if len(kind.labels) + len(labels) > MAX_KIND_ENTRIES:
            raise LimitError(f"{origin}: with {name!r} there are over {MAX_KIND_ENTRIES} labels: join or drop some")
    return tuple(labels)


def _is_new(kind: KindSpec, name: str) -> bool:
    """Whether the kind lacks the label. A CSL variable that it would only file as "other" is worth a label too."""
    label = find_label(kind, name)
    return label is None or (label == "other" and name.lower() in _CSL_VARIABLES)


def _find_fault(kind: KindSpec, name: str, known: Collection[str]) -> str | None:
    """Say why a name cannot be a new label, and what to do. `known` has the names in use, in lower case."""
    lower = name.lower()
    if not LABEL_NAME.fullmatch(name):
        return "is no name for a label: write a letter, then up to 63 letters, digits, _ or -"
    if lower in _RESERVED and not kind.definition_json:
        return "has a meaning of its own in records: give the new label another name"
    if kind.shape.is_csl and lower in _CSL_VARIABLES:
        return None
    # A slip for a variable such as "call-number" would put its values under `custom`.
    names = sorted({*known, *(key for key in _CSL_VARIABLES if "-" in key and kind.shape.is_csl)})
    if alike := [other for other in names if _is_slip(lower, other)]:
        meant = min(alike, key=lambda other: OSA.distance(lower, other))
        remedy = "add it to the kind" if kind.definition_json else "give it a more distinct name"
        return f"looks like a slip for {meant!r}: correct it or, if it is a new label, {remedy}"
    return None


def _is_slip(name: str, other: str) -> bool:
    """Whether two names differ by one letter or swap, or by two if they are long. "line1" and "line2" are distinct."""
    if name.rstrip("0123456789") == other.rstrip("0123456789"):
        return False
    name, other = (re.sub("[-_]", "", each) for each in (name, other))
    shorter = min(len(name), len(other))
    return OSA.distance(name, other) <= (shorter >= 3) + (shorter >= _LONG_NAME)
