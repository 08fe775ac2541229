"""An object's record, worked out from its mentions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ecrf.database.matching.base import Matcher, plain_texts
from ecrf.database.matching.schema import CONTEXT, Schema
from ecrf.database.mentions import Mention, canonical_json
from ecrf.datatypes import Record
from ecrf.text.folding import fold

_CUSTOM = "custom"  # Its keys are voted on one by one.
_ABBREVIATED = ("names", "venue")  # matchers
_RIVALS = 8  # Only so many values of a key are compared with each other.

# (imported, parsed): compared in this order, so that no number of parses outvotes an import.
_Weight = tuple[float, float]
_Key = tuple[str, ...]


@dataclass(slots=True)
class _Value:
    value: Any
    spelling: str
    voters: list[int]


def vote(schema: Schema, mentions: Sequence[Mention]) -> tuple[Record, dict[str, tuple[int, ...]]]:
    """The record, and for each of its keys the numbers, from 1, of the mentions that give that very value."""
    weights = _weights(mentions)
    matchers: dict[_Key, Matcher] = {(attribute.name,): attribute.matcher for attribute in schema.attributes}
    ballots: dict[_Key, dict[str, _Value]] = {}
    for number, mention in enumerate(mentions, 1):
        for key, value in _items(mention.record):
            spelling = canonical_json(value)
            ballots.setdefault(key, {}).setdefault(spelling, _Value(value, spelling, [])).voters.append(number)
    record: Record = {}
    provenance = {}
    for attribute in schema.attributes:
        if attribute.gathered and (values := ballots.pop((attribute.name,), None)):
            record[attribute.name] = _gathered(list(values.values()), attribute.matcher)
            provenance[attribute.name] = tuple(sorted(voter for value in values.values() for voter in value.voters))
    for key, values in ballots.items():
        winner = _winner(list(values.values()), weights, matchers.get(key))
        (record.setdefault(_CUSTOM, {}) if key[1:] else record)[key[-1]] = winner.value
        provenance[".".join(key)] = tuple(winner.voters)
    return record, provenance


def _gathered(values: list[_Value], matcher: Matcher) -> list[str]:
    """Each distinct string, in its commonest spelling but for capitals: the commonest first, then the fullest."""
    readings: dict[str, Counter[str]] = {}
    for value in values:
        for text in plain_texts(value.value):
            reading = matcher.key(text) if matcher.unique else fold(text)  # Punctuation tells identifiers apart.
            readings.setdefault(reading or text, Counter())[text] += len(value.voters)
    best = {
        max(counts, key=lambda text: (not text.isupper(), counts[text], len(text), text)): counts.total()
        for counts in readings.values()
    }
    return sorted(best, key=lambda text: (-best[text], -len(text) if len(values) > 1 else 0))


def _items(record: Record) -> Iterator[tuple[_Key, Any]]:
    for key, value in record.items():
        if key == CONTEXT:
            continue
        if key != _CUSTOM:
            yield (key,), value
        elif isinstance(value, dict):
            yield from (((key, inner), item) for inner, item in value.items())


def _weights(mentions: Sequence[Mention]) -> list[_Weight]:
    """An entry that was edited and imported again replaces its earlier self, which then only fills gaps."""
    latest = {(mention.source, mention.id): mention for mention in mentions if not mention.parsed}
    return [
        (0.0, 1.0 + mention.confidence)
        if mention.parsed
        else (float(latest[mention.source, mention.id] is mention), 0.0)
        for mention in mentions
    ]


def _winner(values: list[_Value], weights: Sequence[_Weight], matcher: Matcher | None) -> _Value:
    """First the reading with most support, then its commonest spelling. Ties go to the fuller, never the earlier."""
    if len(values) == 1:
        return values[0]

    def weight(*backers: _Value) -> _Weight:
        imported, parsed = zip(*(weights[voter - 1] for value in backers for voter in value.voters), strict=True)
        return sum(imported), round(sum(parsed), 6)

    def rank(*backers: _Value) -> tuple[_Weight, int, str]:
        return weight(*backers), *max((len(value.spelling), value.spelling) for value in backers)

    readings: dict[str, list[_Value]] = {}
    for value in values:
        text = " ".join(matcher.texts(value.value)) if matcher else str(value.value)
        readings.setdefault(fold(text), []).append(value)
    ranked = sorted(readings, key=lambda text: rank(*readings[text]), reverse=True)[:_RIVALS]
    best = ranked[0]
    # References abbreviate, so their support is no reason to prefer one import's "J. Ecol." to another's full name.
    if matcher and matcher.name in _ABBREVIATED and (imported := weight(*readings[best])[0]):
        for text in ranked[1:]:
            if weight(*readings[text])[0] == imported and _abbreviates(best, text):
                best = text
    return max(readings[best], key=rank)


def _abbreviates(short: str, full: str) -> bool:
    """Whether each word of `short` begins a word of `full`, in order, and some word is cut."""
    words = iter(full.split())
    wholes = [next((word for word in words if word.startswith(stem)), "") for stem in short.split()]
    return all(wholes) and wholes != short.split()
