"""Finding the works that a manuscript cites. Start with `find.find_in_manuscript`, which joins three sources:

lists      the references of its lists, found in its `sections` by a model that sees `features`
managers   the records that Zotero, Mendeley or EndNote left in its fields, which `pairing` finds in the lists
../works   the citations in its footnotes and endnotes, among them the `typed_notes` under a heading

`python -m training.manuscripts` remakes that model's file, `sections.ecrf`.
"""
