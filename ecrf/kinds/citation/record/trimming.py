"""Settles the punctuation at a field's edges: drops what separates it from others, and restores what belongs to it.

A span runs from word to word, so a title's question mark or an abbreviation's full stop lies just outside it.
"""

from ecrf.text.patterns import lazy

_LEADING_SEPARATORS = " .,;:/|-–—−_*•·，．。：；、"
_TRAILING_SEPARATORS = " .,;:/|-–—−_•·，．。：；、"
_CLOSER_OF = dict(zip("([{<（［【“‘«„‚‹「『《〈\"'`»", ")]}>）］】”’»“‘›」』》〉\"''«", strict=True))
_OPENER_OF = dict(zip(')]}>）］】”»」』》〉"', '([{<（［【“«「『《〈"', strict=True))
_MAX_LAYERS = 8  # pairs of quotes and brackets around one field
# A last word that is probably abbreviated: a short one after another abbreviation, or a well-known one.
_ABBREVIATION_AT_END = lazy(
    r"(?:\.[ -]?(?:[^\W\d_]{2,6}|J)|\.[A-Za-z]|\b(?:Inc|Co|Ltd|Corp|Univ|J|Mass|Calif|a\. M)|^[А-Я]|^СПб)$"
)
_OPENING_SINGLE = lazy(r"(?<![\w.,?!])[‘'](?=\w)")
_CLOSING_SINGLE = lazy(r"(?<=[\w.,?!])[’'](?!\w)")
_OPENING_DOUBLE = lazy(r'(?<!\w)"(?=\w)')
_SIGN_AFTER_LETTER = lazy(r"(?<=\b[A-Z])[#*]")  # "C#", "A*"
_TITLE_OPENERS = frozenset("¿¡#$([“„‘«\"'「『《〈（")


def trim(value: str) -> str:
    """Remove the separators, quotes and brackets around a value. Those that pair with one inside it stay."""
    if value[:1].isalnum() and value[-1].isalnum():
        return value
    for _ in range(_MAX_LAYERS):
        value = value.lstrip(_LEADING_SEPARATORS).rstrip(_TRAILING_SEPARATORS)
        if not value:
            break
        first, last = value[0], value[-1]
        closer = _CLOSER_OF.get(first)
        if closer and closer == last and _is_enclosed(value, first, closer):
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


def _is_enclosed(value: str, opener: str, closer: str) -> bool:
    """Whether the first and last characters are one pair, unlike those of "(Re)reading (again)"."""
    inner = value[1:-1]
    if closer in "’'":  # an inner one may be an apostrophe, unless another quotation opens after it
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
    """Whether the value's last character closes a quote or bracket that the value never opens."""
    opener = _OPENER_OF.get(last)
    if opener == last:
        return value.count(last) % 2 == 1
    return opener is not None and value.count(last) > value.count(opener) + (last == "”" and "„" in value)


def restore_title_punctuation(value: str, text: str, start: int, end: int) -> str:
    """Extend a title by the marks just outside `text[start:end]` that belong to it: "¿", "?", half a pair of quotes."""
    before, after = text[start - 1 : start], text[end : end + 6]
    if not after.startswith((".", ",")):  # these end the title, whatever follows them
        value, after = _take_closing_marks(value, after, bool(_SIGN_AFTER_LETTER.match(text, end)))
    if before in _TITLE_OPENERS and _belongs_to_title(before, value, text[max(start - 2, 0) : start], after):
        return before + value
    if text[start - 2 : start] == "« " and value.count("»") > value.count("«"):
        return "« " + value
    return value


def _take_closing_marks(title: str, after: str, starts_with_sign: bool) -> tuple[str, str]:
    """Move the marks that belong to a title from the start of `after` to the title's end, and return both texts."""
    taken = int(starts_with_sign)  # characters of `after` that have joined the title
    title += after[:taken]
    for index in range(taken, len(after)):
        mark, is_next = after[index], index == taken
        if (mark in "?!？！" and title[-1] not in "?!？！") or (mark in "+%" and is_next) or _is_open(title, mark):
            title, taken = title + after[taken : index + 1], index + 1
        elif not (mark.isspace() and is_next and after[index + 1 : index + 2] in ("?", "!", "»")):  # French spacing
            break
    return title, after[taken:]


def _is_open(value: str, closer: str) -> bool:
    """Whether `value` has opened a pair that `closer` would close."""
    if closer in "’'":
        return len(_OPENING_SINGLE.findall(value)) > len(_CLOSING_SINGLE.findall(value))
    if closer == '"':
        return value.count(closer) % 2 == 1 and bool(_OPENING_DOUBLE.match(value, value.rindex(closer)))
    opener = "„" if closer == "“" else _OPENER_OF.get(closer)
    return opener is not None and value.count(opener) > value.count(closer)


def _belongs_to_title(mark: str, value: str, before: str, after: str) -> bool:
    """Whether the opening `mark` is part of the title. `before` ends with the mark, and `after` follows the title."""
    if mark in "¿¡#$":
        return True
    if mark in "‘'":  # in ‘The miners’ library’ the inner mark is an apostrophe
        closed_inside = len(_CLOSING_SINGLE.findall(value)) > len(_OPENING_SINGLE.findall(value))
        return closed_inside and (before == mark * 2 or not after.lstrip(".,").startswith(("’", "'")))
    closer = _CLOSER_OF[mark]
    return value.count(mark) % 2 == 1 if mark == closer else value.count(closer) > value.count(mark)


def restore_abbreviation_stop(value: str, text: str, end: int) -> str:
    """Add the full stop at `end` to a value if it seems to close an abbreviation, as in "Phys. Rev. Lett."."""
    if "." in text[end - 1 : end + 1] and (
        text[end : end + 2] == ".," or _ABBREVIATION_AT_END.search(value, len(value) - 8)
    ):
        return value + "."
    return value
