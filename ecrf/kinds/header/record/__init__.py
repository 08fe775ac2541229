"""Builds a header's record from its labelled spans. Most of the work is to decide which author each value belongs to.

Start at `build.build_record`, which calls the others in this order:

    page           the text with its spans, footnote marks and positions, which all the others look things up in
    people         the authors; `marks` reads the footnote marks beside a name or an affiliation
    notes          where footnotes name the authors again, and whom a note is about
    affiliations   whole affiliations, from the spans of their organisations and addresses
    ownership      which authors each affiliation belongs to
    contacts       which author each e-mail address, number, URL and degree belongs to; `emails` reads the addresses
"""

from ecrf.kinds.header.record.build import build_record

__all__ = ["build_record"]
