"""Finding the references in a paper's PDF.

Start with `find`. `lists` decides where each list begins and ends, and `notes` finds the footnotes and endnotes. `rows`
reads a page's lines and recognises headings. `entries` cuts a list's rows into references with the line model of
`in_text`, which was trained on no PDFs.

A list that starts on its heading's line is missed, and a numbered list in an appendix may pass for references. Where
OCR has lost a note's mark, the note may be joined to the one before it.
"""

from ecrf.kinds.citation.in_pdf.find import find_in_pdf

__all__ = ["find_in_pdf"]
