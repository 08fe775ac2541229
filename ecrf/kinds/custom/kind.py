"""A user's description, put together as a kind for the pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.datatypes import Block, Example, Record, Shape, Span
from ecrf.errors import EcrfError
from ecrf.extraction.kind import KindSpec, take_lines
from ecrf.kinds.custom.definition import Kind, described, from_description, has_functions
from ecrf.kinds.custom.features import cut, features_of

if TYPE_CHECKING:
    from ecrf.database.storage import StorageRule


def assembled(kind: Kind) -> KindSpec:
    outline = Kind(name=kind.name, attributes=kind.attributes)
    keys = frozenset(name for name, attribute in kind.attributes.items() if attribute["role"] == "key")
    find_blocks = take_lines if kind.blocks == "lines" else _paragraphs
    return KindSpec(
        name=kind.name,
        shape=Shape.ATTRIBUTES,
        labels=tuple(kind.attributes),
        features=features_of(kind),
        cut=cut,
        find_blocks=find_blocks,
        documents={"html": partial(_page_blocks, kind.selector), "pdf": partial(_pdf_blocks, find_blocks)},
        page_examples=partial(_page_examples, kind.selector, tuple(kind.attributes)),
        build_record=partial(_record, tuple(kind.attributes)),
        plausibility=partial(_plausibility, keys),
        aliases={name.lower(): name for name in kind.attributes},
        storage_rule=partial(_storage_rule, outline),
        description=described(kind),
        definition=outline,
    )


def restored(description: object, given: Kind | None) -> KindSpec:
    """A model file's kind. `given` brings the functions, and may find its blocks in another way."""
    stored = from_description(description)
    if given is None and has_functions(stored):
        raise EcrfError(
            f"its kind {stored.name} has Python functions, which no file holds: open it with ecrf.load(path, kind=KIND)"
        )
    if given and not is_like(given, stored):
        raise EcrfError("it was trained on another kind: only blocks, selector, roles and matchers may differ")
    return assembled(given or stored)


def is_like(a: Kind, b: Kind) -> bool:
    """Whether one model serves both."""
    first, second = ((k.name, set(k.attributes), k.words, k.patterns, set(k.templates)) for k in (a, b))
    return first == second


def with_plain_copies(examples: Sequence[Example]) -> list[Example]:
    """A model that always saw one site's looks would lean on them, and fail on another site."""
    return [*examples, *(replace(example, runs=(), page_size=None) for example in examples if example.runs)]


def _paragraphs(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    return take_lines(("\n".join(group) for _, group in groupby(map(str.strip, lines), bool)), source)


def _pdf_blocks(
    find_blocks: Callable[[Iterable[str], str | None], Iterator[Block]], content: bytes | Path, source: str | None
) -> Iterator[Block]:
    """As plain text, since the looks that a model has learnt are those of web pages. A page ends a paragraph."""
    from ecrf.document.pdf import read_pages

    return find_blocks((line for page in read_pages(content, source) for line in f"{page.text}\n".split("\n")), source)


def _page_blocks(selector: str | None, content: bytes | Path, source: str | None) -> list[Block]:
    from ecrf.kinds.custom.pages import page_blocks

    return page_blocks(selector, content, source)


def _page_examples(selector: str | None, labels: tuple[str, ...], path: str) -> list[Example]:
    from ecrf.kinds.custom.pages import page_examples

    return page_examples(selector, labels, path)


def _storage_rule(kind: Kind) -> StorageRule:
    from ecrf.database.storage import StorageRule
    from ecrf.kinds.custom.schema import schema_of

    return StorageRule(schema=schema_of(kind))


def _plausibility(keys: frozenset[str], labels: frozenset[str]) -> float:
    return 1.0 if keys & labels else 0.3


def _record(labels: tuple[str, ...], block: Block, spans: Sequence[Span]) -> Record:
    values: dict[str, dict[str, None]] = {label: {} for label in labels}
    for label, start, end, _ in spans:
        value = block.text[start:end]
        for opening, closing in ("()", "[]"):  # A span runs from word to word, so "(555) 0100" lacks its first mark.
            if block.text.endswith(opening, 0, start) and closing in value.partition(opening)[0]:
                value = opening + value
            if block.text.startswith(closing, end) and opening in value.rpartition(closing)[2]:
                value += closing
        values[label][" ".join(value.split())] = None
    return {label: list(found) for label, found in values.items() if found}
