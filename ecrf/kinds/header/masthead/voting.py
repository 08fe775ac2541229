"""Makes one record of all that a paper's mastheads state, by a weighted vote on each key."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ecrf.datatypes import Record
from ecrf.kinds.header.masthead.statements import Statement
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set

_MIN_WEIGHT = 0.5  # which a value must exceed
_MIN_LONE_WEIGHT = 0.75  # of a venue of which nothing else is stated
_MAX_NAME_LENGTH = 120  # characters
_NAME = lazy(r"[^\W\da-z](?:[^\W\d]|[\s&,:’'-])*+(?<!,)")
_WORD = lazy(r"[^\W_]++")
_SMALL_WORDS = word_set("the of and for in on de da do del di la le les des du e et y und fur der")
_PAGE_RANGE = lazy(r"\D*+(\d++)\D++\d")
_TYPES = ("article-journal", "paper-conference", "chapter", "report", "thesis")
# The keys that a type cannot have. "Research Report" is also a section of a journal.
_MISFITS = {"article-journal": ("genre", "number", "collection-title"), "report": ("issue",), "thesis": ("issue",)}


def vote(statements: Sequence[Statement], text: str) -> Record:
    """Return the values with the most weight. A value weighs more the more is stated beside it.

    The venue is chosen first, and statements about another have no say. `text` may spell its name out.
    """
    record: Record = {}
    names, weight = _choose_names(statements, text)
    statements = [each for each in statements if not names or _may_be_about(each.record, names[0])]
    for key in ("collection-title", "genre", "volume", "issue", "number"):
        record[key] = _choose_value(_tally(statements, key))
    record["page"], record["issued"] = _choose_pages(statements), _choose_date(statements)
    record = {key: value for key, value in record.items() if value}
    if names and (record.keys() - {"issued"} or weight >= _MIN_LONE_WEIGHT):
        record = dict(zip(("container-title", "container-title-short"), names, strict=False)) | record
    if not (record.keys() & {"container-title", "genre"} or record.keys() >= {"volume", "issued"}):
        return {}
    item_type = _choose_type(statements, record)
    misfits = _MISFITS.get(item_type, ("genre", "number"))
    return {"type": item_type} | {key: value for key, value in record.items() if key not in misfits}


def _may_be_about(stated: Record, venue: str) -> bool:
    """Whether a statement names no other venue. A meeting has several names, and an acronym may be anything's."""
    name = stated.get("container-title", venue)
    return (
        stated.get("type") == "paper-conference" or (name.isupper() and " " not in name) or _shares_start(name, venue)
    )


def _shares_start(first: str, second: str) -> bool:
    """Whether one name is the other, or the other without its last words."""
    pairs = zip(_list_words(first), _list_words(second), strict=False)
    return all(_abbreviates(*sorted(pair, key=len)) for pair in pairs)


def _tally(statements: Sequence[Statement], key: str) -> dict[Any, float]:
    tally: defaultdict[Any, float] = defaultdict(float)
    for record, weights in statements:
        if value := record.get(key):
            value = tuple(value.get("date-parts", [()])[0]) if key == "issued" else value
            tally[value] += weights[key] * (1 + (sum(weights.values()) - weights[key]) / 2)
    return tally


def _choose_value(tally: dict[Any, float]) -> Any:
    best = max(tally, key=tally.__getitem__, default=None)
    return best if best and tally[best] > _MIN_WEIGHT else None


def _choose_names(statements: Sequence[Statement], text: str) -> tuple[tuple[str, ...], float]:
    """Return the venue's fullest name with any abbreviation of it, and their weight. A name's forms vote together."""
    tally = _tally(statements, "container-title")
    forms = {name: [other for other in tally if _are_one_name(name, other)] for name in tally}
    totals = {name: round(sum(map(tally.__getitem__, forms[name])), 4) for name in tally}
    best = max(tally, key=lambda name: (totals[name], tally[name]), default=None)
    if best is None or totals[best] < _MIN_WEIGHT:
        return (), 0

    def rank(name: str) -> tuple[int, bool, int, float]:
        is_cased = not (name.isupper() or name.islower())
        # Small capitals may come out of a PDF as "SCieNtifiC".
        return len("".join(_list_words(name))), is_cased, -sum(map(str.isupper, name)), tally.get(name, 0)

    full = max((*forms[best], *_find_lines_that_name(best, text)), key=rank)
    short = max((name for name in forms[best] if rank(name)[0] < rank(full)[0]), key=tally.__getitem__, default=None)
    return (full, short) if short else (full,), totals[best]


def _find_lines_that_name(name: str, text: str) -> list[str]:
    """List the lines and short paragraphs that hold nothing but a name of several words, spelt out or not."""
    pieces = (*text.split("\n"), *text.split("\n\n")) if " " in name else ()
    lines = (" ".join(piece.split()) for piece in pieces if len(piece) < _MAX_NAME_LENGTH and _NAME.fullmatch(piece))
    return [line for line in lines if _are_one_name(name, line)]


def _are_one_name(first: str, second: str) -> bool:
    """Whether two names of a venue have the same words, if either may abbreviate them."""
    return len(_list_words(first)) == len(_list_words(second)) and _shares_start(first, second)


def _abbreviates(short: str, full: str) -> bool:
    letters = iter(full)
    return short[0] == full[0] and all(letter in letters for letter in short)


def _list_words(name: str) -> list[str]:
    return [word for word in _WORD.findall(fold(name)) if word not in _SMALL_WORDS]


def _choose_pages(statements: Sequence[Statement]) -> str | None:
    """Return the range of pages or the article's number. A numbered article's own pages start at 1, and give way."""
    tally = _tally(statements, "page")
    firsts = {pages: match[1] for pages in tally if (match := _PAGE_RANGE.match(pages))}
    singles = {pages: weight for pages, weight in tally.items() if pages not in firsts}
    for pages, first in firsts.items():
        tally[pages] += singles.pop(first, 0)
    if (number := _choose_value(singles)) and all(first == "1" for first in firsts.values()):
        return str(number)
    best: str | None = _choose_value({pages: tally[pages] for pages in (*firsts, *singles)})
    return best


def _choose_date(statements: Sequence[Statement]) -> Record | None:
    """Return the likeliest year, with the month and day that are stated with it."""
    dates = _tally(statements, "issued")
    years = {parts[0]: sum(w for other, w in dates.items() if other[:1] == parts[:1]) for parts in dates if parts}
    if not (year := _choose_value(years)):
        return None
    of_year = (parts for parts in dates if parts[:1] == (year,))
    return {"date-parts": [list(max(of_year, key=lambda parts: (len(parts) > 1, dates[parts])))]}


def _choose_type(statements: Sequence[Statement], record: Record) -> str:
    """Return the type that the parser gave most of the statements that name the chosen venue or genre."""
    key = "container-title" if "container-title" in record else "genre"
    tally: defaultdict[str, float] = defaultdict(float)
    for stated, weights in statements:
        if stated.get("type") in _TYPES and key in stated and _are_one_name(stated[key], record[key]):
            tally[stated["type"]] += sum(weights.values())
    return max(tally, key=tally.__getitem__, default="report" if "genre" in record else "article-journal")
