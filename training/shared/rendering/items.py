"""Invent works, as CSL items. words/works.txt says which variables each sort of work has."""

import re
from functools import cache
from random import Random

from training.shared.rendering.filters import WORDS, shorten_title
from training.shared.rendering.grammar import Expansion, Node, raise_missing, read_sections
from training.shared.rendering.pieces import Item
from training.shared.rendering.pools import Pools, listed_pools

ROLES = ("author", "editor", "translator")
DATES = ("issued", "accessed", "original-date")
_TEXTS = (
    *("type", "title", "container-title", "container-title-short", "collection-title", "collection-number", "volume"),
    *("number-of-volumes", "issue", "page", "number-of-pages", "edition", "version", "publisher", "publisher-place"),
    *("event-title", "event-place", "genre", "number", "authority", "section", "archive", "archive_location"),
    *("status", "URL", "DOI", "ISBN"),
)
# A variable is dropped if the one that it qualifies is absent.
_DEPENDENT = {"accessed": "URL", "collection-number": "collection-title", "archive_location": "archive"}
# Pools that may be absent. The rules then draw on their other alternatives.
_OPTIONAL_POOLS = (
    *(f"real_{name}" for name in ("title", "book", "journal", "publisher", "location", "surname")),
    *(f"local_{name}" for name in ("title", "book", "journal", "publisher", "location", "spliced")),
    *(f"local_{name}" for name in ("surname", "given", "town", "word")),
)


@cache
def read_vocabulary() -> dict[str, dict[str, Node]]:
    """Read the sections of the files under words/ that are written in the grammar."""
    files = [WORDS / "works.txt", WORDS / "cues.txt", *sorted((WORDS / "languages").glob("*.txt"))]
    return read_sections(files)


class Inventor:
    """Invents works from the vocabularies and from pools of real values."""

    def __init__(self, pools: Pools) -> None:
        self._pools = {name: _draw_from(pool) for name, pool in (listed_pools() | pools).items() if pool}
        self._rules: dict[tuple[str, str], dict[str, Node]] = {}

    def gather_rules(self, language: str, sort: str = "work") -> dict[str, Node]:
        """Return the rules that give the values of a sort of work in a language."""
        if (language, sort) not in self._rules:
            sections = read_vocabulary()
            pools = {name.removeprefix(f"{language}/"): pool for name, pool in self._pools.items()}
            words = sections["en"] | sections[language] | sections[f"cues_{language}"]
            self._rules[language, sort] = dict.fromkeys(_OPTIONAL_POOLS, raise_missing) | pools | words | sections[sort]
        return self._rules[language, sort]

    def invent_item(self, sort: str, language: str, random: Random) -> Item:
        """Invent a work of a sort that words/works.txt describes."""
        state = Expansion(self.gather_rules(language, sort), random)
        item: Item = {"language": language}
        for variable in (*ROLES, *DATES, *_TEXTS):
            rule = f"item_{variable.lower().replace('-', '_')}"
            if rule in state.rules and (text := " ".join(state.expand(rule).split())):
                if variable in ROLES:
                    item[variable] = [_read_name(name) for name in text.split("¶")]
                elif variable in DATES:
                    item[variable] = {"date-parts": [[int(part) for part in re.findall(r"\d+", text)]]}
                else:
                    item[variable] = text
        for variable, needed in _DEPENDENT.items():
            if needed not in item:
                item.pop(variable, None)
        item["title-short"] = shorten_title(item["title"])
        return item


def has_institution(item: Item, *, is_numbered: bool) -> bool:
    """Say whether an item's publisher is labelled as an institution. A report printed like a book has a publisher."""
    return item["type"] in ("thesis", "patent") or (item["type"] == "report" and is_numbered)


def _read_name(text: str) -> dict[str, str]:
    parts = text.split("¦")
    return dict(zip(("family", "given", "suffix"), parts, strict=False)) if len(parts) > 1 else {"literal": text}


def _draw_from(pool: list[str]) -> Node:
    return lambda state: state.random.choice(pool)
