"""What a writer is told beside the items to write."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TextIO

from ecrf.datatypes import Object, Shape

# Given citation keys in lower case, it returns at least those of a database's objects that might claim one of them.
FindRivals = Callable[[set[str]], Iterable[Object]]


class Options(NamedTuple):
    """Each writer reads the fields that bear on its format."""

    shape: Shape = Shape.CSL_ITEM  # of the first item or, in a format that cannot mix kinds, of all
    columns: tuple[str, ...] = ()  # the attributes of a kind whose records are lists of strings, if they are known
    stream: TextIO | None = None  # where the text goes, unless that is a file; it may be a terminal
    runs: bool = False  # whether to keep the looks of a result's text
    details: bool = False  # whether to give an object's mentions, provenance and links in full
    many_products: bool = False  # whether mined features are labelled with their product's name
    find_rivals: FindRivals | None = None  # if the objects are a subset, whose keys must be those of a full export
