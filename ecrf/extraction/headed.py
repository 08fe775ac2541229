"""Reading a document's own block along with those that it lists, in one task and from one pass over a stream."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from ecrf.document.sorts import File, opened
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.extraction.extractor import Extractor
from ecrf.results import Result


class Headed(Extractor):
    """As `listed`, but the results of a document, such as a PDF, are preceded by that of its own block.

    `load_own` gives the extractor for that. Plain text never needs it.
    """

    def __init__(self, listed: Extractor, load_own: Callable[[], Extractor]) -> None:
        super().__init__(listed._model, listed._labeller)
        self._load_own = load_own

    @cached_property
    def _own(self) -> Extractor:
        return self._load_own()

    def extract_file(self, file: File, *, source: str | None = None, **options: Any) -> Iterator[Result]:
        if source is None and isinstance(file, str | os.PathLike):
            source = os.fspath(file)
        with opened(file, None if source == "-" else source) as document:
            if document.sort is None:
                yield from super().extract_file(document.stream, source=source, **options)
                return
            content = document.content()

        def afresh() -> File:
            return io.BytesIO(content) if isinstance(content, bytes) else content

        listed = super().extract_file(afresh(), source=source, **options)
        if first := list(islice(listed, 1)):  # A file that cannot be read at all gets only that error.
            try:
                own = list(islice(self._own.extract_file(afresh(), source=source), 1))
                fault = f"{document.name}: it has no {self._own.kind}"
            except EcrfError as error:
                own, fault = [], str(error)
            if not own:
                warnings.warn(f"{fault}; what it lists is not linked to it", EcrfWarning, stacklevel=1)
            yield from (*own, *first)
            yield from listed
