"""Derives an object's record from its mentions, by a vote on each key.

1. A malformed identifier gives way to a sound one, and a list that is cut by "et al." to a fuller one.
2. Values that differ only in case, accents or punctuation are spellings of one reading, and vote together.
3. The reading of the most imported entries wins, and then that of the most blocks whose labels a user corrected.
4. Other parsed mentions settle ties, and decide the remaining keys. Each weighs 1 plus its confidence, so two always
   outvote one. But a full name beats its initials, and a full venue its abbreviation, as they do among tied imports.
5. The winning reading's spelling is chosen by the same weights. A last tie goes to the longer value, so that the order
   of the mentions does not matter.

Some keys are not voted on. Imported notes, keywords and the like are united (see uniting.py), an attribute that holds a
list of strings keeps every distinct string, and what a user has set replaces the outcome.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ecrf.database.matching.base import Matcher, plain_texts
from ecrf.database.matching.schema import CONTEXT, Schema
from ecrf.database.uniting import is_united, unite
from ecrf.datatypes import Record
from ecrf.formats.items import CUT_ROLES, MORE_URLS, NAME_KEYS, OTHERS, cut_roles
from ecrf.formats.writers._json import encode_canonical
from ecrf.object_types import Mention
from ecrf.text.folding import fold
from ecrf.text.identifiers import is_sound_identifier
from ecrf.text.names import is_cut_short
from ecrf.text.patterns import word_set

_CUSTOM = "custom"  # Its keys are voted on one by one, as "custom.NAME".
_CUT_KEY, _MORE_URLS_KEY = f"{_CUSTOM}.{CUT_ROLES}", f"{_CUSTOM}.{MORE_URLS}"
_IDENTIFIER_KEYS = ("DOI", "PMID", "PMCID", "ISBN", "ISSN", "custom.arxiv")
_ABBREVIATING_MATCHERS = ("names", "venue")
_OMITTED_WORDS = word_set("the of and for in on de da do des du del della la et und fur der")
_MAX_READINGS = 8  # of one key that are checked for abbreviating each other

# (imported, corrected, parsed): compared in this order, so that no number of parses outvotes an import.
_Weight = tuple[float, float, float]
_Outcome = dict[str, tuple[Any, tuple[int, ...]]]  # each key's value, with the mentions that give it


class _Value:
    """One exact value of a key, with the mentions that give it."""

    __slots__ = ("value", "voters")

    def __init__(self, value: Any, voters: list[int]) -> None:
        self.value = value
        self.voters = voters  # mention numbers, from 1


def vote(
    schema: Schema, mentions: Sequence[Mention], edits: Mapping[str, Any] | None = None
) -> tuple[Record, dict[str, tuple[int, ...]]]:
    """Return the record and its provenance: for each key, the numbers (from 1) of the mentions with that value.

    `edits` maps keys to the values that a user has set, or to None if they were cleared. No mention gives those.
    """
    if len(mentions) == 1 and not (edits or schema.list_attributes):  # There is nothing to decide.
        lone = _flatten(mentions[0].record)
        return _nest(lone), dict.fromkeys(lone, (1,))
    ballots = _collect_ballots(mentions)
    outcome: _Outcome = {
        attribute.name: (_collect_strings(values, attribute.matcher), _list_voters(values))
        for attribute in schema.list_attributes
        if (values := ballots.pop(attribute.name, None))
    }
    outcome |= _count_ballots(schema, mentions, ballots)
    for key, value in (edits or {}).items():
        _apply_edit(outcome, key, value, has_names=key in NAME_KEYS and not schema.columns)
    record = _nest({key: value for key, (value, _) in outcome.items()})
    return record, {key: voters for key, (_, voters) in outcome.items()}


def _collect_ballots(mentions: Sequence[Mention]) -> dict[str, list[_Value]]:
    """Group the mentions' values by key.

    A parse of a text that a user has corrected gives none. Nor does a part from the same source, which has no text, and
    may have copied the wrong values: a page's owner is also an author of the papers that it lists.
    """
    if len(mentions) == 1 and not mentions[0].parsed:  # There are no spellings to compare.
        return {key: [_Value(value, [1])] for key, value in _flatten(mentions[0].record).items()}
    corrected = [mention for mention in mentions if mention.corrected and mention.text]
    texts, sources = {mention.text for mention in corrected}, {mention.source for mention in corrected}
    ballots: dict[str, list[_Value]] = {}
    variants: dict[tuple[str, str], _Value] = {}  # by key and JSON, those that differ from the key's first value
    for number, mention in enumerate(mentions, 1):
        is_overruled = mention.text in texts if mention.text else mention.parsed and mention.source in sources
        if mention.corrected or not is_overruled:
            for key, value in _flatten(mention.record).items():
                if (values := ballots.get(key)) is None:
                    ballots[key] = [_Value(value, [number])]
                elif value == values[0].value:
                    values[0].voters.append(number)
                else:
                    variant = variants.setdefault((key, encode_canonical(value)), _Value(value, []))
                    if not variant.voters:
                        values.append(variant)
                    variant.voters.append(number)
    return ballots


def _flatten(record: Record) -> Mapping[str, Any]:
    """Return the values that are voted on, by key."""
    if _CUSTOM not in record and CONTEXT not in record:
        return record
    values = {}
    for key, value in record.items():
        if key == _CUSTOM and isinstance(value, dict):
            for inner, item in value.items():
                values[f"{key}.{inner}"] = item
        elif key != CONTEXT:
            values[key] = value
    return values


def _nest(values: Mapping[str, Any]) -> Record:
    """Make a new record of values by key, with those of "custom.NAME" under `custom`."""
    if "." not in "".join(values):
        return dict(values)
    record: Record = {}
    for key, value in values.items():
        if "." in key and (parts := key.partition("."))[0] == _CUSTOM and parts[2]:
            record.setdefault(_CUSTOM, {})[parts[2]] = value
        else:
            record[key] = value
    return record


def _count_ballots(schema: Schema, mentions: Sequence[Mention], ballots: dict[str, list[_Value]]) -> _Outcome:
    """Decide each key of a CSL item."""
    if len(mentions) == 1:
        return {key: (value.value, (1,)) for key, [value] in ballots.items()}
    weights = _weigh_mentions(mentions)

    def keep_imported(values: list[_Value]) -> list[_Value]:
        return [value for value in values if any(weights[voter - 1][0] for voter in value.voters)]

    outcome = {}
    cut: dict[str, list[int]] = {}  # for each role whose winning list is cut, the mentions that say so
    has_cuts = ballots.pop(_CUT_KEY, None) is not None
    for key, values in ballots.items():
        if is_united(key) and (imported := keep_imported(values)):
            outcome[key] = unite(key, [value.value for value in imported]), _list_voters(imported)
            continue
        if len(values) > 1 and key in NAME_KEYS:
            values = _drop_cut_lists(key, values, mentions)
        elif len(values) > 1 and key in _IDENTIFIER_KEYS:
            values = [value for value in values if is_sound_identifier(key, str(value.value))] or values
        winner = _choose_winner(values, weights, schema.matchers.get(key)) if len(values) > 1 else values[0]
        outcome[key] = winner.value, tuple(winner.voters)
        if key in NAME_KEYS and has_cuts:
            voters = [voter for voter in winner.voters if weights[voter - 1][0]] or winner.voters
            if marked := [voter for voter in voters if key in cut_roles(mentions[voter - 1].record)]:
                cut[key] = marked
    if cut:
        outcome[_CUT_KEY] = "; ".join(sorted(cut)), tuple(sorted(set().union(*cut.values())))
    if "URL" not in outcome:
        return outcome
    # A work may have many addresses, so those that lost the vote are kept too.
    urls = keep_imported([*ballots.get(_MORE_URLS_KEY, ()), *ballots.get("URL", ())])
    parts = (part for value in urls for part in str(value.value).split("; "))
    if others := [part for part in parts if part not in outcome["URL"][0].split("; ")]:
        losers = [value for value in urls if value.value != outcome["URL"][0]]
        outcome[_MORE_URLS_KEY] = unite(_MORE_URLS_KEY, others), _list_voters(losers)
    return outcome


def _list_voters(values: Sequence[_Value]) -> tuple[int, ...]:
    return tuple(sorted({voter for value in values for voter in value.voters}))


def _drop_cut_lists(role: str, values: list[_Value], mentions: Sequence[Mention]) -> list[_Value]:
    """Leave out each list that ends in "et al." while another list is longer."""

    def is_cut(mention: Mention) -> bool:
        # Format 1 did not mark the cut, but a parsed block still shows it.
        return role in cut_roles(mention.record) or (role == "author" and is_cut_short(mention.text))

    cuts = [all(is_cut(mentions[voter - 1]) for voter in value.voters) for value in values]
    longest = max(len(value.value) for value in values)
    return [value for value, cut in zip(values, cuts, strict=True) if not cut or len(value.value) == longest]


def _apply_edit(outcome: _Outcome, key: str, value: Any, *, has_names: bool) -> None:
    """Set or clear a key. A list of names that a user gives is cut only if it ends in `OTHERS`."""
    if has_names:
        marks, voters = outcome.pop(_CUT_KEY, ("", ()))
        roles = set(marks.split("; ")) - {"", key}
        if value and value[-1] == OTHERS:
            value, roles = value[:-1], roles | {key}
        if roles:
            outcome[_CUT_KEY] = "; ".join(sorted(roles)), voters
    if value is None:
        outcome.pop(key, None)
    else:
        outcome[key] = value, ()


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


def _weigh_mentions(mentions: Sequence[Mention]) -> list[_Weight]:
    """Return the weight of each mention's vote.

    Format 1, whose mentions have no originals, kept every version of an edited entry. The earlier ones only fill gaps.
    """
    latest = {(mention.source, mention.id): mention for mention in mentions if not mention.parsed}
    return [
        (0.0, float(mention.corrected), 1.0 + mention.confidence)
        if mention.parsed
        else (float(mention.original is not None or latest[mention.source, mention.id] is mention), 0.0, 0.0)
        for mention in mentions
    ]


def _choose_winner(values: list[_Value], weights: Sequence[_Weight], matcher: Matcher | None) -> _Value:
    """Choose the reading with the most support, and then its spelling with the most support."""
    imports = [sum([weights[voter - 1][0] for voter in value.voters]) for value in values]
    if 2 * max(imports) > sum(imports):  # A spelling that most imports give wins, whichever others read alike.
        return values[imports.index(max(imports))]

    def sum_weights(*backers: _Value) -> _Weight:
        imported = corrected = parsed = 0.0
        for value in backers:
            for voter in value.voters:
                weight = weights[voter - 1]
                imported, corrected, parsed = imported + weight[0], corrected + weight[1], parsed + weight[2]
        return imported, corrected, parsed and round(parsed, 6)

    def rank(*backers: _Value) -> tuple[_Weight, int, str]:
        return sum_weights(*backers), *max([(len(text := encode_canonical(each.value)), text) for each in backers])

    may_abbreviate = matcher is not None and matcher.name in _ABBREVIATING_MATCHERS
    if len(values) == 2 and not may_abbreviate:  # The better one wins, whether they are one reading or two.
        return max(values, key=rank)
    readings: dict[str, list[_Value]] = {}
    for value in values:
        text = " ".join(matcher.texts(value.value)) if matcher else str(value.value)
        readings.setdefault(fold(text), []).append(value)
    ranked = sorted(readings, key=lambda text: rank(*readings[text]), reverse=True)[:_MAX_READINGS]
    best = ranked[0]
    # References abbreviate, so their support is no reason to prefer one import's "J. Ecol." to another's full name.
    # Nor is it one to prefer initials, or "J. Ecol.", to what a paper's own first page spells out.
    if matcher and may_abbreviate:
        imported, corrected, _ = sum_weights(*readings[best])
        for text in ranked[1:] if imported or not corrected else ():
            is_tied = sum_weights(*readings[text])[0] == imported
            # A parse may run on into another field, so it must not have further words.
            is_whole = imported or _count_words(best, matcher) == _count_words(text, matcher)
            if is_tied and is_whole and _is_abbreviation(best, text):
                best = text
    return max(readings[best], key=rank)


def _count_words(text: str, matcher: Matcher) -> int:
    """Count the words of a folded value, without those that the abbreviation of a venue leaves out."""
    return sum(matcher.name == "names" or word not in _OMITTED_WORDS for word in text.split())


def _is_abbreviation(short: str, full: str) -> bool:
    """Return whether each word of `short` begins a word of `full`, in order, and at least one is shortened."""
    words, is_shortened = iter(full.split()), False
    for stem in short.split():
        for word in words:
            if word.startswith(stem):
                is_shortened |= word != stem
                break
        else:
            return False
    return is_shortened
