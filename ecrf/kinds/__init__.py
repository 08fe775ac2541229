"""What is particular to each kind of block: its labels, features, block finders, record builder and trained model.

A kind is data for the one pipeline in `ecrf.extraction`: a `KindSpec`, put together in its folder's `kind.py`. Start at
`header/kind.py`, a short one. `custom/` builds such a value from a user's description. `registry` is the table of
the shipped kinds, and `loading` opens the kinds and models that users name.

To add a kind, give it a folder with a `kind.py` and a `model.ecrf`, add a row to `registry.KINDS`, and name it in the
help of cli/extract.py. `ecrf train` needs the shipped model's lexicon, so the first model comes from a recipe that
builds a `Lexicon` and calls `extraction.training.fit`, as training/header/ does. To store its results, see
`ecrf.schemas`. No package below this one names a kind.

Users' kinds may not take a shipped name (custom/definition.py). A model or database of a user's kind must still open
when a later release ships a kind of that name.
"""
