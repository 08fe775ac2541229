"""Reads and compares the codes that name products: model codes, part numbers and GTINs."""

from enum import IntEnum
from typing import NamedTuple

from ecrf.text.folding import fold
from ecrf.text.identifiers import is_sound_identifier
from ecrf.text.patterns import lazy

_LETTERS = lazy(r"\D*")
_ISBN_10 = lazy(r"[0-9]{9}[0-9X]")
_GTIN = lazy(r"[0-9]{8}|[0-9]{12,14}")
_COUNTING = "01234567890123456789"
_IN_STORE = lazy(r"0(?:0[24]|2)")  # GS1 leaves these prefixes to each shop.


class Likeness(IntEnum):
    """How alike two codes are."""

    NONE = 0
    RIVAL = 1  # They are of one series, as "J5" and "J7" are.
    OTHER_ENDING = 2  # "FH20K" and "FH20R"
    EXTENDED = 3  # "FH20" and "FH20K"
    SAME = 4


class Code(NamedTuple):
    """A folded code without its punctuation, such as "dmc" + "fh" + "20" + "k"."""

    prefix: str  # the letters before the first digit
    stem: str  # from the first digit to the last
    suffix: str
    body: str  # the prefix and stem without a last part that follows a hyphen or slash, which may name a variant
    before: str = ""  # the word that comes just before it in a name
    after: str = ""

    @property
    def text(self) -> str:
        """The whole code."""
        return self.prefix + self.stem + self.suffix

    @property
    def specificity(self) -> float:
        """How unlikely two products are to share it by chance, from 0 for "2" to 1 for "SX210"."""
        if not self.prefix and self.stem.isdecimal() and not self.suffix:
            return 0.0 if len(self.stem) < 3 or _is_year(self.stem) else min(len(self.stem) - 2, 4) / 4
        return min(len(self.text), 5) / 5


def _is_year(digits: str) -> bool:
    return len(digits) == 4 and "1950" <= digits <= "2049"


def read_code(text: str) -> Code | None:
    """Read a text as one code. Return None if it has no digit."""
    parts = fold(text).split()
    whole = "".join(parts)
    start, end = (len(found[0]) if (found := _LETTERS.match(each)) else 0 for each in (whole, whole[::-1]))
    if start == len(whole):
        return None
    body = "".join(parts[:-1])
    stop = len(whole) - end
    return Code(whole[:start], whole[start:stop], whole[stop:], body if len(body) >= start + 4 else whole[:stop])


def compare_codes(a: Code, b: Code) -> Likeness:
    """Return how alike two codes are. A part that one has may be a word of its own beside the other."""
    if a.stem == b.stem and _have_one_prefix(a, b):
        if a.suffix == b.suffix or a.suffix == b.suffix + b.after or b.suffix == a.suffix + a.after:
            return Likeness.SAME
        is_extended = a.suffix.startswith(b.suffix) or b.suffix.startswith(a.suffix)
        return Likeness.EXTENDED if is_extended else Likeness.OTHER_ENDING
    if a.body == b.text or b.body == a.text or _continues(a, b) or _continues(b, a):
        return Likeness.EXTENDED
    if a.body == b.body:
        return Likeness.OTHER_ENDING
    if a.prefix and b.prefix:
        is_rival = a.prefix[0] == b.prefix[0] or a.stem == b.stem
    else:
        is_rival = (a.prefix or a.before) == (b.prefix or b.before) != "" or (
            not (a.prefix or b.prefix) and abs(len(a.text) - len(b.text)) <= (len(a.text) + len(b.text) < 4)
        )
    return Likeness.RIVAL if is_rival or (a.before and a.before == b.before) else Likeness.NONE


def _have_one_prefix(a: Code, b: Code) -> bool:
    short, long = sorted((a, b), key=lambda code: len(code.prefix))
    if short.prefix:
        return long.prefix.endswith(short.prefix) and (
            len(short.text) > 2
            or (short.before + short.prefix).endswith(long.prefix)
            or len(long.prefix) > len(short.prefix) + 1
        )
    if not long.prefix:  # The letters may stand apart, as in "GSR 18" and "GSB 18".
        return a.before == b.before or max(len(a.before), len(b.before)) > 3 or a.before[:1] != b.before[:1]
    if len(short.stem) >= 5:
        return True
    return bool(short.before) and (short.before.endswith(long.prefix) or long.prefix.endswith(short.before))


def _continues(long: Code, short: Code) -> bool:
    """Return whether a long code is another with a part added, as "WH1000XM4B2" is. A further digit is no part."""
    text, start = long.text, short.text
    return (
        len(start) >= 6
        and len(text) > len(start)
        and text.startswith(start)
        and not text[len(start) - 1 : len(start) + 1].isdecimal()
    )


def read_gtin(text: str) -> str:
    """Return a GTIN or ISBN in 14 digits, or "" if it is malformed, a placeholder or valid only within one shop."""
    digits = text.replace("-", "").replace(" ", "").upper()
    if _ISBN_10.fullmatch(digits) and is_sound_identifier("ISBN", digits):
        digits = add_check_digit(f"978{digits[:9]}")
    if not _GTIN.fullmatch(digits) or digits != add_check_digit(digits[:-1]):
        return ""
    gtin, figures = digits.zfill(14), digits[:-1].strip("0")
    is_placeholder = (
        len(figures) < 4 or len(set(digits[-10:-1])) < 2 or figures[:9] in _COUNTING or figures[:9] in _COUNTING[::-1]
    )
    return "" if is_placeholder or _IN_STORE.match(gtin) else gtin


def add_check_digit(digits: str) -> str:
    """Complete a GTIN."""
    return f"{digits}{-(3 * sum(map(int, digits[::-2])) + sum(map(int, digits[-2::-2]))) % 10}"
