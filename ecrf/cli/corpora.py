"""The labelled corpora that `ecrf train` and `ecrf evaluate` are given."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ecrf.cli.messages import report
from ecrf.datatypes import Example
from ecrf.errors import EcrfError

if TYPE_CHECKING:
    from ecrf.extraction.kind import KindSpec


def read_corpora(paths: Iterable[str], encoding: str | None, kind: KindSpec) -> tuple[list[Example], int]:
    """The examples of the corpora that are sound, and the number of the others, each of which is reported."""
    from ecrf.extraction.examples import examples_in, gather_examples

    examples, failed = [], 0
    for path in paths:
        try:
            corpus = examples_in(path, kind, encoding)
            if not any(example.spans for example in corpus):
                raise EcrfError(f"{path}: nothing in it is labelled; tag the fields, or leave the file out")
            examples += gather_examples(kind, corpus)
        except EcrfError as error:
            report("error", error)
            failed += 1
    return examples, failed
