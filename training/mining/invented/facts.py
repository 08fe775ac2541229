"""Invents a product's name and facts from a vocabulary, which is fitted.toml or unseen.toml."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

_RANGE = re.compile(r"(\d+)\.\.(\d+)")


class Fact(NamedTuple):
    """A feature of an invented product."""

    name: str
    value: str
    form: str  # "person", "flag", "amount", "number" or "text"
    appeal: float  # from 0 to 1: how likely a shop is to state it, and to make it prominent
    is_identity: bool = False  # whether it only says what or which product this is


@dataclass(frozen=True)
class Goods:
    """An invented product, in one language."""

    name: str
    identity: dict[str, Fact]  # its "name", "type" and "code", and perhaps its "brand", "series" and "model"
    naming_fact: Fact | None  # one that is part of the name, as in "Orla linen shirt"
    facts: list[Fact]
    coverage: float  # the chance that a data sheet has a fact of no appeal
    words: dict[str, list[str]]  # the shops' own wording, with its alternatives


def read_vocabulary(name: str) -> dict:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def invent_word(random: Random) -> str:
    syllables = [random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(random.randint(2, 3))]
    return ("".join(syllables) + random.choice(("", "n", "r", "l", "s"))).title()


def invent_words(random: Random, fewest: int, most: int) -> str:
    return " ".join(invent_word(random) for _ in range(random.randint(fewest, most)))


def _translate(text: str, language: int) -> list[str]:
    """Return each of a text's choices in the language with this number."""
    choices = [choice.split("|") for choice in text.split("; ")]
    return [choice[language % len(choice)] for choice in choices]


def _invent_value(random: Random, pattern: str, words: dict[str, list[str]]) -> tuple[str, str]:
    """Return a value and its form."""
    match pattern:
        case "person":
            return invent_words(random, 2, 2), "person"
        case "word":
            return invent_words(random, 1, 2), "text"
        case "code":
            return str(random.randrange(10**6, 10**8)), "number"
        case "flag":
            return words[random.choice(("yes", "yes", "no"))][0], "flag"
    value = _RANGE.sub(lambda bounds: str(random.randint(int(bounds[1]), int(bounds[2]))), pattern)
    return value, "number" if value.isdigit() else "amount" if value[0].isdigit() else "text"


def invent_goods(random: Random, vocabulary: dict, kind: dict) -> Goods:
    """Invent a product of one of the vocabulary's kinds, in one of its languages."""
    language = random.randrange(len(vocabulary["languages"]))
    words = {key: _translate(text, language) for key, text in vocabulary["words"].items()}
    patterns = [(name, text, 0.7**rank) for rank, (name, text) in enumerate(kind["facts"].items())]
    if kind["name"] != "person":
        patterns += [(name, text, 0.02) for name, text in vocabulary["common"].items()]
    facts = []
    for name, text, appeal in patterns:
        value, form = _invent_value(random, random.choice(_translate(text, language)), words)
        is_lacking = form == "flag" and value == words["no"][0]
        facts.append(Fact(_translate(name, language)[0], value, form, 0 if is_lacking else appeal))

    minor_count = random.choice((0, 0, 0, 0, 0, 20, 60))  # some kinds of product have a long data sheet
    facts += _invent_lookalikes(random, facts, random.randint(0, 2) + minor_count // 5)
    for _ in range(minor_count):
        value, form = _invent_value(random, random.choice(("word", "flag", "1..20", "1..300 mm")), words)
        facts.append(Fact(invent_words(random, 1, 2), value, form, 0))

    noun, code = random.choice(_translate(kind["noun"], language)), _invent_code(random)
    name = invent_words(random, 2, 2) if kind["name"] == "person" else invent_words(random, 1, 4)
    identity, naming_fact = {"type": noun, "code": code}, None
    if kind["name"] == "model":
        brand, series = invent_word(random), invent_word(random)
        model = random.choice((invent_word(random), _invent_code(random)))
        orders = ("{0} {1} {2} {3}", "{3} {0} {1} {2}", "{0} {3} {2}", "{0} {2} {3}")
        if (fact := random.choice(facts[:3])).form == "text" and random.random() < 0.7:
            naming_fact, noun = fact, random.choice((f"{fact.value} {noun}", f"{noun} {fact.value}"))
        name = random.choice(orders).format(brand, series, model, noun)
        identity |= {"brand": brand, "series": series, "model": model}
    named = {key: Fact(words[key][0], value, "text", 0, True) for key, value in (identity | {"name": name}).items()}
    return Goods(name, named, naming_fact, [*facts, *named.values()], random.choice((0.1, 0.3, 0.5)), words)


def _invent_code(random: Random) -> str:
    letters, number = invent_word(random)[:2].upper(), random.randint(10, 9999)
    return random.choice(
        (f"{letters}-{number}", f"{letters}{number}", f"{number}{letters}01", str(10**6 + 87 * number))
    )


def _invent_lookalikes(random: Random, facts: list[Fact], count: int) -> list[Fact]:
    """Invent lesser facts that a heading may seem to repeat, as "Legs: Oak" is in "Table with oak veneer"."""
    lookalikes = []
    for fact in random.choices(facts[:5], k=count):
        word = random.choice(f"{fact.name} {fact.value}".split())
        value = random.choice((word, word, fact.value, f"{invent_word(random)}, {word}, {invent_word(random)}"))
        lookalikes.append(Fact(invent_words(random, 1, 2), value, "text", 0))
    return lookalikes
