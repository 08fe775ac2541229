"""Invents products whose tuples are alike by chance, as rows with equal amounts and phrases with a word in common.

Real labels hardly show these, since they cover only important features, whose equal values are seldom chance.
"""

from random import Random

from ecrf.mining.attributes import Candidate
from training.mining.invented.facts import Fact, invent_goods, invent_word, invent_words, read_vocabulary

_UNITS = ("cm", "cm", "mm", "in", "m", "g", "kg", "x", "%", "h", "")

Labelled = list[tuple[Candidate, str]]  # a product's candidates, each with its true attribute


def invent_crawls(count: int, seed: int = 0) -> list[list[Labelled]]:
    """Invent crawls of one to three products, each crawl of one kind and in one language."""
    random, vocabulary, crawls = Random(seed), read_vocabulary("fitted"), []
    for _ in range(count):
        kind, size = random.choice(list(vocabulary["kinds"].values())), random.choice((1, 1, 2, 3))
        goods = [invent_goods(random, vocabulary, kind) for _ in range(4 * size)]
        alike = [one for one in goods if one.words == goods[0].words][:size]
        crawls.append([_invent_product(random, one.facts[:8]) for one in alike])
    return crawls


def _invent_product(random: Random, facts: list[Fact]) -> Labelled:
    """Spread facts over two pages, and add rows and phrases that only resemble others."""
    stated = []  # page, name, value, role and attribute
    for fact in facts:
        for page in random.choice(((), (0,), (1,), (0, 1))):
            stated.append((page, _respell(random, fact.name), fact.value, "pair", fact.name))
        if fact.form != "flag" and random.random() < 0.3:
            phrase = f"{random.choice(('', fact.name, invent_word(random)))} {fact.value}".strip()
            stated.append((0, "", phrase, "title", fact.name))
        elif stray := _invent_stray(random, fact):
            stated.append((random.randrange(2), "", stray, random.choice(("title", "bullet")), stray))
    for _ in range(3):
        value, shared = _invent_everyday(random), random.choice(("", invent_word(random)))
        for page in (0, 1):
            name = f"{invent_words(random, 1, 1 if shared else 2)} {shared}".strip()
            stated.append((page, name, _convert(value) if page and random.random() < 0.5 else value, "pair", name))
        if random.random() < 0.2:
            stated.append((1, "", f"{value} {name}", "title", name))
    if random.random() < 0.2:  # two names that differ by a letter, and have nothing else in common
        name = invent_word(random)
        stated += [(0, name, "20 cm", "pair", name), (1, f"{name}e", invent_word(random), "pair", f"{name}e")]
    return [
        (Candidate(page, name, value, role, piece, 0), attribute)
        for piece, (page, name, value, role, attribute) in enumerate(stated)
    ]


def _invent_everyday(random: Random) -> str:
    """Invent a value that two features may well both have: a word, or an amount of one or two digits."""
    if random.random() < 0.3:
        return invent_word(random)
    digits = random.randint(11, 99)
    number = random.choice((digits // 10, digits // 10, digits, digits / 10, digits * 10))
    return f"{number} {random.choice(_UNITS)}".strip()


def _convert(value: str) -> str:
    """Return centimetres as millimetres, and any other value as it is."""
    return f"{float(value[:-3]) * 10:g} mm" if value.endswith(" cm") else value


def _invent_stray(random: Random, fact: Fact) -> str:
    """Invent a phrase about something else, which has a fact's unit or a part of its name or value, or return ""."""
    number, _, unit = fact.value.partition(" ")
    if fact.form == "amount" and number.isdigit():
        amount = round(int(number) * random.choice((0.5, 1.5, 2, 10, 40)))
        return f"{invent_words(random, 0, 1)} {amount} {unit}".strip()
    if fact.form == "flag":
        return f"{invent_word(random)} {fact.value}"
    parts = [word for text in (fact.name, fact.value) if " " in text for word in text.split() if len(word) > 2]
    return f"{invent_words(random, 1, 3)} {random.choice(parts)}" if parts else ""


def _respell(random: Random, name: str) -> str:
    """Return a name, now and then without its spaces, or with a letter doubled or two swapped."""
    if len(name) < 6 or random.random() < 0.85:
        return name
    at = random.randrange(2, len(name) - 1)
    head, letter, following, tail = name[:at], name[at], name[at + 1], name[at + 2 :]
    return random.choice((name.replace(" ", ""), head + letter + name[at:], head + following + letter + tail))
