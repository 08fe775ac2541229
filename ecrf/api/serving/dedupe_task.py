"""De-duplicates files and writes the outcome as one task, so that a worker sends back only bytes."""

import io
from collections.abc import Sequence
from functools import partial
from typing import BinaryIO, NamedTuple

from ecrf.api.dedupe import Deduplicated, check_formats, dedupe
from ecrf.api.serving.rendering import Rendered, render
from ecrf.errors import EcrfError
from ecrf.formats.readers import FORMATS
from ecrf.formats.writers.jsonl import encode_line

LIBRARY_FORMATS = FORMATS
REPORT, PAIRS = "report", "pairs"  # the outputs of `write_report` and `write_pairs`

_Copies = Sequence[tuple[bytes, str]]  # each file's content and name


class DedupeTask(NamedTuple):
    """The arguments of `ecrf.dedupe`, and what to write."""

    files: _Copies
    answers: _Copies = ()
    read_format: str | None = None
    encoding: str | None = None
    output: str | None = None  # a format, REPORT or PAIRS; None stands for `to_dict`, as one line of JSON
    sources: bool = False  # whether the works of a format name their files


class DedupeOutcome(NamedTuple):
    """What was written, and what could not be read."""

    file: Rendered
    errors: list[EcrfError]
    records: int  # that could be read
    lacks_file: bool  # whether some file gave nothing but an error


def run_dedupe(shared: None, task: DedupeTask) -> DedupeOutcome:
    """Merge the files, going on past what cannot be read. This is the work that a worker does."""
    check_formats(task.read_format, None if task.output in (REPORT, PAIRS) else task.output)
    errors: list[EcrfError] = []
    result = dedupe(
        _open_copies(task.files),
        answers=_open_copies(task.answers),
        format=task.read_format,
        encoding=task.encoding,
        on_error=errors.append,
    )
    lacks_file = any(source.failure and not source.records for source in result.sources)
    return DedupeOutcome(_render(result, task), errors, result.records, lacks_file)


def _open_copies(copies: _Copies) -> list[tuple[BinaryIO, str]]:
    return [(io.BytesIO(content), name) for content, name in copies]


def _render(result: Deduplicated, task: DedupeTask) -> Rendered:
    if task.output is None:
        return render(lambda stream: stream.writelines([encode_line(result.to_dict())]), "jsonl")
    if task.output == REPORT:
        return render(result.write_report, "html")
    if task.output == PAIRS:
        return render(result.write_pairs, "csv")
    return render(partial(result.write, format=task.output, sources=task.sources), task.output)
