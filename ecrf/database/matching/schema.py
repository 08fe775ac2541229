"""A schema lists the attributes of a kind of object, and scores how likely two records are to describe one object.

Two records are compared, attribute by attribute unless the schema has its own way, and a fitted model weighs what is
found. An attribute that either record lacks gives no finding.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from ecrf.database.matching.base import Findings, Matcher, fold_value
from ecrf.database.matching.model import Evidence, Model, logistic, read_parameters
from ecrf.datatypes import Record
from ecrf.errors import InputError
from ecrf.forks import cached_property
from ecrf.object_types import Reason

UNRELATED = -30.0  # the log-odds of two records that have plainly nothing to do with each other
# The weights for schemas that have none of their own. They are by an attribute's role, not by its name.
ROLE_WEIGHTS = Path(__file__).with_name("role_weights.json")
_MIN_DISAGREEMENT = 1.5  # in log-odds; a slip or two weigh less
_MAX_CACHED_SCORES = 10_000

# Under this key, a mention's record holds the circumstances in which it was found, such as a person's co-authors. They
# are matched as the attributes "_context.NAME", but are not part of the object's record.
CONTEXT = "_context"
Role = Literal["key", "important", "other"]


@dataclass(frozen=True, kw_only=True)
class Attribute:
    """One attribute of a schema, and the matcher that compares it."""

    name: str  # its key in a record; "a.b" is the key b of the object under a
    role: Role  # Key attributes are used for blocking. The role also selects among the `ROLE_WEIGHTS`.
    matcher: Matcher
    label: str = ""  # the label of the span that prints it in a block, if any
    multivalued: bool = False  # whether it is a list of strings, of which an object keeps every distinct one

    @cached_property
    def field(self) -> str:
        """Its name in evidence, weights and explanations."""
        return self.name.removeprefix(f"{CONTEXT}.")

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


class UpperBound(float):
    """A number that a pair's log-odds do not exceed. The pair is not UNRELATED."""

    __slots__ = ()


class Profile:
    """A record with its search text, and what comparisons have prepared of it so far."""

    __slots__ = ("parsed", "prepared", "record", "text")

    def __init__(self, record: Record, parsed: bool, text: str) -> None:
        self.record, self.parsed, self.text = record, parsed, text
        self.prepared: Any = None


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
    # The labels of a record's further texts, by key. They only guide a parser, and are neither compared nor counted.
    also_printed: Mapping[str, str] = field(default_factory=dict)
    # The attributes in which catalogues put other fields after a comma, as they put a meeting's place after its name.
    running_on: tuple[str, ...] = ()
    # For an attribute's label, the others that its value may have been read with. Evidence does not choose among them.
    other_labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    weights: Path = ROLE_WEIGHTS  # the file of its fitted model
    shared_weights: Mapping[str, str] = field(default_factory=dict)  # fields that take the weights of another
    # Compares two records as wholes, in place of attribute by attribute.
    compare_records: Callable[[Profile, Profile], Evidence] | None = field(default=None, repr=False)
    # Yields evidence, each at least as favourable as the next, and whether it is the last: that of `compare_records`.
    compare_in_stages: Callable[[Profile, Profile], Iterable[tuple[Evidence, bool]]] | None = field(
        default=None, repr=False
    )
    # A quick test that spares most candidates the comparison.
    is_unrelated: Callable[[Profile, Profile], bool] = field(default=lambda a, b: False, repr=False)
    # The highest log-odds that the evidence on two records can justify, whatever the model says.
    limit_odds: Callable[[Profile, Profile, Evidence], float] | None = field(default=None, repr=False)
    # Whether two records that do not match are versions of one work, such as a preprint and its article.
    are_versions: Callable[[Profile, Profile], bool] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        names = [attribute.name for attribute in self.attributes]
        if not any(attribute.role == "key" for attribute in self.attributes):
            raise InputError(f'the schema {self.name!r} has no key attribute; give one the role "key"')
        for attribute in self.attributes:
            if attribute.role not in get_args(Role):
                raise InputError(
                    f"{attribute.name!r} has the role {attribute.role!r}; use one of {', '.join(get_args(Role))}"
                )
            if names.count(attribute.name) > 1:
                raise InputError(f"the schema {self.name!r} has two attributes called {attribute.name!r}; rename one")
        if unknown := {name for key in self.blocking_keys for name in key} - set(names):
            raise InputError(
                f"a blocking key names {min(unknown)!r}, which the schema {self.name!r} lacks; add the attribute"
            )

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The keys of the schema's records if every one holds a list of strings, and otherwise ()."""
        stored = [attribute for attribute in self.attributes if not attribute.name.startswith(f"{CONTEXT}.")]
        return (
            tuple(attribute.name for attribute in stored) if all(attribute.multivalued for attribute in stored) else ()
        )

    @cached_property
    def key_attributes(self) -> tuple[Attribute, ...]:
        """The attributes whose role is "key", in order."""
        return tuple(attribute for attribute in self.attributes if attribute.role == "key")

    @cached_property
    def list_attributes(self) -> tuple[Attribute, ...]:
        """The attributes that hold lists of strings."""
        return tuple(attribute for attribute in self.attributes if attribute.multivalued)

    @cached_property
    def matchers(self) -> Mapping[str, Matcher]:
        """Each attribute's matcher, by the attribute's name."""
        return {attribute.name: attribute.matcher for attribute in self.attributes}

    def search_text(self, record: Record) -> str:
        """Return the folded text under which the record is indexed."""
        indexed = self._indexed_attribute
        texts = indexed.matcher.texts(value) if (value := record.get(indexed.name)) else []
        return fold_value(" ".join(texts[:1] if indexed.multivalued else texts))

    def exact_keys(self, record: Record, parts: dict[str, str] | None = None) -> list[str]:
        """Return the record's exact blocking keys, which find it if it has no text or shares that with many others.

        The attributes' parts of them are left in `parts`, by name, as far as they were needed.
        """
        keys, parts, present = [], {} if parts is None else parts, record.keys()
        for key, needed, group in self._key_groups:
            if not present >= needed:
                continue
            for name, attribute in group:
                if (part := parts.get(name)) is None:
                    value = record[name] if name in needed else attribute.value(record)
                    part = parts[name] = attribute.matcher.key(value) if value else ""
                if not part:
                    break
                key = f"{key}|{part}"
            else:
                keys.append(key)
        if keys:
            return keys
        indexed = record.get(self._indexed_attribute.name)
        if indexed and not self._indexed_attribute.matcher.key(indexed) and self.search_text(record):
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

    def log_odds(self, a: Profile, b: Profile, floor: float = UNRELATED) -> float:
        """Return the log-odds that two records describe one object, or UNRELATED for records that plainly differ.

        If they are below `floor`, the result may be an `UpperBound`, which is below it too and is found sooner.
        """
        if self.is_unrelated(a, b):
            return UNRELATED
        if floor <= UNRELATED or not self.compare_in_stages:
            odds = max(self._score(evidence := self.compare(a, b)), UNRELATED + 1)
        else:
            for evidence, is_final in self.compare_in_stages(a, b):
                odds = max(self.model.score(evidence), UNRELATED + 1)
                if odds < floor and not is_final:
                    return UpperBound(odds)
        return min(odds, self.limit_odds(a, b, evidence)) if self.limit_odds else odds

    def has_disagreement(self, a: Profile, b: Profile) -> bool:
        """Return whether something counts against a match. If nothing does, low odds mean that little is shared."""
        return self.model.weigh_disagreement(self.compare(a, b)) >= _MIN_DISAGREEMENT

    def explain(self, a: Profile, b: Profile) -> list[Reason]:
        """Return what speaks for and against a match of two records, the weightiest first."""
        return self.model.explain(self.compare(a, b))

    def compare(self, a: Profile, b: Profile) -> Evidence:
        """Return the evidence on whether two records describe one object."""
        if self.compare_records:
            return self.compare_records(a, b)
        first, second = self._prepare(a), self._prepare(b)
        evidence = {name: self._comparers[name](value, second[name]) for name, value in first.items() if name in second}
        return self._scale_by_role(evidence) if self._is_weighed_by_role else evidence

    @cached_property
    def weight_names(self) -> dict[str, str]:
        """The name under which each attribute's weights are found, if that is not its own."""
        by_role = {a.field: "identifier" if a.matcher.unique else a.role for a in self.attributes}
        return by_role if self._is_weighed_by_role else dict(self.shared_weights)

    @cached_property
    def model(self) -> Model:
        """The fitted model, which is read on first use."""
        return Model(read_parameters(self.weights), self.weight_names)

    def _score(self, evidence: Evidence) -> float:
        """Have the model score evidence. That of attribute-by-attribute comparisons often recurs, and is cached."""
        if self.compare_records:
            return self.model.score(evidence)
        key = tuple([(name, *found.items()) for name, found in evidence.items() if found])
        if (odds := self._scores.get(key)) is None:
            if len(self._scores) >= _MAX_CACHED_SCORES:
                self._scores.clear()
            odds = self._scores[key] = self.model.score(evidence)
        return odds

    def _scale_by_role(self, evidence: Evidence) -> Evidence:
        """Scale each attribute's findings, so that the `ROLE_WEIGHTS` suit a schema with any number of attributes.

        The keys share one vote, and so do the attributes of each further role that both records have, since variants
        of one thing agree in nearly everything. But a disagreement counts in full, unless its role is "other", and so
        does an identifier.
        """
        roles = [self.weight_names[name] for name in evidence]
        scaled = {}
        for role, (name, found) in zip(roles, evidence.items(), strict=True):
            count = len(self.key_attributes) if role == "key" else 1 if role == "identifier" else roles.count(role)
            scaled[name] = {each: v / count if v > 0 or role == "other" else v for each, v in found.items()}
        return scaled

    def _prepare(self, profile: Profile) -> dict[str, Any]:
        """Return the record's values by field, as their matchers prepare them."""
        if profile.prepared is None:
            record = profile.record
            profile.prepared = {
                a.field: prepared
                for a in self.attributes
                if (a.name in record or "." in a.name) and (value := a.value(record))
                if (prepared := a.matcher.prepare(value))
            }
        prepared_values: dict[str, Any] = profile.prepared
        return prepared_values

    @cached_property
    def _comparers(self) -> dict[str, Callable[[Any, Any], Findings]]:
        return {attribute.field: attribute.matcher.compare for attribute in self.attributes}

    @cached_property
    def _scores(self) -> dict[object, float]:
        return {}

    @cached_property
    def _is_weighed_by_role(self) -> bool:
        return self.weights == ROLE_WEIGHTS

    @cached_property
    def _indexed_attribute(self) -> Attribute:
        return self.key_attributes[0]

    @cached_property
    def _key_groups(self) -> list[tuple[str, set[str], list[tuple[str, Attribute]]]]:
        """The groups of attributes that form exact keys. Databases store these.

        Each is the prefix of its keys, the names that a record must have at its top level, and its attributes by name.
        """
        by_name = {attribute.name: attribute for attribute in self.attributes}
        groups = [
            *(tuple(by_name[name] for name in key) for key in self.blocking_keys),
            *((attribute,) for attribute in self.attributes if attribute.matcher.unique),
        ]
        return [
            (
                "".join(a.name[0] for a in group) if len(group) > 1 else group[0].name,
                {a.name for a in group if "." not in a.name},
                [(a.name, a) for a in group],
            )
            for group in groups
        ]
