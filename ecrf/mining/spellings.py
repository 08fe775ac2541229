"""Recognises two spellings of one name, such as "Colour" and "Color", or "Wi-Fi" and "WiFi"."""

from functools import lru_cache

_SOUNDS = str.maketrans("zkq", "scc", "aeiouy ")
_MIN_LETTERS = 5  # of a word that may gain, lose or swap a letter; "Fat" is not "Fit"
_MIN_LONG = 7  # letters of a word in which two may differ


@lru_cache(maxsize=1 << 12)
def sketch_spelling(label: str) -> str:
    """Return what the spellings of a label have in common: its first letter and the set of its consonants."""
    return label[:1] + "".join(sorted(set(label.translate(_SOUNDS).removesuffix("n"))))


@lru_cache(maxsize=1 << 12)
def is_respelled(a: str, b: str) -> bool:
    """Return whether two labels with one sketch differ only in spaces, or by a letter or two in their longer words."""
    words, others = a.split(), b.split()
    if "".join(words) == "".join(others):
        return True
    return len(words) == len(others) and all(map(_are_near, words, others))


def _count_shared(a: str, b: str) -> int:
    """Return the length of the start that two words share."""
    return next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _are_near(a: str, b: str) -> bool:
    if a == b or (letters := max(len(a), len(b))) < _MIN_LETTERS or not (a + b).isalpha():
        return a == b
    start = _count_shared(a, b)
    end = _count_shared(a[start:][::-1], b[start:][::-1])
    short, long = sorted((a[start : len(a) - end], b[start : len(b) - end]), key=len)
    if letters >= _MIN_LONG:
        return len(long) <= 2
    return (len(short), len(long)) == (0, 1) or (len(long) == 2 and short == long[::-1])
