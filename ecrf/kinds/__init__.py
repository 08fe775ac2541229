"""What is particular to each kind of block: its labels, features, block finders, record builder and trained model.

A kind is data for the one pipeline in `ecrf.extraction`: a `KindSpec`, put together in its folder's `kind.py`. Start at
`homepage/kind.py`, the smallest. `custom/` builds such a value from a user's description. `registry` is the table of
the shipped kinds, and `loading` opens the kinds and models that users name.

To add a kind, give it a folder with a `kind.py` and a `model.ecrf` (made by a recipe in `training/`), and a row in
`registry.KINDS`. No package below this one names a kind.
"""
