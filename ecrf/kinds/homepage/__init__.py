"""The homepage kind: reads a person's web page into a profile, with their name, position, affiliation and contacts.

Start at `kind`, which lists the labels and puts the other files together:

    blocks            which lines of the page make up its one block; `markup` adds lines for its title and metadata
    words, features   how the block is cut into elements, and what the CRF sees of them
    record            from labelled spans to the profile; `duplicates` keeps one form of each fact that is repeated

One CRF, `model.ecrf`, decides both what each value is and whether it is the owner's.
"""
