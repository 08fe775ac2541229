"""Invented prose of the kinds that surround citations in footnotes, in six languages.

languages/ holds the phrases, in the notation of `training.shared.rendering.grammar`, and writing.py puts them to use.
"""

from training.shared.prose.writing import LANGUAGES, Writer, guess_language, list_signals, put_before, surround

__all__ = ["LANGUAGES", "Writer", "guess_language", "list_signals", "put_before", "surround"]
