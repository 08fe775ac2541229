"""PDF files, as pages of text in reading order with the look and place of every run."""

from ecrf.document.pdf.reader import page_count, read_pages

__all__ = ["page_count", "read_pages"]
