"""The conversions that a style can apply to a value: initials, letter case, abbreviations, numerals."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

WORDS = Path(__file__).with_name("words")
_SMALL_WORDS = frozenset(
    {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with", "&"}
    | {"de", "der", "des", "di", "du", "et", "für", "la", "und"}
)
_NUMERALS = ((100, "C"), (90, "XC"), (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"))


def initials(given: str, *, mark: str, gap: str) -> str:
    """Shorten each given name to its first letter and `mark`. Hyphens stay unless the letters are run together."""
    hyphen = "-" if mark or gap else ""
    names = (hyphen.join(part[0].upper() + mark for part in name.split("-") if part) for name in given.split())
    return gap.join(names)


def title_case(text: str) -> str:
    words = [word if word in _SMALL_WORDS or not word.islower() else word.capitalize() for word in text.split(" ")]
    return first_capital(" ".join(words))


def sentence_case(text: str) -> str:
    return re.sub(r"(?<![:.?!] )(?<=[ -])[A-Z][a-z]+\b", lambda word: word[0].lower(), text)


def first_capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def abbreviate(name: str) -> str:
    """Abbreviate a periodical's name in the manner of ISO 4, which leaves a one-word name alone."""
    words = [word for word in name.replace(",", "").split() if word.lower() not in _SMALL_WORDS or word == "A"]
    return " ".join(_abbreviations().get(word, word) for word in words) if len(words) > 1 else name


@cache
def _abbreviations() -> dict[str, str]:
    """Map words to abbreviations. Each line of the file is an abbreviation and the words that it stands for."""
    lines = map(str.split, (WORDS / "abbreviations.txt").read_text(encoding="utf-8").splitlines())
    return {word: short for short, *words in lines for word in words}


def roman(digits: str) -> str:
    """Write a number in Roman numerals. Other text stays as it is."""
    if not digits.isdecimal():
        return digits
    number, numeral = int(digits), ""
    for value, letters in _NUMERALS:
        count, number = divmod(number, value)
        numeral += letters * count
    return numeral


def ordinal(digits: str) -> str:
    number = int(digits)
    return digits + ("th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th"))


def page_range(text: str, *, short: bool) -> str:
    """Turn "first page, dash, length" into a range: "311-7" gives "311-318", or "311-8" if `short`."""
    first, dash, length = re.split(r"(\D+)", text)
    last = str(int(first) + int(length))
    if short and len(last) == len(first):
        last = last[next(place for place in range(len(last)) if last[place] != first[place]) :]
    return first + dash + last


def shorten_range(pages: str) -> str:
    """Turn "311-318" into "311-8". Other text stays as it is."""
    ends = re.fullmatch(r"(\d+)(\D+)(\d+)", pages)
    if not ends or int(ends[3]) <= int(ends[1]):
        return pages
    return page_range(f"{ends[1]}{ends[2]}{int(ends[3]) - int(ends[1])}", short=True)


def shorten_title(title: str) -> str:
    """Keep the first few words of a main title, as a later citation does."""
    words = re.split(r"[:.?!,;(] ?| [-–—] ", re.sub(r"^(The|An?) |[\"“”«»]", "", title))[0].split()
    kept = words[: 1 + len(title) % 5]
    while len(kept) < len(words) and (kept[-1].islower() or len(kept) == 1) and len(kept[-1]) < 5:
        kept.append(words[len(kept)])
    return first_capital(" ".join(kept)) or title


FILTERS: dict[str, Callable[[str], str]] = {
    "spaced": lambda given: initials(given, mark=".", gap=" "),  # J. W.
    "dotted": lambda given: initials(given, mark=".", gap=""),  # J.W.
    "loose": lambda given: initials(given, mark="", gap=" "),  # J W
    "bare": lambda given: initials(given, mark="", gap=""),  # JW
    "upper": str.upper,
    "lower": str.lower,
    "capital": first_capital,
    "title_case": title_case,
    "sentence_case": sentence_case,
    "abbreviate": abbreviate,
    "undot": lambda text: " ".join(text.replace(".", " ").split()),
    "squeeze": lambda text: text.replace(". ", "."),
    "slug": lambda text: "-".join(re.findall(r"[a-z0-9]+", text.lower())[:6]) or "index",
    "word": lambda text: "".join(re.findall(r"[a-z]+", text.lower()))[:12] or "site",
    "last_word": lambda text: ["Notes", *re.findall(r"[^\W\d_]{3,}", text)][-1],
    "stem": lambda text: text[:3],
    "two": lambda digits: digits.zfill(2)[-2:],
    "four": lambda digits: digits.zfill(4),
    "shorten": shorten_range,
    "roman": roman,
    "ordinal": ordinal,
    "range": lambda text: page_range(text, short=False),
    "short_range": lambda text: page_range(text, short=True),
}
