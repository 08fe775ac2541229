"""Invented references with exact labels, in the citation styles of many subjects and languages.

Start at render.py. styles/ says how references are printed and words/ what they say, both in the language that
grammar.py defines. pools.py supplies real values, filters.py converts them, and noise.py adds typing and OCR faults.
"""

from training.shared.rendering.render import render_examples

__all__ = ["render_examples"]
