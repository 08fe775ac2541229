"""The SQLite store that links mentions into objects, for any schema. `ecrf.Database` is its public face.

Start with store.py, whose `Store` offers every change. A new mention goes this way:

    storage.py       turns a block into mentions: of its own object, and of the parts that it names
    adding.py        adds a batch of mentions
    lookahead.py     holds what workers have worked out for a batch ahead of the writer
    revisits.py      lets a page that is read again replace its earlier self
    search/          finds a few candidate objects for a mention (blocking)
    regions.py       loads those objects, and takes apart the ones that the mention casts doubt on
    clustering.py    finds the pairs to compare among the mentions; it also serves without a database
    matching/        compares records, and decides which belong together
    regrouping.py    stores the decision, and can take it afresh for a whole database
    objects.py       reads and writes the rows of objects and mentions
    voting.py        derives an object's record from its mentions
    near_pairs.py    stores the doubts, and the links between versions of a work
    relations.py     links objects, such as a paper and its authors

imports.py stores a library's file, revisions.py recognises its edited entries, and originals.py keeps them as given.
sources.py and documents.py know the files. uniting.py joins notes and the like, and removal.py takes mentions out.
citing.py keeps a paper apart from what it cites. searching.py finds objects for a user, and tallies.py counts imports.
features.py keeps the tuples that were mined from pages.
witnesses.py and counting.py say which stored values may guide a parser.
queries.py reads objects back, corrections.py merges and splits them on request, and history.py undoes that.
tables.py defines the file's tables, mentions.py the JSON and digests in them, and connection.py opens the file.
inserting.py writes rows in bulk.

An object that has been merged into another keeps its id, which then resolves to the survivor. A "live" id is one that
has not been merged away. Functions that take a connection run inside the caller's transaction.

pool.py lends connections to threads. browsing.py pages and counts through the index of words in words.py.
"""
