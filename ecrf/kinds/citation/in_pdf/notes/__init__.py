"""Finding the footnotes and endnotes of a PDF by their look.

Start with `find`. `rows` reads the pages, and `marks` the number or symbol that may open a row. A chain CRF, in
`model`, labels the rows from the columns of `features` and `answers`.
`python -m training.notes` remakes the model file.
"""
