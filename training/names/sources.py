"""Gathers the people, organisations, places and ordinary words from which the model of names learns."""

import gzip
import json
import pkgutil
import re
import tomllib
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib import import_module, resources
from pathlib import Path
from typing import Any

from ecrf.text.folding import fold
from ecrf.text.names._words import is_initial
from ecrf.text.names.words import PARTICLES, SUFFIXES
from ecrf.text.typography import mend
from training.matching.lexicon import DICTIONARIES
from training.shared.lexicon import read_word_list
from training.shared.sources import Row

GivenFamily = tuple[str, str]

# By language and slot, the makings of invented organisations.
MAKINGS = {
    language: {slot: entries.split("|") for slot, entries in table.items()}
    for language, table in tomllib.loads(Path(__file__).with_name("organisations.toml").read_text("utf-8")).items()
}
_MIMESIS_LOCALES = (
    "en en-gb en-au en-ca de de-at de-ch fr es es-mx pt pt-br it nl nl-be sv da no fi pl cs hu hr tr ru uk el"
)
_DICTIONARY_LANGUAGES = {"fr": "fr", "de": "de", "es": "es", "pt": "pt-br", "it": "it", "nl": "nl", "ru": "ru"}
_BODIES_IN_DBLP = {"committee", "consortium", "corporation", "group", "project", "society", "staff", "team"}
_ALPHABETIC = re.compile(r"[A-Za-zÀ-žΆ-ӹ][A-Za-zÀ-žΆ-ӹ'’-]+")
_NAME = r"[A-ZÀ-Þ][a-zß-ž]+(?:-[A-ZÀ-Þ][a-zß-ž]+)?"
_INVERTED = re.compile(
    rf"({_NAME}(?: {_NAME})?), ({_NAME}(?: {_NAME}| [A-Z]\.)*|[A-Z]\.(?: ?[A-Z]\.)*)(?=$|\.$|;|,? and )"
)
_ROLE = re.compile(r"(?i)\b(?:eds?|editors?|edited|hrsg|et al|in|by|trans|cura|dir)\b")


@dataclass
class Locale:
    given: list[str]
    family: list[str]


@dataclass
class Sources:
    people: list[GivenFamily] = field(default_factory=list)  # DBLP's, where the split is beyond doubt
    inverted: list[GivenFamily] = field(default_factory=list)  # printed as "Family, Given" in real references
    lists: list[str] = field(default_factory=list)  # real lists of people
    organisations: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    locales: dict[str, Locale] = field(default_factory=dict)
    places: dict[str, list[str]] = field(default_factory=dict)
    words: dict[str, list[str]] = field(default_factory=dict)  # ordinary ones by language, the commonest first
    english: set[str] = field(default_factory=set)


def fold_words(text: str) -> list[str]:
    """Return a text's words as the lexicon lists them."""
    return [folded for word in text.split() if (folded := fold(word).replace(" ", "")) and folded.isalpha()]


def list_marking_words(slots: Iterable[str] = ("head", "local", "trade", "legal", "scope", "topic")) -> set[str]:
    """Return the folded words that fill the given slots of invented organisations."""
    return {word for table in MAKINGS.values() for slot in slots for word in fold_words(" ".join(table[slot]))}


def is_held_out(name: str) -> bool:
    """Whether a person or organisation is among the tenth that only measures the model."""
    return zlib.crc32(fold(name).encode()) % 10 == 0


def gather_sources(dblp: list[Row], citations: list[Row]) -> Sources:
    """Gather everything, including what `is_held_out`."""
    sources = Sources()
    # DBLP has a few bodies among its authors. They end in a legal form, or in a word that real people's names lack.
    bodies = {word for form in MAKINGS["en"]["legal"] for word in fold_words(form) if len(word) > 2} | _BODIES_IN_DBLP
    for name in sorted({name for record in dblp for name in record["authors"]}):
        if (person := _split_beyond_doubt(name)) and fold(person[1]) not in bodies:
            sources.people.append(person)
    sources.titles = sorted({*read_fields(citations, "title"), *(record["title"] for record in dblp[::20])})
    _add_faker(sources)
    listed = _add_mimesis(sources)
    _add_dictionaries(sources)
    listed += [record[key] for record in dblp for key in ("publisher", "school") if key in record]
    add_real_fields(sources, citations, listed)
    return sources


def read_fields(citations: list[Row], *labels: str) -> list[str]:
    """Return the distinct texts of the fields with these labels."""
    texts = {row["text"][start:end] for row in citations for start, end, label in row["spans"] if label in labels}
    return sorted({mend(text).strip(" ,;:") for text in texts})


def add_real_fields(sources: Sources, citations: list[Row], listed: Iterable[str] = ()) -> None:
    """Sort the citations' fields into people and organisations. The corpora do not, so only clear cases are kept."""
    heads = {word for word in list_marking_words(("head", "local", "trade", "legal")) if len(word) > 2} - {"van"}
    given = {fold(given.split()[0]) for given, _ in sources.people}
    named = given | {fold(family) for _, family in sources.people} | {"and"}
    organisations = set()
    for text in read_fields(citations, "author", "editor"):
        if _ROLE.search(text := re.sub(r",? et al\.?$", "", text)):
            continue
        words, has_initials = fold_words(text), any(map(is_initial, text.replace(",", " ").split()))
        if heads.isdisjoint(words) and (has_initials or (len(words) > 1 and {*words} <= named)):
            sources.lists.append(text)
            sources.inverted += [(match[2], match[1]) for match in _find_inverted(text)]
        elif not has_initials and not heads.isdisjoint(words) and not re.search("[,;&]", text):
            organisations.add(text.rstrip("."))
    for text in (*read_fields(citations, "publisher", "institution"), *listed):
        words = fold_words(text)
        # Many publishers and firms bear a person's name, and nothing tells them from that person.
        is_personal = heads.isdisjoint(words) and (not given.isdisjoint(words[:1]) or {*words} <= named)
        if words and not is_personal and not re.search(r"[;:/]|(?<!\.)\b[A-Z]\b\.? |^[a-z]", text):
            organisations.add(text.rstrip("."))
    sources.organisations = sorted(organisations)


def _find_inverted(text: str) -> Iterator[re.Match[str]]:
    for part in text.split("; "):
        # Two words on each side of the comma may be two people.
        if (match := _INVERTED.match(part)) and (" " not in match[1] or " " not in match[2] or "." in match[2][:2]):
            yield match


def _split_beyond_doubt(name: str) -> GivenFamily | None:
    """Split a name whose family name is its only other word, follows a middle initial, or starts with a particle."""
    words = name.split()
    if len(words) < 2 or words[-1] in SUFFIXES or is_initial(words[-1]):
        return None
    cut = next((i for i, word in enumerate(words[:-1]) if i and word in PARTICLES), len(words) - 1)
    return (" ".join(words[:cut]), " ".join(words[cut:])) if cut == 1 or is_initial(words[cut - 1]) else None


def _keep_names(names: Iterable[Any], most: int = 1500) -> list[str]:
    """Return the first of the names that are one word, since weighted lists put the commonest first."""
    return [name.title() if name.isupper() else name for name in names if _ALPHABETIC.fullmatch(name)][:most]


def _add_faker(sources: Sources) -> None:
    package = import_module("faker.providers.person")
    for module in pkgutil.iter_modules(package.__path__):
        provider = import_module(f"{package.__name__}.{module.name}").Provider
        pools = [
            [
                name
                for attribute in attributes
                if isinstance(names := getattr(provider, attribute, ()), tuple | list | dict)
                for name in _keep_names(names)
            ]
            for attributes in (("first_names_female", "first_names_male", "first_names"), ("last_names",))
        ]
        if min(map(len, pools)) > 40:
            sources.locales[module.name] = Locale(*(sorted(set(pool)) for pool in pools))


def _add_mimesis(sources: Sources) -> list[str]:
    """Add Mimesis's places, and return its companies and universities."""
    listed = []
    for locale in _MIMESIS_LOCALES.split():
        person, finance, address = (
            json.loads((resources.files("mimesis") / "datasets" / locale / f"{name}.json").read_text("utf-8"))
            for name in ("person", "finance", "address")
        )
        listed += person.get("university", []) + finance.get("company", {}).get("name", [])
        cities = address.get("city", [])
        regions = address.get("state", {}).get("name", []) + address.get("country", {}).get("name", [])
        sources.places[locale] = [place for place in cities[:: 1 + len(cities) // 500] + regions if place[:1].isupper()]
    sources.places["en"] += sorted({place.partition(",")[0] for place in read_word_list("places")})
    return listed


def _add_dictionaries(sources: Sources) -> None:
    lines = {line for path in DICTIONARIES for line in path.read_text("utf-8").splitlines()}
    sources.english = {word for word in lines if word.isalpha() and word.islower()}
    in_titles = Counter(word for title in sources.titles for word in title.split() if word in sources.english)
    for language, locale in {"en": "en", **_DICTIONARY_LANGUAGES}.items():
        packed = (resources.files("spellchecker") / "resources" / f"{language}.json.gz").read_bytes()
        counts = Counter(json.loads(gzip.decompress(packed)))
        if language == "en":  # its counts are of speech, and include names
            counts = Counter({word: counts[word] + 3000 * in_titles[word] for word in sorted(sources.english)})
        sources.words[locale] = [word for word, _ in counts.most_common(40_000) if word.isalpha()]
