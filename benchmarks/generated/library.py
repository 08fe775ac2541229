"""An invented library of any size, with the traits of DBLP that make importing hard.

Words, phrases, authors and venues recur. A journal's papers share issues and page numbers, and its editorials share
titles. Some papers come again as a later version, and some as a careless copy.
"""

from collections.abc import Iterator
from itertools import count
from random import Random

from benchmarks.generated.words import Zipf, invent_words, vocabulary
from training.homepage.facts import FAMILY, GIVEN

_COPIES, _VERSIONS, _EDITORIALS = 0.02, 0.02, 0.005  # shares of the records
_NEW_AUTHORS = 0.3  # the share of authorships that go to someone who has not written before
_REMEMBERED = 200_000  # a uniform sample of the earlier papers, from which copies and authors are drawn
_STOCK_TITLES = ("Editorial", "Preface", "Introduction", "Foreword", "Book reviews", "Guest editors' introduction")


class _Inventor:
    """Draws papers, each in the light of those before it."""

    def __init__(self, random: Random, words: int) -> None:
        self._random, self._words = random, vocabulary(words)
        self._phrases = Zipf([" ".join(self._words.draw(random, 2)) for _ in range(words // 4)])
        self._families = Zipf([*FAMILY, *map(str.title, invent_words(words // 2, random))], 0.8)
        self._venues = Zipf([" ".join(self._words.draw(random, 3)).title() for _ in range(words // 50)], 0.7)
        self._earlier: list[dict] = []

    def draw_record(self, number: int) -> dict:
        random, chance = self._random, self._random.random()
        if self._earlier and chance < _COPIES:
            return self._spoil(random.choice(self._earlier))
        if self._earlier and chance < _COPIES + _VERSIONS:
            first = random.choice(self._earlier)
            title, authors, year = first["title"], first["authors"], first["year"] + random.randint(1, 2)
        else:
            title = random.choice(_STOCK_TITLES) if chance > 1 - _EDITORIALS else self._draw_title()
            authors = list(dict.fromkeys(self._draw_author() for _ in range(random.choice((1, 1, 2, 2, 2, 3, 3, 5)))))
            year = 2025 - int(random.expovariate(1 / 12)) % 60
        record = {"title": title, "authors": authors, "year": year, **self._draw_venue(year)}
        if random.random() < 0.2:
            record["doi"] = f"10.5555/{year}.{number}"
        if len(self._earlier) < _REMEMBERED:
            self._earlier.append(record)
        elif (place := random.randrange(number + 1)) < _REMEMBERED:
            self._earlier[place] = record
        return record

    def _draw_title(self) -> str:
        random = self._random
        parts = self._words.draw(random, random.randint(3, 9)) + self._phrases.draw(random, random.randint(1, 4))
        random.shuffle(parts)
        return " ".join(parts).capitalize()

    def _draw_author(self) -> str:
        random = self._random
        if self._earlier and random.random() > _NEW_AUTHORS:
            return random.choice(random.choice(self._earlier)["authors"])
        initial = random.choice(("", "", f"{random.choice(GIVEN)[0]}. "))
        return f"{random.choice(GIVEN)} {initial}{self._families.draw(random)[0]}"

    def _draw_venue(self, year: int) -> dict:
        random, [name] = self._random, self._venues.draw(self._random)
        issue = random.randint(1, 12)
        first = 100 * (issue - 1) + random.randint(1, 100)
        pages = f"{first}-{first + random.randint(3, 30)}"
        if random.random() < 0.5:
            return {"type": "inproceedings", "venue": f"Conference on {name}", "pages": pages}
        volume = year - 1965 + sum(map(ord, name)) % 40
        place = {"volume": str(volume), "issue": str(issue), "pages": pages}
        return {"type": "article", "venue": f"Journal of {name}", **place}

    def _spoil(self, record: dict) -> dict:
        """Copy a record with a letter lost from its title, with initials for given names, and without one field."""
        random, title = self._random, record["title"]
        at, lost = random.randrange(len(title)), random.choice(("pages", "issue", "doi", "venue"))
        authors = [f"{name[0]}. {name.split()[-1]}" for name in record["authors"]]
        kept = {key: value for key, value in record.items() if key != lost}
        return kept | {"title": title[:at] + title[at + 1 :], "authors": authors}


def iter_library(words: int = 200_000) -> Iterator[dict]:
    """Yield records without end, with the keys of the DBLP file. `words` is the size of their vocabulary."""
    inventor = _Inventor(Random(0), words)
    for number in count():
        yield {"id": f"invented/{number}", **inventor.draw_record(number)}
