"""A schema lists the attributes of a kind of object, and scores how likely two records are to describe one object.

Each attribute that both records have falls into one level of its matcher. The log-odds of a match are a prior plus the
weights of those levels, as in Fellegi and Sunter's model of record linkage.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ecrf.database.matching.base import CONFLICT, Matcher, fold_value
from ecrf.datatypes import Reason, Record
from ecrf.errors import EcrfError
from ecrf.forks import cached_property

UNRELATED = -30.0  # the log-odds of two records that have plainly nothing to do with each other

# An attribute's default weights are those of its matcher, multiplied by this for its role.
_ROLE_SCALES = {"key": 1.0, "important": 0.75, "other": 0.25}
_ALL_KEYS_AGREE = 4.0  # the default log-odds of records that agree on every key attribute and have no other
_VETOED = -1.0  # the highest log-odds of a vetoed pair: a probability of 0.27, which is a near miss
# A level is a disagreement, or a strong one, if its weight is below these.
_DISAGREEMENT, _STRONG_DISAGREEMENT = -0.5, -3.0
_UNPREPARED: Any = object()

# Under this key, a mention's record holds the circumstances in which it was found, such as a person's co-authors. They
# are matched as the attributes "_context.NAME", but are not part of the object's record.
CONTEXT = "_context"
Role = Literal["key", "important", "other"]


@dataclass(frozen=True, kw_only=True)
class Attribute:
    """One attribute of a schema, and the matcher that compares it."""

    name: str  # its key in a record; "a.b" is the key b of the object under a
    role: Role  # Key attributes are used for blocking. The role also scales the default weights.
    matcher: Matcher
    label: str = ""  # the label of the span that prints it in a block, if any
    multivalued: bool = False  # whether it is a list of strings, of which an object keeps every distinct one

    def texts(self, value: Any) -> list[str]:
        """Return a value as plain printed strings, such as one for each person, or a date's year."""
        return self.matcher.texts(value)

    def value(self, record: Record) -> Any:
        """Return the attribute's value in a record, or None."""
        value = record.get(self.name)
        if value is None and "." in self.name:
            outer, _, inner = self.name.partition(".")
            return record[outer].get(inner) if isinstance(record.get(outer), dict) else None
        return value


@dataclass(frozen=True, kw_only=True)
class Weights:
    """A matching model in log-odds: the prior, and what each level of each attribute adds to it."""

    prior: float
    levels: Mapping[str, Mapping[str, float]]


class Profile:
    """A record with its search text, and a cache of the values that comparisons have prepared so far."""

    __slots__ = ("identifiers", "parsed", "record", "text", "values")

    def __init__(self, record: Record, parsed: bool, text: str) -> None:
        self.record, self.parsed, self.text = record, parsed, text
        self.identifiers: frozenset[tuple[str, str]] | None = None  # (attribute, key), once computed
        self.values: dict[str, Any] = {}  # by attribute, as its matcher has prepared them


@dataclass(frozen=True, kw_only=True, eq=False)
class Schema:
    """A kind of stored object: its attributes, its blocking keys, and the model that matches its records.

    The first key attribute, such as a paper's title or a person's name, goes into the text index.
    """

    name: str
    attributes: tuple[Attribute, ...]
    # The exact blocking keys: groups of attributes that together almost identify an object. Each attribute with a
    # unique matcher is also such a group.
    blocking_keys: tuple[tuple[str, ...], ...] = ()
    # The veto. Given each attribute's level and the two profiles, it returns whether the pair is at most a near miss.
    # It states what a sum cannot, such as that a different volume separates books but may be a typo in an article.
    veto: Callable[[Mapping[str, str], Profile, Profile], bool] | None = field(default=None, repr=False)
    # Whether two records that do not match are versions of one work, such as a preprint and its article.
    are_versions: Callable[[Profile, Profile], bool] | None = field(default=None, repr=False)
    # Whether a mention's near miss may still be merged with the object that the mention joins. Checking this costs a
    # comparison of every pair of the two objects' samples.
    merges_near_misses: bool = True
    # Fitted weights, for two imported records and for a pair with a parsed one, whose values are less reliable.
    imported_weights: Weights | None = field(default=None, repr=False)
    parsed_weights: Weights | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        names = [attribute.name for attribute in self.attributes]
        if not any(attribute.role == "key" for attribute in self.attributes):
            raise EcrfError(f'the schema {self.name!r} has no key attribute; give one the role "key"')
        for attribute in self.attributes:
            if attribute.role not in _ROLE_SCALES:
                raise EcrfError(
                    f"{attribute.name!r} has the role {attribute.role!r}; use one of {', '.join(_ROLE_SCALES)}"
                )
            if names.count(attribute.name) > 1:
                raise EcrfError(f"the schema {self.name!r} has two attributes called {attribute.name!r}; rename one")
        if unknown := {name for key in self.blocking_keys for name in key} - set(names):
            raise EcrfError(
                f"a blocking key names {min(unknown)!r}, which the schema {self.name!r} lacks; add the attribute"
            )

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The keys of the schema's records if every one holds a list of strings, and otherwise ()."""
        stored = [attribute for attribute in self.attributes if not attribute.name.startswith(f"{CONTEXT}.")]
        return (
            tuple(attribute.name for attribute in stored) if all(attribute.multivalued for attribute in stored) else ()
        )

    def search_text(self, record: Record) -> str:
        """Return the folded text under which the record is indexed."""
        texts = self._indexed_attribute.texts(value) if (value := record.get(self._indexed_attribute.name)) else []
        return fold_value(" ".join(texts[:1] if self._indexed_attribute.multivalued else texts))

    def exact_keys(self, record: Record) -> list[str]:
        """Return the record's exact blocking keys, which find it if it has no text or shares that with many others."""
        keys = []
        parts: dict[str, str] = {}
        for key, group in self._key_groups:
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
        indexed = record.get(self._indexed_attribute.name)
        if keys or (indexed and not self._indexed_attribute.matcher.key(indexed) and self.search_text(record)):
            return keys
        # With no other key, make one of all the main values, so that at least an equal record is found.
        values = [(a, record[a.name]) for a in self.attributes if a.role != "other" and record.get(a.name)]
        joined = "|".join([attribute.matcher.key(value) for attribute, value in values])
        return [f"|{joined}"] if joined.strip("|") else []

    def profile(self, record: Record, *, parsed: bool) -> Profile:
        """Wrap a record for comparing. `parsed` says that it was extracted from text, and not imported."""
        return Profile(record, parsed, self.search_text(record))

    def probability(self, a: Profile, b: Profile) -> float:
        """Return the probability that two records describe one object. It is the same in either order."""
        odds = self.log_odds(a, b)
        return logistic(odds) if odds > UNRELATED else 0.0

    def log_odds(self, a: Profile, b: Profile, *, prior_bonus: float = 0.0) -> float:
        """Return the log-odds that two records describe one object.

        The result is UNRELATED for records that plainly differ, and CONFLICT for similar ones that cannot be one
        object, such as two editions. `prior_bonus` is added for a pair with a parsed record, unless an attribute
        disagrees strongly.
        """
        if self.is_unrelated(a, b):
            return UNRELATED
        parsed = a.parsed or b.parsed
        weights = self._weights[parsed]
        odds, levels = weights.prior, {}
        for name, level in self.compare(a, b):
            weight = weights.levels[name][level]
            if weight == CONFLICT:
                return weight
            if weight < _STRONG_DISAGREEMENT or not parsed:
                prior_bonus = 0.0
            odds += weight
            levels[name] = level
        odds += prior_bonus
        return _VETOED if odds > _VETOED and self._is_vetoed(levels, a, b) else odds

    def has_disagreement(self, a: Profile, b: Profile) -> bool:
        """Return whether any attribute counts against a match. If none does, low odds mean that little is shared."""
        weights = self._weights[a.parsed or b.parsed].levels
        return any(weights[name][level] < _DISAGREEMENT for name, level in self.compare(a, b))

    def explain(self, a: Profile, b: Profile) -> list[Reason]:
        """Return what speaks for and against a match of two records, the weightiest first."""
        weights = self._weights[a.parsed or b.parsed].levels
        reasons = [Reason(name, level, max(weights[name][level], UNRELATED)) for name, level in self.compare(a, b)]
        return sorted(reasons, key=lambda reason: -abs(reason.weight))

    def is_unrelated(self, a: Profile, b: Profile) -> bool:
        """Return whether the indexed attribute clearly differs and no identifier is shared, as for most candidates."""
        is_different = self._indexed_attribute.matcher.is_clearly_different
        if not (is_different and a.text and b.text):
            return False
        return is_different(a.text, b.text) and not self._has_shared_identifier(a, b)

    def compare(self, a: Profile, b: Profile) -> Iterator[tuple[str, str]]:
        """Compare two records, and yield (attribute, level) for each attribute that has a level."""
        for attribute in self.attributes:
            name, matcher = attribute.name, attribute.matcher
            if (name in a.record and name in b.record) or matcher.compare_to_missing or "." in name:
                x, y = _prepare_value(a, attribute), _prepare_value(b, attribute)
                if x and y:
                    yield name, matcher.compare(x, y)
                elif (x or y) and matcher.compare_to_missing and (level := matcher.compare_to_missing(x or y)):
                    yield name, level

    def default_weights(self) -> Weights:
        """Derive weights from those of the matchers, so that a schema works without fitting."""
        levels = {}
        for attribute in self.attributes:
            scale = 1.0 if attribute.matcher.unique else _ROLE_SCALES[attribute.role]
            levels[attribute.name] = {level: scale * weight for level, weight in attribute.matcher.levels.items()}
        best = sum(max(levels[a.name].values()) for a in self.attributes if a.role == "key")
        return Weights(prior=min(-1.0, _ALL_KEYS_AGREE - best), levels=levels)

    def _is_vetoed(self, levels: Mapping[str, str], a: Profile, b: Profile) -> bool:
        if self.veto and self.veto(levels, a, b):
            return True
        if a.parsed or b.parsed or self._veto_levels.isdisjoint(levels.items()):
            return False
        return not self._has_shared_identifier(a, b)

    def _has_shared_identifier(self, a: Profile, b: Profile) -> bool:
        identifiers = self._identifiers(a)
        return bool(identifiers) and not identifiers.isdisjoint(self._identifiers(b))

    def _identifiers(self, profile: Profile) -> frozenset[tuple[str, str]]:
        if profile.identifiers is None:
            values = [(a, a.value(profile.record)) for a in self._unique_attributes]
            keys = [(a.name, a.matcher.key(value)) for a, value in values if value]
            profile.identifiers = frozenset([key for key in keys if key[1]])
        return profile.identifiers

    @cached_property
    def _veto_levels(self) -> frozenset[tuple[str, str]]:
        return frozenset((a.name, level) for a in self.attributes if a.role == "key" for level in a.matcher.veto_levels)

    @cached_property
    def _unique_attributes(self) -> list[Attribute]:
        return [attribute for attribute in self.attributes if attribute.matcher.unique]

    @cached_property
    def _weights(self) -> tuple[Weights, Weights]:
        """The weights for imported pairs and for parsed ones. A level that was not fitted keeps its default."""
        default = self.default_weights()

        def fill_defaults(fitted: Weights) -> Weights:
            levels = {name: {**weights, **fitted.levels.get(name, {})} for name, weights in default.levels.items()}
            return Weights(prior=fitted.prior, levels=levels)

        return fill_defaults(self.imported_weights or default), fill_defaults(
            self.parsed_weights or self.imported_weights or default
        )

    @cached_property
    def _indexed_attribute(self) -> Attribute:
        return next(attribute for attribute in self.attributes if attribute.role == "key")

    @cached_property
    def _key_groups(self) -> list[tuple[str, tuple[Attribute, ...]]]:
        """The groups of attributes that form exact keys, each with the prefix of its keys. Databases store these."""
        by_name = {attribute.name: attribute for attribute in self.attributes}
        groups = [
            *(tuple(by_name[name] for name in key) for key in self.blocking_keys),
            *zip(self._unique_attributes),
        ]
        return [("".join(a.name[0] for a in group) if len(group) > 1 else group[0].name, group) for group in groups]


def logistic(log_odds: float) -> float:
    """Convert log-odds to a probability."""
    return 1 / (1 + math.exp(-max(log_odds, -700.0)))


def _prepare_value(profile: Profile, attribute: Attribute) -> Any:
    prepared = profile.values.get(attribute.name, _UNPREPARED)
    if prepared is _UNPREPARED:
        value = attribute.value(profile.record)
        prepared = profile.values[attribute.name] = attribute.matcher.prepare(value) if value else None
    return prepared
