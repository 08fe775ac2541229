"""Finding the publications on a web page, and using their looks to parse them.

Start with `find`. `lines` cuts the page into lines, and a chain CRF labels those from their `features`. Later, when the
citation model labels a publication, `looks` adds learnt biases to its scores. Both use the classes of `words`. `python
-m training.publications` remakes the two model files.

An address or a summary near the list may be read as a publication, or as a part of one.
"""
