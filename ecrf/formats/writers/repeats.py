"""Folds the short forms of a work into its full citation, for the formats that are bibliographies."""

import warnings
from collections.abc import Iterable, Iterator

from ecrf.datatypes import Result
from ecrf.errors import EcrfWarning
from ecrf.formats.items import one_line
from ecrf.formats.writers.highlighting import describe_place


def fold_repeats(results: Iterable[Result]) -> Iterator[Result]:
    """Yield each full citation once, even if only a repeat of it is among the results.

    Short forms that name no work are left out, with one warning.
    """
    written: set[int] = set()
    written_early: set[int] = set()  # for a repeat, before the full citation itself came
    first_orphan, orphans = None, 0
    for result in results:
        full = result.antecedent or result
        key = hash((full.source, full.number, full.text))
        if result.repeats == 0:
            first_orphan, orphans = first_orphan or result, orphans + 1
        elif result.antecedent is None:
            written.add(key)
            if key not in written_early:
                yield result
        elif key not in written and key not in written_early:
            written_early.add(key)
            yield full
    if first_orphan:
        more = f", as are {orphans - 1:,} more" if orphans > 2 else ", as is one more" * (orphans - 1)
        message = f"{describe_place(first_orphan)}: {one_line(first_orphan.text)!r:.60} is left out{more}"
        warnings.warn(f"{message}; put the full citation before it", EcrfWarning, stacklevel=1)
