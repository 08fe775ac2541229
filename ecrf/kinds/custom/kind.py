"""Turns a user's `Kind` into the `KindSpec` that the pipeline runs.

Its functions are module-level ones bound by `partial`, so that the result can be pickled for workers. The readers of
PDFs and pages, and the database's code, are imported when they are first needed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.datatypes import Block, Example, Record, Shape, Span
from ecrf.errors import InputError
from ecrf.extraction.additions import Additions, extend_kind, widen_to_brackets
from ecrf.extraction.kind import KindSpec, take_lines
from ecrf.kinds.custom.definition import Kind, dump_description, has_functions, load_description
from ecrf.kinds.custom.features import build_features, tokenise
from ecrf.text.composing import compose

if TYPE_CHECKING:
    from ecrf.database.storage import StorageRule


def assemble_kind(kind: Kind, additions: Additions) -> KindSpec:
    """Build the `KindSpec` of a user's kind. Each label that training added is an attribute with the defaults."""
    kind = _add_attributes(kind, additions.labels)
    outline = Kind(name=kind.name, attributes=kind.attributes)  # all that results and databases need
    keys = frozenset(name for name, attribute in kind.attributes.items() if attribute["role"] == "key")
    find_blocks = take_lines if kind.blocks == "lines" else _take_paragraphs
    spec = KindSpec(
        name=kind.name,
        shape=Shape.ATTRIBUTES,
        labels=tuple(kind.attributes),
        features=build_features(kind),
        tokenise=tokenise,
        find_blocks=find_blocks,
        finders_by_file_type={
            "html": partial(_find_page_blocks, kind.selector),
            "pdf": partial(_find_pdf_blocks, find_blocks),
        },
        read_page_examples=partial(_read_page_examples, kind.selector, tuple(kind.attributes)),
        build_record=partial(_build_record, tuple(kind.attributes)),
        plausibility=partial(_rate_plausibility, keys),
        label_aliases={name.lower(): name for name in kind.attributes},
        storage_rule=partial(_make_storage_rule, outline),
        definition_json=dump_description(kind),
        definition=outline,
    )
    return extend_kind(spec, additions)


def _add_attributes(kind: Kind, names: Sequence[str]) -> Kind:
    missing: dict[str, dict[str, str]] = {name: {} for name in names if name not in kind.attributes}
    return replace(kind, attributes={**kind.attributes, **missing}) if missing else kind


def restore_kind(
    description: object, definition: Kind | None, additions: Additions, *, may_grow: bool = False
) -> KindSpec:
    """Build the `KindSpec` of the kind that a model file describes.

    A `definition` replaces the stored one. It brings the functions that no file keeps, and may find its blocks in
    another way. With `may_grow` it may have more attributes, which the model is about to learn.
    """
    stored = load_description(description)
    if definition is None and has_functions(stored):
        raise InputError(
            f"its kind {stored.name} has Python functions, which no file holds: open it with ecrf.load(path, kind=KIND)"
        )
    if definition and may_grow:
        stored = _add_attributes(stored, list(definition.attributes))
    if definition and not _can_share_model(_add_attributes(definition, additions.labels), stored):
        raise InputError("it was trained on another kind: only blocks, selector, roles and matchers may differ")
    return assemble_kind(definition or stored, additions)


def _can_share_model(a: Kind, b: Kind) -> bool:
    """Whether two kinds have the same name, labels and features, so that one model serves both."""
    first, second = ((k.name, set(k.attributes), k.words, k.patterns, set(k.templates)) for k in (a, b))
    return first == second


def add_plain_copies(examples: Sequence[Example]) -> list[Example]:
    """Return the examples, and a copy without looks of each that has them.

    A model that always saw one site's looks would rely on them, and fail on another site.
    """
    return [*examples, *(replace(example, runs=(), page_size=None) for example in examples if example.runs)]


def _take_paragraphs(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    """Take each group of lines between blank lines as one block."""
    return take_lines(("\n".join(group) for _, group in groupby(map(str.strip, lines), bool)), source)


def _find_pdf_blocks(
    find_blocks: Callable[[Iterable[str], str | None], Iterator[Block]], content: bytes | Path, source: str | None
) -> Iterator[Block]:
    """Find blocks in a PDF's plain text, as a model knows only the looks of web pages. A page ends a paragraph."""
    from ecrf.document.pdf import read_pages

    return find_blocks((line for page in read_pages(content, source) for line in f"{page.text}\n".split("\n")), source)


def _find_page_blocks(selector: str | None, content: bytes | Path, source: str | None) -> list[Block]:
    from ecrf.kinds.custom.pages import find_page_blocks

    return find_page_blocks(selector, content, source)


def _read_page_examples(selector: str | None, labels: tuple[str, ...], path: str) -> list[Example]:
    from ecrf.kinds.custom.pages import read_page_examples

    return read_page_examples(selector, labels, path)


def _make_storage_rule(kind: Kind) -> StorageRule:
    from ecrf.database.storage import StorageRule
    from ecrf.kinds.custom.schema import build_schema

    return StorageRule(schema=build_schema(kind))


def _rate_plausibility(keys: frozenset[str], labels: frozenset[str]) -> float:
    """Return how far a block looks like an object of the kind, from 0 to 1. It should have a key attribute."""
    return 1.0 if keys & labels else 0.3


def _build_record(labels: tuple[str, ...], block: Block, spans: Sequence[Span]) -> Record:
    """Return the distinct values of each attribute, in the order in which they are printed."""
    values: dict[str, dict[str, None]] = {label: {} for label in labels}
    for span in spans:
        values[span.label][" ".join(compose(widen_to_brackets(block.text, span)).split())] = None
    return {label: list(distinct) for label, distinct in values.items() if distinct}
