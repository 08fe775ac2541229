"""Records in and out of files.

`readers/` imports libraries, such as BibTeX and RIS, as CSL-JSON items. `writers/` writes results, stored objects and
mined features. Both say how to add a format. `corpora/` reads labelled examples. `items` holds what they all know of
CSL, and `runs` stores the looks of a text as JSON.

A record survives an export and an import unchanged in JSON Lines, and in the format that its entry came in. Otherwise a
little may change. In BibTeX, an article's `number` becomes its issue if it has none. In RIS, a book's `container-title`
becomes its series, and a range of `accessed` dates keeps only its start. In RIS and CSV, a key of `custom` is cut at a
colon.
"""
