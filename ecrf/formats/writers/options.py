"""What a writer is told beside the items to write."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple, TextIO

from ecrf.datatypes import Shape
from ecrf.object_types import Object

# Given citation keys in lower case and the ids of an export's objects, it returns at least those of the database's
# other objects that might claim one of the keys.
FindRivals = Callable[[set[str], Collection[int]], Iterable[Object]]


class Options(NamedTuple):
    """Each writer reads the fields that bear on its format."""

    shape: Shape = Shape.CSL_ITEM  # of the first item or, in a format that cannot mix kinds, of all
    columns: tuple[str, ...] = ()  # the attributes of a kind whose records are lists of strings, if they are known
    stream: TextIO | None = None  # where the text goes, unless that is a file; it may be a terminal
    folder: str = "."  # of the file that is written, from which its links to other files start
    links_files: bool = True  # whether the entry of a header links to the file that its source names
    runs: bool = False  # whether to keep the looks of a result's text
    details: bool = False  # whether to give an object's mentions, provenance and links in full
    many_products: bool = False  # whether mined features are labelled with their product's name
    find_rivals: FindRivals | None = None  # so that a subset of a database has the keys of a full export
    source_names: Mapping[str | None, str] | None = None  # by path, if each object's sources are to be named
