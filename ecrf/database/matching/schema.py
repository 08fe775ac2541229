"""What a kind of object consists of, and how likely two of its records are to describe one object.

Each attribute that both records have falls into one level of its matcher. The log-odds of a match are a prior plus the
weights of those levels, as in Fellegi and Sunter's model of record linkage.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ecrf.database.matching.base import CONFLICT, Matcher, folded
from ecrf.datatypes import Record
from ecrf.errors import EcrfError
from ecrf.forks import cached_property

UNRELATED = -30.0  # the log-odds of two records that have plainly nothing to do with each other

# How much of a matcher's default weights an attribute gets, by its role.
_SHARES = {"key": 1.0, "important": 0.75, "other": 0.25}
_ALL_KEYS_AGREE = 4.0  # the default log-odds of records that agree on every key attribute and have no other
_BARRED = -1.0  # the most that a barred pair gets
_AGAINST, _STRONGLY_AGAINST = -0.5, -3.0  # A level that weighs less is a disagreement, or a strong one.
_UNPREPARED: Any = object()

# Under this key, a mention's record holds the company that it was found in. That serves matching, as the attributes
# "_context.NAME", but is no part of the object's record.
CONTEXT = "_context"
Role = Literal["key", "important", "other"]


@dataclass(frozen=True, kw_only=True)
class Attribute:
    name: str  # its key in a record; "a.b" is the key b of the object under a
    role: Role
    matcher: Matcher
    label: str = ""  # the label of the span that prints it in a block, if any
    gathered: bool = False  # whether it is a list of strings, of which an object keeps every distinct one

    def texts(self, value: Any) -> list[str]:
        """A value as plain printed strings: one for each person, a date's year."""
        return self.matcher.texts(value)

    def value(self, record: Record) -> Any:
        """None if the record lacks it."""
        value = record.get(self.name)
        if value is None and "." in self.name:
            outer, _, inner = self.name.partition(".")
            return record[outer].get(inner) if isinstance(record.get(outer), dict) else None
        return value


@dataclass(frozen=True, kw_only=True)
class Weights:
    """Log-odds: the prior, and what each level of each attribute adds."""

    prior: float
    levels: Mapping[str, Mapping[str, float]]


class Profile:
    """A record, prepared for comparing as far as comparisons have needed."""

    __slots__ = ("identifiers", "parsed", "record", "text", "values")

    def __init__(self, record: Record, parsed: bool, text: str) -> None:
        self.record, self.parsed, self.text = record, parsed, text
        self.identifiers: frozenset[tuple[str, str]] | None = None
        self.values: dict[str, Any] = {}


@dataclass(frozen=True, kw_only=True, eq=False)
class Schema:
    """The first key attribute is the one that is indexed: a paper's title, a person's name."""

    name: str
    attributes: tuple[Attribute, ...]
    # Groups of attributes that together all but identify an object. An identifier is such a group by itself.
    locators: tuple[tuple[str, ...], ...] = ()
    # Given the level of each attribute and the two records: whether to leave the pair in doubt, whatever its weights.
    # It states what a sum cannot, such as that a volume number parts books but may be a slip in an article.
    bars: Callable[[Mapping[str, str], Profile, Profile], bool] | None = field(default=None, repr=False)
    # Whether an object that a mention alone would not join may still be merged with the one that it does join. That
    # takes a comparison of the two objects' mentions, each with each.
    merges_doubtful: bool = True
    # Fitted weights, for two imported records and for a pair with a parsed one, whose values are less sure.
    imported: Weights | None = field(default=None, repr=False)
    parsed: Weights | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        names = [attribute.name for attribute in self.attributes]
        if not any(attribute.role == "key" for attribute in self.attributes):
            raise EcrfError(f'the schema {self.name!r} has no key attribute; give one the role "key"')
        for attribute in self.attributes:
            if attribute.role not in _SHARES:
                raise EcrfError(f"{attribute.name!r} has the role {attribute.role!r}; use one of {', '.join(_SHARES)}")
            if names.count(attribute.name) > 1:
                raise EcrfError(f"the schema {self.name!r} has two attributes called {attribute.name!r}; rename one")
        if unknown := {name for locator in self.locators for name in locator} - set(names):
            raise EcrfError(
                f"a locator names {min(unknown)!r}, which the schema {self.name!r} lacks; add the attribute"
            )

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The keys of its records, if each holds a list of strings."""
        own = [attribute for attribute in self.attributes if not attribute.name.startswith(f"{CONTEXT}.")]
        return tuple(attribute.name for attribute in own) if all(attribute.gathered for attribute in own) else ()

    def search_text(self, record: Record) -> str:
        """The folded text by which the index finds the record."""
        texts = self._lead.texts(value) if (value := record.get(self._lead.name)) else []
        return folded(" ".join(texts[:1] if self._lead.gathered else texts))

    def exact_keys(self, record: Record) -> list[str]:
        """Keys that find the record where its text cannot: if it has none, or shares it with many others."""
        keys = []
        parts: dict[str, str] = {}
        for key, group in self._groups:
            for attribute in group:
                part = parts.get(attribute.name)
                if part is None:
                    value = attribute.value(record)
                    part = parts[attribute.name] = attribute.matcher.key(value) if value else ""
                if not part:
                    break
                key = f"{key}|{part}"
            else:
                keys.append(key)
        lead = record.get(self._lead.name)
        if keys or (lead and not self._lead.matcher.key(lead) and self.search_text(record)):
            return keys
        # Failing those, at least an equal record is found.
        values = [(a, record[a.name]) for a in self.attributes if a.role != "other" and record.get(a.name)]
        whole = "|".join([attribute.matcher.key(value) for attribute, value in values])
        return [f"|{whole}"] if whole.strip("|") else []

    def profile(self, record: Record, *, parsed: bool) -> Profile:
        return Profile(record, parsed, self.search_text(record))

    def probability(self, a: Profile, b: Profile) -> float:
        """That the two describe one object. It is the same in either order."""
        odds = self.log_odds(a, b)
        return logistic(odds) if odds > UNRELATED else 0.0

    def log_odds(self, a: Profile, b: Profile, *, favour: float = 0.0) -> float:
        """CONFLICT for records that resemble each other but cannot be one object, such as two editions.

        `favour` raises the prior of a pair with a parsed record, unless some attribute speaks strongly against it.
        """
        if self.unrelated(a, b):
            return UNRELATED
        parsed = a.parsed or b.parsed
        weights = self._weights[parsed]
        odds, levels = weights.prior, {}
        for name, level in self.levels(a, b):
            weight = weights.levels[name][level]
            if weight == CONFLICT:
                return weight
            if weight < _STRONGLY_AGAINST or not parsed:
                favour = 0.0
            odds += weight
            levels[name] = level
        odds += favour
        return _BARRED if odds > _BARRED and self._is_barred(levels, a, b) else odds

    def disagree(self, a: Profile, b: Profile) -> bool:
        """Whether some attribute speaks against a match. Without one, low odds only mean that little is shared."""
        weights = self._weights[a.parsed or b.parsed].levels
        return any(weights[name][level] < _AGAINST for name, level in self.levels(a, b))

    def unrelated(self, a: Profile, b: Profile) -> bool:
        """Whether the indexed attribute differs outright, and no identifier is shared. Most candidates end here."""
        unlike = self._lead.matcher.unlike
        return bool(unlike and a.text and b.text and unlike(a.text, b.text)) and not self._share_an_identifier(a, b)

    def levels(self, a: Profile, b: Profile) -> Iterator[tuple[str, str]]:
        """(attribute, level) for each attribute that says something about the pair."""
        for attribute in self.attributes:
            name, matcher = attribute.name, attribute.matcher
            if (name in a.record and name in b.record) or matcher.alone or "." in name:
                x, y = _prepared(a, attribute), _prepared(b, attribute)
                if x and y:
                    yield name, matcher.compare(x, y)
                elif (x or y) and matcher.alone and (level := matcher.alone(x or y)):
                    yield name, level

    def default_weights(self) -> Weights:
        """From the matchers' own weights, so that a schema works without fitting."""
        levels = {}
        for attribute in self.attributes:
            share = 1.0 if attribute.matcher.unique else _SHARES[attribute.role]
            levels[attribute.name] = {level: share * weight for level, weight in attribute.matcher.levels.items()}
        best = sum(max(levels[a.name].values()) for a in self.attributes if a.role == "key")
        return Weights(prior=min(-1.0, _ALL_KEYS_AGREE - best), levels=levels)

    def _is_barred(self, levels: Mapping[str, str], a: Profile, b: Profile) -> bool:
        if self.bars and self.bars(levels, a, b):
            return True
        if a.parsed or b.parsed or self._barring.isdisjoint(levels.items()):
            return False
        return not self._share_an_identifier(a, b)

    def _share_an_identifier(self, a: Profile, b: Profile) -> bool:
        own = self._identifiers(a)
        return bool(own) and not own.isdisjoint(self._identifiers(b))

    def _identifiers(self, profile: Profile) -> frozenset[tuple[str, str]]:
        if profile.identifiers is None:
            values = [(a, a.value(profile.record)) for a in self._unique]
            keys = [(a.name, a.matcher.key(value)) for a, value in values if value]
            profile.identifiers = frozenset([key for key in keys if key[1]])
        return profile.identifiers

    @cached_property
    def _barring(self) -> frozenset[tuple[str, str]]:
        return frozenset((a.name, level) for a in self.attributes if a.role == "key" for level in a.matcher.barring)

    @cached_property
    def _unique(self) -> list[Attribute]:
        return [attribute for attribute in self.attributes if attribute.matcher.unique]

    @cached_property
    def _weights(self) -> tuple[Weights, Weights]:
        """Indexed by whether a record is parsed. A level that was not fitted keeps its default."""
        default = self.default_weights()

        def completed(fitted: Weights) -> Weights:
            levels = {name: {**own, **fitted.levels.get(name, {})} for name, own in default.levels.items()}
            return Weights(prior=fitted.prior, levels=levels)

        return completed(self.imported or default), completed(self.parsed or self.imported or default)

    @cached_property
    def _lead(self) -> Attribute:
        return next(attribute for attribute in self.attributes if attribute.role == "key")

    @cached_property
    def _groups(self) -> list[tuple[str, tuple[Attribute, ...]]]:
        """Each with the prefix of its keys, which databases store."""
        named = {attribute.name: attribute for attribute in self.attributes}
        groups = [*(tuple(named[name] for name in locator) for locator in self.locators), *zip(self._unique)]
        return [("".join(a.name[0] for a in group) if len(group) > 1 else group[0].name, group) for group in groups]


def logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -700.0)))


def _prepared(profile: Profile, attribute: Attribute) -> Any:
    prepared = profile.values.get(attribute.name, _UNPREPARED)
    if prepared is _UNPREPARED:
        value = attribute.value(profile.record)
        prepared = profile.values[attribute.name] = attribute.matcher.prepare(value) if value else None
    return prepared
