"""Reading a document's own block along with those that it lists, in one task and from one pass over a stream."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any

from ecrf.document.sorts import File, opened
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.extraction.extractor import Extractor
from ecrf.results import Result


class Headed(Extractor):
    """As `listed`, but the results of a document, such as a PDF, are preceded by that of its own block.

    `loaders` give the extractor for that, by the sort of document. Plain text never needs one.
    """

    def __init__(self, listed: Extractor, loaders: Mapping[str, Callable[[], Extractor]]) -> None:
        super().__init__(listed._model, listed._labeller)
        self._loaders = loaders
        self._loaded: dict[str, Extractor] = {}

    def _own(self, sort: str) -> Extractor:
        if sort not in self._loaded:
            self._loaded[sort] = self._loaders[sort]()
        return self._loaded[sort]

    def extract_file(self, file: File, *, source: str | None = None, **options: Any) -> Iterator[Result]:
        if source is None and isinstance(file, str | os.PathLike):
            source = os.fspath(file)
        with opened(file, None if source == "-" else source) as document:
            if document.sort is None or document.sort.key not in self._loaders:
                yield from super().extract_file(document.stream, source=source, **options)
                return
            sort, content = document.sort.key, document.content()

        def afresh() -> File:
            return io.BytesIO(content) if isinstance(content, bytes) else content

        listed = super().extract_file(afresh(), source=source, **options)
        if first := list(islice(listed, 1)):  # A file that cannot be read at all gets only that error.
            try:
                own = list(islice(self._own(sort).extract_file(afresh(), source=source), 1))
                fault = f"{document.name}: it has no {self._own(sort).kind}"
            except EcrfError as error:
                own, fault = [], str(error)
            if own and not own[0].record and sort == "html":
                warnings.warn(f"{document.name}: no owner was found, to link what it lists to", EcrfWarning, 1)
            if not own:
                warnings.warn(f"{fault}; what it lists is not linked to it", EcrfWarning, stacklevel=1)
            yield from (*own, *first)
            yield from listed
