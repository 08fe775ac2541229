"""Blocking: finds the few stored objects that a record might describe. It also counts terms, for database evidence.

Start with candidates.py, which combines exact keys with a search by similar text.

    keys.py       the keys under which a record is indexed and sought
    index.py      the n-gram index of texts; _postings.pyx builds it and _ngrams.pyx searches it
    held.py       the same search among texts that are not stored
    counts.py     the stored counts of terms; _counts.pyx looks them up
    _sorted.pyx   merges counts, and makes their directories
    terms.py      which terms of a record are counted, and their hashes; _words.pyx cuts and hashes the words
    segments.py   the paged, immutable byte strings in which the index and the counts are stored; _paging.pxd reads them

_text_keys.pxd says which n-grams of a text are its keys.
"""
