"""Records in and out of files.

`readers/` imports libraries, such as BibTeX and RIS, as CSL-JSON items. `writers/` writes results, stored objects and
mined features. `corpora/` reads labelled examples. Each says how to add a format. `items` holds what they all know of
CSL, and `runs` stores the looks of a text as JSON.
"""
