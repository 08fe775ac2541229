"""Templates of one word or one gap that several kinds use, and tables of cue words.

Trained models hold hashes of the values that these functions return, so the values must never change.
"""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

# The forms of a word, as `word_form` gives them. Features rely on their order: those before LINK are made of letters,
# and those from YEAR on are numbers. A kind numbers any forms of its own from FIRST_EXTRA_FORM.
LOWER = 1  # "peat"
CAPITALISED = 2  # "Peat"
INITIAL = 3  # "J"
INITIALS = 4  # "JRR": two or three capitals
CAPITALS = 5  # "PEAT"
MIXED = 6  # "McKay"
LOWER_LETTER = 7  # "a"
ROMAN = 8  # "XIV"
UNCASED = 9  # "巻"
LINK = 10  # a URL or a DOI
YEAR = 11  # from 1500 to 2099
NUMBER = 12
FIRST_EXTRA_FORM = 13

DASHES = "-–—―_"
_ROMAN = re.compile(r"(?=..)C?(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_BREAKS_AND_ACCENTS = re.compile(r"[\s\-\u0300-\u036f´¨¯¸ˆ-˝]")
_ASCII_MARKS = str.maketrans(
    dict.fromkeys("“”„‟«»「」『』《》", '"') | dict.fromkeys("‘’‚`‹›", "'") | dict.fromkeys("‐‑‒–—―−", "-")
    | {"。": ".", "、": ",", "・": ";"}
)  # fmt: skip


class CueTable:
    """Classes of cue words, such as the months, each with a bit of its own.

    The bits follow the order of the classes, and are feature values, so add a new class only at the end. A word that is
    listed in two classes belongs to the later one.
    """

    def __init__(self, words_by_class: Mapping[str, str]) -> None:
        """Each class has its folded words in one string, separated by white space."""
        self._bits = {name: 1 << bit for bit, name in enumerate(words_by_class)}
        self._word_bits = {word: self[name] for name, words in words_by_class.items() for word in words.split()}

    def __getitem__(self, name: str) -> int:
        """Return the bit of one class."""
        return self._bits[name]

    def mask(self, names: str) -> int:
        """Return the bits of several classes, whose names are separated by spaces."""
        return sum(self._bits[name] for name in names.split())

    def look_up(self, word: str) -> int:
        """Return the bit of a folded word's class, or 0 if it is not a cue word."""
        return self._word_bits.get(word, 0)


def fold_word(word: str) -> str:
    """Return the word in lower case, without accents or line-end hyphens.

    Links become "<doi>", "<arxiv>" or "<url>", and a row of dashes becomes "<ditto>".
    """
    if word.isalnum() and word.isascii():  # most words, for which this is about four times as fast
        return word.lower()
    if not word.strip(DASHES):
        return "<ditto>"
    if _is_link(word):
        return "<doi>" if word.startswith("10.") or "doi.org" in word else "<arxiv>" if "arxiv" in word else "<url>"
    decomposed = _BREAKS_AND_ACCENTS.sub("", unicodedata.normalize("NFKD", word))
    return unicodedata.normalize("NFC", decomposed).lower().replace("’", "'") or word


def word_form(word: str) -> int:
    """Return the word's form: one of the constants from LOWER to NUMBER."""
    if word.isdecimal():
        return YEAR if len(word) == 4 and 1500 <= int(word) < 2100 else NUMBER
    if not word.isalpha() and _is_link(word):
        return LINK
    if word.islower():
        return LOWER if len(word) > 1 else LOWER_LETTER
    if word.isupper():
        if len(word) == 1:
            return INITIAL
        return ROMAN if _ROMAN.fullmatch(word) else INITIALS if len(word) < 4 else CAPITALS
    if word[0].isupper() and word[1:].islower():
        return CAPITALISED
    return UNCASED if word.lower() == word.upper() else MIXED


def _is_link(word: str) -> bool:
    """Whether an element is a link. A tokeniser leaves a full stop or a slash inside no other word."""
    return "." in word or "/" in word


def prefix(word: str) -> str:
    """Return the first four characters of a longer word, in lower case. A number has none."""
    return word[:4].lower() if len(word) > 4 and not word.isdecimal() else ""


def suffix(word: str) -> str:
    """Return the last three characters of a longer word, in lower case. A number has none."""
    return word[-3:].lower() if len(word) > 3 and not word.isdecimal() else ""


def alphabetic_suffix(element: str) -> str:
    """Return the suffix of an element that is all letters. Others, such as e-mail addresses, have none."""
    return suffix(element) if element.isalpha() else ""


@lru_cache(maxsize=4096)  # several templates fold the same gap
def fold_gap(gap: str) -> str:
    """Return the gap with its quotes, dashes and CJK marks in ASCII, and "_" for each stretch of white space."""
    folded = unicodedata.normalize("NFKC", gap).translate(_ASCII_MARKS).replace("''", '"')
    return re.sub(r"\s+", "_", folded)


def gap_shape(gap: str) -> str:
    """Return the folded gap without repeated marks, cut to its first and last three. An empty gap is "~"."""
    folded = re.sub(r"(.)\1+", r"\1", fold_gap(gap))
    return (folded if len(folded) <= 6 else folded[:3] + folded[-3:]) or "~"


def gap_marks(gap: str) -> str:
    """Return the first three marks of the gap's shape, ignoring white space. White space alone is "_"."""
    return gap_shape(gap).replace("_", "")[:3] or "_"


def gap_marks_and_break(gap: str) -> str:
    """Return the gap's marks, followed by a line break if it holds one, or by "~" if it is empty."""
    return gap_marks(gap) + ("\n" if "\n" in gap else "" if gap else "~")


def count_line_breaks(gap: str) -> int:
    """Return 0 within a line, 1 between lines and 2 between paragraphs."""
    return min(gap.count("\n"), 2)
