"""Classifies the difference between two words of a title: a typo, or another word."""

from enum import IntEnum

from rapidfuzz.distance import OSA, Indel

from ecrf.database.matching.base import FUNCTION_WORDS, NUMERALS
from ecrf.text.patterns import lazy, word_set
from ecrf.text.typography import known_words


class Difference(IntEnum):
    """How two words differ, from least to most."""

    TYPO = 0  # a typing error, an inflection or a spelling variant
    POSSIBLE_TYPO = 1  # a typo in a short word, or several in a long one
    LOOKALIKE = 2  # "rats" and "cats": as near as a typo, but both are known words
    WORD = 3  # another word
    NUMBER = 4  # another number


# Two words that differ by these are a letter or two apart, and mean different things.
_PREFIXES = (
    *("", "a", "an", "ab", "ad", "ante", "anti", "bi", "co", "de", "di", "dis", "down", "endo", "ex", "exo"),
    *("extra", "fe", "hetero", "homo", "hyper", "hypo", "il", "im", "in", "inter", "intra", "ir", "macro", "micro"),
    *("mis", "mono", "multi", "non", "off", "on", "out", "over", "post", "pre", "pro", "re", "semi", "sub", "super"),
    *("supra", "tri", "un", "under", "uni", "up", "wo", "eth", "meth", "aff", "eff", "east", "west", "не"),
)
_CHEMICAL_ENDINGS = word_set("ane ene yne ate ite ide ase ose ol al")
_ONE_CARBON = ("methan", "methox", "methyl")  # Without the "m", each names another compound.
_NEGATIONS = word_set("no not non nor off")
_MIN_STEM = 3
_DIGITS = lazy(r"\d+")
_ENDING = lazy(r"(?<=...)(?:e|y|ie|ed|ing|ion|ation|al|ally|ly|ue|me|er|re|en|em|um|on|a|i)?s?$")
# British and American spellings, and umlauts written out.
_VARIANT = lazy(r"(?<=[aou])e|(?<=o)u|(?<=l)l")
_SOUNDS = str.maketrans("zcky", "sssi")


def _has_contrasting_affix(a: str, b: str) -> bool:
    """Return whether two words differ by a prefix or a chemical ending, like "hypertension" and "hypotension"."""
    lost_first_letter = any(x[1:] == y and x in known_words() and y not in known_words() for x, y in ((a, b), (b, a)))
    if lost_first_letter and not max(a, b).startswith(_ONE_CARBON):
        return False  # "rrays" is a typo of "arrays", which has no prefix "a"
    for prefix in _PREFIXES:
        stem = a[len(prefix) :]
        if a.startswith(prefix) and len(stem) >= _MIN_STEM and b.endswith(stem) and b[: -len(stem)] in _PREFIXES:
            return True
    a, b = a.removesuffix("s"), b.removesuffix("s")
    return a != b and any(a[:-n] == b[:-n] and {a[-n:], b[-n:]} <= _CHEMICAL_ENDINGS for n in (2, 3))


def _list_stems(word: str) -> set[str]:
    """Return normalised forms of a word, one of which its inflections and spelling variants share."""
    forms = (word, word.removesuffix("s"), _ENDING.sub("", word, 1))
    return {
        variant.translate(_SOUNDS)
        for form in forms
        for variant in (form, _VARIANT.sub("", form), _simplify_digraphs(form))
    }


def _simplify_digraphs(word: str) -> str:
    return word.replace("ae", "e").replace("oe", "e").replace("ph", "f")


def classify_difference(a: str, b: str) -> Difference:
    """Classify the difference between two unequal folded words, or phrases without their spaces."""
    difference = _classify_by_spelling(a, b)
    if difference > Difference.POSSIBLE_TYPO or not (a in known_words() and b in known_words()):
        return difference
    # The commonest typos, a lost letter or two swapped, are common enough to be among the known words.
    is_common_typo = sorted(a) == sorted(b) or (min(len(a), len(b)) > 5 and Indel.distance(a, b) == 1)
    return difference if is_common_typo or not _list_stems(a).isdisjoint(_list_stems(b)) else Difference.LOOKALIKE


def is_mistyped(x: tuple[str, ...], y: tuple[str, ...]) -> bool:
    """Return whether typos explain the difference between two phrases, even typos in a space or a function word."""
    if not (x and y):
        return FUNCTION_WORDS.issuperset(x + y) and all(len(word) > 1 for word in x + y)
    if len(x) == len(y) and all(p == q or _is_typo(p, q) for p, q in zip(x, y, strict=True)):
        return True
    a, b = " ".join(x), " ".join(y)
    if len(x) == len(y) or _DIGITS.findall(a) != _DIGITS.findall(b) or max(a + b) >= "\u0900":
        return False
    garbled = any(len(word) > 2 and word not in known_words() for word in x + y)
    return garbled and OSA.distance(a, b) <= 1 + min(len(a), len(b)) // 8


def _is_typo(a: str, b: str) -> bool:
    for word, other in ((a, b), (b, a)):
        if len(word) > 1 and word in FUNCTION_WORDS and OSA.distance(a, b) == 1:
            return other not in _NEGATIONS and other not in NUMERALS and other.isalpha()
    return classify_difference(a, b) <= Difference.POSSIBLE_TYPO


def _is_mistyped_numeral(digits: str, word: str) -> bool:
    """Return whether a word is a typo of a numeral, as "foruth" is of "fourth", which a prepared title holds as "4"."""
    numerals = (numeral for numeral, value in NUMERALS.items() if value == digits)
    return len(word) > 4 and word not in known_words() and any(OSA.distance(word, numeral) == 1 for numeral in numerals)


def _classify_by_spelling(a: str, b: str) -> Difference:
    """Classify a difference by digits, affixes and edit distance, whether or not both words are known words."""
    short, long = (a, b) if (len(a), a) <= (len(b), b) else (b, a)
    if not (a.isalpha() and b.isalpha()):
        numbers = _DIGITS.findall(a), _DIGITS.findall(b)
        if all(numbers) and numbers[0] != numbers[1]:
            return Difference.NUMBER
        if any(numbers) and len(short) < 5:
            return Difference.POSSIBLE_TYPO if long.isalpha() and _is_mistyped_numeral(short, long) else Difference.WORD
    # In the scripts from Devanagari on, one sign is a syllable or a word.
    if len(long) < 3 or _has_contrasting_affix(a, b) or long[0] >= "\u0900":
        return Difference.WORD
    distance = OSA.distance(a, b)
    if distance == 1:
        is_typo = len(short) > 5 or long == f"{short}s" or sorted(a) == sorted(b) or len(long) > max(len(short), 4)
        return Difference.TYPO if is_typo else Difference.POSSIBLE_TYPO
    stem = next((i for i, letter in enumerate(short) if letter != long[i]), len(short))  # the shared prefix's length
    if stem >= 4 and {a[stem:], b[stem:]} in ({"y", "ies"}, {"", "es"}, {"", "al"}, {"", "ue"}, {"", "me"}):
        return Difference.TYPO
    if distance <= len(long) // 4 or (stem == len(short) >= 3) or (stem >= 5 and len(short) - stem <= 3):
        return Difference.POSSIBLE_TYPO
    return Difference.WORD
