"""Reducing a manuscript's stated records to one for each work, and finding the reference that prints each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ecrf.datatypes import Record
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy

_MAX_CANDIDATES = 100  # references, or earlier records, that one record is compared with
_DISTINGUISHING_KEYS = ("DOI", "container-title", "volume", "page", "edition", "number", "URL")
_DIGITS = lazy(r"\d+")


class _Work(NamedTuple):
    """What any style prints of a work, folded. Each may be empty."""

    title: str
    name: str  # of the first author or editor
    year: str
    numbers: frozenset[str]  # the volume and the first page


def drop_repeats(records: Iterable[Record]) -> list[Record]:
    """Keep the first record of each work. Managers' ids do not serve, since each co-author's library has its own."""
    kept: list[Record] = []
    alike: dict[tuple[str, ...], list[Record]] = defaultdict(list)
    for record in records:
        earlier = alike[_describe(record)[:3]]
        if all(_differ(record, other) for other in earlier[-_MAX_CANDIDATES:]):
            earlier.append(record)
            kept.append(record)
    return kept


def _differ(first: Record, second: Record) -> bool:
    """Whether records with one title, first author and year are two works."""
    shared = [key for key in _DISTINGUISHING_KEYS if key in first and key in second]
    if len(shared) > 1 and shared[-1] == "URL":  # Many addresses lead to one article.
        shared.pop()
    if "DOI" in shared:
        shared = ["DOI"]
    elif "volume" in shared:  # One library may abbreviate the journal.
        shared = [key for key in shared if key != "container-title"]
    return any(_fold_value(key, first[key]) != _fold_value(key, second[key]) for key in shared)


def _fold_value(key: str, value: str) -> str:
    return fold(value).partition(" ")[0] if key == "page" else fold(value)


def pair_records(records: Sequence[Record], references: Sequence[tuple[str, bool]]) -> dict[int, int]:
    """Map the index of each reference that prints one of the records to the index of that record.

    Each reference is given as its text, and whether the file marks it as an entry of a bibliography.
    """
    texts = [fold(text) for text, _ in references]
    by_word: dict[str, list[int]] = defaultdict(list)
    for index, text in enumerate(texts):
        for word in set(text.split()):
            by_word[word].append(index)
    pairs = []
    for number, work in enumerate(map(_describe, records)):
        candidates: set[int] = set()
        for phrase in work.title, work.name:
            postings = (by_word[word] for word in phrase.split() if word in by_word)
            candidates.update(min(postings, key=len, default=[])[:_MAX_CANDIDATES])
        for index in candidates:
            if score := _rate_pair(work, texts[index], is_marked=references[index][1]):
                pairs.append((-score, index, number))
    paired: dict[int, int] = {}
    used = set()
    for _, index, number in sorted(pairs):
        if index not in paired and number not in used:
            paired[index] = number
            used.add(number)
    return paired


def _describe(record: Record) -> _Work:
    person = (record.get("author") or record.get("editor") or [{}])[0]
    years = record.get("issued", {}).get("date-parts") or [[""]]
    numbers = (number for key in ("volume", "page") for number in _DIGITS.findall(record.get(key, ""))[:1])
    name = person.get("family") or person.get("literal", "")
    return _Work(fold(record.get("title", "")), fold(name), str(years[0][0]), frozenset(numbers))


def _rate_pair(work: _Work, text: str, *, is_marked: bool) -> float:
    """Return how well a folded reference fits a work, or 0 if it is not that work's."""
    numbers = set(_DIGITS.findall(text))
    has_title = bool(work.title) and work.title.replace(" ", "") in text.replace(" ", "")
    has_name = bool(work.name) and work.name in text
    has_year = work.year in numbers or not work.year
    has_numbers = bool(work.numbers) and work.numbers <= numbers
    if has_title:
        fits = is_marked or (has_year and (has_name or not work.name or len(work.title) > 30))
    else:  # Some styles print no title.
        fits = has_name and has_year and has_numbers and (is_marked or len(work.numbers) > 1)
    # Of two titles that a reference holds, as it may "Moths" and "Moths of Wales", the longer is its own.
    return fits * (has_title * (2 + len(work.title) / len(text)) + has_name + has_year + has_numbers + is_marked)
