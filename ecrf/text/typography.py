"""Undoes what typesetting did to text: ligatures, loose accents, line-end hyphens and white space."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from ecrf.text._strings import SortedLines, is_surely_mended
from ecrf.text.patterns import lazy, word_set

_REPLACEMENTS = {
    **{"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "‐": "-", "‑": "-"},
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),  # soft hyphen and zero-width marks
}
# A spacing accent, and the combining one that it stands for.
_ACCENTS = dict(
    zip("`´¨ˆ˜¯˘˙˚˝ˇ¸˛", "\u0300\u0301\u0308\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_ARTEFACT = lazy(f"[{''.join(_REPLACEMENTS)}{''.join(_ACCENTS)}]")
_REPLACEABLE = lazy(f"\u00ad\\s*|[{''.join(_REPLACEMENTS)}]")
_LOOSE_ACCENT = lazy(rf"([A-Za-zÀ-ž]?)( ?)([{''.join(_ACCENTS)}]) ?([A-Za-zı]?)")
_BROKEN_RANGE = lazy(r"(?<=\d)– (?=\d)")
_HYPHEN_BREAK = lazy(r"\b(\w++)- (?=(\w+)(-?))")

# After these a hyphen is suspended, not broken: "pre- and post-war", "Kinder- und Jugendhilfe".
_CONJUNCTIONS = word_set("and or nor to versus vs und oder bzw sowie bis u en och og eller ja et ou y")


def mend(text: str) -> str:
    """Return `text` on one line, with its characters repaired and its hyphenated words rejoined."""
    if is_surely_mended(text):
        return text
    text = " ".join(mend_characters(text).split())
    # Both patterns would be tried at every position of the text, so the substring tests save most of the time.
    if "– " in text:
        text = _BROKEN_RANGE.sub("–", text)
    return _HYPHEN_BREAK.sub(_rejoin_word, text) if "- " in text else text


def mend_characters(text: str) -> str:
    """Expand ligatures, drop invisible marks and put loose accents on their letters ("W¨urzburg")."""
    if text.isascii() and "`" not in text:
        return text
    if _ARTEFACT.search(text):
        text = _REPLACEABLE.sub(lambda match: _REPLACEMENTS[match[0][0]], text)
        for _ in range(2):  # in "Dvoˇr´ak" the first match takes the letter that the second needs
            if _ARTEFACT.search(text):
                text = _LOOSE_ACCENT.sub(_attach_accent, text)
    return unicodedata.normalize("NFC", text)


def _attach_accent(match: re.Match[str]) -> str:
    """Put a loose accent on its letter. The match is returned unchanged if neither neighbour can take the accent."""
    before, gap, accent, after = match.groups()
    spaced = " " in match[0][len(before) + len(gap) :]
    if accent in "`´" and not _is_accent(match, spaced):
        return match[0]
    # TeX sets an accent before its letter, but a cedilla or an ogonek often comes out after it.
    if accent in "¸˛" and before and before in ("cCsStT" if accent == "¸" else "aAeE"):
        return _compose(before, accent) + after
    if on_after := _compose(after.replace("ı", "i"), "˛" if accent == "¸" and after in "ae" else accent):
        return before + (gap if after.isupper() or not spaced else "") + on_after
    return match[0]


def _is_accent(match: re.Match[str], spaced: bool) -> bool:
    """Whether a grave or acute mark is an accent, unlike those of "`a word'", "O´Neil" and "Crohn´s"."""
    before, gap, accent, after = match.groups()
    if gap or not before:
        return accent == "´" and not spaced and after.isupper()
    if accent == "`":
        return before.islower() and not spaced and after in "aeiouı"
    if after == "s":
        return match.string[match.end() : match.end() + 1].isalpha()
    return after in "aeiouyıcnz" and not (spaced and before == "s")


def _compose(letter: str, accent: str) -> str:
    """Return the single character for `letter` with a spacing accent, or "" if Unicode has none."""
    composed = unicodedata.normalize("NFC", letter + _ACCENTS[accent])
    return composed if letter and len(composed) == 1 else ""


def _rejoin_word(match: re.Match[str]) -> str:
    """Return what replaces "left- " before the next word: "left" for a broken word, or "left-" for a compound.

    A suspended hyphen, as in "pre- and post-war", keeps its space.
    """
    left, right, hyphen_follows = match.groups()
    if not (left[-1].isalpha() and right[0].isalpha()):
        return match[0] if right in _CONJUNCTIONS and not hyphen_follows else left + "-"  # "2- and 3-fold", "IL-6"
    if left in ("Mc", "Mac"):
        return left
    if right[0].isupper() and not (left.isupper() and right.isupper() and min(len(left), len(right)) > 1):
        return left + "-"
    head, tail, known = left.lower(), right.lower(), known_words()
    if f"{head}-{tail}" in known:
        return left + "-"
    if head + tail in known:
        return left
    if right in _CONJUNCTIONS and not hyphen_follows:
        return match[0]
    if len(left) == 1 or (left[-1].isupper() and right.islower()):  # "k-means", "DNA-binding"
        return left + "-"
    inside_compound = match.string[match.start() - 1 : match.start()] == "-" or hyphen_follows
    is_usual_head, is_usual_tail = head + "-" in known, "-" + tail in known
    two_long_words = left.islower() and min(len(head), len(tail)) > 3  # a capital hints at a solid German noun
    if head in known and tail in known and (is_usual_head or is_usual_tail or inside_compound or two_long_words):
        return left + "-"
    return left + "-" if (is_usual_head and len(head) > 3) or (is_usual_tail and len(tail) > 4) else left


@cache
def known_words() -> SortedLines:
    """Load the list of words, compounds ("real-time"), and their usual first and last parts ("self-", "-based")."""
    return SortedLines(Path(__file__).with_name("hyphens.txt").read_bytes().replace(b"\r", b""))
