"""Finding the references in a pasted list."""

from ecrf.kinds.citation.lists.splitting import split_list

__all__ = ["split_list"]
