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
    is_identity: bool = False  # whether it only says which product this is


@dataclass(frozen=True)
class Goods:
    """An invented product, in one language."""

    name: str
    noun: str
    code: Fact
    facts: list[Fact]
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

    noun = random.choice(_translate(kind["noun"], language))
    name = invent_words(random, 2, 2) if kind["name"] == "person" else invent_words(random, 1, 4)
    identity = {}
    if kind["name"] == "model":
        brand = invent_word(random)
        model = random.choice((invent_word(random), f"{invent_word(random)[:2].upper()}-{random.randint(10, 990)}"))
        name = random.choice((f"{brand} {model} {noun}", f"{noun} {brand} {model}", f"{brand} {noun} {model}"))
        identity = {"brand": brand, "model": model}
    facts += [Fact(words[key][0], value, "text", 0, True) for key, value in (identity | {"name": name}).items()]
    facts.append(Fact(words["type"][0], noun, "text", 0))
    return Goods(
        name, noun, Fact(words["code"][0], str(random.randrange(10**5, 10**7)), "number", 0, True), facts, words
    )
