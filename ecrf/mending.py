"""Undo what typesetting did to text: ligatures, loose accents, line-end hyphens and white space."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from ecrf.patterns import lazy, word_set

_REPLACEMENTS = {
    **{"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "‐": "-", "‑": "-"},
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),  # soft hyphen and zero-width marks
}
# A spacing accent, and the combining one that it stands for.
_ACCENTS = dict(
    zip("`´¨ˆ˜¯˘˙˚˝ˇ¸˛", "\u0300\u0301\u0308\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_DAMAGE = lazy(f"[{''.join(_REPLACEMENTS)}{''.join(_ACCENTS)}]")
_REPLACEABLE = lazy(f"\u00ad\\s*|[{''.join(_REPLACEMENTS)}]")
_LOOSE_ACCENT = lazy(rf"([A-Za-z]?)( ?)([{''.join(_ACCENTS)}]) ?([A-Za-zı]?)")
_BREAK = lazy(r"\b(\w++)- (?=(\w+)(-?))")

# After these a hyphen is suspended, not broken: "pre- and post-war", "Kinder- und Jugendhilfe".
_CONJUNCTIONS = word_set("and or nor to versus vs und oder bzw sowie bis u en och og eller ja et ou y")


def mend(text: str) -> str:
    """`text` on one line, with its characters mended and its broken words rejoined."""
    text = " ".join(mend_characters(text).split())
    return _BREAK.sub(_rejoin, text) if "- " in text else text


def is_sound(text: str) -> bool:
    """Whether `mend` would leave the inside of `text` alone. Much faster than trying it."""
    if "- " in text or "  " in text or not text.isprintable():
        return False
    if text.isascii():
        return "`" not in text
    return not _DAMAGE.search(text) and unicodedata.is_normalized("NFC", text)


def mend_characters(text: str) -> str:
    """Expand ligatures, drop invisible marks and put loose accents on their letters ("W¨urzburg")."""
    if text.isascii() and "`" not in text:
        return text
    if _DAMAGE.search(text):
        text = _REPLACEABLE.sub(lambda match: _REPLACEMENTS[match[0][0]], text)
        text = _LOOSE_ACCENT.sub(_attach_accent, text)
    return unicodedata.normalize("NFC", text)


def _attach_accent(match: re.Match[str]) -> str:
    before, gap, accent, after = match.groups()
    spaced = " " in match[0][len(before) + len(gap) :]
    if accent in "`´":  # these two also serve as quotes and apostrophes: "`a word'", "O´Neil", "Crohn´s"
        inside = before and not gap and after.islower() and not spaced
        opens_word = accent == "´" and after and not spaced and (gap or not before)
        if not (inside or opens_word) or after not in "aeiouyıAEIOU" or (before.isupper() and accent == "`"):
            return match[0]
    # TeX sets an accent before its letter, but a cedilla or an ogonek often comes out after it.
    on_before = _compose(before, accent)
    if on_before and accent in "¸˛" and before in ("cCsStT" if accent == "¸" else "aAeE"):
        return on_before + after
    if on_after := _compose(after.replace("ı", "i"), accent):
        return before + (gap if after.isupper() or not spaced else "") + on_after
    return match[0]


def _compose(letter: str, accent: str) -> str:
    composed = unicodedata.normalize("NFC", letter + _ACCENTS[accent])
    return composed if letter and len(composed) == 1 else ""


def _rejoin(match: re.Match[str]) -> str:
    left, right, hyphen_follows = match.groups()
    if not (left[-1].isalpha() and right[0].isalpha()):
        return match[0] if right in _CONJUNCTIONS and not hyphen_follows else left + "-"  # "2- and 3-fold", "IL-6"
    if left in ("Mc", "Mac"):
        return left
    if right[0].isupper() and not (left.isupper() and right.isupper()):
        return left + "-"
    head, tail, known = left.lower(), right.lower(), _known_words()
    if f"{head}-{tail}" in known:
        return left + "-"
    if head + tail in known:
        return left
    if right in _CONJUNCTIONS and not hyphen_follows:
        return match[0]
    if len(left) == 1 or (left[-1].isupper() and right.islower()):  # "k-means", "DNA-binding"
        return left + "-"
    inside_compound = match.string[match.start() - 1 : match.start()] == "-" or hyphen_follows
    starts, ends = head + "-" in known, "-" + tail in known
    if head in known and tail in known and (starts or ends or inside_compound):
        return left + "-"
    return left + "-" if (starts and len(tail) > 5) or (ends and len(head) > 5) else left


@cache
def _known_words() -> frozenset[str]:
    """Words, compounds ("real-time"), and their usual first and last parts ("self-", "-based")."""
    return word_set(Path(__file__).with_name("hyphens.txt").read_text(encoding="utf-8"))
