"""The header kind: reads a paper's first page into its title, authors, affiliations, abstract and the like.

Start at `kind`, which lists the labels and puts the other files together:

    blocks            which text of a PDF or a text file is the header
    words, features   how it is cut into elements, and what the CRF sees of them
    languages         where the text changes language, as between a title and its translation
    windows           the combinations of those features that a new model has weights for
    failures          why a block with no title and no author is refused
    record/           from labelled spans to the record, in which each author has their affiliations and addresses

`model.ecrf` is the trained model. `masthead/` finds where the paper appeared.

Translations, and bylines in other languages, are learnt mostly from invented pages. Plain text has no columns, so a row
of names is paired in order with a row of as many affiliations. A pattern such as "firstname.lastname@host" gives no
address.
"""
