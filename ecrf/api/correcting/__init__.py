"""Correcting a list of results one step at a time, as the workbench does.

Nothing here holds state. A `Draft` (`drafts`) is one block with what a person has done to it, and a `Listing`
(`listings`) is the drafts of one file, which can be written or saved. A `Corrector` (`corrector`) reads files into
listings, and makes new drafts from old ones. `marks` turns a relabelling into constraints, `learning` trains on the
corrections, and `plain` converts all this to and from JSON's types, so that a browser can keep it.
"""
