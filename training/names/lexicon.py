"""Gives words their classes, fits the weights of letters for all other words, and packs the model's file."""

import json
import zlib
from collections import Counter
from random import Random
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from ecrf.text.names.model import LETTER_SCALE, N_BUCKETS, N_LETTER_WEIGHTS, hash_letters, hash_word
from training.names.sources import MAKINGS, Sources, fold_words, list_marking_words

Lexicon = dict[str, str]  # folded word: the last two characters of its class

_LISTED_WORDS = {"en": 22_000, "ru": 1000}  # the commonest ordinary words of a language; the letters judge the rest
_LISTED_BY_DEFAULT = 4500
_COMMON = 4  # people who bear a name that is not rare
_LINKING_WORDS = "of for the on at in to für voor pour para per för"


def build_lexicon(sources: Sources) -> Lexicon:
    """Class every word that is a name, a place, or a word of organisations or of common use."""
    names = _class_names(sources)
    in_titles = Counter(
        folded for title in sources.titles for word in title.split() if word.islower() for folded in fold_words(word)
    )
    in_organisations = Counter(word for name in sources.organisations for word in set(fold_words(name)))
    listed = [words[: _LISTED_WORDS.get(language, _LISTED_BY_DEFAULT)] for language, words in sources.words.items()]
    ordinary = {word for words in listed for word in fold_words(" ".join(words))}
    # The other languages' lists hold names too, in lower case.
    ordinary = {word for word in ordinary if word not in names} | (names.keys() & sources.english)
    places = {words[0] for names in sources.places.values() for name in names if len(words := fold_words(name)) == 1}

    uses = dict.fromkeys(sorted(ordinary | {word for word, n in in_titles.items() if n > 1}), "w")
    uses |= dict.fromkeys([word for word, n in in_titles.items() if n >= 6] + sources.words["en"][:1500], "W")
    uses |= {word: "o" for word, n in in_organisations.items() if n >= 3 and names.get(word, "f") in "fg"}
    uses |= {word: "p" for word in sorted(places) if uses.get(word) != "W"}
    uses |= {
        word: "N"
        for word, n in in_organisations.items()
        if n >= 12 and word not in names and word not in places and len(word) > 2
    }
    uses |= dict.fromkeys(sorted(list_marking_words() | set(fold_words(_LINKING_WORDS))), "N")
    uses |= dict.fromkeys(
        sorted(list_marking_words(("head", "local", "trade", "legal")) - list_marking_words(("scope", "topic"))), "O"
    )
    for table in MAKINGS.values():
        uses |= dict.fromkeys(fold_words(" ".join(table["and"])), "W")
    return {
        word: names.get(word, "-") + uses.get(word, "-") for word in sorted(names.keys() | uses.keys()) if len(word) > 1
    }


def _class_names(sources: Sources) -> dict[str, str]:
    """Return each word's use in names, from the numbers of people who have it as a given and as a family name."""
    given: Counter[str] = Counter()
    family: Counter[str] = Counter()
    for first, last in {*sources.people, *sources.inverted}:
        given.update(fold_words(" ".join(word for word in first.split() if "." not in word)))
        family.update(fold_words(last))
    for text in sources.lists:  # where a list has initials, the lone words between them are family names
        for piece in text.replace(";", ",").split(","):
            if len(words := piece.split()) == 2 and words[1].isupper() and words[0].istitle():
                family.update(fold_words(words[0]))
    spanish = set()
    for code, locale in sources.locales.items():
        given.update(fold_words(" ".join(locale.given)) * 2)
        family.update(fold_words(" ".join(locale.family)) * 2)
        spanish.update(fold_words(" ".join(locale.family)) if code.startswith("es") else ())
    classes = {}
    for word in given.keys() | family.keys():
        total = given[word] + family[word]
        share = given[word] / total
        if total < 2 + (share == 0):
            continue
        if word in spanish and share < 0.25:
            classes[word] = "S"
        elif total < _COMMON:
            classes[word] = "g" if share > 0.5 else "f"
        else:
            classes[word] = "FEAHG"[sum(share > step for step in (0.08, 0.3, 0.6, 0.88))]
    return classes


def thin_lexicon(lexicon: Lexicon, random: Random) -> Lexicon:
    """Return a lexicon that knows less. The training names made the full one, and users' names will often be new."""
    thinned = {}
    for word, uses in lexicon.items():
        chance = random.random()
        if uses[1] in "ONo" and len(word) > 3 and chance < (0.4 if uses[1] == "o" else 0.12):
            if chance > 0.05 or uses[0] != "-":
                thinned[word] = uses[0] + random.choice("wW")
        elif uses[1] in "ONW" or chance > (0.25 if uses[0] in "-fg" else 0.04):
            thinned[word] = uses
    return thinned


def fit_letters(sources: Sources, lexicon: Lexicon) -> bytes:
    """Fit the weights with which letters tell an ordinary word from a name, on the rarer words of both sorts."""
    names = {word for _, family in sources.people for word in fold_words(family)}
    names |= {word for word, uses in lexicon.items() if uses[0] != "-"}
    words = {word for words in sources.words.values() for word in fold_words(" ".join(words[2000:22_000]))}
    words |= set(fold_words(" ".join(sources.organisations)))
    heads = sorted(head for head in list_marking_words(("head", "local")) if len(head) > 2)
    random = Random(0)  # Germanic languages write a body's name as one word.
    compounds = [
        random.choice(sources.words[language]) + random.choice(MAKINGS[language]["head"])
        for language in ("de", "nl") * 2000
    ]
    words = (words | {*heads, *fold_words(" ".join(compounds))}) - names
    rows = [hash_letters(word.encode()) for word in (*sorted(words), *sorted(names))]
    columns = np.concatenate(rows).astype(np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    matrix = csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), N_LETTER_WEIGHTS))
    fitted = LogisticRegression(C=0.3, fit_intercept=False, max_iter=200).fit(matrix, np.arange(len(rows)) < len(words))
    return np.clip(np.round(fitted.coef_[0] * LETTER_SCALE), -127, 127).astype(np.int8).tobytes()


def pack_model(lexicon: Lexicon, letters: bytes, weights: dict[str, Any]) -> bytes:
    """Return the file that `NameModel` reads."""
    classes = sorted(set(lexicon.values()))
    entries = sorted({hash_word(word.encode()): classes.index(uses) for word, uses in lexicon.items()}.items())
    buckets, keys = np.array([place for place, _ in entries]).T
    header = zlib.compress(json.dumps(weights | {"classes": classes}, separators=(",", ":")).encode(), 9)
    starts = np.searchsorted(buckets, np.arange(N_BUCKETS + 1))
    arrays = starts.astype("<u4").tobytes() + keys.astype("<u2").tobytes() + bytes(code for _, code in entries)
    return len(header).to_bytes(4, "little") + header + letters + arrays
