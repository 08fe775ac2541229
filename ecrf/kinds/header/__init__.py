"""The header kind: reads a paper's first page into its title, authors, affiliations, abstract and the like.

Start at `kind`, which lists the labels and puts the other files together:

    blocks            which text of a PDF or a text file is the header
    words, features   how it is cut into elements, and what the CRF sees of them
    record/           from labelled spans to the record, in which each author has their affiliations and addresses

`model.ecrf` is the trained model.
"""
