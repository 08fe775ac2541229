"""Cuts a list of people at its conjunctions into groups, whose names `_people` reads."""

from ecrf.text.names._people import read_groups
from ecrf.text.names._pieces import split_groups
from ecrf.text.patterns import lazy

Name = dict[str, str]  # family, given, suffix; or literal
# A name and its form: "w" if it was printed whole, "i" if inverted with a comma or "r" if without one, and then the
# number of pieces in its group.
Person = tuple[Name, str]

_SEPARATED_BY_STOPS = lazy(r"[^ ,]++, [A-Z]{2,3}\. [^ ,]++, [A-Z]")  # "Ferris, JN. Aldag, JM. Young, L."
_GIVEN_IN_BRACKETS = lazy(r" ?\(([^(),]{1,30})\),?")  # "Marais (Jean-Luc), Tour (Anne)"
_SHORT_CONJUNCTION = lazy(r" [yeia] ")


def split_people(text: str) -> list[Person]:
    """Split a list that has only people."""
    if "(" in text and "," not in text.partition("(")[0]:
        text = _GIVEN_IN_BRACKETS.sub(r", \1;", text)
    elif _SEPARATED_BY_STOPS.match(text):
        text = text.replace(". ", "; ")
    parts = split_groups(text)
    if _SHORT_CONJUNCTION.search(text):
        parts = [half for part in parts for half in _cut_at_short_conjunction(part)]
    return read_groups(parts, ";" in text or "/" in text)


def _cut_at_short_conjunction(text: str) -> list[str]:
    """Split at "y", "e", "i" or "a" between two whole names, but not inside "Ortega y Gasset"."""
    parts, start, previous = [], 0, 0
    for match in _SHORT_CONJUNCTION.finditer(text):
        left = text[previous : match.start()]
        right = text[match.end() : match.end() + 60].replace(",", " ").split()
        if len(right) > 1 and ("," in left or len(left.split()) > 1):
            parts.append(text[start : match.start()])
            start = match.end()
        previous = match.end()
    return [*parts, text[start:]]
