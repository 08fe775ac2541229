"""Pools of values for each language: real ones sorted by their function words, and Faker's names, towns and words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from random import Random

from training.shared.rendering.pools import Pools, is_single_field, read_values
from training.shared.sources import Row

_FUNCTION_WORDS = {
    "en": "the of and for on with from to an by its journal studies review",
    "fr": "le les des du et au aux dans pour sur une à d l la de en un siècle revue histoire études française",
    "de": "der die das und zur zum von für im den ein eine einer über mit bei aus auf des zeitschrift geschichte",
    "it": "il di della delle dei degli nel nella sul sulla per tra dell nell ed e la del un una storia studi secolo",
    "es": "el los las y en la de del para sobre una un por con su al siglo estudio revista",
    "pt": "do da dos das em na no ao os um uma e de para sobre com o revista brasileira estudo",
    "nl": "het een van en voor op naar de tijdschrift",
}
_LANGUAGES_OF = {
    word: [language for language, words in _FUNCTION_WORDS.items() if word in words.split()]
    for word in " ".join(_FUNCTION_WORDS.values()).split()
}
_FAKER_LOCALES = {
    "en": ("en_US", "en_GB", "en_IE", "en_NZ"),
    "fr": ("fr_FR", "fr_CH", "fr_BE"),
    "de": ("de_DE", "de_AT", "de_CH"),
    "it": ("it_IT",),
    "es": ("es_ES", "es_MX", "es_CO", "es_AR"),
    "pt": ("pt_BR", "pt_PT"),
    "nl": ("nl_NL", "nl_BE"),
    "pl": ("pl_PL",),
    "ru": ("ru_RU",),
    "zh": ("zh_CN",),
    "ja": ("ja_JP",),
    "ko": ("ko_KR",),
}
# For each pool, Faker's provider and its lists. Only a locale's own count: inherited lists are English or Latin.
_FAKER_LISTS = {
    "surname": ("person", ("last_names", "last_names_male", "last_names_female", "unisex_last_names")),
    "given": ("person", ("first_names_male", "first_names_female")),
    "town": ("address", ("cities", "city_names", "municipalities", "provinces", "states", "counties")),
    "word": ("lorem", ("word_list",)),
}
# Where a title's words are surely a noun, with its article in the languages whose rules need one.
_NOUNS = {
    "en": r"\b(?:of|and|on) ([a-z]{5,}(?: [a-z]{4,})?)(?= in |:|$)",
    "fr": r"\b((?:la |le |les |l['’])[a-zà-ÿ]{4,})",
    "de": r"\b(?:[Dd]er|[Dd]ie|[Zz]ur|und) ([A-ZÄÖÜ][a-zäöüß]{4,})\b",
    "it": r"\b(?:della|la|e|di) ([a-zà-ù]{5,})\b",
    "es": r"\b((?:la|el|los|las) [a-zà-ÿ]{4,})",
    "pt": r"\b(?:da|na|de|e) ([a-zà-ÿ]{5,})\b",
}
_SPLICED = 5  # new titles for each real one
_SMALLEST_POOL = 40  # the few values of a smaller one would be learnt by heart


def guess_language(text: str) -> str | None:
    """Return the language that most of the text's function words belong to, or None if there is no single one."""
    words = re.findall(r"\w+", text.lower())
    votes = Counter(language for word in words for language in _LANGUAGES_OF.get(word, ())).most_common(2)
    return votes[0][0] if votes and (len(votes) == 1 or votes[0][1] > votes[1][1]) else None


def local_pools(rows: Sequence[Row], titles: Iterable[str], *, smallest: int = _SMALLEST_POOL) -> Pools:
    """Return pools named "LANGUAGE/local_NAME", from labelled citations, further titles and Faker."""
    found = defaultdict(set)
    for pool, value, row in read_values(rows):
        titled = " ".join(row["text"][start:end] for start, end, label in row["spans"] if label == "title")
        if language := guess_language(value if pool in ("title", "book") else f"{titled} {value}"):
            found[language, pool].add(value)
    for title in titles:
        language = guess_language(title)
        if language not in (None, "en") and _count_function_words(title) > 1 and is_single_field(title, "title"):
            found[language, "title"].add(title)
    pools = {f"{language}/local_{pool}": sorted(values) for (language, pool), values in found.items()}
    for language in _FUNCTION_WORDS:
        sources = sorted(found[language, "book"] | (found[language, "title"] if language != "en" else set()))
        pools[f"{language}/local_spliced"] = splice_titles(sources, _SPLICED * len(sources), Random(0))
    for language, noun in _NOUNS.items():
        text = "\n".join(
            found[language, "book"] | found[language, "title"] if language != "en" else found["en", "book"]
        )
        pools[f"{language}/local_word"] = sorted(set(re.findall(noun, text, re.MULTILINE)))
    return _read_faker_pools() | {name: values for name, values in pools.items() if len(values) >= smallest}


def _count_function_words(text: str) -> int:
    return sum(word in _LANGUAGES_OF and len(word) > 1 for word in text.split())


def splice_titles(titles: Sequence[str], count: int, random: Random) -> list[str]:
    """Make new titles, each from the start of one title and the end of another that shares a function word with it."""
    starts, ends = [], defaultdict(list)
    for words in (title.split() for title in titles if not re.search(r"[\"“”«»()\[\]]", title)):
        for place, word in enumerate(words[1:-1], 1):
            if word in _LANGUAGES_OF:
                starts.append(words[: place + 1])
                ends[word].append(words[place + 1 :])
    drawn = random.choices(starts, k=count) if starts else []
    return [" ".join(start + random.choice(ends[start[-1]])) for start in drawn]


@cache
def _read_faker_pools() -> Pools:
    pools: dict[str, set[str]] = defaultdict(set)
    for language, locales in _FAKER_LOCALES.items():
        for locale in locales:
            for pool, (provider, names) in _FAKER_LISTS.items():
                try:
                    lists = vars(import_module(f"faker.providers.{provider}.{locale}").Provider)
                except ModuleNotFoundError as error:
                    if error.name == "faker":
                        raise
                    continue
                entries = (entry for name in names for entry in lists.get(name, ()) if isinstance(entry, str))
                pools[f"{language}/local_{pool}"].update(e for e in entries if pool != "word" or len(e) > 4)
    return {name: sorted(values) for name, values in pools.items()}
