"""Finding the works that one text cites: a line, a numbered item, a run-on paragraph or a footnote.

Start with `find.find_works`. A chain CRF, in `model`, labels each word from the columns of `features`, and `find` cuts
the text by its labels. `screening` picks the few references of a list that are worth showing to it.
`python -m training.works` remakes the model file.
"""
