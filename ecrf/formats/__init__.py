"""Records in and out of files.

`readers/` imports libraries, such as BibTeX and RIS, as CSL-JSON items. `writers/` writes results, stored objects and
mined features. Both say how to add a format. `corpora/` reads labelled examples. `items` holds what they all know of
CSL, and `runs` stores the looks of a text as JSON.
"""
