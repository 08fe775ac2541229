"""Decides which records describe one object, by best-first agglomeration.

`Schema.log_odds` scores a pair of records. Two groups are scored by the mean over pairs of their samples (average
linkage), and the likeliest groups are joined first. A group that fits two others which differ joins neither. Every
choice goes by the records' content, so the outcome does not depend on their order.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Collection, Iterable, Iterator
from itertools import count, pairwise
from typing import NamedTuple

from ecrf.database.matching.groups import MAX_COMPARED, Edge, Entry, Group, pair_up
from ecrf.database.matching.model import logistic
from ecrf.database.matching.schema import UNRELATED, Profile, Schema, UpperBound

MATCH_PROBABILITY = 0.6  # above a half, since a wrong merge costs more than a missed one
NEAR_MISS_PROBABILITY = 0.1  # from which a pair is listed for review
MATCH_ODDS, NEAR_MISS_ODDS = (math.log(p / (1 - p)) for p in (MATCH_PROBABILITY, NEAR_MISS_PROBABILITY))
# The log-odds by which a group must fit one of two rivals better in order to join it. A reference needs less, since its
# rival is often a wrong parse of the same work.
_CLEAR_LEAD, _CLEAR_LEAD_OF_REFERENCE = 1.0, 0.5

# A pair's log-odds are clipped before averaging, so that a garbled mention cannot decide for a whole group.
_MIN_LOG_ODDS, _MAX_LOG_ODDS = -8.0, 5.0
_MAX_CONFLICTS = 0.25  # the share of two groups' pairs that may be imported records in a mild conflict
_SURE_CONFLICT = -4.0  # log-odds so low that noise does not explain them
_MAX_RIVALS = 8
_MAX_POPULARITY = 1.5  # in log-odds, that being much cited may add
_TOLERANCE = 0.5  # in log-odds, by which a pair of groups may be joined ahead of its turn


class _Linkage(NamedTuple):
    """How well two groups fit."""

    odds: float  # the mean of the clipped log-odds, which decides whether they match
    strength: float  # the mean without the upper clip, which tells the better of two matches


class Grouping:
    """One decision. Add groups, connect the records that may match, call `agglomerate`, and read the outcome."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.group_of: dict[Entry, Group] = {}
        self._odds: dict[tuple[Entry, Entry], float] = {}
        self._disagreements: dict[tuple[Entry, Entry], bool] = {}
        self._linkages: dict[frozenset[tuple[Group, int]], _Linkage] = {}
        self._related: dict[tuple[Entry, Entry], None] = {}  # the connected pairs that passed the schema's gate
        self._serials = count()

    def add(self, group: Group) -> None:
        """Take in a group, none of whose entries is in another."""
        for entry in group.entries:
            self.group_of[entry] = group

    def score(self, a: Entry, b: Entry) -> float:
        """Return the log-odds of a pair, which are computed only once."""
        if (odds := self._odds.get(pair := _order(a, b))) is None or type(odds) is UpperBound:
            odds = self._odds[pair] = self.schema.log_odds(self._profile(a), self._profile(b))
        return odds

    def note_score(self, a: Entry, b: Entry, odds: float) -> None:
        """Take a pair's log-odds from elsewhere."""
        self._odds[_order(a, b)] = odds

    def list_scores(self) -> list[tuple[Entry, Entry, float]]:
        """List the pairs that have been scored, with their log-odds."""
        return [(a, b, odds) for (a, b), odds in self._odds.items()]

    def list_unscored(self, pairs: Iterable[tuple[Entry, Entry]]) -> list[tuple[Entry, Entry]]:
        """List once each of the pairs that has not been scored."""
        return [pair for pair in dict.fromkeys(_order(a, b) for a, b in pairs) if pair not in self._odds]

    def screen(self, a: Entry, b: Entry) -> float:
        """Return what `score` does, or for a pair that is not even a near miss, perhaps only a bound that shows it."""
        if (odds := self._odds.get(pair := _order(a, b))) is None:
            odds = self._odds[pair] = self.schema.log_odds(self._profile(a), self._profile(b), NEAR_MISS_ODDS)
        return odds

    def differ(self, a: Entry, b: Entry) -> bool:
        """Return whether two records speak against each other, rather than match or merely share little."""
        odds = self.score(a, b)
        return odds <= UNRELATED or (odds < 0 and self._disagree(a, b))

    def are_references(self, entries: Iterable[Entry]) -> bool:
        """Return whether records were all parsed from citations. Those are likelier to mean a much cited work."""
        return not self.schema.columns and all(entry.parsed for entry in entries)

    def connect(self, a: Entry, b: Entry) -> float:
        """Make the groups of two records candidates for each other, and return what `screen` does."""
        if (odds := self.screen(a, b)) > UNRELATED:
            self._related[_order(a, b)] = None
            if odds >= NEAR_MISS_ODDS:
                a, b = (a, b) if a.rank <= b.rank else (b, a)
                self.group_of[a].add_edge(self.group_of[b], Edge(-odds, (a.rank, b.rank), next(self._serials), (a, b)))
        return odds

    def join(self, a: Entry, b: Entry) -> bool:
        """Put two records in one group unless that is forbidden, and return whether they are in one."""
        large, small = self.group_of[a], self.group_of[b]
        if len(small.entries) > len(large.entries):
            large, small = small, large
        if large is small or not large.may_join(small):
            return large is small
        large.absorb(small)
        self.group_of.update(dict.fromkeys(small.entries, large))
        return True

    def tie(self, a: Entry, b: Entry) -> None:
        """Join two records on a user's word."""
        if self.join(a, b):
            self.group_of[a].is_tied = True

    def agglomerate(self) -> None:
        """Join the groups that match. A pair that was refused is tried again if other groups have joined since."""
        has_joined = True
        while has_joined:
            has_joined = False
            queue = sorted(edge for _, _, edge in self.iter_neighbours())
            while queue:
                edge = heapq.heappop(queue)
                first, second = (self.group_of[entry] for entry in edge.ends)
                if first is second or not first.may_join(second):
                    continue
                odds, strength = self._link(first, second)
                if odds >= MATCH_ODDS and strength < -edge.cost - _TOLERANCE:
                    heapq.heappush(queue, edge._replace(cost=-strength))
                elif odds >= MATCH_ODDS and not (self._has_rival(first, second) or self._has_rival(second, first)):
                    has_joined = self.join(*edge.ends)

    def list_groups(self) -> list[Group]:
        """List the groups, in the order in which their first entries were added."""
        return list(dict.fromkeys(self.group_of.values()))

    def iter_neighbours(self) -> Iterator[tuple[Group, Group, Edge]]:
        """Yield once each pair of groups in which two records match or nearly match."""
        for group in self.list_groups():
            for other, edge in group.edges.items():
                if self.group_of[edge.ends[0]] is group:
                    yield group, other, edge

    def list_doubts(self) -> list[tuple[Entry, Entry, float]]:
        """List, likeliest first, the closest records and the probability of each pair of groups to be reviewed.

        A paper and a work that it cites are listed only if they would otherwise have been joined.
        """
        scored = [
            edge._replace(cost=-odds)
            for first, second, edge in self.iter_neighbours()
            if not first.is_settled(second)
            and (odds := self._link(first, second).odds) >= (MATCH_ODDS if first.is_banned(second) else NEAR_MISS_ODDS)
        ]
        return [(*edge.ends, logistic(-edge.cost)) for edge in sorted(scored)]

    def list_versions(self) -> list[tuple[Entry, Entry]]:
        """List two records for each pair of groups that are versions of one work."""
        if not (are_versions := self.schema.are_versions):
            return []
        found = [
            (a, b) if a.rank <= b.rank else (b, a)
            for a, b in self._related
            if self.group_of[a] is not self.group_of[b] and are_versions(self._profile(a), self._profile(b))
        ]
        by_groups: dict[frozenset[Group], tuple[Entry, Entry]] = {}
        for a, b in sorted(found, key=lambda pair: (pair[0].rank, pair[1].rank)):
            by_groups.setdefault(frozenset((self.group_of[a], self.group_of[b])), (a, b))
        return list(by_groups.values())

    def _has_rival(self, group: Group, partner: Group) -> bool:
        """Return whether a group fits another about as well as its partner, and those two differ."""
        if len(group.edges) == 1:
            return False
        if len(group.samples) == MAX_COMPARED and len(group.entries) > len(partner.entries):
            return False  # Many distinct records are not vague, and the stray ones that they attract may well differ.
        edge, strength = group.edges[partner], self._link(group, partner).strength
        is_cited = self.are_references(group.samples)
        for rival in heapq.nsmallest(_MAX_RIVALS, group.edges, key=group.edges.__getitem__):
            needed = strength - (
                _CLEAR_LEAD_OF_REFERENCE - math.log(partner.size / rival.size) if is_cited else _CLEAR_LEAD
            )
            if rival is partner or group.is_banned(rival) or -group.edges[rival].cost < max(needed, MATCH_ODDS):
                continue
            if (linkage := self._link(group, rival)).odds < MATCH_ODDS or linkage.strength < needed:
                continue
            bridge = edge.ends, group.edges[rival].ends
            if self._link(partner, rival).odds < 0 and any(
                self._conflict(*pair, bridge) for pair in self._pair_samples(partner, rival)
            ):
                return True
            # If only a ban tells the two apart, a record that says as much as its partner does is a copy of that.
            if partner.is_banned(rival) and -edge.cost < max(self.score(end, end) for end in edge.ends) - _TOLERANCE:
                return True
        return False

    def _link(self, first: Group, second: Group) -> _Linkage:
        if len(first.entries) == 1 == len(second.entries) and second in first.edges:
            return _Linkage(odds := -first.edges[second].cost, odds)
        key = frozenset(((first, len(first.entries)), (second, len(second.entries))))
        if key not in self._linkages:
            self._linkages[key] = self._compute_linkage(first, second)
        return self._linkages[key]

    def _compute_linkage(self, first: Group, second: Group) -> _Linkage:
        """Score two groups. A pair that merely shares little is no evidence against them, and is left out."""
        pairs = self._pair_samples(first, second)
        if len(pairs) == 1:
            return _Linkage(odds := self.score(*pairs[0]), odds)
        telling = [pair for pair in pairs if self.score(*pair) >= 0 or self.differ(*pair)]
        scores = [self.score(*pair) for pair in telling] or [max(self.score(*pair) for pair in pairs)]
        if not any(a.parsed or b.parsed for a, b in pairs):
            # The faults of two spoilt copies add up, so the worst third says little. Real conflicts are counted below.
            scores = sorted(scores)[len(scores) // 3 :]
        odds = math.fsum([min(max(score, _MIN_LOG_ODDS), _MAX_LOG_ODDS) for score in scores]) / len(scores)
        # The groups' closest records bridge the others, except in a group that a user has merged.
        ends = {} if first.is_tied or second.is_tied else self._get_closest(first, second)
        conflicts = [
            self.score(a, b)
            for a, b in telling
            if not (a.parsed or b.parsed)
            and self.score(a, b) < 0
            and self._conflict(a, b, pairwise((a, ends[first], ends[second], b)) if ends else ())
        ]
        if len(conflicts) > _MAX_CONFLICTS * len(telling) or any(map(_is_sure_conflict, conflicts)):
            odds = min(odds, *conflicts)
        elif self.are_references(first.samples) or self.are_references(second.samples):
            # The prior odds that a reference means a work grow with the number of ways in which it has been cited.
            odds += min(math.log(max(len(first.samples), len(second.samples))), _MAX_POPULARITY)
        return _Linkage(odds, math.fsum([max(score, _MIN_LOG_ODDS) for score in scores]) / len(scores))

    def _pair_samples(self, first: Group, second: Group) -> list[tuple[Entry, Entry]]:
        """List the pairs by which two groups are compared. Their closest known records are always among them."""
        closest = self._get_closest(first, second)
        sides = []
        for group, other in ((first, second), (second, first)):
            samples = group.samples
            if end := closest.get(group):
                # A user's merge may hold records that differ. It is enough to fit those of one sort.
                others = (each for each in samples if each.rank != end.rank)
                samples = [
                    end,
                    *(each for each in others if not (group.is_tied and self._is_excused(each, end, closest[other]))),
                ]
            sides.append(samples)
        return pair_up(*sides)

    def _is_excused(self, sample: Entry, closest: Entry, newcomer: Entry) -> bool:
        """Return whether a newcomer need not fit a sample, because a user has tied that to a record which differs too.

        A value that the user has set still counts if the newcomer conflicts with it and the closest record does not.
        """
        is_new_conflict = self.score(newcomer, sample) <= self.score(closest, sample) + _SURE_CONFLICT
        return self.differ(closest, sample) and not (sample.is_edited and is_new_conflict)

    def _get_closest(self, first: Group, second: Group) -> dict[Group, Entry]:
        return {self.group_of[end]: end for end in first.edges[second].ends} if second in first.edges else {}

    def _conflict(self, a: Entry, b: Entry, bridge: Iterable[tuple[Entry, Entry]]) -> bool:
        """Return whether two records differ for a better reason than noise. `bridge` has the matches that link them.

        A spoilt copy may differ from another copy, but then it also disagrees somewhat with the record between them.
        """
        if _is_sure_conflict(self.score(a, b)):
            return self.differ(a, b)
        return self.differ(a, b) and not any(x is not y and self._disagree(x, y) for x, y in bridge)

    def _disagree(self, a: Entry, b: Entry) -> bool:
        if (pair := _order(a, b)) not in self._disagreements:
            self._disagreements[pair] = self.schema.has_disagreement(self._profile(a), self._profile(b))
        return self._disagreements[pair]

    def _profile(self, entry: Entry) -> Profile:
        if entry.profile is None:
            entry.profile = self.schema.profile(entry.record, parsed=entry.parsed)
        return entry.profile


def identify(schema: Schema, entry: Entry, candidates: Collection[Group]) -> Group | None:
    """Return the candidate that a record matches best, or None if it matches none or fits two that differ."""
    grouping, own = Grouping(schema), Group([entry])
    for group in (own, *candidates):
        grouping.add(group)
    for group in candidates:
        for sample in group.entries:
            grouping.connect(entry, sample)
    matches = [group for group in own.edges if grouping._link(own, group).odds >= MATCH_ODDS]
    best = max(matches, key=lambda group: grouping._link(own, group).strength, default=None)
    return None if best is None or grouping._has_rival(own, best) else best


def _order(a: Entry, b: Entry) -> tuple[Entry, Entry]:
    return (a, b) if id(a) < id(b) else (b, a)


def _is_sure_conflict(odds: float) -> bool:
    """Return whether log-odds rule out a match. Two garbled titles can seem unrelated, so that alone does not."""
    return UNRELATED < odds <= _SURE_CONFLICT
