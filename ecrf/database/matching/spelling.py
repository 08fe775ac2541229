"""Whether two words of a title that are spelt differently are one word."""

from enum import IntEnum

from ecrf.database.matching import fuzzy
from ecrf.database.matching.base import FUNCTION_WORDS, NUMERALS
from ecrf.text.patterns import lazy, word_set
from ecrf.text.typography import known_words


class Difference(IntEnum):
    SLIP = 0  # a typing error, an ending, another spelling
    DOUBT = 1  # a slip in a short word, or several in a long one
    LOOKALIKE = 2  # "rats" and "cats": as near as a slip, but both are known words
    WORD = 3
    NUMBER = 4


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
_SHORTEST_STEM = 3
_DIGITS = lazy(r"\d+")
_ENDING = lazy(r"(?<=...)(?:e|y|ie|ed|ing|ion|ation|al|ally|ly|ue|me|er|re|en|em|um|on|a|i)?s?$")
# British and American spellings, and umlauts written out.
_VARIANT = lazy(r"(?<=[aou])e|(?<=o)u|(?<=l)l")
_SOUNDS = str.maketrans("zcky", "sssi")


def _opposed(a: str, b: str) -> bool:
    lost = any(x[1:] == y and x in known_words() and y not in known_words() for x, y in ((a, b), (b, a)))
    if lost and not max(a, b).startswith(_ONE_CARBON):
        return False  # "arrays" has lost a letter, and "rrays" has no opposite
    for prefix in _PREFIXES:
        stem = a[len(prefix) :]
        if a.startswith(prefix) and len(stem) >= _SHORTEST_STEM and b.endswith(stem) and b[: -len(stem)] in _PREFIXES:
            return True
    a, b = a.removesuffix("s"), b.removesuffix("s")
    return a != b and any(a[:-n] == b[:-n] and {a[-n:], b[-n:]} <= _CHEMICAL_ENDINGS for n in (2, 3))


def _stems(word: str) -> set[str]:
    forms = (word, word.removesuffix("s"), _ENDING.sub("", word, 1))
    return {each.translate(_SOUNDS) for form in forms for each in (form, _VARIANT.sub("", form), _plain_e(form))}


def _plain_e(word: str) -> str:
    return word.replace("ae", "e").replace("oe", "e").replace("ph", "f")


def difference(a: str, b: str) -> Difference:
    """Of two unequal folded words, or runs of words without their spaces."""
    kind = _by_spelling(a, b)
    if kind > Difference.DOUBT or not (a in known_words() and b in known_words()):
        return kind
    # The commonest slips, a lost letter or two swapped, are common enough to be among the known words.
    common = sorted(a) == sorted(b) or (min(len(a), len(b)) > 5 and fuzzy.Indel.distance(a, b) == 1)
    return kind if common or not _stems(a).isdisjoint(_stems(b)) else Difference.LOOKALIKE


def is_mistyped(x: tuple[str, ...], y: tuple[str, ...]) -> bool:
    """Whether slips explain two runs of words, including slips that hit a space or a function word."""
    if not (x and y):
        return FUNCTION_WORDS.issuperset(x + y) and all(len(word) > 1 for word in x + y)
    if len(x) == len(y) and all(p == q or _is_slip(p, q) for p, q in zip(x, y, strict=True)):
        return True
    a, b = " ".join(x), " ".join(y)
    if len(x) == len(y) or _DIGITS.findall(a) != _DIGITS.findall(b) or max(a + b) >= "\u0900":
        return False
    garbled = any(len(word) > 2 and word not in known_words() for word in x + y)
    return garbled and fuzzy.OSA.distance(a, b) <= 1 + min(len(a), len(b)) // 8


def _is_slip(a: str, b: str) -> bool:
    for word, other in ((a, b), (b, a)):
        if len(word) > 1 and word in FUNCTION_WORDS and fuzzy.OSA.distance(a, b) == 1:
            return other not in _NEGATIONS and other not in NUMERALS and other.isalpha()
    return difference(a, b) <= Difference.DOUBT


def _is_mistyped_numeral(digits: str, word: str) -> bool:
    """Titles hold "fourth" as "4", which "foruth" would not resemble."""
    spelt = (each for each, value in NUMERALS.items() if value == digits)
    return len(word) > 4 and word not in known_words() and any(fuzzy.OSA.distance(word, each) == 1 for each in spelt)


def _by_spelling(a: str, b: str) -> Difference:
    short, long = (a, b) if (len(a), a) <= (len(b), b) else (b, a)
    if not (a.isalpha() and b.isalpha()):
        numbers = _DIGITS.findall(a), _DIGITS.findall(b)
        if all(numbers) and numbers[0] != numbers[1]:
            return Difference.NUMBER
        if any(numbers) and len(short) < 5:
            return Difference.DOUBT if long.isalpha() and _is_mistyped_numeral(short, long) else Difference.WORD
    # In the scripts from Devanagari on, one sign is a syllable or a word.
    if len(long) < 3 or _opposed(a, b) or long[0] >= "\u0900":
        return Difference.WORD
    distance = fuzzy.OSA.distance(a, b)
    if distance == 1:
        is_slip = len(short) > 5 or long == f"{short}s" or sorted(a) == sorted(b) or len(long) > max(len(short), 4)
        return Difference.SLIP if is_slip else Difference.DOUBT
    shared = next((i for i, letter in enumerate(short) if letter != long[i]), len(short))
    if shared >= 4 and {a[shared:], b[shared:]} in ({"y", "ies"}, {"", "es"}, {"", "al"}, {"", "ue"}, {"", "me"}):
        return Difference.SLIP
    if distance <= len(long) // 4 or (shared == len(short) >= 3) or (shared >= 5 and len(short) - shared <= 3):
        return Difference.DOUBT
    return Difference.WORD
