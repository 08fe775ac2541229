"""The attributes of a catalogue, each with one id and one name for all of its products.

Each wording belongs to one attribute. New wordings are clustered with each other and with the known ones, by
a logistic model whose cues `wording_cues` computes.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
from numpy.typing import NDArray

from ecrf.mining.candidates.cues import Floats, Ints, Weights, logistic, prior_weights
from ecrf.mining.clustering import Clusters
from ecrf.mining.labels import label_name
from ecrf.mining.naming import Register, make_id, propose_names
from ecrf.mining.placing import place_tuples
from ecrf.mining.profiles import MAX_PARTNERS, Profile, Survey
from ecrf.mining.wording_cues import WordingComparer
from ecrf.product_types import Mined

_MERGE_THRESHOLD = 0.35  # two clusters merge if the mean probability between their wordings is higher
_BATCH = 1 << 12  # comparisons whose cues are held at once
_TOLERANCE = 0.1  # the share of pages that may print both of two names for one attribute, as in two data sheets


class Vocabulary:
    """The attributes that have been met so far. It grows with each call of `line_up`."""

    def __init__(self, weights: Weights | None = None) -> None:
        self.names: dict[str, str] = {}  # by id
        self._weights = weights
        self._profiles: dict[str, Profile] = {}  # by the key of the wording
        self._named: set[str] = set()  # the attributes that have a row's name
        self._partners: defaultdict[str, list[str]] = defaultdict(list)  # by token, its commonest wordings
        self._ids, self._taken_names = Register("{}-{}"), Register("{} ({})")

    def line_up(self, products: Sequence[Mined]) -> list[Mined]:
        """Return the products with this vocabulary's ids and names, and learn the attributes that are new."""
        self.learn(products)
        return list(map(self.place, products))

    def learn(self, products: Sequence[Mined]) -> None:
        """Learn the attributes that are new.

        An id never changes. A name changes only once, when a data sheet first names what only phrases had stated.
        A known wording keeps its attribute, unless these pages tell it apart from the rest of that attribute.
        """
        survey = Survey(products, self._profiles)
        self._release_contradicted(survey)
        if new_keys := [key for key in survey.numbers if not self._profiles[key].attribute]:
            for key in new_keys:
                for token in self._profiles[key].list_tokens():
                    for partner in self._partners.get(token, ()):
                        survey.include(partner, self._profiles[partner])
            self._assign_attributes(survey)
            self._index(new_keys)

    def place(self, product: Mined) -> Mined:
        """Return a product, which must have been learnt, with this vocabulary's ids and names."""
        return place_tuples(product, self._profiles, self.names, self._find_spare)

    def to_json(self) -> str:
        """Return the vocabulary as JSON text."""
        profiles = {key: astuple(profile) for key, profile in self._profiles.items()}
        return json.dumps({"names": self.names, "wordings": profiles})

    @classmethod
    def from_json(cls, text: str) -> "Vocabulary":
        """Restore a vocabulary from the text that `to_json` gave."""
        vocabulary, stored = cls(), json.loads(text)
        vocabulary.names = stored["names"]
        vocabulary._profiles = {key: Profile(*fields) for key, fields in stored["wordings"].items()}
        vocabulary._named = {profile.attribute for profile in vocabulary._profiles.values() if profile.label}
        for attribute, name in vocabulary.names.items():
            vocabulary._ids.take(attribute)
            vocabulary._taken_names.take(name)
        vocabulary._index(list(vocabulary._profiles))
        return vocabulary

    def _index(self, keys: list[str]) -> None:
        for key in keys:
            for token in self._profiles[key].list_tokens():
                partners = self._partners[token]
                partners.append(key)
                if len(partners) > 2 * MAX_PARTNERS:
                    partners.remove(min(reversed(partners), key=lambda partner: self._profiles[partner].rank))

    def _assign_attributes(self, survey: Survey) -> None:
        """Give each new wording of the survey a known attribute or a new one."""
        groups = cluster_wordings(survey, self._weights or prior_weights())
        # The commonest attributes, and those of data sheets, have the first choice of names.
        for group in sorted(groups, key=lambda group: (not any(p.label for p in group), -sum(p.rank for p in group))):
            attribute = next((profile.attribute for profile in group if profile.attribute), "")
            is_named = any(profile.label for profile in group)
            if not attribute:
                attribute = self._add_attribute(group)
            elif (
                is_named
                and attribute not in self._named
                and self.names[attribute] not in (names := propose_names(group))
            ):
                self.names[attribute] = self._taken_names.take(*names)
            if is_named:
                self._named.add(attribute)
            for profile in group:
                profile.attribute = attribute

    def _add_attribute(self, profiles: Sequence[Profile]) -> str:
        name = self._taken_names.take(*propose_names(profiles))
        attribute = self._ids.take(make_id(name))
        self.names[attribute] = name
        return attribute

    def _find_spare(self, profile: Profile) -> str:
        profile.spare = profile.spare or self._add_attribute([profile])
        return profile.spare

    def _release_contradicted(self, survey: Survey) -> None:
        """Take from its attribute each name that the new pages often print beside the attribute's main name."""
        known: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, profile in enumerate(survey.profiles):
            if profile.attribute and profile.label and not profile.spare:
                known[profile.attribute][profile.label].append(number)
        for attribute, by_name in known.items():
            own_name, held = label_name(self.names[attribute]), dict[int, str]()
            for name in sorted(by_name, key=lambda name: name != own_name):
                labels = {page: label for number in by_name[name] for page, label in survey.labels[number].items()}
                profiles = [survey.profiles[number] for number in by_name[name]]
                clashes = sum(held.get(page, label) != label for page, label in labels.items())
                if clashes > _TOLERANCE * sum(profile.products for profile in profiles):
                    for profile in profiles:
                        profile.attribute = ""
                else:
                    held |= labels


def cluster_wordings(survey: Survey, weights: Weights) -> list[list[Profile]]:
    """Cluster a survey's wordings. Those that have an attribute stay with it, and known attributes stay apart."""
    profiles = survey.profiles
    first, second, probabilities, are_namesakes = _score_pairs(survey, weights)
    clusters = Clusters([profile.products for profile in profiles], survey.labels, _TOLERANCE)
    leaders: dict[str, int] = {}
    for number, profile in enumerate(profiles):
        if profile.attribute and (leader := leaders.setdefault(profile.attribute, number)) != number:
            clusters.join(leader, number)
    clusters.settle(leaders.values())
    # Rows of one name go first, so that a page which tells two names apart does so for all their wordings. Phrases go
    # last, and may join an attribute but not bridge two.
    is_firm = np.array([bool(profile.label or profile.attribute) for profile in profiles], bool)
    for chosen in (are_namesakes, is_firm[first] & is_firm[second]):
        clusters.merge(first[chosen], second[chosen], probabilities[chosen], _MERGE_THRESHOLD)
    clusters.settle(np.flatnonzero(is_firm).tolist())
    clusters.merge(first, second, probabilities, _MERGE_THRESHOLD)
    groups = defaultdict(list)
    for number, profile in enumerate(profiles):
        groups[clusters.find(number)].append(profile)
    return list(groups.values())


def _score_pairs(survey: Survey, weights: Weights) -> tuple[Ints, Ints, Floats, NDArray[np.bool_]]:
    """Return pairs of wordings, the probability that each is one attribute, and whether its rows have one name."""
    comparer = WordingComparer(survey)
    first, second = comparer.propose()
    probabilities, are_namesakes = np.empty(len(first)), np.empty(len(first), bool)
    for start in range(0, len(first), _BATCH):
        batch = slice(start, start + _BATCH)
        cues = comparer.compute_cues(first[batch], second[batch])
        probabilities[batch] = logistic(cues.score(weights))
        are_namesakes[batch] = cues["across.equal_names"] > cues["across.one_answer"]
    return first, second, probabilities, are_namesakes
