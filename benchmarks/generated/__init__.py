"""Invented data, so that speed and growth can be measured without a corpus.

words.py has the vocabularies from which chunks.py, papers.py and pages.py write. The same arguments give the same data.
"""
