"""Derives an object's record from its mentions, by a vote on each key.

1. Values that differ only in case, accents or punctuation are spellings of one reading, and vote together.
2. The reading of the most imported entries wins.
3. Parsed mentions settle ties, and decide keys that no import has. Each weighs 1 plus its confidence, so two always
   outvote one. But among tied imports, a full name or venue beats its abbreviation.
4. The winning reading's spelling is chosen by the same weights. A last tie goes to the longer value, so that the order
   of the mentions does not matter.

An attribute that holds a list of strings is not voted on: the record keeps every distinct string.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ecrf.database.matching.base import Matcher, plain_texts
from ecrf.database.matching.schema import CONTEXT, Schema
from ecrf.database.mentions import canonical_json
from ecrf.datatypes import Mention, Record
from ecrf.text.folding import fold

_CUSTOM = "custom"  # Its keys are voted on one by one.
_ABBREVIATING_MATCHERS = ("names", "venue")
_MAX_READINGS = 8  # of one key that are checked for abbreviating each other

# (imported, parsed): compared in this order, so that no number of parses outvotes an import.
_Weight = tuple[float, float]
_Key = tuple[str, ...]  # ("title",) or ("custom", "shelf")


@dataclass(slots=True)
class _Value:
    """One exact value of a key, with the mentions that give it."""

    value: Any
    spelling: str  # its JSON
    voters: list[int]  # mention numbers, from 1


def vote(schema: Schema, mentions: Sequence[Mention]) -> tuple[Record, dict[str, tuple[int, ...]]]:
    """Return the record and its provenance: for each key, the numbers (from 1) of the mentions with that value."""
    weights = _weigh_mentions(mentions)
    matchers: dict[_Key, Matcher] = {(attribute.name,): attribute.matcher for attribute in schema.attributes}
    ballots: dict[_Key, dict[str, _Value]] = {}
    for number, mention in enumerate(mentions, 1):
        for key, value in _iter_values(mention.record):
            spelling = canonical_json(value)
            ballots.setdefault(key, {}).setdefault(spelling, _Value(value, spelling, [])).voters.append(number)
    record: Record = {}
    provenance = {}
    for attribute in schema.attributes:
        if attribute.multivalued and (values := ballots.pop((attribute.name,), None)):
            record[attribute.name] = _collect_strings(list(values.values()), attribute.matcher)
            provenance[attribute.name] = tuple(sorted(voter for value in values.values() for voter in value.voters))
    for key, values in ballots.items():
        winner = _choose_winner(list(values.values()), weights, matchers.get(key))
        (record.setdefault(_CUSTOM, {}) if key[1:] else record)[key[-1]] = winner.value
        provenance[".".join(key)] = tuple(winner.voters)
    return record, provenance


def _collect_strings(values: list[_Value], matcher: Matcher) -> list[str]:
    """Return every distinct string, the commonest first and then the longest.

    Each is given in its commonest spelling, but a spelling in all capitals is the last choice.
    """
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


def _iter_values(record: Record) -> Iterator[tuple[_Key, Any]]:
    """Yield the (key, value) pairs that are voted on."""
    for key, value in record.items():
        if key == CONTEXT:
            continue
        if key != _CUSTOM:
            yield (key,), value
        elif isinstance(value, dict):
            yield from (((key, inner), item) for inner, item in value.items())


def _weigh_mentions(mentions: Sequence[Mention]) -> list[_Weight]:
    """Return the weight of each mention's vote.

    An entry that was edited and imported again takes the vote from its earlier version, which then only fills gaps.
    """
    latest = {(mention.source, mention.id): mention for mention in mentions if not mention.parsed}
    return [
        (0.0, 1.0 + mention.confidence)
        if mention.parsed
        else (float(latest[mention.source, mention.id] is mention), 0.0)
        for mention in mentions
    ]


def _choose_winner(values: list[_Value], weights: Sequence[_Weight], matcher: Matcher | None) -> _Value:
    """Choose the reading with the most support, and then its spelling with the most support."""
    if len(values) == 1:
        return values[0]

    def sum_weights(*backers: _Value) -> _Weight:
        imported, parsed = zip(*(weights[voter - 1] for value in backers for voter in value.voters), strict=True)
        return sum(imported), round(sum(parsed), 6)

    def rank(*backers: _Value) -> tuple[_Weight, int, str]:
        return sum_weights(*backers), *max((len(value.spelling), value.spelling) for value in backers)

    readings: dict[str, list[_Value]] = {}
    for value in values:
        text = " ".join(matcher.texts(value.value)) if matcher else str(value.value)
        readings.setdefault(fold(text), []).append(value)
    ranked = sorted(readings, key=lambda text: rank(*readings[text]), reverse=True)[:_MAX_READINGS]
    best = ranked[0]
    # References abbreviate, so their support is no reason to prefer one import's "J. Ecol." to another's full name.
    if matcher and matcher.name in _ABBREVIATING_MATCHERS and (imported := sum_weights(*readings[best])[0]):
        for text in ranked[1:]:
            if sum_weights(*readings[text])[0] == imported and _is_abbreviation(best, text):
                best = text
    return max(readings[best], key=rank)


def _is_abbreviation(short: str, full: str) -> bool:
    """Return whether each word of `short` begins a word of `full`, in order, and at least one is shortened."""
    words = iter(full.split())
    expansions = [next((word for word in words if word.startswith(stem)), "") for stem in short.split()]
    return all(expansions) and expansions != short.split()
