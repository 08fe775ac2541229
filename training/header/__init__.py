"""The recipe for the header model.

Start at train.py. pages.py labels real first pages and corpora.py reads the text corpora, both in the convention of
conventions.py. bylines.py invents more headers, and layouts.py gives text headers a look. evidence.py learns the
weights for database evidence.
"""
