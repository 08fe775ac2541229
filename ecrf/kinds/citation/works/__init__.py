"""Finding the works that one text cites: a line, a numbered item, a run-on paragraph or a footnote.

Start with `find.find_works`. A chain CRF, in `model`, labels each word from the columns of `features`, and `find` cuts
the text by its labels. `screening` picks the few references of a list that are worth showing to it.
`notes` reads a document's footnotes with a second chain, which also sees `note_features`.
`python -m training.works` and `python -m training.works.notes` remake the model files.

A translation or an erratum that is printed as a full reference may become a work of its own. A citation that is woven
into a sentence may be missed or cut short, and a remark that is dense with names and dates may pass for one.
"""
