"""Folds text to the form in which it is indexed and compared.

Databases hold folded text and its hashes, so the result for a given text must never change.
"""

import unicodedata

from ecrf.text._strings import join_words

# Letters that Unicode does not decompose, as they are typed on a keyboard that lacks them.
_PLAIN_LETTERS = {"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "đ": "d", "ħ": "h", "ı": "i", "ȷ": "j", "ł": "l", "ø": "o"}
# Marks that writers may leave out: accents, Hebrew and Arabic vowel points, variation selectors. The marks of other
# scripts (Indic and Thai vowels, kana voicing) spell the word, and stay.
_OPTIONAL_MARKS = (
    *((0x0300, 0x06FF), (0x1AB0, 0x1AFF), (0x1DC0, 0x1DFF), (0x20D0, 0x20FF)),
    *((0xFE00, 0xFE2F), (0xE0100, 0xE01EF)),
)
_ZERO_WIDTH_SPACE, _TATWEEL = "\u200b", "\u0640"


class _Replacements(dict[int, str]):
    """The replacement of each character, which is computed when it is first needed."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category[0] == "M":
            folded = "" if any(first <= code <= last for first, last in _OPTIONAL_MARKS) else character
        elif character == _TATWEEL or (category == "Cf" and character != _ZERO_WIDTH_SPACE):
            folded = ""
        elif character.isalnum() and not 0x02B9 <= code <= 0x02FF:  # Those "letters" are apostrophes and accents.
            folded = _PLAIN_LETTERS.get(character, character)
        else:
            folded = " "
        self[code] = folded
        return folded


_REPLACEMENTS = _Replacements()


def fold(text: str) -> str:
    """Return the words of a text in any script, without case or accents, separated by single spaces."""
    return join_words(text if text.isascii() else unicodedata.normalize("NFKD", text).casefold(), _REPLACEMENTS)
