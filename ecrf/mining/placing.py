"""Moves one product's tuples to the attributes of a vocabulary."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ecrf.mining.agreement import gather_features
from ecrf.mining.labels import label_name
from ecrf.mining.profiles import Profile, find_wording, label_page
from ecrf.mining.statements import TEXT, Statement, is_same_value, read_statement
from ecrf.product_types import Feature, Mined, MinedTuple

_MIN_COMMON = 3  # products with a phrase, before its usual attribute may overrule what one product's pages suggest
_MAX_COMPARED = 20  # rows of one attribute that a phrase is checked against


def place_tuples(
    product: Mined, profiles: Mapping[str, Profile], names: Mapping[str, str], find_spare: Callable[[Profile], str]
) -> Mined:
    """Put each row in the attribute of its wording, and each phrase with the rows that it restates.

    `find_spare` gives the attribute for a tuple that this product's pages tell apart from the rest of its own.
    """
    tuples = [row for page in product.tuples.values() for row in page]
    found = [profiles[find_wording(row)] for row in tuples]
    placed: list[str] = []
    for page in product.tuples.values():
        placed += _place_rows(label_page(page), found[len(placed) : len(placed) + len(page)], names, find_spare)
    stated: defaultdict[str, list[Statement]] = defaultdict(list)  # by the new attribute, the values of its rows
    for row, attribute in zip(tuples, placed, strict=True):
        if attribute and len(stated[attribute]) < _MAX_COMPARED:
            stated[attribute].append(_read(row))

    members: defaultdict[str, list[int]] = defaultdict(list)  # by the old attribute
    for index, (row, profile) in enumerate(zip(tuples, found, strict=True)):
        members[row.attribute].append(index)
        if not placed[index] and profile.products >= _MIN_COMMON:
            said = _read(row)
            if said.form == TEXT or any(is_same_value(said, other) for other in stated[profile.attribute]):
                placed[index] = profile.attribute
    heirs = {}  # by the old attribute, the new one that gets most of its tuples, and so its importance
    for old, indices in members.items():
        votes = Counter(placed[index] or found[index].attribute for index in indices)
        settled = [placed[index] for index in indices if placed[index]]
        heirs[old] = max(settled or votes, key=votes.__getitem__)
        if not settled and _is_other_amount(_read(tuples[indices[0]]), stated[heirs[old]]):
            heirs[old] = find_spare(found[indices[0]])  # "5 MP" is not the camera that a data sheet gives as 13 MP

    forebears: dict[str, Feature] = {}
    for feature in sorted(product.features, key=lambda feature: -feature.importance):
        if feature.attribute in heirs:
            forebears.setdefault(heirs[feature.attribute], feature)
    important = {attribute for attribute, feature in forebears.items() if feature.important}
    attributes = (attribute or heirs[row.attribute] for row, attribute in zip(tuples, placed, strict=True))
    lined_up = {
        source: tuple(_move(row, next(attributes), important) for row in page)
        for source, page in product.tuples.items()
    }
    grades = {attribute: (feature.importance, feature.reason) for attribute, feature in forebears.items()}
    return replace(product, tuples=lined_up, features=gather_features(lined_up, names, grades))


def _place_rows(
    labels: Sequence[str], profiles: Sequence[Profile], names: Mapping[str, str], find_spare: Callable[[Profile], str]
) -> list[str]:
    """Return the attribute of each row of a page, and "" for each phrase.

    An attribute takes rows of one label: that of the row with its own name, or else with its commonest wording.
    """
    attributes, holders = [""] * len(labels), dict[str, str]()
    ranks = [(p.label != label_name(names[p.attribute]), bool(p.spare), -p.products) for p in profiles]
    for index in sorted(range(len(labels)), key=ranks.__getitem__):
        if label := labels[index]:
            has_room = holders.setdefault(profiles[index].attribute, label) == label
            attributes[index] = profiles[index].attribute if has_room else find_spare(profiles[index])
    return attributes


def _read(row: MinedTuple) -> Statement:
    return read_statement(row.feature or "", row.value)


def _is_other_amount(said: Statement, stated: Sequence[Statement]) -> bool:
    rivals = [other for other in stated if other.form == said.form != TEXT]
    return bool(rivals) and not any(is_same_value(said, other) for other in rivals)


def _move(row: MinedTuple, attribute: str, important: set[str]) -> MinedTuple:
    if (row.attribute, row.important) == (attribute, attribute in important):
        return row
    return replace(row, attribute=attribute, important=attribute in important)
