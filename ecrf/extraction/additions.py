"""What training has added to a kind: labels, and signs that are values. A model file keeps both."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import NamedTuple

from ecrf.datatypes import Block, Record, Shape, Span
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.signs import Sign, tokenise_with_signs
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

LABEL_NAME = lazy(r"[^\W\d_][\w-]{0,63}")  # A label must serve as an XML tag.


class Additions(NamedTuple):
    """The labels and signs that a model has, and its kind's description lacks."""

    labels: tuple[str, ...] = ()
    signs: tuple[Sign, ...] = ()

    def with_labels(self, labels: tuple[str, ...]) -> Additions:
        return Additions(self.labels + labels, self.signs)

    def with_signs(self, signs: Iterable[Sign]) -> Additions:
        # The last entry for a text stays, and in this order that is the one that joins words.
        return Additions(self.labels, tuple({sign.text: sign for sign in sorted((*self.signs, *signs))}.values()))


NO_ADDITIONS = Additions()


@dataclass(frozen=True, kw_only=True, repr=False)
class _ExtendedKind(KindSpec):
    additions: Additions


def additions_of(kind: KindSpec) -> Additions:
    """Return what `extend_kind` added to a kind."""
    return kind.additions if isinstance(kind, _ExtendedKind) else NO_ADDITIONS


def extend_kind(kind: KindSpec, additions: Additions) -> KindSpec:
    """Return a kind that also reads the added signs, and puts the added labels' values in its records."""
    if not any(additions):
        return kind
    extended = _ExtendedKind(**{field.name: getattr(kind, field.name) for field in fields(kind)}, additions=additions)
    if additions.signs:
        extended = replace(extended, tokenise=partial(tokenise_with_signs, kind.tokenise, additions.signs))
    if kind.definition_json:  # A user's kind is assembled with its added labels, and keeps any value as it stands.
        return extended
    signs = frozenset(sign.text for sign in additions.signs)
    return replace(
        extended,
        labels=tuple(dict.fromkeys(kind.labels + additions.labels)),
        label_aliases={**kind.label_aliases, **{label: label for label in additions.labels}},
        build_record=partial(_build_record, kind, signs),
        build_rated_records=partial(_build_rated_records, kind, signs),
    )


def _build_record(kind: KindSpec, signs: frozenset[str], block: Block, spans: Sequence[Span]) -> Record:
    return _build_rated_record(kind, signs, block, spans)[0]


def _build_rated_records(
    kind: KindSpec, signs: frozenset[str], blocks: Sequence[Block], spans: Sequence[Sequence[Span]]
) -> list[tuple[Record, float]]:
    return list(map(partial(_build_rated_record, kind, signs), blocks, spans))


def _build_rated_record(
    kind: KindSpec, signs: frozenset[str], block: Block, spans: Sequence[Span]
) -> tuple[Record, float]:
    """Let the kind build its record from the fields that it can read, and add those of other labels or of a sign."""
    known: list[Span] = []
    values: dict[str, list[str]] = {}
    for span in spans:
        if span.label in kind.labels and block.text[span.start : span.end] not in signs:
            known.append(span)
        elif value := _read_value(block.text, span):
            values.setdefault(span.label, []).append(value)
    [(record, rating)] = kind.rate_records([block], [known])
    if values and kind.shape.is_csl:
        return _add_to_item(record, values), rating
    if kind.shape is Shape.OFFER:  # which holds one string for each key
        return record | {label: "; ".join(texts) for label, texts in values.items() if label not in record}, rating
    return record | {label: record.get(label, []) + texts for label, texts in values.items()}, rating


def _read_value(text: str, span: Span) -> str:
    """Return a span's text, mended, and without the separator that a person's tag may take in."""
    value = mend(widen_to_brackets(text, span))
    bare = value.strip(" ,;:")
    ends_sentence = bare.endswith(".") and not bare[-2:-1].isupper()  # A span keeps the stop of an initial.
    return (bare[:-1] if ends_sentence else bare) or value


def widen_to_brackets(text: str, span: Span) -> str:
    """Return a span's text with the brackets that it cuts. It runs from word to word, so "(555) 0100" lacks its "("."""
    value = text[span.start : span.end]
    for opening, closing in ("()", "[]"):
        if text.endswith(opening, 0, span.start) and closing in value.partition(opening)[0]:
            value = opening + value
        if text.startswith(closing, span.end) and opening in value.rpartition(closing)[2]:
            value += closing
    return value


def _add_to_item(item: Record, values: dict[str, list[str]]) -> Record:
    """Add each label's values to a CSL item: as the variable of that name, or else under `custom`.

    A mere sign goes there too, as does a value whose variable is taken.
    """
    # The readers of names and dates are imported only for a model with added labels.
    from ecrf.formats.items import CSL_KEYS, mark_cut_lists
    from ecrf.formats.readers.record import Field, build_record

    free_keys = {key.lower(): key for key in CSL_KEYS - item.keys()}
    joined = {label: "; ".join(texts) for label, texts in values.items()}
    added = build_record(
        Field(free_keys.get(label, "") if any(map(str.isalnum, text)) else "", label, text)
        for label, text in joined.items()
    )
    custom = added.pop("custom", {}) | item.get("custom", {})
    added = {key: value for key, value in added.items() if key not in item}
    return mark_cut_lists(item | added | ({"custom": custom} if custom else {}))
