"""Tells whether two stretches of words differ by noise, such as a slip, or in their meaning."""

from functools import lru_cache

from rapidfuzz.distance import OSA, Prefix

from ecrf.database.matching.base import FUNCTION_WORDS, NUMERALS
from ecrf.database.matching.lexicon import is_real
from ecrf.text.patterns import lazy

Words = tuple[str, ...]

EQUAL = ""
VARIANT = "a word has another ending or spelling"
SLIP = "a word is misspelt"
UNKNOWN = "two unknown words are alike"
SIMILAR = "a word is badly misspelt, or is another term"
LOOKALIKE = "a word is replaced by one that looks like it"
SMALL_WORD = "a small word is replaced"
NUMBER = "a number or letter differs"

_DIGITS = lazy(r"\d+")
_ENDING = lazy(r"(?<=...)(?:e|y|ie|ed|ing|al|ally|ly|ue|me|er|re|en)?s?$")
_OPTIONAL_LETTER = lazy(r"(?<=[aou])e|[ao](?=e)|(?<=o)u|(?<=l)l")  # British spellings, and umlauts written out
_SOUNDS = str.maketrans("zcky", "sssi")
# How many words of each side may be taken together, since a space may have been lost or gained.
_WIDTHS = ((1, 1), (2, 1), (1, 2), (3, 1), (1, 3), (2, 2), (4, 1), (1, 4))


def _list_stems(word: str) -> set[str]:
    """Return normalised forms of a word, one of which its inflections and spelling variants share."""
    forms = (word, _ENDING.sub("", word, 1))
    spellings = (form.replace("ae", "e").replace("oe", "e").replace("ph", "f") for form in forms)
    return {each.translate(_SOUNDS) for each in (*spellings, *(_OPTIONAL_LETTER.sub("", form) for form in forms))}


@lru_cache(maxsize=1 << 14)
def classify_difference(x: Words, y: Words) -> str | None:
    """Return one of the constants above for two stretches of folded words, or None if they are not alike."""
    a, b = "".join(x), "".join(y)
    if len(a) > len(b):
        a, b = b, a
    if a == b or NUMERALS.get(a, a) == NUMERALS.get(b, b):
        return EQUAL
    if (
        len(x) != len(y)
        and 1 < len(a) == max(len(x), len(y))
        and a == "".join([word[0] for word in max(x, y, key=len)])
    ):  # an acronym
        return EQUAL
    are_words = len(x) == len(y) == 1
    if not are_words and (len(a) <= 4 or len(b) - len(a) >= 2):
        return None
    numbers = [_DIGITS.findall(NUMERALS.get(each, each)) for each in (a, b)]
    if (all(numbers) and numbers[0] != numbers[1]) or (len(b) == 1 and b < "\u0900"):
        return NUMBER if are_words else None
    is_near = OSA.distance(a, b, score_cutoff=len(b) // 4 + 1) <= (len(b) + 3) // 5 and b[0] < "\u0900"
    real = [all(map(is_real, words)) for words in (x, y)]
    if not are_words:
        return SLIP if is_near and not all(real) else None
    stem = Prefix.similarity(a, b)
    if (is_near or stem > 3) and len(a) > 2 and not _list_stems(a).isdisjoint(_list_stems(b)):
        return VARIANT
    if not is_near:
        return SLIP if stem == len(a) > 2 and not all(real) else None  # cut short, or run into junk
    if FUNCTION_WORDS.issuperset(x + y):
        return SMALL_WORD
    if all(real) or (OSA.distance(a, b) > 1 and len(a) > 8 and a[4:] == b[4 - len(a) :]):  # "hypo-" and "hyper-"
        return LOOKALIKE
    return SIMILAR if OSA.distance(a, b) > 1 else SLIP if any(real) else UNKNOWN


@lru_cache(maxsize=1 << 12)
def pair_words(x: Words, y: Words, *, from_end: bool) -> tuple[Words, Words, Words]:
    """Pair off two stretches of words from one end, for as long as they are alike.

    Return each pair's difference, and the words that are left of either stretch.
    """
    if len(x) != len(y) and x and y and classify_difference(x, y) in (EQUAL, SLIP):  # Many words may have run together.
        return (str(classify_difference(x, y)),), (), ()
    differences = []
    while x and y:
        best = None
        for m, n in _WIDTHS:
            if m <= len(x) and n <= len(y):
                p, q = (x[-m:], y[-n:]) if from_end else (x[:m], y[:n])
                difference = classify_difference(p, q)
                if difference is not None and (best is None or difference == EQUAL):
                    best = difference, m, n
                    if difference in (EQUAL, VARIANT) and m == n:
                        break
        if best is None:
            break
        difference, m, n = best
        differences.append(difference)
        x, y = (x[:-m], y[:-n]) if from_end else (x[m:], y[n:])
    return tuple(differences), x, y
