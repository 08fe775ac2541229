"""Finding the references in a paper's PDF."""

from ecrf.kinds.citation.in_pdf.find import find_in_pdf

__all__ = ["find_in_pdf"]
