"""PDF files, as pages of text in reading order with the look and place of every run."""

from ecrf.document.pdf.reader import read_pages

__all__ = ["read_pages"]
