"""Invents shops, and the pages on which they offer the products of families.py."""

from dataclasses import dataclass
from functools import cache
from random import Random

from ecrf.datatypes import Record
from ecrf.schemas.product import make_product_record
from ecrf.schemas.product_codes import add_check_digit
from ecrf.schemas.product_names import name_script
from ecrf.schemas.product_words import ACCESSORIES, COLOURS, WEARERS
from training.matching.families import KINDS, ROWS, Item, draw_amount, fill_shape, make_family, make_word

_GTIN = "4" + "9" * 11  # the shape, without the check digit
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


@cache
def _translate(word: int, language: Language) -> str:
    return make_word(Random(f"{word} {language.name}"), language.script)


@cache
def _translate_listed(table: str, meaning: int, language: Language) -> str:
    """Return a language's word for a meaning of a table. The tables lack some words, and one whole language."""
    words = table.split(";")[meaning].split()
    words = [word for word in words if name_script(word[0]) == language.script]
    if not words or language.name == "unlisted":
        return _translate(-1 - meaning - len(table), language)
    return Random(f"{meaning} {language.name}").choice(words)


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
    variant = Random(f"{item.serial} {colour} {size}{''.join(item.namesake)}")
    is_derived = len(item.code) > 3 and item.serial % 2 and not (item.edition or item.maker)
    mpn = (
        item.code.replace(" ", "") + fill_shape("A", variant)
        if is_derived
        else fill_shape(Random(item.brand).choice(("9999A999", "AA9999-999", "9999999")), variant)
    )
    price = item.price * _scale_price(item, size) * random.lognormvariate(0, 0.13 if random.random() < 0.93 else 1.5)
    fields = {  # Some brands and prices are misread.
        "name": _write_name(item, shop, random, colour_word, size, mpn),
        "brand": (item.maker or item.brand) if shop.does("true brand", 0.96) else _translate(shop.seed, LANGUAGES[0]),
        "gtin": add_check_digit(fill_shape(_GTIN, Random(shop.seed) if shop.placeholder == "gtin" else variant)),
        "mpn": fill_shape("AA9999", Random(shop.seed)) if shop.placeholder == "mpn" else mpn,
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
    if not shop.does("sheet", 0.6):
        return make_product_record(offer)
    rows = _write_rows(item, shop, variant) if shop.does("worded rows", 0.6) else []
    return make_product_record(offer, _write_pairs(item, shop, random, colour_word) + rows)


def _scale_price(item: Item, size: str) -> float:
    return 1.0 if item.kind == "clothes" or not size else 1.35 ** _SIZES[item.kind].index(size)


def _write_pairs(item: Item, shop: Shop, random: Random, colour: str) -> list[tuple[str, str]]:
    pairs = [("", item.brand), (shop.language.colour_row, colour)]
    pairs += [("", _translate(word, shop.language)) for word in item.extras]
    for unit, size in item.specs.items():
        pairs.append(("", f"{size if random.random() < 0.88 else draw_amount(unit, random):g} {unit}"))
    return [pair for pair in pairs if pair[1] and random.random() < 0.6]


def _write_rows(item: Item, shop: Shop, variant: Random) -> list[tuple[str, str]]:
    """Return the rows that hold words and plain numbers. Shops name and word some of them in their own ways."""
    language, rows = shop.language, []
    for number, row in enumerate(ROWS):
        is_maker = row == "maker"
        is_own = not is_maker and Random(f"{item.serial} {row} own").random() < 0.04  # Siblings share the others.
        fact = Random(
            f"{item.serial if is_own else item.brand if is_maker else item.noun} {row} {row in item.namesake}"
        )
        if not shop.does(f"{row} of {item.kind}", 0.7) or (is_maker and item.kind not in ("book", "food")):
            continue
        label = _translate(9000 + number + 10 * shop.does(f"name of {row}", 0.25), language)
        if Random(f"{item.serial} {row} {shop.seed}").random() < (0.005 if is_maker else 0.12):
            fact = Random(f"{item.serial} {row} {shop.seed} reworded")
        elif not is_maker and Random(f"{item.serial} {row} varies").random() < 0.02:
            fact = variant
        if is_maker:
            rows.append(("Author" if shop.does("listed maker", 0.8) else label, f"{make_word(fact)} {make_word(fact)}"))
        else:
            value = fact.randrange(500 if row in item.namesake or number % 2 else 3)
            rows.append((label, str(value + 1) if "number" in row else _translate(8000 + value, language)))
    return rows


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
