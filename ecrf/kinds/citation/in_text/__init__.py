"""Finding the references in a pasted list."""

from ecrf.kinds.citation.in_text.find import split_list

__all__ = ["split_list"]
