"""The SQLite store that links mentions into objects, for any schema. `ecrf.Database` is its public face.

Start with store.py, whose `Store` offers every change. A new mention goes this way:

    storage.py       turns a block into mentions: of its own object, and of the parts that it names
    adding.py        adds a batch of mentions, each to a matching object or a new one
    search/          finds a few candidate objects for a mention (blocking)
    matching/        compares the mention with the candidates, and decides
    objects.py       reads and writes the rows of objects and mentions
    voting.py        derives an object's record from its mentions
    relations.py     links objects, such as a paper and its authors

queries.py reads objects back, and corrections.py merges and splits them on request. tables.py defines the file's
tables, mentions.py the JSON and digests in them, and connection.py opens the file.

An object that has been merged into another keeps its id, which then resolves to the survivor. A "live" id is one that
has not been merged away. Functions that take a connection run inside the caller's transaction.
"""
