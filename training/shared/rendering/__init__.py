"""Invented references with exact labels, in the citation styles of many subjects and languages.

`styles/` says how references are printed and `words/` what they say, both in the language of `grammar.py`.
"""

from training.shared.rendering.render import render_examples

__all__ = ["render_examples"]
