"""Reads where a paper was published: its journal or proceedings, date, volume, issue, pages and DOI.

"Masthead" stands here for every line that says so, be it a running head or foot, a "cite this article" note, a cover
sheet or a field of the file's metadata. `tagger` finds them with a CRF, `statements` has the citation parser read each,
and `voting` makes one record of them. `in_pdf` gathers the text from a PDF, and `page_numbers` reads its pagination.
"""
