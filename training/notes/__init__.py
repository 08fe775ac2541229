"""Training of the model that finds the footnotes and endnotes of a PDF.

Start with `train`. `papers` invents papers, each in a `design` of its own, and `typesetting` sets their lines on pages.
"""
