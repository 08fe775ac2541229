"""Invents families of products that are nearly alike. offers.py writes what shops print of them.

The model knows words only by their class, so all other words are made up. What it learns here is how variants differ
from siblings, also for kinds of thing that have no model code.
"""

from dataclasses import dataclass, field, replace
from random import Random

from ecrf.schemas.product_words import ACCESSORIES, EDITIONS

KINDS = ("gadget", "phone", "book", "clothes", "furniture", "food")
ROWS = ("maker", "text", "other text", "third text", "number", "other number")  # those that hold no amount
_LETTERS = {"LATIN": ("bcdfghklmnprstvz", "aeiou"), "CYRILLIC": ("бвгдклмнпрстфх", "аеиоу")}
_CAPITALS = "ABCDEFGHJKNPRSTWXZ"
# Each shape of a model code.
_CODES = {
    "gadget": (
        "A99",
        "A999",
        "AA999",
        "A9999",
        "AA-9999",
        "AAA-AA99",
        "AAA 999",
        "999",
        "9999",
        "AA9A999",
        "AA-999AA9",
        "999A",
    ),
    "phone": ("A9", "A9", "A99", "9", "99", "A 9", "A9"),
    "clothes": ("", "", "", "999", "9", "99"),
    "furniture": ("", "", "", "", "9"),
}
_SPECS = {
    "gadget": ("W", "V", "MP", "mAh", '"', "g", "Hz"),
    "phone": ('"', "MP", "mAh", "GHz", "g"),
    "furniture": ("kg", "cm"),
    "book": ("g", "cm"),
}
_RATINGS = {"food": "%", "furniture": " W", "gadget": "mm"}


@dataclass(frozen=True)
class Item:
    """A product. A number stands for a word, which each language has its own form of."""

    kind: str
    brand: str  # a book's author
    series: tuple[str, ...]
    code: str
    noun: int
    traits: tuple[int, ...]  # the words that every shop prints, such as a flavour or a book's title
    extras: tuple[int, ...]  # the words that a shop may print
    price: float
    serial: int  # from which its identifiers are made
    edition: str = ""
    volume: str = ""
    rating: str = ""  # an amount that every shop prints, such as a chocolate's cocoa or a lamp's power
    wearer: int | None = None
    accessory: int | None = None  # If it is set, the item is this accessory for the product that the rest describes.
    maker: str = ""  # of the accessory
    specs: dict[str, float] = field(default_factory=dict)
    namesake: tuple[str, ...] = ()  # the rows of its data sheet in which it differs from a product of the same name


def make_word(random: Random, script: str = "LATIN") -> str:
    """Make up a word in a script."""
    if script == "unspaced":
        return "".join(chr(random.randrange(0x5000, 0x9000)) for _ in range(random.randint(2, 3)))
    consonants, vowels = _LETTERS[script]
    return "".join(random.choice(consonants) + random.choice(vowels) for _ in range(random.randint(2, 4))).title()


def fill_shape(shape: str, random: Random) -> str:
    """Make up a code, with a letter for each "A" of its shape and a digit for each "9"."""
    signs = {"A": _CAPITALS, "9": "123456789"}
    return "".join(random.choice(signs.get(sign, sign)) for sign in shape)


def _draw_words(random: Random, *counts: int) -> tuple[int, ...]:
    return tuple(random.randrange(5000) for _ in range(random.choice(counts)))


def draw_amount(unit: str, random: Random) -> float:
    """Make up an amount in a unit."""
    return round(random.uniform(1, 9), 1) if unit in ('"', "GHz") else float(random.randrange(10, 900))


def make_item(kind: str, random: Random) -> Item:
    """Invent a product."""
    series_count = {"book": 0, "food": random.choice((0, 1))}.get(kind, random.choice((0, 1, 1, 1, 2)))
    code = fill_shape(random.choice(_CODES.get(kind, ("",))), random)
    trait_counts = {"book": (1, 2, 2, 3, 4), "food": (1, 1, 2)}.get(kind, (0,) if code else (0, 0, 1))
    return Item(
        kind=kind,
        brand=" ".join(make_word(random) for _ in range(2 if kind == "book" else random.choice((1, 1, 1, 2)))),
        series=tuple(make_word(random) for _ in range(max(series_count, kind not in ("gadget", "book", "food")))),
        code=code,
        noun=random.randrange(40) + 40 * KINDS.index(kind),
        traits=_draw_words(random, *trait_counts),
        extras=_draw_words(random, 7 if code else 4),
        price=random.lognormvariate(5.5 if kind in _SPECS and kind != "book" else 3, 0.6),
        serial=random.getrandbits(48),
        edition=_draw_edition(random) if code and random.random() < 0.2 else "",
        volume=str(random.randint(1, 9)) if kind == "book" and random.random() < 0.2 else "",
        rating=_draw_rating(kind, random) if kind in _RATINGS and random.random() < 0.15 else "",
        wearer=random.randrange(2) if kind == "clothes" else None,
        specs={unit: draw_amount(unit, random) for unit in _SPECS.get(kind, ()) if random.random() < 0.8},
    )


def _draw_rating(kind: str, random: Random) -> str:
    return f"{random.randrange(20, 95, 5)}{_RATINGS[kind]}"


def _draw_edition(random: Random) -> str:
    unlisted = make_word(random) if random.random() < 0.7 else fill_shape(random.choice(("A", "AA")), random)
    return random.choice(EDITIONS.split(";")).split()[0].title() if random.random() < 0.6 else unlisted


def make_sibling(item: Item, random: Random) -> Item:
    """Invent another product that differs from one in as little as a shop's name may show."""
    other = make_item(item.kind, random)
    changes: list[dict] = [{"brand": other.brand, "series": other.series, "extras": other.extras}]
    if item.code:
        last = max(at for at, sign in enumerate(item.code) if sign.isdigit())
        digit = random.choice("123456789".replace(item.code[last], ""))
        changes += [{"code": item.code[:last] + digit + item.code[last + 1 :]}] * 3
        changes += [{"edition": _draw_edition(random)}] * (3 if item.kind == "phone" else 1)
        if item.kind == "phone" or (item.kind == "gadget" and len(item.code) <= 4):
            changes.append({"code": item.code + random.choice("sceRT")})
    elif item.kind != "book":
        changes += [{"noun": other.noun}, {"edition": _draw_edition(random)}, {"brand": other.brand}]
    if item.series and item.kind != "gadget":
        changes.append({"series": (*item.series[:-1], make_word(random))})
    if item.traits:
        at = random.randrange(len(item.traits))
        changes += [{"traits": (*item.traits[:at], other.extras[0], *item.traits[at + 1 :])}] * 2
        changes += [{"traits": other.traits or other.extras[:1]}, {"traits": (*item.traits, other.extras[0])}]
    if item.kind in ("book", "phone", "clothes"):
        changes += [{"volume": random.choice(("2", "3", "4", "II", "III"))}] * (2 if item.kind == "book" else 1)
    if item.rating:
        changes += [{"rating": _draw_rating(item.kind, random)}] * 5
    if item.wearer is not None:
        changes.append({"wearer": 1 - item.wearer})
    if item.kind in ("gadget", "phone"):
        accessory = {"accessory": random.randrange(ACCESSORIES.count(";") + 7), "price": random.uniform(5, 40)}
        changes += [accessory | {"maker": item.maker or random.choice((item.brand, other.brand)), "specs": {}}] * 3
    specs = {unit: other.specs.get(unit, size) if random.random() < 0.4 else size for unit, size in item.specs.items()}
    drift = {"specs": specs, "price": item.price * random.lognormvariate(0, 0.3), "serial": other.serial}
    return replace(item, **drift | random.choice(changes))


def make_namesake(item: Item, random: Random) -> Item:
    """Invent another product of the same name, which only its data sheet and identifiers tell apart."""
    rows = random.sample(ROWS, random.choice((1, 1, 2, 3, 4)))
    return replace(item, namesake=tuple(rows), price=item.price * random.lognormvariate(0, 0.2))


def make_stranger(item: Item, random: Random) -> Item:
    """Invent a product that has nothing to do with another, but may share its brand or a number."""
    other = make_item(random.choice((item.kind, *KINDS)), random)
    if random.random() < 0.5:
        return replace(other, brand=item.brand)
    return replace(other, volume=item.volume, code=item.code if len(item.code) <= 4 and other.code else other.code)


def make_family(random: Random, size: int = 4, kinds: tuple[str, ...] = KINDS) -> list[Item]:
    """Invent up to `size` products, each a sibling of an earlier one."""
    family = [make_item(random.choice(kinds), random)]
    for _ in range(size - 1):
        family.append(make_sibling(random.choice(family), random))
    return list({_identify(item): item for item in family}.values())


def _identify(item: Item) -> tuple:
    """Return all that a name can show of a product."""
    volume = {"II": "2", "III": "3"}.get(item.volume, item.volume)
    words = item.brand, item.series, item.noun, item.traits, item.edition
    return *words, item.code, item.rating, item.wearer, item.accessory, volume
