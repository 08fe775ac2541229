"""Links the entry of a paper to the file whose header it was read from."""

import os
from contextlib import suppress

from ecrf.datatypes import Record, Result, Shape
from ecrf.formats.items import FILES, record_or_text
from ecrf.formats.writers.options import Options


def link_to_file(result: Result, options: Options) -> Record:
    """Return a result's record, with its file if it is a paper's header.

    A full path stays as it is. A relative one stays relative, but starts from the folder of the library that is
    being written, since reference managers look there.
    """
    record, path = record_or_text(result), result.source if options.links_files else None
    if result.shape is not Shape.TITLE_PAGE or result.corrected or not path or path == "-" or not os.path.isfile(path):
        return record
    if not os.path.isabs(path):
        path = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
        with suppress(ValueError):  # On Windows, no relative path leads to another drive.
            path = os.path.relpath(path, os.path.realpath(options.folder)).replace(os.sep, "/")
    return record | {"custom": record.get("custom", {}) | {FILES: path}}
