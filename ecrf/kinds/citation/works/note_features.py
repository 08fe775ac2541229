"""What the splitter of notes sees besides the columns of `features`: the words that mark a stretch as a sentence.

sentence_words.txt has a line for each language, with its finite verbs, pronouns, conjunctions and common adverbs.
Titles have few of them. The model sees where they stand, and so can tell prose in a language that it was not taught.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.features.context import (
    bucket,
    count_around,
    distance_ahead,
    distance_back,
    find_phrases,
    make_buckets,
)
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Columns
from ecrf.extraction.features.words import LINK
from ecrf.kinds.citation.works.features import FEATURES

_DISTANCES = make_buckets(1, 2, 3, 5, 8, 13, 22)


@cache
def read_sentence_words() -> dict[str, list[str]]:
    """Return the sentence words of each language."""
    lines = Path(__file__).with_name("sentence_words.txt").read_text(encoding="utf-8").splitlines()
    return {language: words for language, *words in map(str.split, lines)}


@cache
def _gather_sentence_words() -> frozenset[str]:
    return frozenset(word for words in read_sentence_words().values() for word in words)


def classify_word(word: str) -> int:
    """Return 2 for a sentence word in lower case, 3 for one with a capital, and 1 for any other word."""
    return 1 if word.lower() not in _gather_sentence_words() or word.isupper() else 2 + word[0].isupper()


def sentence_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe how many sentence words, and how many numbers or links, stand near each word and in its phrase."""
    is_prose, is_figure = columns["prose"] == 2, columns["form"] >= LINK
    groups = find_phrases(elements, columns["signs_before"] > 0)
    counts = np.minimum(groups.total(np.stack((is_prose,)))[0], 3) + 1
    before, after = count_around(elements, is_figure)
    return groups.to_columns(
        "clause", {"prose": counts, "next": groups.next(counts), "previous": groups.previous(counts)}
    ) | {
        "prose_back": 1 + bucket(_DISTANCES, distance_back(elements, is_prose)),
        "prose_ahead": 1 + bucket(_DISTANCES, distance_ahead(elements, is_prose)),
        "figures": 1 + 2 * (before > 0) + (after + is_figure > 0),
    }


NOTE_FEATURES = replace(
    FEATURES,
    element_templates={**FEATURES.element_templates, "prose": classify_word},
    context_functions=(*FEATURES.context_functions, sentence_columns),
    windows=(
        *FEATURES.windows,
        *("prose marks_before", "prose[-1] prose prose[1]", "prose[-1] marks_before sort", "prose_back prose_ahead"),
        *("prose_ahead number_ahead", "prose_back number_back", "prose_ahead marks_before form", "figures prose_ahead"),
        *("prose_back marks_before form", "figures marks_before", "clause_prose clause_edge", "figures clause_prose"),
        *("clause_previous clause_prose clause_next", "clause_prose clause_next marks_before"),
        *("clause_previous clause_prose marks_before", "clause_prose phrase_outline"),
    ),
)
