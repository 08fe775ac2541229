"""The titles, names and places of invented headers in each language.

Titles are those of real references where there are enough. Otherwise they are strings of the language's words.
"""

import json
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources
from pathlib import Path
from random import Random
from typing import Any

from training.shared.rendering.languages import guess_language, local_pools
from training.shared.rendering.pools import read_values
from training.shared.sources import read_shippable_citations, read_shippable_lists

_TABLES = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
_ENGLISH = re.compile(r"(?i)\b(?:the|of|and|for|with|on|from)\b")
_PLAIN_TITLE = re.compile(r"[A-ZÀ-Þ][^\n()\[\]/“”\"«»⟦⟧]{18,170}[\w?]")
_UNSPACED_NAMES = ("ko", "zh")


class Language:
    """Draws the words and values of one language. `code` is its table's name in languages.toml."""

    def __init__(self, code: str, titles: Sequence[str]) -> None:
        self.code, self._titles, self._table = code, titles, _TABLES[code]
        self.share: float = self._table["share"]

    def choose(self, key: str, random: Random) -> str:
        """Return one of the table's entries, or "" if it has none under the key."""
        return random.choice(self._table.get(key, "").split("|"))

    def write_title(self, random: Random) -> str:
        if self._titles:
            return random.choice(self._titles)
        words = []
        for _ in range(random.randint(3, 9)):
            words += self.choose("links", random), self._draw("text", "words", random) + self.choose("endings", random)
        title = ("" if self.code == "zh" else " ").join(filter(None, words[1:]))
        return title.title() if self.code == "tr" and random.random() < 0.7 else title.capitalize()

    def write_name(self, random: Random) -> str:
        given = [self._draw("person", "names", random) for _ in range(random.choice((1, 1, 1, 2)))]
        family = []
        for number in range(random.randint(1, self._table.get("surnames", 1))):
            particle = self.choose("particles", random) if random.random() < 0.12 + 0.12 * number else ""
            family += particle * (number > 0 or len(particle) > 1), self._draw("person", "surnames", random)
        if self.code in _UNSPACED_NAMES:
            return family[-1] + given[0]
        kin = self.choose("kin", random) if random.random() < 0.08 else ""
        return " ".join(filter(None, (*given, *family, kin)))

    def write_place(self, random: Random) -> tuple[str, str]:
        """Return an organisation and its address, which may be empty."""
        organisation = self._draw("person", "university", random)
        if (unit := self.choose("unit", random)) and random.random() < 0.5:
            subject = max(re.findall(r"\w+", self.write_title(random)), key=len).capitalize()
            organisation = ", ".join((f"{unit} {subject}", organisation)[:: random.choice((1, -1))])
        return organisation, random.choice(("", self._draw("address", "city", random)))

    def _draw(self, file: str, key: str, random: Random) -> str:
        values = _read_mimesis(self._table["locale"], file)[key]
        return random.choice(random.choice(list(values.values())) if isinstance(values, dict) else values).strip()


def read_languages(data: Path) -> list[Language]:
    """Return the languages, English first, with the titles of the references that a shipped model may learn from."""
    rows = read_shippable_citations(data) + read_shippable_lists(data)
    titles = sorted({value for pool, value, _ in read_values(rows) if pool in ("title", "book")})
    titles = list(filter(_PLAIN_TITLE.fullmatch, titles))
    pools = local_pools([], [title for title in titles if not _ENGLISH.search(title)])
    pools["en/local_title"] = [title for title in titles[::4] if guess_language(title) == "en"]
    return [Language(code, pools.get(f"{code}/local_title", ())) for code in _TABLES]


@cache
def _read_mimesis(locale: str, file: str) -> dict[str, Any]:
    return json.loads((resources.files("mimesis") / "datasets" / locale / f"{file}.json").read_text("utf-8"))
