"""The word counts that models carry, made from DBLP and from lists of journals, publishers and places."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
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

Counts = dict[str, Counter[int]]  # for each class, the count of each hash

WORD_LISTS = Path(__file__).parent / "rendering" / "words"
# Rarer entries cost more room than they are worth, and would let a rendered reference find its own words.
MIN_COUNTS = {"given": 3, "family": 3, "title": 4, "pair_title": 40, "pair_venue": 3, "venue": 2}


def count_dblp(dblp: Sequence[Row]) -> Counts:
    """Count the words, word pairs and whole names of DBLP and the word lists, for each class of the lexicon."""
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
        "given": count_words(given for given, _, _ in names),
        "family": count_words(family for _, _, family in names),
        "title": count_words(titles),
        "venue": count_words(venues),
        "journal": count_words(journals),
        "publisher": count_words(publishers),
        "place": count_words(places),
        "whole_journal": count_phrases(journals),
        "whole_publisher": count_phrases(publishers),
        "whole_place": count_phrases(part for place in places for part in place.split(",")),
        "pair_title": count_word_pairs(titles),
        "pair_venue": count_word_pairs(venues),
    }
    return drop_rare(counts, MIN_COUNTS)


def drop_rare(counts: Counts, min_counts: Mapping[str, int]) -> Counts:
    """Return the counts without the entries that fall short of their class's minimum, if it has one."""
    return {
        name: Counter({key: count for key, count in counter.items() if count >= min_counts.get(name, 1)})
        for name, counter in counts.items()
    }


def build_lexicon(*sources: Counts) -> Lexicon:
    """Add up the counts of several sources into the citation model's lexicon."""
    return make_lexicon(
        {name: sum((source.get(name, Counter()) for source in sources), Counter()) for name in LEXICON_CLASSES}
    )


def load_page_lexicon() -> Lexicon:
    """Return the shipped citation model's counts of names, title words and places, for headers and homepages.

    They come from bibliographic records and word lists, not from any labelled page.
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
    keys, counts = np.unique(np.concatenate([np.zeros(0, np.int64), *parts]), return_counts=True)
    return Counter(dict(zip(keys.tolist(), counts.tolist(), strict=True)))


def count_words(texts: Iterable[str]) -> Counter[int]:
    """Count the hash of each word."""
    return _count(words for _, words in _hash_words(texts))


def count_word_pairs(texts: Iterable[str]) -> Counter[int]:
    """Count the hash of each two adjacent words."""
    return _count(hash_word_pairs(words)[elements.index > elements.first] for elements, words in _hash_words(texts))


def count_phrases(texts: Iterable[str]) -> Counter[int]:
    """Count the hash of each whole text."""
    return _count(
        find_phrases(elements, np.zeros(len(words), bool)).hashes(words) for elements, words in _hash_words(texts)
    )
