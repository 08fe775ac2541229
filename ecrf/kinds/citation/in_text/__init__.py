"""Finding the references in a pasted list. Start with `find.split_list`, which takes two steps:

1. `numbering` cuts a line wherever the list's next citation number stands inside it.
2. The line model, in `model`, labels each line: as a whole reference or a part of one, or as other text.

`routing` first hands a text that is LaTeX to `in_latex`.

A numbered item, a note or a run-on paragraph stays one block, however many works it cites: `works` divides it later.

The model's input is measured on single lines by `lines`, with `markers`, `shapes` and `words`, and across lines by
`features`. `_scanning` and `_templates` have their compiled loops.
`python -m training.lists` remakes the model file.

Columns must follow one another, and a running head that appears once may pass for a reference. A wrapped paragraph of
only two or three lines may be cut at the end of a line, and not between its references.
"""

from ecrf.kinds.citation.in_text.find import split_list
from ecrf.kinds.citation.in_text.routing import find_in_text

__all__ = ["find_in_text", "split_list"]
