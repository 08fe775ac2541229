"""Word counts for the citation model, from DBLP and from lists of journals, publishers and places."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from ecrf.datatypes import Block
from ecrf.extraction.elements import Elements, cut_words, gather_elements
from ecrf.extraction.features.context import find_phrases
from ecrf.extraction.features.lexicon import Lexicon, make_lexicon
from ecrf.extraction.features.templates import TemplateCache
from ecrf.kinds.citation.features import LEXICON_CLASSES, pair_hashes
from ecrf.kinds.citation.words import plain
from training.shared.sources import Row

WORD_LISTS = Path(__file__).parent / "rendering" / "words"
# Rarer entries cost more room than they are worth, and would let a rendered reference find its own words.
LEAST = {"given": 3, "family": 3, "title": 4, "pair_title": 40, "pair_venue": 3, "venue": 2}


def build_lexicon(dblp: list[Row]) -> Lexicon:
    people = {name for record in dblp for name in record["authors"]}
    names = [name.rpartition(" ") for name in sorted(people)]
    titles = [record["title"] for record in dblp if record["type"] != "proceedings"]
    journals = listed("journals") | {r["venue"] for r in dblp if r["type"] == "article" and "venue" in r}
    meetings = {r["title"].split(",")[0] for r in dblp if r["type"] == "proceedings"}
    meetings |= {f"{r['venue']} {r['year']}" for r in dblp if r["type"] == "inproceedings" and "venue" in r}
    venues = [*meetings, *list(journals) * 3]
    publishers = listed("publishers") | {record["publisher"] for record in dblp if "publisher" in record}
    places = listed("places")
    counts = {
        "given": _words(given for given, _, _ in names),
        "family": _words(family for _, _, family in names),
        "title": _words(titles),
        "venue": _words(venues),
        "journal": _words(journals),
        "publisher": _words(publishers),
        "place": _words(places),
        "whole_journal": _wholes(journals),
        "whole_publisher": _wholes(publishers),
        "whole_place": _wholes(part for place in places for part in place.split(",")),
        "pair_title": _pairs(titles),
        "pair_venue": _pairs(venues),
    }
    return make_lexicon(
        {name: Counter({k: n for k, n in counts[name].items() if n >= LEAST.get(name, 1)}) for name in LEXICON_CLASSES}
    )


def listed(name: str) -> set[str]:
    lines = (WORD_LISTS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return {entry.strip() for line in lines if not line.startswith("#") for entry in line.split("|") if entry.strip()}


def _hashed(texts: Iterable[str]) -> Iterator[tuple[Elements, np.ndarray]]:
    cache, remaining = TemplateCache({"word": plain}), iter(texts)
    while blocks := [Block(text) for text in islice(remaining, 20_000)]:
        elements = gather_elements(blocks, list(map(cut_words, blocks)))
        yield elements, cache.look_up(elements.texts)[0]


def _count(parts: Iterable[np.ndarray]) -> Counter[int]:
    keys, counts = np.unique(np.concatenate(list(parts)), return_counts=True)
    return Counter(dict(zip(keys.tolist(), counts.tolist(), strict=True)))


def _words(texts: Iterable[str]) -> Counter[int]:
    return _count(words for _, words in _hashed(texts))


def _pairs(texts: Iterable[str]) -> Counter[int]:
    return _count(pair_hashes(words)[elements.index > elements.first] for elements, words in _hashed(texts))


def _wholes(texts: Iterable[str]) -> Counter[int]:
    return _count(
        find_phrases(elements, np.zeros(len(words), bool)).hashes(words) for elements, words in _hashed(texts)
    )
