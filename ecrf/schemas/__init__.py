"""The kinds of object that a database stores, and the rules by which blocks become objects.

    registry.py  the table of schemas
    person.py    the person, with its matchers in person_matchers.py; start here
    paper.py     the paper, which paper_evidence.py compares; each schema's weights are in a JSON file
    authors.py   splits a paper's record into the paper and its people
    storage.py   the rules for storing blocks
    offers.py    the rule for storing a shop's page, which may be crawled again

To add a kind of stored object:

1. In a new module, define a `Schema` (ecrf/database/matching/schema.py). Give each `Attribute` a role and a matcher.
   The first key attribute is indexed as text, and exact blocking keys can be made of any others. The weights by role
   serve until you fit your own. Make every attribute `multivalued`: a schema with a single-valued one is
   exported and searched as a CSL item.
2. Add it to `SCHEMAS` in registry.py, as "module:NAME", under each name that users may call it by.
3. Put a `StorageRule` (ecrf/database/storage.py) in storage.py. It also says which other objects a block names, and how
   they are linked. Set `KindSpec.storage_rule`, in the kind of block that describes the object, to a function that
   returns it. For evidence from the database, set each attribute's `label`.
4. Test which records join and which stay apart, as tests/schemas/test_person.py does.

No table needs to be added, since all schemas share them. Databases hold a schema's name and hashes of its keys, so its
name, key attributes and blocking keys must not change once it is released. A blocking key may be added, and finds the
older objects once the database has been matched again.
"""
