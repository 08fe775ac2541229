"""Copies of a record as another source would give it, and near misses that are other works."""

from collections.abc import Sequence
from random import Random

from ecrf.datatypes import Record
from training.shared.rendering.filters import page_range

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
# The chance that a copy lacks each key.
_LOST = {
    **{"title": 0.02, "author": 0.03, "issued": 0.06, "container-title": 0.15, "volume": 0.25, "issue": 0.45},
    **{"page": 0.3, "DOI": 0.6, "editor": 0.6, "publisher": 0.5, "collection-title": 0.7, "type": 0.4},
}
_PARTS = (" II", ": Part 2", ", Part B", " Revisited", " (Part II)", " (2nd edition)")
_COLUMNS = ("Editorial", "Preface", "Book Reviews", "From the Editor")
_TYPES = ("article-journal", "paper-conference", "chapter", "report", "book")


def noisy(record: Record, random: Random, *, parsed: bool, long_venue: str = "") -> Record:
    """Fields go missing, are abbreviated or cut, and a few are wrong: more of them, in a reference that was parsed."""
    error = 0.04 if parsed else 0.01
    copy = {key: value for key, value in record.items() if random.random() >= _LOST.get(key, 0)}
    if random.random() < 0.12:  # a bare list of titles
        copy = {key: copy[key] for key in ("title", "author", "issued") if key in copy}
    if "title" in copy:
        copy["title"] = _noisy_title(copy["title"], random)
    if "author" in copy:
        copy["author"] = _noisy_names(copy["author"], random, error)
    if "issued" in copy and random.random() < 0.02 + error:  # online in one year, and in print the next
        copy["issued"] = _year(record, random.choices((-1, 1, -2, 3), (10, 10, 1, 1))[0])
    if "container-title" in copy:
        venue = long_venue if long_venue and random.random() < 0.5 else copy["container-title"]
        abbreviated = " ".join(word if len(word) < 6 else f"{word[:4]}." for word in venue.split())
        copy["container-title"] = abbreviated if random.random() < 0.3 else venue
    first, _, last = copy.get("page", "").partition("-")
    if first.isdecimal() and last.isdecimal():
        longer = random.choice((f"{first}-{int(last) + 1}", f"{int(first) + 1}-{last}"))
        forms = (copy["page"], page_range(copy["page"], short=True), first, longer, f"1-{random.randint(6, 30)}")
        copy["page"] = random.choices(forms, (70, 10, 12, 5, 2))[0]
    for key in ("volume", "issue", "page"):
        if key in copy and random.random() < error:
            copy[key] = str(random.randint(2, 400))
    if "volume" in record and "issued" in copy and random.random() < 0.03:  # as it was online, before its issue
        copy = {key: value for key, value in copy.items() if key not in ("volume", "issue", "page")}
        copy["issued"] = _year(record, random.choices((0, -1, -2), (4, 5, 1))[0])
        if random.random() < 0.5:
            copy["page"] = f"1-{random.randint(6, 30)}"
    if "DOI" in copy and random.random() < 0.02:  # mistyped, or an archive's own
        copy["DOI"] = invented_doi(random, copy["DOI"] if random.random() < 0.2 else "10.4444")
    if "type" in copy and random.random() < 3 * error:
        copy["type"] = random.choices(_TYPES, (4, 4, 4, 1, 1))[0]
    return copy


def translated(record: Record, random: Random, words: Sequence[str]) -> Record:
    """The same work, under a title that shares no word with its own."""
    return record | {"title": " ".join(random.sample(words, 6))}


def sibling(record: Record, random: Random, words: Sequence[str]) -> Record:
    """Another work by the same people, in the same place and mostly in the same year."""
    other, title, word = dict(record), record["title"].split(), random.choice(words)
    place = random.choice([at for at, each in enumerate(title) if len(each) > 3] or [0])
    change = random.choices(("word", "insertion", "part", "chapter", "edition"), (4, 3, 2, 3, 1))[0]
    if change == "word" and word.lower() != title[place].lower():
        other["title"] = " ".join([*title[:place], word, *title[place + 1 :]])
    elif change in ("word", "insertion"):
        other["title"] = " ".join([*title[:place], word, *title[place:]])
    elif change == "part":
        other["title"] += random.choice(_PARTS)
    elif change == "chapter":
        other["title"] = " ".join(random.sample(words, 4))
    else:
        other |= {"edition": "2", "issued": _year(record, random.randint(1, 9))}
    return _moved(other, random, keep_doi=change == "chapter" and random.random() < 0.1)  # its book's DOI


def columns(record: Record, random: Random) -> tuple[Record, Record]:
    """Two instalments of one author's column."""
    first = record | {"title": random.choice(_COLUMNS)}
    second = _moved(first, random, keep_doi=False)
    if "issue" in second and random.random() < 0.9:
        second["issue"] += "1"
    return first, second


def _moved(record: Record, random: Random, *, keep_doi: bool) -> Record:
    moved = dict(record)
    if "DOI" in moved and not keep_doi:
        moved["DOI"] = invented_doi(random, moved["DOI"])
    if "page" in moved:
        first = random.randint(1000, 3000)
        moved["page"] = f"{first}-{first + random.randint(1, 20)}"
    return moved


def invented_doi(random: Random, like: str = "10.5555") -> str:
    return f"{like.partition('/')[0]}/{random.getrandbits(32):010}"


def _year(record: Record, shift: int) -> Record:
    return {"date-parts": [[record["issued"]["date-parts"][0][0] + shift]]}


def _mistyped(text: str, random: Random) -> str:
    at, letter = random.randrange(len(text)), random.choice(_LETTERS)
    swapped = text[at + 1 : at + 2] + text[at]
    piece, width = random.choice(((letter, 1), (letter, 0), ("", 1), (swapped, 2)))
    return text[:at] + piece + text[at + width :] or text


def _noisy_title(title: str, random: Random) -> str:
    draw = random.random()
    if draw < 0.15:
        for _ in range(random.choice((1, 1, 1, 2, 3))):
            title = _mistyped(title, random)
    elif draw < 0.21 and len(title) > 45:
        title = title[: random.randint(30, len(title) - 5)] + random.choice(("", "..."))
    elif draw < 0.45:
        title = title.partition(": ")[0]
    return title


def _noisy_names(names: list[Record], random: Random, error: float) -> list[Record]:
    if random.random() < 0.15:
        names = names[: random.choice((1, 1, 3))]
    if random.random() < 0.5:
        names = [{**name, "given": f"{name['given'][0]}."} if name.get("given") else name for name in names]
    return [
        {**name, "family": _mistyped(name["family"], random)} if "family" in name and random.random() < error else name
        for name in names
    ]
