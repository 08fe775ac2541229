"""Invented papers, and helpers that store and read them."""

import json
import random
from pathlib import Path

from ecrf.database import queries
from ecrf.database.matching.schema import Schema
from ecrf.datatypes import Result
from ecrf.object_types import Mention
from ecrf.schemas.paper import PAPER
from ecrf.text.names import split_name

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def paper(number, **changes):
    """Return an invented record, unrelated to that of any other number. A change to None removes the key."""
    rng = random.Random(number)

    def word():
        return "".join(rng.choices(_SYLLABLES, k=4)).title()

    record = {
        "type": "article-journal",
        "author": [{"family": word(), "given": word()} for _ in range(2)],
        "title": " ".join(word() for _ in range(6)),
        "container-title": f"Journal of {word()}",
        "issued": {"date-parts": [[1950 + number % 70]]},
        "volume": str(number + 1),
        "page": f"{number + 1}-{number + 20}",
    }
    return {key: value for key, value in (record | changes).items() if value is not None}


TWO_WORKS_AND_A_VAGUE_ONE = {
    "a": paper(1, page="101-109", DOI="10.1234/a"),
    "b": paper(1, page="310-318", DOI="10.1234/b"),
    "v": paper(1, page=None, volume=None),
}
JOURNAL = paper(1, title="Peat loss in the Baltic lowlands since the Bronze Age")
CONFERENCE = JOURNAL | {
    **{"type": "paper-conference", "container-title": "Proceedings of the Wetlands Conference"},
    **{"issued": {"date-parts": [[1950]]}, "volume": "7", "page": "310-318"},
}


def script_model(monkeypatch, spoilt="", **odds):
    """Replace the model by a table of log-odds, such as ab=-6 for the records `variant("a")` and `variant("b")`.

    A variant matches itself. Two that are not in the table share little, and have no disagreement. The `spoilt`
    variants disagree with all the others, even if they match.
    """

    def look_up(a, b):
        x, y = a.record["note"], b.record["note"]
        return odds.get(x + y, odds.get(y + x, 12.0 if x == y else None))

    def has_disagreement(_, a, b):
        return (look_up(a, b) or 0) < 0 or a.record["note"] in spoilt or b.record["note"] in spoilt

    monkeypatch.setattr(
        Schema, "log_odds", lambda _, a, b, floor=None: -5.0 if look_up(a, b) is None else look_up(a, b)
    )
    monkeypatch.setattr(Schema, "has_disagreement", has_disagreement)


def variant(letter):
    """Return one of a family of records that are all candidates for each other."""
    return paper(1, note=letter)


def add_variants(store, *batches):
    """Import the variants of each string of letters as one batch, each with its letter as its source."""
    for letters in batches:
        store.add(PAPER, [imported(variant(letter.lower()), letter, letter) for letter in letters])


def groups(store):
    """Map each object's id to the letters of its variants."""
    return {id_: "".join(letters) for id_, letters in sources(store).items()}


def doubts(store, limit=99):
    return [(first.id, second.id, odds) for first, second, odds in queries.list_near_misses(store, PAPER, limit)]


def imported(record, source="a.bib", id_="key"):
    return Mention(record, source, id_, parsed=False)


def parsed(record, source="list.txt", number=1, confidence=0.9):
    return Mention(record, source, number, parsed=True, text=f"Cited: {record.get('title')}", confidence=confidence)


def author(name, **details):
    return split_name(name) | {key: [value] for key, value in details.items()}


def header(number, authors, source=None, **more):
    """The result of reading a paper's first page."""
    title = paper(number)["title"]
    record = {"title": title, **({"author": authors} if authors else {}), **more}
    return Result(kind="header", text=title, spans=(), record=record, confidence=0.9, source=source or f"{number}.pdf")


def cited(number, place=1, source="1.pdf"):
    record = paper(number)
    return Result(
        kind="citation", text=record["title"], spans=(), record=record, confidence=0.9, source=source, number=place
    )


def write_library(path, numbers):
    Path(path).write_text("".join(json.dumps(paper(n, id=f"key{at}")) + "\n" for at, n in enumerate(numbers)), "utf-8")
    return path


def sources(store, schema=PAPER):
    """Map each object's id to the sources of its mentions."""
    return {
        object_.id: [mention.source for mention in object_.mentions] for object_ in queries.iter_objects(store, schema)
    }
