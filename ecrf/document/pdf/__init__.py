"""Reading a PDF into pages of text in reading order, with the look and position of every run.

Start with `reader.read_pages`, or `reader.open_pages` for pages in any order. A page goes through these steps:

1. `pdfium` and the compiled `_glyphs` gather its characters into `pieces`, each of one look on one baseline. `fonts`
   reads weight and slant from a font's name, and repairs its characters.
2. `lines` joins the pieces into lines, but never across the gutter between two columns.
3. `margins` finds line numbers, page numbers and running heads.
4. `order` groups the lines into paragraphs, and puts those in reading order.
5. `page` drives steps 2 to 4, and builds the page's block.

Positions are in points. Most thresholds are in ems, that is, in multiples of the font size.

Formulas come out in pieces, and a page with only a few line numbers keeps them in its text.
"""

from ecrf.document.pdf.reader import read_pages

__all__ = ["read_pages"]
