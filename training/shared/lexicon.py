"""The word counts that models carry, made from DBLP and from lists of journals, publishers and places."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

import ecrf
from ecrf.datatypes import Block
from ecrf.extraction.elements import Elements, gather_elements, tokenise_words
from ecrf.extraction.features.context import find_phrases
from ecrf.extraction.features.lexicon import Lexicon, make_lexicon
from ecrf.extraction.features.templates import TemplateCache
from ecrf.extraction.features.words import fold_word
from ecrf.kinds.citation.features import LEXICON_CLASSES, hash_word_pairs
from ecrf.kinds.header.features import LEXICON_CLASSES as PAGE_LEXICON_CLASSES
from training.shared.sources import Row

WORD_LISTS = Path(__file__).parent / "rendering" / "words"
# Rarer entries cost more room than they are worth, and would let a rendered reference find its own words.
MIN_COUNTS = {"given": 3, "family": 3, "title": 4, "pair_title": 40, "pair_venue": 3, "venue": 2}


def build_lexicon(dblp: list[Row]) -> Lexicon:
    """Count the words, word pairs and whole names of each of the citation model's lexicon classes."""
    people = {name for record in dblp for name in record["authors"]}
    names = [name.rpartition(" ") for name in sorted(people)]
    titles = [record["title"] for record in dblp if record["type"] != "proceedings"]
    journals = read_word_list("journals") | {r["venue"] for r in dblp if r["type"] == "article" and "venue" in r}
    meetings = {r["title"].split(",")[0] for r in dblp if r["type"] == "proceedings"}
    meetings |= {f"{r['venue']} {r['year']}" for r in dblp if r["type"] == "inproceedings" and "venue" in r}
    venues = [*meetings, *list(journals) * 3]
    publishers = read_word_list("publishers") | {record["publisher"] for record in dblp if "publisher" in record}
    places = read_word_list("places")
    counts = {
        "given": _count_words(given for given, _, _ in names),
        "family": _count_words(family for _, _, family in names),
        "title": _count_words(titles),
        "venue": _count_words(venues),
        "journal": _count_words(journals),
        "publisher": _count_words(publishers),
        "place": _count_words(places),
        "whole_journal": _count_phrases(journals),
        "whole_publisher": _count_phrases(publishers),
        "whole_place": _count_phrases(part for place in places for part in place.split(",")),
        "pair_title": _count_word_pairs(titles),
        "pair_venue": _count_word_pairs(venues),
    }
    return make_lexicon(
        {
            name: Counter({k: n for k, n in counts[name].items() if n >= MIN_COUNTS.get(name, 1)})
            for name in LEXICON_CLASSES
        }
    )


def load_page_lexicon() -> Lexicon:
    """Return the shipped citation model's counts of names, title words and places, for headers and homepages.

    They come from DBLP and the word lists, not from any labelled page.
    """
    return ecrf.load("citation")._model.featuriser.lexicon.select_classes(PAGE_LEXICON_CLASSES)


def read_word_list(name: str) -> set[str]:
    """Return the entries of rendering/words/NAME.txt."""
    lines = (WORD_LISTS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return {entry.strip() for line in lines if not line.startswith("#") for entry in line.split("|") if entry.strip()}


def _hash_words(texts: Iterable[str]) -> Iterator[tuple[Elements, np.ndarray]]:
    """Yield the elements of the texts and the hash of each element's word, a batch at a time."""
    cache, remaining = TemplateCache({"word": fold_word}), iter(texts)
    while blocks := [Block(text) for text in islice(remaining, 20_000)]:
        elements = gather_elements(blocks, list(map(tokenise_words, blocks)))
        yield elements, cache.look_up(elements.texts)[0]


def _count(parts: Iterable[np.ndarray]) -> Counter[int]:
    keys, counts = np.unique(np.concatenate(list(parts)), return_counts=True)
    return Counter(dict(zip(keys.tolist(), counts.tolist(), strict=True)))


def _count_words(texts: Iterable[str]) -> Counter[int]:
    return _count(words for _, words in _hash_words(texts))


def _count_word_pairs(texts: Iterable[str]) -> Counter[int]:
    return _count(hash_word_pairs(words)[elements.index > elements.first] for elements, words in _hash_words(texts))


def _count_phrases(texts: Iterable[str]) -> Counter[int]:
    return _count(
        find_phrases(elements, np.zeros(len(words), bool)).hashes(words) for elements, words in _hash_words(texts)
    )
