"""Take the punctuation that parts fields off their edges, and keep what belongs to them."""

from ecrf.patterns import lazy

_LEADING = " .,;:/|-–—−_*•·，．。：；、"
_TRAILING = " .,;:/|-–—−_•·，．。：；、"
_PAIRS = dict(zip("([{<（［【“‘«„‚‹「『《〈\"'`»", ")]}>）］】”’»“‘›」』》〉\"''«", strict=True))
_OPENERS = dict(zip(')]}>）］】”»」』》〉"', '([{<（［【“«「『《〈"', strict=True))
_MAX_LAYERS = 8  # of quotes and brackets around one field
_ABBREVIATED = lazy(r"(?:\.[ -]?(?:[^\W\d_]{2,6}|J)|\.[A-Z]|\b(?:Inc|Co|Ltd|Corp|Univ|J|Mass|Calif)|^[А-Я]|^СПб)$")


def trim(value: str) -> str:
    """`value` without the separators, quotes and brackets around it."""
    for _ in range(_MAX_LAYERS):
        value = value.lstrip(_LEADING).rstrip(_TRAILING)
        if not value:
            break
        first, last = value[0], value[-1]
        closer = _PAIRS.get(first)
        if closer and closer == last and _encloses(value, first, closer):
            value = value[1:-1]
        elif (closer and closer not in value[1:] and not (first == "„" and "”" in value)) or first in ")]）":
            value = value[1:]
        elif (last in "([（“«「『" and not (last == "“" and "„" in value)) or _is_unopened(value, last):
            value = value[:-1]
        elif first + last in ("„”", "““", "””", '“"', '"”', "’’"):
            value = value[1:-1]
        else:
            break
    return value


def _encloses(value: str, opener: str, closer: str) -> bool:
    """Whether the first and last characters are one pair, unlike those of "(Re)reading (again)"."""
    inner = value[1:-1]
    if closer in "’'":  # may be an apostrophe
        return True
    close = inner.find(closer)
    if opener == closer:
        return close < 1 or inner[close - 1] == " "
    return close < 0 or opener in inner[:close]


def _is_unopened(value: str, last: str) -> bool:
    opener = _OPENERS.get(last)
    if opener == last:
        return value.count(last) % 2 == 1
    return opener is not None and value.count(last) > value.count(opener) + (last == "”" and "„" in value)


def with_own_punctuation(value: str, text: str, start: int, end: int) -> str:
    """A title with the marks just outside `text[start:end]` that belong to it: "¿", "?", half a pair of quotes."""
    before, after = text[start - 1 : start], text[end : end + 1]
    if before and (before in "¿¡#$" or (before in '([“‘«"' and _closes_inside(value, before))):
        value = before + value
    if after and (after in "?!？！+%" or (after in _OPENERS and value.count(_OPENERS[after]) > value.count(after))):
        value += after
    return value


def _closes_inside(value: str, opener: str) -> bool:
    closer = _PAIRS[opener]
    if opener == closer:
        return value.count(opener) % 2 == 1
    return opener != "‘" and value.count(closer) > value.count(opener)


def with_abbreviation_stop(value: str, text: str, end: int) -> str:
    """`value` with the full stop at `end` if that seems to close an abbreviation, as in "Phys. Rev. Lett."."""
    if "." in text[end - 1 : end + 1] and (
        text[end : end + 2] == ".," or _ABBREVIATED.search(value, max(len(value) - 8, 0))
    ):
        return value + "."
    return value
