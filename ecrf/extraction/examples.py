"""Labelled examples, laid over a kind's elements."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from numbers import Integral

from ecrf.datatypes import Block, Example, Result, Span
from ecrf.errors import EcrfError
from ecrf.extraction.elements import Elements, gather_elements
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.states import Field
from ecrf.limits import MAX_BLOCK_CHARACTERS

Corpus = Example | Result | str | os.PathLike[str]


def gather_examples(kind: KindSpec, sources: Iterable[Corpus] | Corpus) -> list[Example]:
    """Read any corpus files among the sources, check every span, and give each label the kind's own name."""
    examples: list[Example] = []
    for source in sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]:
        if isinstance(source, Example):
            examples.append(source)
        elif isinstance(source, Result):
            examples.append(Example(source.text, source.spans, runs=source.runs, page_size=source.page_size))
        elif isinstance(source, str | os.PathLike):
            examples += examples_in(source, kind)
        else:
            raise EcrfError(f"expected an Example or a corpus file's path, but got a {type(source).__name__}")
    if not any(example.spans for example in examples):
        raise EcrfError("there is no labelled example: give at least one text with a span")
    return [_checked(kind, example, example.origin or f"example {n}") for n, example in enumerate(examples, 1)]


def examples_in(path: str | os.PathLike[str], kind: KindSpec, encoding: str | None = None) -> list[Example]:
    """A page is told by its name, since a tagged line may begin as one does."""
    from ecrf.formats.corpora import read_corpus

    if kind.page_examples and os.fspath(path).lower().endswith((".html", ".htm", ".xhtml")):
        return kind.page_examples(os.fspath(path))
    return read_corpus(path, encoding=encoding)


def _checked(kind: KindSpec, example: Example, origin: str) -> Example:
    if not isinstance(example.text, str) or not isinstance(example.spans, Sequence):
        raise EcrfError(f"{origin}: give an Example a string and a list of spans")
    for span in example.spans:
        if not _is_span(span):
            raise EcrfError(
                f"{origin}: {span!r:.60} is no span: give a label, then whole numbers for its start and end"
            )
    if len(example.text) > MAX_BLOCK_CHARACTERS:
        raise EcrfError(f"{origin}: the text is longer than {MAX_BLOCK_CHARACTERS:,} characters: split it")
    spans, reached = [], 0
    for given, start, end, *_ in sorted(example.spans, key=lambda span: span[1]):
        label = given if given in kind.labels else kind.aliases.get(given.lower(), given.lower())
        if label not in kind.labels:
            remedy = f"use one of {', '.join(kind.labels)}{', or add it to the kind' if kind.description else ''}"
            article = "an" if kind.name[0] in "aeio" else "a"
            raise EcrfError(f"{origin}: {given!r} is not {article} {kind.name} label: {remedy}")
        if not reached <= start <= end <= len(example.text):
            raise EcrfError(f"{origin}: the {given} span {start}:{end} overlaps another or lies outside the text")
        spans.append(Span(label, start, end))
        reached = end
    return replace(example, spans=tuple(spans), origin=origin)


def _is_span(span: object) -> bool:
    match span:
        case (str(), Integral(), Integral(), *_):
            return True
    return False


def block_of(example: Example) -> Block:
    return Block(example.text, runs=example.runs, page_size=example.page_size)


def lay_out(kind: KindSpec, examples: Sequence[Example]) -> tuple[Elements, list[list[Field]]]:
    """The examples' elements, and each one's fields in the kind's convention."""
    blocks = list(map(block_of, examples))
    elements = gather_elements(blocks, [kind.cut(block) for block in blocks])
    middles = ((elements.begin + elements.end - 1) // 2).tolist()
    starts = elements.starts.tolist()
    fields = []
    for index, (example, (first, end)) in enumerate(zip(examples, pairwise(starts), strict=True)):
        found = fields_under(example.spans, middles[first:end])
        if kind.harmonise:
            found = kind.harmonise(elements.texts[first:end], elements.gaps[first + index : end + index], found)
        fields.append(found)
    return elements, fields


def fields_under(spans: Sequence[Span], middles: Sequence[int]) -> list[Field]:
    """An element belongs to the span that holds its middle character."""
    fields = (
        Field(span.label, bisect_left(middles, span.start), bisect_right(middles, span.end - 1)) for span in spans
    )
    return [field for field in fields if field.first < field.end]
