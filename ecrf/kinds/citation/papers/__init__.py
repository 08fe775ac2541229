"""Finding the references in a paper's PDF."""

from ecrf.kinds.citation.papers.finding import find_in_pdf

__all__ = ["find_in_pdf"]
