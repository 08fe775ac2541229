"""Whether two words of a title that are spelt differently are one word."""

from enum import IntEnum

from ecrf.database.matchers import fuzzy
from ecrf.patterns import lazy, word_set


class Difference(IntEnum):
    SLIP = 0  # a typing error, an ending, another spelling
    DOUBT = 1  # "rats" and "cats": a slip, or two words
    WORD = 2
    NUMBER = 3


# Two words that differ by these are a letter or two apart, and mean different things.
_PREFIXES = (
    *("", "a", "an", "ab", "ad", "ante", "anti", "bi", "co", "de", "di", "dis", "down", "endo", "ex", "exo"),
    *("extra", "fe", "hetero", "homo", "hyper", "hypo", "il", "im", "in", "inter", "intra", "ir", "macro", "micro"),
    *("mis", "mono", "multi", "non", "off", "on", "out", "over", "post", "pre", "pro", "re", "semi", "sub", "super"),
    *("supra", "tri", "un", "under", "uni", "up", "wo", "eth", "meth", "aff", "eff", "east", "west", "не"),
)
_CHEMICAL_ENDINGS = word_set("ane ene yne ate ite ide ase ose ol al")
_SHORTEST_STEM = 3
_DIGITS = lazy(r"\d+")


def _opposed(a: str, b: str) -> bool:
    for prefix in _PREFIXES:
        stem = a[len(prefix) :]
        if a.startswith(prefix) and len(stem) >= _SHORTEST_STEM and b.endswith(stem) and b[: -len(stem)] in _PREFIXES:
            return True
    a, b = a.removesuffix("s"), b.removesuffix("s")
    return a != b and any(a[:-n] == b[:-n] and {a[-n:], b[-n:]} <= _CHEMICAL_ENDINGS for n in (2, 3))


def difference(a: str, b: str) -> Difference:
    """Of two unequal folded words, or runs of words without their spaces."""
    short, long = (a, b) if (len(a), a) <= (len(b), b) else (b, a)
    if not (a.isalpha() and b.isalpha()):
        numbers = _DIGITS.findall(a), _DIGITS.findall(b)
        if all(numbers) and numbers[0] != numbers[1]:
            return Difference.NUMBER
        if any(numbers) and len(short) < 5:
            return Difference.WORD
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
