"""Builds an offer from labelled spans: one value for each field, in its standard form, and the price's currency."""

from __future__ import annotations

from collections.abc import Sequence

from ecrf.datatypes import Block, Record, Span
from ecrf.kinds.product.survey import find_thousandth_currency, read_stated
from ecrf.kinds.product.values import convert_isbn, find_signs, is_dummy_code, read_gtin, read_price, settle_currency
from ecrf.kinds.product.words import read_availability

KEYS = ("name", "brand", "sku", "gtin", "mpn", "price", "currency", "availability")


def build_record(block: Block, spans: Sequence[Span]) -> Record:
    """Build the offer. Of a field's spans, it takes the most confident that can be read, and then the first."""
    thousandths, record = find_thousandth_currency(block), dict[str, str]()
    for span in sorted(spans, key=lambda span: -span.confidence):
        if span.label not in record and (value := read_value(block, span, thousandths)):
            record[span.label] = value
    if "price" in record:
        record["currency"] = _find_currency(block, [span for span in spans if span.label == "price"])
    return {key: record[key] for key in KEYS if record.get(key)}


def read_value(block: Block, span: Span, currency: str) -> str:
    """Return a span's value in its standard form, or "" if it can be none, as a GTIN with a wrong check digit.

    `currency` says whether prices have three decimals.
    """
    text = " ".join(block.text[span.start : span.end].split())
    match span.label:
        case "price":
            return read_price(text, currency)
        case "gtin":
            is_isbn = "isbn" in block.text[max(span.start - 16, 0) : span.start].lower()
            return read_gtin(text) or (convert_isbn(text) if is_isbn else "")
        case "sku" | "mpn" if is_dummy_code(text):
            return ""
        case "availability":
            return read_availability(text)
    return text


def _find_currency(block: Block, prices: Sequence[Span]) -> str:
    """Return the currency that the signs beside the price and the page's markup settle, or ""."""
    stated, signs = read_stated(block), list[str]()
    for span in prices:
        # A corrected span may hold the sign as well as the number.
        digits = [index for index in range(span.start, span.end) if block.text[index].isdecimal()]
        if digits:
            signs += _choose_sign(block.text, digits[0], digits[-1] + 1)
    domain = stated.get("host", [""])[0].rpartition(".")[2]
    return settle_currency(signs, stated.get("currency", ()), domain, stated.get("locale", [""])[0])


def _choose_sign(text: str, start: int, end: int) -> list[str]:
    """Return the signs of a number. Those in its own line are preferred, since the next line may hold another price."""
    line_start, line_end = text.rfind("\n", 0, start) + 1, text.find("\n", end)
    line = text[line_start : line_end if line_end >= 0 else None]
    own = list(filter(None, find_signs(line, start - line_start, end - line_start)))
    return own if own or line.startswith("[") else list(filter(None, find_signs(text, start, end)))
