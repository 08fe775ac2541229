"""Turns an extractor's results into mentions, and stores them by their kind's rule."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any

from ecrf.api.stored_kinds import StoredKinds
from ecrf.database.storage import ListingDocument, StorageRule
from ecrf.database.store import Store
from ecrf.datatypes import Result
from ecrf.errors import InputError
from ecrf.extraction.kind import KindSpec
from ecrf.object_types import Mention


def save_results(
    store: Store, kinds: StoredKinds, results: Iterable[Result], listed_by: Result | None
) -> list[int | None]:
    """Store results of any kinds, and return the id of each one's object, or None if its record is empty."""
    ids: list[int | None] = []
    for (kind, definition), group in groupby(map(_check_result, results), attrgetter("kind", "definition")):
        rule, document = _find_rules(kinds, kind, definition, listed_by)
        ids += store.add_blocks(rule, map(_mention_page if rule.revise else _mention, group), document)
    return ids


def replace_results(
    store: Store, kinds: StoredKinds, kind: KindSpec, source: str, results: Iterable[Result], listed_by: Result | None
) -> list[int]:
    """Store results in place of those of their kind that came from `source`, and return their objects' ids."""
    rule, document = _find_rules(kinds, kind.name, kind.definition, listed_by)
    if rule.revise:
        raise InputError("corrected offers cannot be saved: train a model with them, and save the pages")
    return store.replace_blocks(rule, source, map(_mention, results), document)


def _find_rules(
    kinds: StoredKinds, kind: str, definition: Any, listed_by: Result | None
) -> tuple[StorageRule, ListingDocument | None]:
    """Return the rule that stores a kind's results, and how they are linked to the document that lists them."""
    rule = kinds.find_storage_rule(kind, definition)
    if listed_by is None:
        return rule, None
    if _check_result(listed_by).kind not in rule.listings:
        remedy = f"give a {' or a '.join(rule.listings)}" if rule.listings else "leave `listed_by` out"
        raise InputError(f"a {kind} cannot be listed by a {listed_by.kind}: {remedy}")
    return rule, (rule.listings[listed_by.kind], kinds.find_storage_rule(listed_by.kind), _mention(listed_by))


def _check_result(result: object) -> Result:
    if not isinstance(result, Result):
        raise InputError(f"expected a result, but got {type(result).__name__}: give what an extractor returns")
    return result


def _mention(result: Result) -> Mention:
    """Make a result's mention. A short form has that of its full citation, which is stored once, or an empty one."""
    result = result.antecedent or result
    record, origin = {} if result.repeats == 0 else result.record, (result.source, result.number)
    return Mention(record, *origin, True, result.text, result.confidence, corrected=result.corrected)


def _mention_page(result: Result) -> Mention:
    """Make the mention of a page that is known by its source, which a corrected result has lost."""
    if result.corrected:
        raise InputError(
            f"{result.source}: corrected offers cannot be saved, as they would stand beside their pages' own; "
            "train a model with them and save the pages again, or use `ecrf db set`"
        )
    return _mention(result)
