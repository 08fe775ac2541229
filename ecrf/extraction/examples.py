"""Labelled examples: reading and checking them, and turning their character spans into fields of elements."""

import os
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from numbers import Integral

from ecrf.datatypes import Block, Example, Result, Span
from ecrf.errors import EcrfWarning, InputError, LimitError
from ecrf.extraction.elements import Elements, gather_elements
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.states import Field
from ecrf.formats.corpora import read_corpus
from ecrf.limits import MAX_BLOCK_CHARACTERS

Corpus = Example | Result | str | os.PathLike[str]


def gather_examples(kind: KindSpec, sources: Iterable[Corpus] | Corpus) -> list[Example]:
    """Return the checked examples of some sources: examples, results or the paths of corpus files."""
    return [check_example(kind, example, example.origin) for example in collect_examples(kind, sources)]


def collect_examples(kind: KindSpec, sources: Iterable[Corpus] | Corpus) -> list[Example]:
    """Return the examples of some sources, each with an origin. Their types are checked, but not their labels."""
    examples: list[Example] = []
    for source in sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]:
        if isinstance(source, Example):
            examples.append(source)
        elif isinstance(source, Result):
            examples.append(Example(source.text, source.spans, runs=source.runs, page_size=source.page_size))
        elif isinstance(source, str | os.PathLike):
            examples += read_examples(source, kind)
        else:
            raise InputError(f"expected an Example or a corpus file's path, but got a {type(source).__name__}")
    if not any(example.spans for example in examples):
        raise InputError("there is no labelled example: give at least one text with a span")
    examples = [each if each.origin else replace(each, origin=f"example {n}") for n, each in enumerate(examples, 1)]
    for example in examples:
        _check_types(example, example.origin)
    return examples


def read_examples(path: str | os.PathLike[str], kind: KindSpec, encoding: str | None = None) -> list[Example]:
    """Read the examples of a corpus file, or of a labelled web page if the kind can read those.

    A page is recognised by its file name, since a line of a tagged corpus may begin just as HTML does.
    """
    if kind.read_page_examples and os.fspath(path).lower().endswith((".html", ".htm", ".xhtml")):
        return kind.read_page_examples(os.fspath(path))
    return read_corpus(path, encoding=encoding)


def check_example(kind: KindSpec, example: Example, origin: str) -> Example:
    """Validate an example, and return it with its spans sorted and their labels renamed to the kind's own."""
    _check_types(example, origin)
    if len(example.text) > MAX_BLOCK_CHARACTERS:
        raise LimitError(f"{origin}: the text is longer than {MAX_BLOCK_CHARACTERS:,} characters: split it")
    spans, previous_end = [], 0
    for raw_label, start, end, *_ in sorted(example.spans, key=lambda span: span[1]):
        if (label := find_label(kind, raw_label)) is None:
            other_way = "add it to the kind" if kind.definition_json else "add it by training on top of a base model"
            remedy = f"use one of {', '.join(kind.labels)}, or {other_way}"
            article = "an" if kind.name[0] in "aeio" else "a"
            raise InputError(f"{origin}: {raw_label!r} is not {article} {kind.name} label: {remedy}")
        if not previous_end <= start <= end <= len(example.text):
            raise InputError(f"{origin}: the {raw_label} span {start}:{end} overlaps another or lies outside the text")
        spans.append(Span(label, start, end))
        previous_end = end
    return replace(example, spans=tuple(spans), origin=origin)


def find_label(kind: KindSpec, name: str) -> str | None:
    """Return the kind's label that has this name or alias, in any letter case, or None if it has none."""
    label = name if name in kind.labels else kind.label_aliases.get(name.lower(), name.lower())
    return label if label in kind.labels else None


def _check_types(example: Example, origin: str) -> None:
    if not isinstance(example.text, str) or not isinstance(example.spans, Sequence):
        raise InputError(f"{origin}: give an Example a string and a list of spans")
    for span in example.spans:
        if not _is_span(span):
            raise InputError(
                f"{origin}: {span!r:.60} is no span: give a label, then whole numbers for its start and end"
            )


def _is_span(span: object) -> bool:
    match span:
        case (str(), Integral(), Integral(), *_):
            return True
    return False


def example_to_block(example: Example) -> Block:
    """Return the example's block: its text and looks, without the labels."""
    return Block(example.text, runs=example.runs, page_size=example.page_size)


def tokenise_examples(kind: KindSpec, examples: Sequence[Example]) -> tuple[Elements, list[list[Field]]]:
    """Tokenise the examples. Return their elements, and each example's fields in the kind's labelling convention."""
    blocks = list(map(example_to_block, examples))
    elements = gather_elements(blocks, [kind.tokenise(block) for block in blocks])
    middles = elements.middle.tolist()
    starts = elements.starts.tolist()
    fields = []
    for index, (example, (first, end)) in enumerate(zip(examples, pairwise(starts), strict=True)):
        block_fields = spans_to_fields(example.spans, middles[first:end])
        if kind.normalise_fields:
            block_fields = kind.normalise_fields(
                elements.texts[first:end], elements.gaps[first + index : end + index], block_fields
            )
        fields.append(block_fields)
    return elements, fields


def warn_of_empty_spans(kind: KindSpec, examples: Sequence[Example]) -> None:
    """Warn once of the labelled values that cover no element, and so cannot be learnt."""
    lost = []
    for example in examples:
        block = example_to_block(example)
        middles = gather_elements([block], [kind.tokenise(block)]).middle.tolist()
        lost += [
            f"{example.origin}: the {span.label} {value!r:.40}"
            for span in example.spans
            if (value := example.text[span.start : span.end].strip()) and not spans_to_fields([span], middles)
        ]
    if lost:
        others = f" (the first of {len(lost):,} such values)" if len(lost) > 1 else ""
        message = f"{lost[0]} is only punctuation or part of a word, and is not learnt{others}; tag whole words"
        warnings.warn(message, EcrfWarning, stacklevel=3)


def spans_to_fields(spans: Sequence[Span], offsets: Sequence[int]) -> list[Field]:
    """Convert character spans to fields, given the sorted offset of one character of each element.

    An element belongs to the span that holds that character. Spans that cover no element are dropped.
    """
    fields = (
        Field(span.label, bisect_left(offsets, span.start), bisect_right(offsets, span.end - 1)) for span in spans
    )
    return [field for field in fields if field.first < field.end]
