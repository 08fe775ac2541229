"""One matcher for each type of attribute."""

from typing import Any

from rapidfuzz.fuzz import ratio

from ecrf.database.matchers.base import Matcher, plain_texts
from ecrf.database.text import fold
from ecrf.formats.items import year_of


def _names(value: Any) -> list[str]:
    return [name.get("literal") or f"{name.get('given', '')} {name.get('family', '')}".strip() for name in value]


def _matcher(name: str, texts: Any) -> Matcher:
    return Matcher(
        name=name,
        texts=texts,
        prepare=lambda value: fold(" ".join(texts(value))),
        compare=lambda a, b: "same" if ratio(a, b) > 90 else "different",
        levels={"same": 2.0, "different": -2.0},
    )


TITLE, VENUE, PAGES, NUMBER, IDENTIFIER, TEXT = (
    _matcher(name, plain_texts) for name in ("title", "venue", "pages", "number", "identifier", "text")
)
NAMES = _matcher("names", _names)
YEAR = _matcher("year", lambda value: plain_texts(year_of(value)))
