"""The labelled corpora that `ecrf train` and `ecrf evaluate` are given."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ecrf.api.models import read_examples
from ecrf.cli.messages import report
from ecrf.datatypes import Example
from ecrf.errors import EcrfError

if TYPE_CHECKING:
    from ecrf.api.extractor import Extractor


def read_corpora(kind: Extractor | str, paths: Iterable[str], encoding: str | None) -> tuple[list[Example], int]:
    """Return the examples of the corpora that are sound, and the number of the others, each of which is reported."""
    examples, failed = [], 0
    for path in paths:
        try:
            examples += read_examples(kind, path, encoding=encoding)
        except EcrfError as error:
            report("error", error)
            failed += 1
    return examples, failed
