"""Makes the record by which a page is matched, and reads a record into the form in which it is compared."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ecrf.database.matching.base import PLACEHOLDERS, plain_texts
from ecrf.database.matching.schema import CONTEXT
from ecrf.datatypes import Record
from ecrf.schemas.product_codes import Code, read_code, read_gtin
from ecrf.schemas.product_names import Name, Token, read_name, split_words
from ecrf.schemas.product_rows import Rows, read_rows, write_rows
from ecrf.schemas.product_words import BRAND_ROWS, COLOUR_ROWS, FORMAT_ROWS, SIZE_ROWS, Part
from ecrf.text.folding import fold
from ecrf.text.patterns import word_set
from ecrf.text.units import find_quantities

FIELDS = ("name", "brand", "mpn", "gtin", "sku")  # Each is a list of strings.
_TERMS = ("price", "currency", "availability")  # They belong to one page, and so are kept in its context.
SHARED = "shared"  # in a context, the fields whose values many products have

_MAX_PAIRS = 150
_MAX_VALUE = 60  # characters; a longer value is prose
_MAX_WORDS = 80
_MAX_WORD = 24  # characters
_MAX_AMOUNTS = 40
_MAX_VALUES = 4  # of one field that are compared
_UNTELLING = word_set("time percentage angle temperature")  # dimensions of warranties, discounts and the like
_PLACEHOLDERS = PLACEHOLDERS | {
    "generic",
    "unbranded",
    "no brand",
    "noname",
    "no name",
    "oem",
    "does not apply",
    "other",
}
_BOOKLAND = ("0978", "0979")  # how the GTIN of a book begins
_GTIN_ROWS = word_set("gtin ean upc isbn jan")


def make_product_record(offer: Mapping[str, str], pairs: Sequence[tuple[str, str]] = ()) -> Record:
    """Return the record by which a page is matched, given its offer and the (name, value) pairs that it states."""
    record: Record = {field: [offer[field]] for field in FIELDS if offer.get(field)}
    context = {field: offer[field] for field in _TERMS if offer.get(field)} | _summarise_pairs(pairs)
    return record | ({CONTEXT: context} if context else {})


def read_offer(record: Record) -> dict[str, str]:
    """Return the offer that a record was made of. Of an object's record, return the first value of each field."""
    context = record.get(CONTEXT, {})
    offer = {field: texts[0] for field in FIELDS if (texts := plain_texts(record.get(field)))}
    return offer | {field: context[field] for field in _TERMS if field in context}


def _summarise_pairs(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Return a page's amounts, its other words and rows, and its brand, variant and GTIN, each as one string."""
    amounts: list[str] = []
    words: list[str] = []
    rows: dict[str, str] = {}
    worded: list[tuple[Sequence[str], Sequence[str]]] = []
    for name, value in pairs[:_MAX_PAIRS]:
        if len(value) > _MAX_VALUE:
            continue
        label, printed = split_words(name or ""), split_words(value)
        quantities = [each for each in find_quantities(value, name or "") if each.unit]
        amounts += [f"{each.dimension}={each.size:.4g}" for each in quantities if each.dimension not in _UNTELLING]
        if not quantities:
            worded.append((label, printed))
            words += [word for word in printed if len(word) > 1 and not (word.isdecimal() and len(word) < 4)]
            words += [code.text for chunk in value.split() if (code := read_code(chunk)) and len(code.text) > 3]
        is_variant = "".join(label) in SIZE_ROWS or (len(label) <= 2 and not COLOUR_ROWS.isdisjoint(label))
        if is_variant and len(printed) <= 3:
            rows["variant"] = " ".join([*rows.get("variant", "").split()[:6], *printed])
        elif len(label) == 1 and label[0] in FORMAT_ROWS:
            rows.setdefault("format", " ".join(printed))
        elif len(label) == 1 and label[0] in BRAND_ROWS:
            rows.setdefault("maker", value)
        elif not _GTIN_ROWS.isdisjoint(label) and (gtin := read_gtin(value)):
            rows.setdefault("barcode", gtin)
    rows["rows"] = write_rows(worded)
    rows["amounts"] = ";".join(list(dict.fromkeys(amounts))[:_MAX_AMOUNTS])
    rows["words"] = " ".join([word for word in dict.fromkeys(words) if len(word) <= _MAX_WORD][:_MAX_WORDS])
    return {key: text for key, text in rows.items() if text}


@dataclass(slots=True)
class Description:
    """A record as it is compared."""

    name: Name
    codes: list[Token]  # those of the name, in order
    spellings: set[str]  # the words of the name and brand, with neighbours also run together, and the parts of codes
    brand: tuple[str, ...]  # its words
    mpn: Code | None
    gtins: set[str]
    sku: str
    price: float
    currency: str
    amounts: dict[str, set[float]]  # those of the page, by dimension
    words: set[str]  # those of the page
    rows: Rows
    variant: set[str]  # the words of the colour, size and format that the page gives


def describe(record: Record) -> Description:
    """Read a record. An identifier that is a placeholder, or that many products share, is left out."""
    context = record.get(CONTEXT, {})
    offer = {field: text for field, text in read_offer(record).items() if field not in context.get(SHARED, ())}
    maker = offer.get("brand") or context.get("maker", "")
    brand = split_words(maker)[:_MAX_VALUES] if is_stated(maker) else ()
    gtins = read_gtins(record)
    is_book = any(gtin.startswith(_BOOKLAND) for gtin in gtins)
    name = read_name(offer.get("name", ""), brand, tuple(context.get("variant", "").split()), is_book)
    texts = [token.text for token in name.tokens]
    codes = [token for token in name.tokens if token.part is Part.CODE]
    spellings = {*texts, *name.words, *brand, "".join(brand), *map("".join, pairwise(texts))}
    spellings.update(part for token in codes if token.code for part in (token.code.prefix, token.code.suffix))
    amounts: dict[str, set[float]] = {}
    for amount in filter(None, context.get("amounts", "").split(";")):
        dimension, _, size = amount.partition("=")
        amounts.setdefault(dimension, set()).add(float(size))
    return Description(
        name=name,
        codes=codes,
        spellings=spellings - {""},
        brand=brand,
        mpn=read_mpn(offer.get("mpn", "")),
        gtins=set() if "gtin" in context.get(SHARED, ()) else gtins,
        sku=fold(offer.get("sku", "")).replace(" ", ""),
        price=_read_price(offer.get("price", "")),
        currency=offer.get("currency", ""),
        amounts=amounts,
        words=set(context.get("words", "").split()),
        rows=read_rows(context.get("rows", "")),
        variant={word for key in ("variant", "format") for word in context.get(key, "").split()},
    )


def is_stated(value: str) -> bool:
    """Return whether a brand or MPN is one, and not a word that stands for none."""
    return fold(value) not in _PLACEHOLDERS


def read_gtins(record: Record) -> set[str]:
    """Return the sound GTINs of a record's offer and of its page's data sheet."""
    texts = [*plain_texts(record.get("gtin"))[:_MAX_VALUES], record.get(CONTEXT, {}).get("barcode", "")]
    return set(map(read_gtin, texts)) - {""}


def read_mpn(text: str) -> Code | None:
    """Return an MPN as a code, or None if it has no digit or is a placeholder, such as "000" or "12345"."""
    code = read_code(text) if len(text) <= _MAX_VALUE else None
    if code is None or code.prefix or code.suffix:
        return code
    return code if len(set(code.stem)) > 1 and code.stem not in "01234567890" and len(code.stem) > 2 else None


def _read_price(text: str) -> float:
    try:
        return price if 0 < (price := float(text)) < 1e15 else 0.0
    except ValueError:
        return 0.0
