"""Invented training pairs: noisy copies of a record, which match it, and similar works, which do not."""

from collections.abc import Sequence
from random import Random

from ecrf.datatypes import Record
from training.shared.rendering.filters import page_range

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
# The chance that a copy lacks each key.
_DROP_CHANCES = {
    **{"title": 0.02, "author": 0.03, "issued": 0.06, "container-title": 0.15, "volume": 0.25, "issue": 0.45},
    **{"page": 0.3, "DOI": 0.6, "editor": 0.6, "publisher": 0.5, "collection-title": 0.7, "type": 0.4},
}
_PARTS = (" II", ": Part 2", ", Part B", " Revisited", " (Part II)", " (2nd edition)")
_COLUMNS = ("Editorial", "Preface", "Book Reviews", "From the Editor")
_TYPES = ("article-journal", "paper-conference", "chapter", "report", "book")


def make_noisy_copy(record: Record, random: Random, *, parsed: bool, long_venue: str = "") -> Record:
    """Return a copy in which some fields are missing, abbreviated, cut short or wrong.

    More are wrong if the copy stands for a `parsed` reference. `long_venue` is another name for the record's venue.
    """
    error = 0.04 if parsed else 0.01
    copy = {key: value for key, value in record.items() if random.random() >= _DROP_CHANCES.get(key, 0)}
    if random.random() < 0.12:  # a bare list of titles
        copy = {key: copy[key] for key in ("title", "author", "issued") if key in copy}
    if "title" in copy:
        copy["title"] = _damage_title(copy["title"], random)
    if "author" in copy:
        copy["author"] = _damage_names(copy["author"], random, error)
    if "issued" in copy and random.random() < 0.02 + error:  # online in one year, and in print the next
        copy["issued"] = _shift_year(record, random.choices((-1, 1, -2, 3), (10, 10, 1, 1))[0])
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
        copy["issued"] = _shift_year(record, random.choices((0, -1, -2), (4, 5, 1))[0])
        if random.random() < 0.5:
            copy["page"] = f"1-{random.randint(6, 30)}"
    if "DOI" in copy and random.random() < 0.02:  # mistyped, or an archive's own
        copy["DOI"] = invent_doi(random, copy["DOI"] if random.random() < 0.2 else "10.4444")
    if "type" in copy and random.random() < 3 * error:
        copy["type"] = random.choices(_TYPES, (4, 4, 4, 1, 1))[0]
    return copy


def make_translation(record: Record, random: Random, words: Sequence[str]) -> Record:
    """Return the same work under a title of random words, which stands for a translated one."""
    return record | {"title": " ".join(random.sample(words, 6))}


def make_sibling(record: Record, random: Random, words: Sequence[str]) -> Record:
    """Return another work by the same authors, in the same venue and mostly in the same year."""
    other, title, word = dict(record), record["title"].split(), random.choice(words)
    place = random.choice([index for index, part in enumerate(title) if len(part) > 3] or [0])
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
        other |= {"edition": "2", "issued": _shift_year(record, random.randint(1, 9))}
    return _change_pages_and_doi(
        other, random, keep_doi=change == "chapter" and random.random() < 0.1
    )  # its book's DOI


def make_column_pair(record: Record, random: Random) -> tuple[Record, Record]:
    """Return two instalments of one author's regular column, which share their title."""
    first = record | {"title": random.choice(_COLUMNS)}
    second = _change_pages_and_doi(first, random, keep_doi=False)
    if "issue" in second and random.random() < 0.9:
        second["issue"] += "1"
    return first, second


def _change_pages_and_doi(record: Record, random: Random, *, keep_doi: bool) -> Record:
    moved = dict(record)
    if "DOI" in moved and not keep_doi:
        moved["DOI"] = invent_doi(random, moved["DOI"])
    if "page" in moved:
        first = random.randint(1000, 3000)
        moved["page"] = f"{first}-{first + random.randint(1, 20)}"
    return moved


def invent_doi(random: Random, like: str = "10.5555") -> str:
    """Return a random DOI with the prefix of `like`."""
    return f"{like.partition('/')[0]}/{random.getrandbits(32):010}"


def _shift_year(record: Record, shift: int) -> Record:
    return {"date-parts": [[record["issued"]["date-parts"][0][0] + shift]]}


def _mistype(text: str, random: Random) -> str:
    index, letter = random.randrange(len(text)), random.choice(_LETTERS)
    swapped = text[index + 1 : index + 2] + text[index]
    piece, width = random.choice(((letter, 1), (letter, 0), ("", 1), (swapped, 2)))
    return text[:index] + piece + text[index + width :] or text


def _damage_title(title: str, random: Random) -> str:
    draw = random.random()
    if draw < 0.15:
        for _ in range(random.choice((1, 1, 1, 2, 3))):
            title = _mistype(title, random)
    elif draw < 0.21 and len(title) > 45:
        title = title[: random.randint(30, len(title) - 5)] + random.choice(("", "..."))
    elif draw < 0.45:
        title = title.partition(": ")[0]
    return title


def _damage_names(names: list[Record], random: Random, error: float) -> list[Record]:
    if random.random() < 0.15:
        names = names[: random.choice((1, 1, 3))]
    if random.random() < 0.5:
        names = [{**name, "given": f"{name['given'][0]}."} if name.get("given") else name for name in names]
    return [
        {**name, "family": _mistype(name["family"], random)} if "family" in name and random.random() < error else name
        for name in names
    ]
