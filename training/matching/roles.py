"""Fits the weights by role, with which every user's kind is matched.

The real pairs are shops' offers, labelled by their publishers. The simulated pairs are of kinds that are drawn at
random, with one to six keys and up to twelve further attributes. They outweigh the real pairs, since they state what
the roles mean: a shop may word a product's name freely, but a user who makes an attribute a key says that a different
value is a different object.
"""

import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from ecrf.datatypes import Record
from ecrf.kinds.custom.definition import Kind
from ecrf.kinds.custom.schema import build_schema
from training.matching.fitting import Example, fit_model
from training.matching.values import ValueMaker, ValueType
from training.shared.sources import read_dblp

Pair = tuple[Record, Record, bool]

_KINDS, _PAIRS_OF_A_KIND = 1500, 36
_OFFER_WEIGHT = 0.1
# How often each sort of simulated pair occurs. In the first two, the records describe one object.
_MIX = {
    "copy": 10,
    "renamed": 2,  # Only an identifier shows that it is the same object.
    "variant": 10,  # One key, important attribute or identifier differs slightly, and all else is equal.
    "near miss": 6,  # The same, but spoilt as a copy is, so that it may lack the attribute that differs.
    "unrelated": 5,
}
_COLUMN = re.compile(r"COL (\w+) VAL (.*?)(?=COL \w+ VAL |$)")
_LANGUAGE_TAG = re.compile(r'"(?:@[\w-]+)?')
OFFER = Kind(
    name="offer",
    attributes={
        "title": {"role": "key", "matcher": "title"},
        "brand": {"role": "important"},
        "modelno": {"role": "important", "matcher": "identifier"},
        "category": {},
        "price": {"matcher": "number"},
    },
)


def read_offers(data: Path, name: str) -> list[Pair]:
    """Read a file of labelled pairs of offers, such as "wdc_train"."""

    def read_record(text: str) -> Record:
        values = {key: _LANGUAGE_TAG.sub("", value).strip() for key, value in _COLUMN.findall(text)}
        return _make_record(values)

    with lzma.open(data / "linking" / "offers" / f"{name}.txt.xz", "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    return [(read_record(left), read_record(right), label == "1") for left, right, label in rows]


def simulate_kinds(data: Path, seed: int, count: int) -> Iterator[tuple[Kind, list[Pair]]]:
    """Yield kinds that are drawn at random, each with its pairs."""
    random, papers = Random(seed), read_dblp(data)[::40]
    offers = [pair[0] for pair in read_offers(data, "walmart_amazon_train")]
    types = ValueMaker(
        random,
        titles=[paper["title"] for paper in papers if paper["title"].strip()],
        names=[name for paper in papers for name in paper["authors"] if " " in name],
        brands=[offer["brand"][0] for offer in offers if "brand" in offer],
        products=[" ".join(offer["title"][0].split()[-random.randint(1, 5) :]) for offer in offers],
    ).list_types()
    for _ in range(count):
        roles = ["key"] * random.choice((1, 1, 1, 2, 2, 3, 6))
        roles += [role for role in ("important", "other") for _ in range(random.choice((0, 0, 1, 1, 2, 3, 6)))]
        attributes = {f"{role}{place}": (role, random.choice(types)) for place, role in enumerate(roles)}
        entries = {name: {"role": role, "matcher": type_.matcher} for name, (role, type_) in attributes.items()}
        yield Kind(name="thing", attributes=entries), [_make_pair(attributes, random) for _ in range(_PAIRS_OF_A_KIND)]


def _make_pair(attributes: dict[str, tuple[str, ValueType]], random: Random) -> Pair:
    """Return two records with these attributes, given as (role, type) by name, and whether they match."""
    types = {name: type_ for name, (_, type_) in attributes.items()}
    identifiers = [name for name in types if types[name].matcher == "identifier"]
    defining = [name for name, (role, _) in attributes.items() if role != "other" or name in identifiers]
    relation = random.choices(list(_MIX), list(_MIX.values()))[0]
    if relation == "renamed" and not identifiers:
        relation = "copy"
    first = {name: type_.draw() for name, type_ in types.items()}
    if relation == "variant":
        name = random.choice(defining)
        second = {key: value for key, value in first.items() if key not in identifiers}
        return _make_record(first), _make_record(second | {name: types[name].vary(first[name])}), False
    drift = random.choice((0, 0.3, 0.6, 1))  # the chance of a change in an attribute such as a price
    changed = [name for name in types if name not in defining and random.random() < drift]
    kept = []  # attributes that neither record lacks
    if relation == "unrelated":
        changed = [name for name in types if random.random() < 0.85] + [*types][:1]
    elif relation == "near miss":
        changed += [name := random.choice(defining), *identifiers]
        kept = [name] if random.random() < 0.7 else []
    elif relation == "renamed":
        kept = [random.choice(identifiers)]
        others = [name for name in defining if name not in kept]
        changed += random.sample(others, min(len(others), random.choice((1, 1, 2, 3))))
    noise = random.choice((0, 0.45, 0.9)) / len(types) ** 0.5
    loss = random.choice((0, 0, 0.2, 0.5, 1))  # the chance that the second lacks an attribute that is no key
    key_loss = random.choice((0, 0.5, 1)) if relation == "unrelated" else 0.04
    second = {}
    for name, (role, type_) in attributes.items():
        if name not in kept and random.random() < (key_loss if role == "key" else loss):
            continue
        if name in changed:
            second[name] = type_.vary(first[name]) if random.random() < 0.6 else type_.draw()
        else:
            second[name] = type_.spoil(first[name]) if random.random() < noise else first[name]
    return _make_record(first), _make_record(second), relation in ("copy", "renamed")


def _make_record(values: dict[str, str]) -> Record:
    return {name: [value] for name, value in values.items() if value}


def fit(data: Path) -> dict[str, Any]:
    """Return the parameters of the model of users' kinds."""
    offers = read_offers(data, "walmart_amazon_train") + read_offers(data, "wdc_train")
    sets = [(OFFER, offers, _OFFER_WEIGHT), *((kind, pairs, 1.0) for kind, pairs in simulate_kinds(data, 0, _KINDS))]
    examples, shared = [], {}
    for number, (kind, pairs, weight) in enumerate(sets):
        schema = build_schema(kind)
        # An attribute's name is one kind's own, while its role's weights are shared.
        shared |= {f"{number}.{field}": role for field, role in schema.weight_names.items()}
        for a, b, match in pairs:
            evidence = schema.compare(schema.profile(a, parsed=True), schema.profile(b, parsed=True))
            examples.append(Example({f"{number}.{field}": found for field, found in evidence.items()}, match, weight))
    return fit_model(examples, shared=shared, hidden=5, starts=2, hidden_penalty=0.3, iterations=300)
