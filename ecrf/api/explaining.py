"""Explains a database's decisions: why an object holds its mentions, and why two objects are not one.

Nothing here is stored. Each explanation compares mentions afresh, and the number of comparisons is bounded.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from math import inf
from operator import itemgetter
from typing import NamedTuple

from ecrf.database import objects, queries
from ecrf.database.matching.decision import MATCH_PROBABILITY
from ecrf.database.matching.model import logistic
from ecrf.database.matching.schema import UNRELATED, Profile, Schema
from ecrf.database.mentions import canonical_json
from ecrf.database.relations import CITES, VERSION
from ecrf.database.store import Store
from ecrf.database.tables import read_version
from ecrf.errors import EcrfError, InputError
from ecrf.object_types import Doubt, Explanation, Membership, Object, Reason, Verdict

_MAX_COMPARED_ACROSS = 5  # distinct records of each of two objects
_MAX_COMPARED_WITHIN = 40  # distinct records of one object that are all compared with each other
_MAX_FURTHER_COMPARISONS = 5000  # shared by its other records, though each gets at least two


class _Sample(NamedTuple):
    """A distinct record of an object."""

    number: int  # of the first mention that has it, from 1
    profile: Profile


class Tie(NamedTuple):
    """A match that holds two parts of an object together. Mentions go by their numbers, from 1."""

    mentions: tuple[int, int]  # the two that match
    parts: tuple[list[int], list[int]]  # the mentions that would go with each, if the tie were cut
    log_odds: float

    @property
    def probability(self) -> float:
        return _to_probability(self.log_odds)


def list_doubts(store: Store, schema: Schema, limit: int) -> list[Doubt]:
    """List the near misses, likeliest first, with their reasons."""
    return explain_doubts(schema, queries.list_near_misses(store, schema, limit))


def explain_object(store: Store, schema: Schema, id_: int) -> Explanation:
    """Say why each mention is in an object, and list the object's doubts, in which it comes first."""
    with store.read_transaction() as connection:
        [stored] = queries.fetch_objects(store, schema, [id_])
        near = queries.list_near_misses_of(store, schema, stored.id)
        others = queries.fetch_objects(store, schema, near, links=False)
        labels = _read_merge_labels(connection, stored.id)
    doubts = explain_doubts(schema, [Doubt(stored, other, near[other.id]) for other in others])
    memberships = []
    with suppress(EcrfError):  # as in `explain_doubts`
        memberships = sorted(_explain_mentions(schema, stored))
    return Explanation(stored, tuple(_credit_user(each, labels) for each in memberships), tuple(doubts))


def find_weakest_tie(connection: sqlite3.Connection, schema: Schema, stored: Object) -> Tie | None:
    """Return the least likely of the ties that `explain_object` gives, unless a user's merges hold them all."""
    groups, labels = _group_equal_mentions(stored), _read_merge_labels(connection, stored.id)
    ties = [(inf, number, numbers[0]) for numbers in groups for number in numbers[1:]]
    with suppress(EcrfError):  # as in `explain_doubts`
        samples = [_make_sample(schema, stored, numbers[0]) for numbers in groups]
        ties += [(odds, sample.number, other.number) for sample, other, odds in _span_samples(schema, samples)]
    if not (unconfirmed := [(odds, a, b) for odds, a, b in ties if a not in labels or labels[a] != labels.get(b)]):
        return None
    odds, child, parent = min(unconfirmed)
    children: dict[int, list[int]] = {}
    for _, number, matched in ties:
        children.setdefault(matched, []).append(number)
    branch = [child]
    for number in branch:  # It grows meanwhile.
        branch += children.get(number, ())
    rest = sorted(set(range(1, len(stored.mentions) + 1)).difference(branch))
    return Tie((parent, child), (rest, sorted(branch)), odds)


def explain_tie(schema: Schema, stored: Object, tie: Tie) -> tuple[Reason, ...]:
    """Return what speaks for and against a tie. Two equal records have no reasons."""
    first, second = (_make_sample(schema, stored, number) for number in tie.mentions)
    return () if tie.log_odds == inf else _list_reasons(schema, first, second)


def compare_objects(store: Store, schema: Schema, first_id: int, second_id: int) -> Doubt:
    """Say why two objects are not one, whether or not they are in doubt."""
    with store.read_transaction() as connection:
        if (kind := store.schema_name(second_id)) != schema.name:
            raise InputError(f"object {second_id} is a {kind}, not a {schema.name}: give objects of one kind")
        first, second = queries.fetch_objects(store, schema, [first_id, second_id])
        if first.id == second.id:
            raise InputError(f"{first_id} and {second_id} are one object; 'ecrf db show' says why")
        is_kept_apart = second.id in objects.read_kept_apart(connection, first.id)
        near = queries.list_near_misses_of(store, schema, first.id)
    if second.id in near:
        return explain_doubts(schema, [Doubt(first, second, near[second.id])])[0]
    # The median pair stands for the two, since one vague mention may match anything.
    pairs = sorted(
        _score_pairs(schema, _choose_samples(schema, first), _choose_samples(schema, second)), key=itemgetter(0)
    )
    odds, a, b = pairs[(len(pairs) - 1) // 2]
    if is_kept_apart:
        verdict = Verdict.KEPT_APART
    elif _are_versions(first, second):
        verdict = Verdict.VERSIONS
    elif odds <= UNRELATED:
        verdict = Verdict.UNRELATED
    elif logistic(odds) < MATCH_PROBABILITY:
        verdict = Verdict.DIFFERENT
    else:
        verdict = Verdict.CITES if _cites_either(first, second) else Verdict.OVERRULED
    return _add_reasons(schema, Doubt(first, second, _to_probability(odds)), a, b, verdict)


def explain_doubts(schema: Schema, doubts: Sequence[Doubt]) -> list[Doubt]:
    """Give each doubt the reasons of the pair of mentions whose probability is nearest to its own."""
    involved = {each.id: each for doubt in doubts for each in (doubt.first, doubt.second)}
    with suppress(EcrfError):  # A user's kind may compare by a function that is not at hand, and is still to be read.
        samples = {id_: _choose_samples(schema, each) for id_, each in involved.items()}
        for doubt in doubts:
            pairs = _score_pairs(schema, samples[doubt.first.id], samples[doubt.second.id])
            odds, a, b = min(pairs, key=lambda pair: (abs(logistic(pair[0]) - doubt.probability), -pair[0]))
            if _cites_either(doubt.first, doubt.second):
                verdict = Verdict.CITES
            elif logistic(odds) >= MATCH_PROBABILITY:
                verdict = Verdict.OVERRULED
            else:
                verdict = Verdict.VERSIONS if _are_versions(doubt.first, doubt.second) else Verdict.DOUBTFUL
            _add_reasons(schema, doubt, a, b, verdict)
    return list(doubts)


def _are_versions(first: Object, second: Object) -> bool:
    return any(link.id == second.id for link in first.links.get(VERSION.name, ()))


def _cites_either(first: Object, second: Object) -> bool:
    return any(link.id == second.id for name in CITES for link in first.links.get(name, ()))


def _add_reasons(schema: Schema, doubt: Doubt, a: _Sample, b: _Sample, verdict: Verdict) -> Doubt:
    doubt.verdict, doubt.mentions, doubt.reasons = verdict, (a.number, b.number), _list_reasons(schema, a, b)
    return doubt


def _explain_mentions(schema: Schema, stored: Object) -> Iterator[Membership]:
    """Tie each mention but the first to another, so that the ties connect them all."""
    groups = _group_equal_mentions(stored)
    samples = [_make_sample(schema, stored, numbers[0]) for numbers in groups]
    for sample, numbers in zip(samples, groups, strict=True):
        yield from (Membership(number, sample.number, 1.0, ()) for number in numbers[1:])
    for sample, other, odds in _span_samples(schema, samples):
        yield Membership(sample.number, other.number, _to_probability(odds), _list_reasons(schema, sample, other))


def _read_merge_labels(connection: sqlite3.Connection, live_id: int) -> dict[int, int]:
    """Map the numbers of the mentions that a user has merged to labels, which those of one merge share."""
    merges = objects.read_merges(connection, [live_id]) if read_version(connection) > 1 else {}
    labels = {id_: merge.label for id_, merge in merges.items() if merge.made_by == "user"}
    ids = connection.execute("SELECT id FROM mentions WHERE object = ? ORDER BY id", (live_id,))
    return {number: labels[id_] for number, (id_,) in enumerate(ids, 1) if id_ in labels}


def _credit_user(membership: Membership, labels: dict[int, int]) -> Membership:
    """Mark a tie that a user's merge holds."""
    label = labels.get(membership.mention)
    return membership._replace(by_user=label is not None and label == labels.get(membership.matches))


def _span_samples(schema: Schema, samples: Sequence[_Sample]) -> Iterator[tuple[_Sample, _Sample, float]]:
    """Yield (sample, other, log-odds) for each edge of a maximum spanning tree, by Prim's algorithm.

    The tree has every sample's best match. It also has the weakest tie that holds the object together, which is the
    one to check. Beyond the first samples, each is only compared with some of those.
    """
    core, rest = samples[:_MAX_COMPARED_WITHIN], samples[_MAX_COMPARED_WITHIN:]
    newest = min(core)
    best = {sample: (-float("inf"), newest) for sample in core if sample is not newest}
    while best:
        for sample, tie in best.items():
            best[sample] = max(tie, (schema.log_odds(sample.profile, newest.profile), newest), key=itemgetter(0))
        newest = max(best, key=lambda sample: best[sample][0])
        odds, other = best.pop(newest)
        yield newest, other, odds
    for sample in rest:
        compared = core[: max(2, _MAX_FURTHER_COMPARISONS // len(rest))]
        odds, _, other = max(_score_pairs(schema, [sample], compared), key=itemgetter(0))
        yield sample, other, odds


def _group_equal_mentions(stored: Object) -> list[list[int]]:
    """List the numbers of the mentions that have each distinct record.

    The first mention's group leads. Imported records follow, and then parsed ones, with the commonest first.
    """
    groups: dict[tuple[str, bool], list[int]] = {}
    for number, mention in enumerate(stored.mentions, 1):
        groups.setdefault((canonical_json(mention.record), mention.parsed), []).append(number)
    first, *others = groups.values()
    return [first, *sorted(others, key=lambda numbers: (stored.mentions[numbers[0] - 1].parsed, -len(numbers)))]


def _choose_samples(schema: Schema, stored: Object) -> list[_Sample]:
    return [_make_sample(schema, stored, group[0]) for group in _group_equal_mentions(stored)[:_MAX_COMPARED_ACROSS]]


def _make_sample(schema: Schema, stored: Object, number: int) -> _Sample:
    mention = stored.mentions[number - 1]
    return _Sample(number, schema.profile(mention.record, parsed=mention.parsed))


def _score_pairs(
    schema: Schema, first: Sequence[_Sample], second: Sequence[_Sample]
) -> Iterator[tuple[float, _Sample, _Sample]]:
    return ((schema.log_odds(a.profile, b.profile), a, b) for a, b in product(first, second))


def _list_reasons(schema: Schema, a: _Sample, b: _Sample) -> tuple[Reason, ...]:
    reasons = (reason._replace(weight=round(reason.weight, 2)) for reason in schema.explain(a.profile, b.profile))
    return tuple(reason for reason in reasons if reason.weight)


def _to_probability(log_odds: float) -> float:
    return round(logistic(log_odds), 4)
