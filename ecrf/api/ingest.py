"""Reading files into a database that also guides their labels.

Each batch is guided by all that was saved before it, so only the caller can label it, in its turn. Workers find the
blocks of PDFs and pages, which needs no database. The results then do not depend on who works, or how fast.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ecrf.api.batches import Failed, Item, Outcome, extract_stream
from ecrf.api.extractor import Extractor
from ecrf.datatypes import Block
from ecrf.document.detect import open_document
from ecrf.errors import EcrfWarning, source_name
from ecrf.extraction.kind import KindSpec
from ecrf.parallel.runner import TaskRunner, explained, until_fault
from ecrf.parallel.transfer import Copy, at_hand


class Found(NamedTuple):
    """A document's blocks: those that it lists, and its own, such as a paper's header, if that is wanted."""

    name: str
    listed: list[Item]
    own_kind: str | None = None
    own: Item | None = None


def _found(
    content: Path | Copy,
    source: str | None,
    own_kinds: Mapping[str, str],
    find_kind: Callable[[str], KindSpec],
    extractor: Extractor,
) -> Found:
    name = source_name(source)
    faults: list[Exception] = []
    with at_hand(content) as file:
        listed = list(until_fault(extractor._file_items(file, source, False, None), faults))
    listed += (Failed(explained(name, fault)) for fault in faults)
    if not own_kinds or not any(isinstance(item, Block) for item in listed):
        return Found(name, listed)
    own_kind = None
    try:
        with at_hand(content) as file, open_document(file, name) as document:
            if not document.type or not (own_kind := own_kinds.get(document.type.key)):
                return Found(name, listed)
            blocks = find_kind(own_kind).documents[document.type.key](document.content(), source)
            own: Item | None = next(iter(blocks), None)
    except Exception as error:
        own = Failed(explained(name, error))
    return Found(name, listed, own_kind, own)


@dataclass(frozen=True, slots=True)
class Saving:
    guided: Extractor
    own_kinds: Mapping[str, str]  # by the sort of document
    find_kind: Callable[[str], KindSpec]  # Workers call it, so that they load no model for such a kind.
    load: Callable[[str], Extractor]  # such a kind, guided too

    def start(
        self, crew: TaskRunner[Extractor], content: Path | Copy, source: str | None
    ) -> Callable[[], list[Outcome]]:
        finish = crew.start(partial(_found, content, source, self.own_kinds, self.find_kind), documents=1)
        return lambda: self._labelled(finish())

    def _labelled(self, found: Found) -> list[Outcome]:
        """The result of the document's own block comes first."""
        listed = list(extract_stream(self.guided, found.listed, None))
        if found.own_kind is None or all(isinstance(outcome, Failed) for outcome in listed):
            return listed
        own = next(extract_stream(self.load(found.own_kind), [found.own], None)) if found.own else None
        if own is None or isinstance(own, Failed):
            fault = own.error if own else f"{found.name}: it has no {found.own_kind}"
            warnings.warn(f"{fault}; what it lists is not linked to it", EcrfWarning, stacklevel=1)
            return listed
        if not own.record and found.own_kind == "homepage":
            warnings.warn(f"{found.name}: no owner was found, to link what it lists to", EcrfWarning, stacklevel=1)
        return [own, *listed]
