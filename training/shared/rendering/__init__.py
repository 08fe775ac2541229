"""Invented references with exact labels, in the citation styles of many subjects and languages.

Start at render.py. A reference is made in three steps:

1. items.py invents a work from words/, written in the language of grammar.py, and from the real values of pools.py and
   languages.py.
2. csl.py prints it in a real CSL style, which marking.py and labelling.py make say what each word is, and
   judging.py drops what came out badly. Or house.py prints it in one of styles/, which hold what CSL cannot give.
3. noise.py adds typing and OCR faults.

The CSL styles and the pools of each language need the packages of the `training` dependency group.
"""

from training.shared.rendering.pieces import Form
from training.shared.rendering.render import Citation, render_citations, render_examples

__all__ = ["Citation", "Form", "render_citations", "render_examples"]
