"""Telling when two values on a homepage are one fact in two printed forms."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set

_SMALL = word_set("of the and at in for a an de")
_UNITS = word_set("department dept")
_INSTITUTIONS = word_set("university univ institute")
_ACRONYM = lazy(r" \([A-Z][\w&]*[A-Z]\)")
_CAMPUS = lazy(r"(?:,| at| in| [-–]) [\w. -]{1,30}$")
_NEAREST = 50  # facts that a value is compared with, which keeps a directory of thousands linear
_LOCAL_DIGITS = 7


def distinct(label: str, values: Sequence[tuple[str, float]]) -> list[str]:
    """One form of each fact among (value, confidence), in order. Of names, only the best supported."""
    same = _SAME.get(label, _same_words)
    facts: list[list[tuple[str, float]]] = []
    seen: dict[str, list[tuple[str, float]]] = {}
    for value, confidence in values:
        fact = seen.get(value) or next((fact for fact in facts[-_NEAREST:] if same(fact[0][0], value)), None)
        if fact is None:
            facts.append(fact := [])
        fact.append((value, confidence))
        seen[value] = fact
    if label == "name":
        facts = [max(facts, key=lambda fact: sum(confidence for _, confidence in fact))]
    return [max(fact, key=lambda form: _worth(label, *form))[0] for fact in facts]


def _worth(label: str, value: str, confidence: float) -> tuple[float, ...]:
    """A likely form before an unlikely one, and then the fuller."""
    if label == "name":
        return confidence >= 0.5, len(value.split()) > 1, not value.isupper(), confidence
    return confidence >= 0.5, len(fold(value).replace(" ", "")) if label != "email" else "@" in value


@lru_cache(maxsize=256)
def _words(text: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"\d+|[^\W\d]+", fold(text.replace(".", ""))) if word not in _SMALL)


def _abbreviates(short: Sequence[str], full: Sequence[str]) -> bool:
    """Word for word, by beginnings or by runs of initials: "CS Dept", "UC Davis"."""
    at, initials = 0, "".join(word[0] for word in full)
    for word in short:
        if at < len(full) and (full[at] == word or (word.isalpha() and full[at].startswith(word))):
            at += 1
        elif word.isalpha() and initials.startswith(word, at):
            at += len(word)
        else:
            return False
    return at == len(full)


def _same_words(a: str, b: str) -> bool:
    x, y = _words(a), _words(b)
    return sorted(x) == sorted(y) or _abbreviates(x, y) or _abbreviates(y, x)


def _same_unit(a: str, b: str) -> bool:
    """A "Department" may stand at either end. "University", an acronym or a campus may be left out."""
    a, b = _ACRONYM.sub(" ", a), _ACRONYM.sub(" ", b)
    if any(_words(_CAMPUS.sub("", one)) == _words(other) and "niv" in other for one, other in ((a, b), (b, a))):
        return True
    for dropped in (_UNITS, _UNITS | _INSTITUTIONS):
        x, y = ([word for word in _words(text) if word not in dropped] for text in (a, b))
        if x and y and (_abbreviates(x, y) or _abbreviates(y, x)):
            # Miami University is not the University of Miami.
            both = all(not _INSTITUTIONS.isdisjoint(_words(text)) for text in (a, b))
            return dropped is _UNITS or not both
    return False


def _within(a: str, b: str) -> bool:
    x, y = set(_words(a)), set(_words(b))
    return x <= y or y <= x or _same_words(a, b)


def _same_place(a: str, b: str) -> bool:
    """Rooms and streets are known by their numbers."""
    x, y = ({word for word in _words(text) if word.isdecimal()} for text in (a, b))
    return _within(a, b) or (x == y and any(len(number) > 2 for number in x))


def _same_title(a: str, b: str) -> bool:
    return _same_words(*(re.sub(r"(?i)\bcandidate\b", "student", text) for text in (a, b)))


def _same_number(a: str, b: str) -> bool:
    """With or without the codes of the country and area, and the zero before the latter."""
    x, y = sorted((re.sub(r"\D", "", text.replace("(0)", "")).lstrip("0") for text in (a, b)), key=len)
    return x == y or (len(x) >= _LOCAL_DIGITS and y.endswith(x))


def _same_name(a: str, b: str) -> bool:
    x, y = fold(a).split(), fold(b).split()
    return bool(x and y) and (set(x) <= set(y) or set(y) <= set(x) or (x[-1] == y[-1] and x[0][0] == y[0][0]))


def _same_url(a: str, b: str) -> bool:
    x, y = (re.sub(r"^(?:https?://)?(?:www\.)?|/(?:index\.html?)?$", "", text.lower()) for text in (a, b))
    return x == y


_SAME: dict[str, Callable[[str, str], bool]] = {
    **{"name": _same_name, "secretary": _same_name, "designation": _same_title, "affiliation": _same_unit},
    **{"address": _within, "office": _same_place, "education": _within, "phone": _same_number, "fax": _same_number},
    **{"email": lambda a, b: a.casefold() == b.casefold(), "url": _same_url},
}
