"""What the model of notes sees of a whole run of numbered items: whether they answer the text's calls, and cite.

Endnotes may look just like a list of points. Unlike points, each has a raised call that no footnote has answered.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ecrf.kinds.citation.in_pdf.notes.marks import SMUDGE, Mark, list_raised_calls
from ecrf.kinds.citation.in_pdf.rows import Row
from ecrf.kinds.citation.in_text.shapes import Column

_SMALL = 5  # the greatest value of "size" for type that is smaller than the text's
_MAX_ITEM_ROWS = 12  # that are taken to belong to the last item of a run
_MAX_ROWS_APART = 40  # two items of one run


def describe_answers(rows: Sequence[Row], marks: Sequence[Mark], columns: dict[str, Column]) -> dict[str, Column]:
    """Give each row of a run the shares of the run's items that are owed to a call, and that seem to cite."""
    owed, citing, count = np.zeros((3, len(rows)), np.int64)
    is_owed = _flag_owed(rows, marks, columns)
    for run in _find_runs(marks, columns["series"]):
        end = run[-1] + 1
        while end < min(run[-1] + _MAX_ITEM_ROWS, len(rows)) and columns["gap"][end] < 2:
            end += 1
        cites = [columns["cites"][first:stop].any() for first, stop in pairwise([*run, end])]
        owed[run[0] : end] = 1 + np.searchsorted((0.3, 0.8), np.mean([is_owed[index] for index in run]))
        citing[run[0] : end] = 1 + np.searchsorted((0.15, 0.45), np.mean(cites))
        count[run[0] : end] = 1 + (len(run) > 3)
    return {"owed": owed, "citing": citing, "items": count}


def _flag_owed(rows: Sequence[Row], marks: Sequence[Mark], columns: dict[str, Column]) -> list[bool]:
    """Flag the rows whose marks have a raised call above them, which no small note on its page has answered yet."""
    pages: dict[str, int] = {}  # of the open calls
    flags = []
    for row, mark, size in zip(rows, marks, columns["size"].tolist(), strict=True):
        flags.append(mark.text in pages)
        if size <= _SMALL and pages.get(mark.text) == row.page:
            del pages[mark.text]
        pages |= dict.fromkeys(list_raised_calls(row, mark), row.page)
    return flags


def _find_runs(marks: Sequence[Mark], series: Column) -> Iterator[list[int]]:
    """Find the indices of rows whose marks count up in one style. A stray number among them does not end the run."""
    runs: list[list[int]] = []
    awaiting: dict[tuple[int, int], list[int]] = {}  # by the style and number of the mark that would continue each
    for index in np.flatnonzero(series > 1).tolist():
        style, _, number, _ = marks[index]
        run = awaiting.pop((style, number), None)
        if not run or index - run[-1] > _MAX_ROWS_APART or style == SMUDGE:
            runs.append(run := [])
        run.append(index)
        awaiting[style, number + 1] = run
    return (run for run in runs if run[1:])
