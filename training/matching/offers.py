"""Invents families of products that are nearly alike, and the offers that shops make of them.

The model knows words only by their class, so all other words are made up. What it learns here is how variants differ
from siblings, also for kinds of thing that have no model code.
"""

from dataclasses import dataclass, field, replace
from functools import cache
from random import Random

from ecrf.datatypes import Record
from ecrf.schemas.product import make_product_record
from ecrf.schemas.product_codes import add_check_digit
from ecrf.schemas.product_names import name_script
from ecrf.schemas.product_words import ACCESSORIES, COLOURS, EDITIONS, WEARERS

KINDS = ("gadget", "phone", "book", "clothes", "furniture", "food")
_LETTERS = {"LATIN": ("bcdfghklmnprstvz", "aeiou"), "CYRILLIC": ("бвгдклмнпрстфх", "аеиоу")}
_CAPITALS = "ABCDEFGHJKNPRSTWXZ"
# Each shape of a model code: "A" is a letter and "9" a digit.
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
_SIZES = {
    "gadget": ("",),
    "phone": ("32GB", "64 GB", "128GB"),
    "book": ("",),
    "clothes": ("S", "M", "XL", "size 38", "EU 42", "44"),
    "furniture": ("", "140x200 cm", "90 x 200 cm"),
    "food": ("250 g", "500g", "1 kg", "6 x 330 ml"),
}


@dataclass(frozen=True)
class Language:
    """A language, of which only a few small words are real."""

    name: str
    script: str
    currency: str
    for_word: str
    with_word: str
    colour_row: str


LANGUAGES = (
    Language("en", "LATIN", "USD", "for", "with", "Colour"),
    Language("de", "LATIN", "EUR", "für", "mit", "Farbe"),
    Language("es", "LATIN", "EUR", "para", "con", "Color"),
    Language("unlisted", "LATIN", "HUF", "szamara", "egyutt", "Szin"),
    Language("ru", "CYRILLIC", "RUB", "для", "с", "Цвет"),
    Language("zh", "unspaced", "CNY", "适用于", "+", "颜色"),
)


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


@dataclass(frozen=True)
class Shop:
    """A shop's habits. Its seed makes its further choices the same on all of its pages."""

    seed: int
    language: Language
    placeholder: str = ""  # a field, "gtin" or "mpn", that has one value on all of its pages

    def does(self, habit: str, share: float) -> bool:
        """Return whether this is one of the share of shops that have a habit."""
        return _draw(self.seed, habit) < share


@cache
def _draw(seed: int, habit: str) -> float:
    return Random(f"{seed} {habit}").random()


def _make_word(random: Random, script: str = "LATIN") -> str:
    if script == "unspaced":
        return "".join(chr(random.randrange(0x5000, 0x9000)) for _ in range(random.randint(2, 3)))
    consonants, vowels = _LETTERS[script]
    return "".join(random.choice(consonants) + random.choice(vowels) for _ in range(random.randint(2, 4))).title()


@cache
def _translate(word: int, language: Language) -> str:
    return _make_word(Random(f"{word} {language.name}"), language.script)


@cache
def _translate_listed(table: str, meaning: int, language: Language) -> str:
    """Return a language's word for a meaning of a table. The tables lack some words, and one whole language."""
    words = table.split(";")[meaning].split()
    words = [word for word in words if name_script(word[0]) == language.script]
    if not words or language.name == "unlisted":
        return _translate(-1 - meaning - len(table), language)
    return Random(f"{meaning} {language.name}").choice(words)


def _fill(shape: str, random: Random) -> str:
    signs = {"A": _CAPITALS, "9": "123456789"}
    return "".join(random.choice(signs.get(sign, sign)) for sign in shape)


def _draw_words(random: Random, *counts: int) -> tuple[int, ...]:
    return tuple(random.randrange(5000) for _ in range(random.choice(counts)))


def _draw_amount(unit: str, random: Random) -> float:
    return round(random.uniform(1, 9), 1) if unit in ('"', "GHz") else float(random.randrange(10, 900))


def make_item(kind: str, random: Random) -> Item:
    """Invent a product."""
    series_count = {"book": 0, "food": random.choice((0, 1))}.get(kind, random.choice((0, 1, 1, 1, 2)))
    code = _fill(random.choice(_CODES.get(kind, ("",))), random)
    trait_counts = {"book": (1, 2, 2, 3, 4), "food": (1, 1, 2)}.get(kind, (0,) if code else (0, 0, 1))
    return Item(
        kind=kind,
        brand=" ".join(_make_word(random) for _ in range(2 if kind == "book" else random.choice((1, 1, 1, 2)))),
        series=tuple(_make_word(random) for _ in range(max(series_count, kind not in ("gadget", "book", "food")))),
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
        specs={unit: _draw_amount(unit, random) for unit in _SPECS.get(kind, ()) if random.random() < 0.8},
    )


def _draw_rating(kind: str, random: Random) -> str:
    return f"{random.randrange(20, 95, 5)}{_RATINGS[kind]}"


def _draw_edition(random: Random) -> str:
    unlisted = _make_word(random) if random.random() < 0.7 else _fill(random.choice(("A", "AA")), random)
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
        changes.append({"series": (*item.series[:-1], _make_word(random))})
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


def make_shop(random: Random, language: Language) -> Shop:
    """Invent a shop."""
    return Shop(random.getrandbits(32), language, random.choice(("gtin", "mpn", *[""] * 100)))


def make_offer(item: Item, shop: Shop, random: Random) -> Record:
    """Return the record of a shop's page for a variant of a product."""
    chooser = random if random.random() < 0.6 else Random(item.serial)  # Many shops sell the same variant.
    colour = None if item.kind in ("book", "food") else (item.serial + chooser.randrange(3)) % COLOURS.count(";")
    size = chooser.choice(_SIZES[item.kind]) if item.accessory is None else ""
    colour_word = "" if colour is None else _translate_listed(COLOURS, colour, shop.language)
    if colour is not None and (item.serial + colour) % 8 == 0:
        colour_word = f"{_translate(colour, shop.language)} {colour_word if item.serial % 3 else ''}".strip()
    variant = Random(f"{item.serial} {colour} {size}")
    is_derived = len(item.code) > 3 and item.serial % 2 and not (item.edition or item.maker)
    mpn = (
        item.code.replace(" ", "") + _fill("A", variant)
        if is_derived
        else _fill(Random(item.brand).choice(("9999A999", "AA9999-999", "9999999")), variant)
    )
    price = item.price * _scale_price(item, size) * random.lognormvariate(0, 0.13 if random.random() < 0.93 else 1.5)
    fields = {  # Some brands and prices are misread.
        "name": _write_name(item, shop, random, colour_word, size, mpn),
        "brand": (item.maker or item.brand) if shop.does("true brand", 0.96) else _translate(shop.seed, LANGUAGES[0]),
        "gtin": add_check_digit(_fill("4" + "9" * 11, Random(shop.seed) if shop.placeholder == "gtin" else variant)),
        "mpn": _fill("AA9999", Random(shop.seed)) if shop.placeholder == "mpn" else mpn,
        "sku": f"{10 + shop.seed % 90}{Random(f'{shop.seed} {mpn}').randrange(10**7):07}"[: 7 + shop.seed % 3],
        "price": f"{price:.2f}",
        "currency": shop.language.currency,
    }
    shares = {"name": 1, "brand": 0.3 if item.kind == "book" else 0.6, "gtin": 0.35, "mpn": 0.25 * bool(item.code)}
    offer = {
        key: text for key, text in fields.items() if key == shop.placeholder or shop.does(key, shares.get(key, 0.7))
    }
    if shop.does("no markup", 0.2):
        return make_product_record({key: offer[key] for key in ("name", "gtin") if key in offer})
    return make_product_record(offer, _write_pairs(item, shop, random, colour_word) if shop.does("sheet", 0.6) else ())


def _scale_price(item: Item, size: str) -> float:
    return 1.0 if item.kind == "clothes" or not size else 1.35 ** _SIZES[item.kind].index(size)


def _write_pairs(item: Item, shop: Shop, random: Random, colour: str) -> list[tuple[str, str]]:
    pairs = [("", item.brand), (shop.language.colour_row, colour)]
    pairs += [("", _translate(word, shop.language)) for word in item.extras]
    for unit, size in item.specs.items():
        pairs.append(("", f"{size if random.random() < 0.88 else _draw_amount(unit, random):g} {unit}"))
    return [pair for pair in pairs if pair[1] and random.random() < 0.6]


def _write_name(item: Item, shop: Shop, random: Random, colour: str, size: str, mpn: str) -> str:
    language = shop.language
    noun = _translate(item.noun + 1000 * shop.does(f"synonym {item.noun}", 0.08), language)
    noun = "" if item.kind == "book" or (item.code and shop.does("no noun", 0.25)) else noun
    code = item.code.replace(random.choice("- "), random.choice(("", " ", "-"))) if random.random() < 0.3 else item.code
    if mpn[:-1] == item.code and shop.does("colour", 0.75) and shop.does("code of the variant", 0.4):
        code = mpn
    volume = (
        f"{random.choice(('', 'Vol. ', 'Book '))}{item.volume}" if item.kind == "book" and item.volume else item.volume
    )
    series = item.series if len(item.code) < 4 or random.random() < 0.85 else ()
    brand = item.brand if item.kind != "book" and shop.does("brand in name", 0.8 if item.code else 0.6) else ""
    traits = [_translate(word, language) for word in item.traits]
    words = [brand, *series, code, item.edition, *traits, volume, item.rating]
    # A shop words all of a family's names alike, so that its siblings differ in nothing else.
    printed = [word for word in item.extras if shop.does("wordy", 0.55) and shop.does(f"print {word}", 0.45)]
    share = 0 if item.kind == "book" else 0.4 if item.code else 0.2
    inner = [_translate(word, language) for word in printed if shop.does(f"put in {word}", share)]
    extras = [_translate(word, language) for word in printed if not shop.does(f"put in {word}", share)]
    wearer = "" if item.wearer is None or random.random() < 0.25 else _translate_listed(WEARERS, item.wearer, language)
    if item.accessory is not None:
        is_listed = item.accessory <= ACCESSORIES.count(";")
        noun = (
            _translate_listed(ACCESSORIES, item.accessory, language)
            if is_listed
            else _translate(-item.accessory, language)
        )
        maker = item.maker if item.maker != item.brand else ""
        words = (
            [maker, *inner, noun, language.for_word, *words] if shop.does("for", 0.7) else [maker, *words, *inner, noun]
        )
    else:
        words = [noun, wearer, *words, *inner] if shop.does("noun first", 0.4) else [*words, *inner, wearer, noun]
    amounts = [
        f"{number:g}{unit}"
        for unit, number in item.specs.items()
        if item.code and shop.does("amounts", 0.5) and shop.does(unit, 0.5)
    ]
    tail = [*amounts, " ".join(extras), size * shop.does("size", 0.75), colour * shop.does("colour", 0.75)]
    tail += [
        item.brand * (item.kind == "book" and shop.does("author", 0.5)),
        mpn * (bool(item.code) and shop.does("mpn in name", 0.15)),
    ]
    tail.append(f"{_translate(shop.seed, LANGUAGES[0])}{24 if shop.seed % 2 else ''}" * shop.does("own name", 0.08))
    if item.kind in ("gadget", "phone") and random.random() < 0.05:
        tail.append(f"{language.with_word} {_translate_listed(ACCESSORIES, random.randrange(5), language)}")
    separator = (
        " "
        if not extras and item.kind != "book" and shop.does("run on", 0.4)
        else ", "
        if shop.does("commas", 0.5)
        else " - "
    )
    return separator.join(filter(None, [" ".join(filter(None, words)), *tail]))


def make_crawl(seed: int, families: int, kinds: tuple[str, ...] = KINDS) -> tuple[list[Record], list[int]]:
    """Return the records of ten shops' pages in one language, and the number of each page's product."""
    random = Random(seed)
    shops = [make_shop(random, LANGUAGES[seed % len(LANGUAGES)]) for _ in range(10)]
    items = [item for _ in range(families) for item in make_family(random, kinds=kinds)]
    pages = [
        (make_offer(item, shop, random), at)
        for at, item in enumerate(items)
        for shop in random.sample(shops, random.randint(1, 4))
    ]
    return [record for record, _ in pages], [at for _, at in pages]
