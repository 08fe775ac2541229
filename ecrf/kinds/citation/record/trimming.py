"""Take the punctuation that parts fields off their edges, and keep what belongs to them."""

from ecrf.text.patterns import lazy

_LEADING = " .,;:/|-–—−_*•·，．。：；、"
_TRAILING = " .,;:/|-–—−_•·，．。：；、"
_PAIRS = dict(zip("([{<（［【“‘«„‚‹「『《〈\"'`»", ")]}>）］】”’»“‘›」』》〉\"''«", strict=True))
_OPENERS = dict(zip(')]}>）］】”»」』》〉"', '([{<（［【“«「『《〈"', strict=True))
_MAX_LAYERS = 8  # of quotes and brackets around one field
_ABBREVIATED = lazy(
    r"(?:\.[ -]?(?:[^\W\d_]{2,6}|J)|\.[A-Za-z]|\b(?:Inc|Co|Ltd|Corp|Univ|J|Mass|Calif|a\. M)|^[А-Я]|^СПб)$"
)
_OPENING_SINGLE = lazy(r"(?<![\w.,?!])[‘'](?=\w)")
_CLOSING_SINGLE = lazy(r"(?<=[\w.,?!])[’'](?!\w)")
_OPENING_DOUBLE = lazy(r'(?<!\w)"(?=\w)')
_LAST_WORD_MARK = lazy(r"(?<=\b[A-Z])[#*]")  # "C#", "A*"
_TITLE_EDGES = frozenset("¿¡#$([“„‘«\"'「『《〈（")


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
    if closer in "’'":  # may be an apostrophe, unless another quotation opens after it
        closing = _CLOSING_SINGLE.search(inner)
        return not (
            closing
            and _OPENING_SINGLE.search(inner, closing.end())
            and not _OPENING_SINGLE.search(inner, 0, closing.start())
        )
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
    before, after = text[start - 1 : start], text[end : end + 6]
    if before == " " and after.startswith((". ", ", ")) and "»" not in value:
        return value
    taken = 0
    if _LAST_WORD_MARK.match(text, end):
        value, taken = value + after[0], 1
    for at in range(taken, len(after)):
        mark = after[at]
        if (mark in "?!？！" and value[-1] not in "?!？！") or (mark in "+%" and at == taken) or _is_open(value, mark):
            value, taken = value + after[taken : at + 1], at + 1
        elif not (mark.isspace() and at == taken and after[at + 1 : at + 2] in ("?", "!", "»")):  # French spacing
            break
    if before == " " and text[start - 2 : start - 1] == "«" and value.count("»") > value.count("«"):
        return "« " + value
    return (
        before + value
        if before in _TITLE_EDGES and _opens(before, value, text[max(start - 2, 0) : start], after[taken:])
        else value
    )


def _is_open(value: str, closer: str) -> bool:
    """Whether `value` has opened a pair that `closer` would close."""
    if closer in "’'":
        return len(_OPENING_SINGLE.findall(value)) > len(_CLOSING_SINGLE.findall(value))
    if closer == '"':
        return value.count(closer) % 2 == 1 and bool(_OPENING_DOUBLE.match(value, value.rindex(closer)))
    opener = "„" if closer == "“" else _OPENERS.get(closer)
    return opener is not None and value.count(opener) > value.count(closer)


def _opens(mark: str, value: str, before: str, after: str) -> bool:
    """Whether `mark`, which ends `before`, is part of the title between `before` and `after`."""
    if mark in "¿¡#$":
        return True
    if mark in "‘'":  # in ‘The miners’ library’ the inner mark is an apostrophe
        closed_inside = len(_CLOSING_SINGLE.findall(value)) > len(_OPENING_SINGLE.findall(value))
        return closed_inside and (before == mark * 2 or not after.lstrip(".,").startswith(("’", "'")))
    closer = _PAIRS[mark]
    return value.count(mark) % 2 == 1 if mark == closer else value.count(closer) > value.count(mark)


def with_abbreviation_stop(value: str, text: str, end: int) -> str:
    """`value` with the full stop at `end` if that seems to close an abbreviation, as in "Phys. Rev. Lett."."""
    if "." in text[end - 1 : end + 1] and (
        text[end : end + 2] == ".," or _ABBREVIATED.search(value, max(len(value) - 8, 0))
    ):
        return value + "."
    return value
