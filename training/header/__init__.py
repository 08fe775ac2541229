"""The recipe for the header model.

Start at train.py. pages.py labels real first pages and corpora.py reads the text corpora, both in the convention of
conventions.py. bylines.py invents more headers. layouts.py gives text headers a look from styles.py, and manuscripts.py
takes the positions off some. evidence.py learns the weights for database evidence.

The CRFs of specialists.py also learn from the headers of varied.py, which has the titles of titles.py and the words of
languages.py.
"""
